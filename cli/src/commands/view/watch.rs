//! `physlab view --watch`.
//!
//! Files are polled. Editors save in many ways, some of which replace the file, and this sees them all.

use std::path::PathBuf;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, SystemTime};

use physlab_reports::View;

use super::{Page, ViewArgs, play};
use crate::base::error::{Error, Exit};
use crate::base::interrupt;
use crate::base::terminal::{self, Terminal};
use crate::runner::Engines;

const POLL: Duration = Duration::from_millis(100);
/// A scenario that is wrong is read again after so many polls, since the cure may be a new file.
const POLLS_WHEN_WRONG: usize = 10;
/// The script is written this often, so that a page can tell when the command was killed.
const HEARTBEAT: Duration = Duration::from_secs(2);

pub fn run(
    args: &ViewArgs,
    engines: &Engines,
    page: &Page,
    terminal: Terminal,
) -> Result<Exit, Error> {
    if !args.scenario.is_file() {
        let name = args.scenario.display();
        return Err(Error::Usage(format!(
            "--watch needs a file, and `{name}` is none; `physlab new` writes one, and `physlab show` prints a built-in to copy"
        )));
    }
    let ended = std::thread::scope(|scope| {
        let (_watching, stop) = mpsc::channel::<()>();
        scope.spawn(move || {
            while stop.recv_timeout(HEARTBEAT) == Err(RecvTimeoutError::Timeout) {
                // The next beat tries again, and the next save reports what is wrong.
                let _ = page.write_script(None);
            }
        });
        redraw_until_stopped(args, engines, page, terminal)
    });
    // What cannot be removed is a line of text, and the next watch replaces it.
    let _ = std::fs::remove_file(&page.version_script);
    Err(ended.err().unwrap_or(Error::Interrupted))
}

fn redraw_until_stopped(
    args: &ViewArgs,
    engines: &Engines,
    page: &Page,
    terminal: Terminal,
) -> Result<(), Error> {
    let script = page
        .version_script
        .file_name()
        .unwrap_or_default()
        .to_string_lossy();
    let mut files = vec![args.scenario.clone()];
    let mut view = View {
        title: args.scenario.to_string_lossy().into_owned(),
        ..View::default()
    };
    let mut is_first = true;
    loop {
        // Taken first, so that a save during the run starts another.
        let mut seen = stamps(&files);
        let is_news = match play(args, engines) {
            Ok(played) => {
                view = played.view;
                let now = [vec![args.scenario.clone()], played.includes].concat();
                if now != files {
                    seen.truncate(1);
                    seen.extend(stamps(&now[1..]));
                    files = now;
                }
                true
            }
            Err(Error::Interrupted) => return Ok(()),
            Err(error) => {
                let is_news = view.error.replace(error.to_string()) != view.error;
                if is_news {
                    terminal::report(&error);
                }
                is_news
            }
        };
        if is_news {
            let since = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
            view.watched = Some((script.to_string(), since.as_micros() as u64));
            page.write(&view)?;
            if view.error.is_none() {
                page.announce(&view, terminal)?;
            }
        }
        if std::mem::take(&mut is_first) {
            terminal.say(format!(
                "watching {}; Ctrl-C stops",
                args.scenario.display()
            ));
            if args.open {
                page.open();
            }
        }
        let polls = if view.error.is_some() {
            POLLS_WHEN_WRONG
        } else {
            usize::MAX
        };
        if !wait(&files, seen, polls) {
            return Ok(());
        }
    }
}

/// Waits for a change, or for so many polls. Returns false if the user has asked to stop.
fn wait(files: &[PathBuf], mut seen: Vec<Stamp>, polls: usize) -> bool {
    let mut has_changed = false;
    for _ in 0..polls {
        std::thread::sleep(POLL);
        if interrupt::check().is_err() {
            return false;
        }
        let now = stamps(files);
        // A save takes a moment, and is over once the files stay the same for one poll.
        if now != seen {
            (seen, has_changed) = (now, true);
        } else if has_changed {
            break;
        }
    }
    true
}

/// A file's size and time, if it is there.
type Stamp = Option<(u64, SystemTime)>;

fn stamps(files: &[PathBuf]) -> Vec<Stamp> {
    let stamp = |path: &PathBuf| {
        let metadata = path.metadata().ok()?;
        Some((metadata.len(), metadata.modified().ok()?))
    };
    files.iter().map(stamp).collect()
}
