//! The page's file.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::SystemTime;

use physlab_reports::{View, safe_file_name, write_atomically};
use serde_json::json;

use super::ViewArgs;
use crate::base::error::Error;
use crate::base::terminal::{self, Terminal, plain};
use crate::output::file::refuse_to_replace;

pub struct Page {
    pub path: PathBuf,
    /// Under `--watch`, the script beside it that tells an open page when to load itself again.
    pub version_script: PathBuf,
    /// The version that the script names. The lock also keeps two threads from writing it at once.
    version: Mutex<Option<u64>>,
}

impl Page {
    /// Refuses a place where the page would replace somebody's work.
    pub fn new(args: &ViewArgs) -> Result<Self, Error> {
        let stem = args
            .scenario
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy();
        let default = || Path::new("physlab-out").join(safe_file_name(&stem) + ".html");
        let path = args.out.clone().unwrap_or_else(default);
        let version_script = path.with_added_extension("watch.js");
        let script = args.watch.then_some(&version_script);
        for path in [&path].into_iter().chain(script) {
            let is_foreign = || !args.force && !is_ours(path);
            let foreign = || is_foreign().then_some("was not written by `physlab view`");
            refuse_to_replace(path, (&args.scenario, "the scenario"), foreign)?;
        }
        Ok(Self {
            path,
            version_script,
            version: Mutex::default(),
        })
    }

    pub fn write(&self, view: &View) -> Result<(), Error> {
        write_atomically(&self.path, view.draw().as_bytes())?;
        self.write_script(view.watched.as_ref().map(|(_, version)| *version))
    }

    /// Writes the script with the time of now, and with a `newer` version or else the last.
    pub fn write_script(&self, newer: Option<u64>) -> Result<(), Error> {
        let mut version = self.version.lock().expect("no writer panics");
        *version = newer.or(*version);
        if let Some(version) = *version {
            let script = View::version_script(version, SystemTime::now());
            write_atomically(&self.version_script, script.as_bytes())?;
        }
        Ok(())
    }

    /// Says where the page is.
    pub fn announce(&self, view: &View, terminal: Terminal) -> Result<(), Error> {
        let shown = self.path.to_string_lossy();
        let cases = view.cases.iter().map(|(_, case)| case);
        let cases =
            cases.map(|case| json!({ "case": case.id, "status": case.summary.status.name() }));
        terminal.result(
            || format!("wrote {}\n", plain(&shown)),
            || json!({ "file": shown, "cases": Vec::from_iter(cases) }),
        )
    }

    /// The page is there even if no browser is, so that is only a warning.
    pub fn open(&self) {
        let opened = std::path::absolute(&self.path).and_then(open::that_detached);
        if let Err(cause) = opened {
            terminal::warn(format!(
                "cannot start a browser ({cause}); open `{}` in one",
                self.path.display()
            ));
        }
    }
}

fn is_ours(path: &Path) -> bool {
    let mut opening = Vec::new();
    let read = File::open(path).and_then(|file| file.take(256).read_to_end(&mut opening));
    read.is_ok() && (opening.is_empty() || View::has_drawn(&opening))
}
