//! Where a library is: in which step, and in which call.
//!
//! The process that hosts it keeps this in a page that it shares with the lab. A note there is a
//! plain store, and can be read however the process ends or hangs, which no signal handler could offer.
#![allow(unsafe_code)]

use std::fs::File;
use std::io;
use std::process::{Child, Command, ExitStatus};
use std::sync::OnceLock;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU8, AtomicU32};
use std::time::{Duration, Instant};

use memmap2::MmapRaw;
use physlab_abi::guest::Call;
use tempfile::TempPath;

/// Holds the path of the page's file. A build from before there was one ignores it.
pub const VARIABLE: &str = "PHYSLAB_WHEREABOUTS";

/// Two builds may share one, so it can only grow at its end.
#[repr(C)]
struct Page {
    /// From 1; 0 until a world's first step.
    step: AtomicU32,
    /// The place in `names` of the call under way; 0 outside the library.
    call: AtomicU32,
    /// Changes whenever work is done.
    beat: AtomicU32,
    names_end: AtomicU32,
    /// Each follows a zero.
    names: [AtomicU8; 2048],
}

struct Mapping(MmapRaw);

impl Mapping {
    fn of(file: &File) -> io::Result<Self> {
        // Windows lets nobody set the length of a file that is mapped.
        if file.metadata()?.len() < size_of::<Page>() as u64 {
            file.set_len(size_of::<Page>() as u64)?;
        }
        MmapRaw::map_raw(file).map(Self)
    }

    fn page(&self) -> &Page {
        // SAFETY: the mapping is aligned and long enough, and any bytes are valid atomics.
        unsafe { &*self.0.as_ptr().cast() }
    }
}

static SHARED: OnceLock<Mapping> = OnceLock::new();

/// In a process that is watched: starts to keep the page, and to end when the watcher does.
/// Gives whether it is.
pub fn attach() -> io::Result<bool> {
    let Some(path) = std::env::var_os(VARIABLE) else {
        return Ok(false);
    };
    let file = File::options().read(true).write(true).open(&path)?;
    let _ = SHARED.set(Mapping::of(&file)?);
    // Now that both have it open. Where an open file cannot be removed, the watcher does it later.
    let _ = std::fs::remove_file(path);
    // The system frees the watcher's lock even if it is killed, and this thread sleeps until then.
    std::thread::spawn(move || {
        if file.lock_shared().is_ok() {
            kill_group(std::process::id());
            // SAFETY: it takes no pointer. `exit` would run the library's handlers, which may hang.
            unsafe { libc::_exit(1) }
        }
    });
    Ok(true)
}

/// Notes that this step begins, or with 0 the building of a world.
pub fn note_step(step: u32) {
    if let Some(shared) = SHARED.get() {
        shared.page().step.store(step, Relaxed);
        note_work();
    }
}

/// Notes a sign of life.
pub fn note_work() {
    if let Some(beat) = SHARED.get().map(|shared| &shared.page().beat) {
        beat.store(beat.load(Relaxed).wrapping_add(1), Relaxed);
    }
}

/// A way into the library, under the name by which the watcher reports it.
pub fn call_named(name: &str) -> Call {
    let Some(page) = SHARED.get().map(Mapping::page) else {
        return Call::unwatched();
    };
    let place = page.names_end.fetch_add(name.len() as u32 + 1, Relaxed) + 1;
    for (cell, byte) in page.names.iter().skip(place as usize).zip(name.bytes()) {
        cell.store(byte, Relaxed);
    }
    Call {
        current: &page.call,
        place,
    }
}

/// The lab's end of the page. The watched process does not outlive it.
pub struct Watch {
    mapping: Mapping,
    /// The latest beat, and when it was first seen.
    seen: (u32, Instant),
    _locked: File,
    _path: TempPath,
}

impl Watch {
    /// Prepares to watch what `command` starts.
    pub fn over(command: &mut Command) -> io::Result<Self> {
        let (file, path) = tempfile::NamedTempFile::with_prefix("physlab-")?.into_parts();
        let mapping = Mapping::of(&file)?;
        file.lock()?;
        command.env(VARIABLE, &path);
        // So that whatever the library starts can be ended with it.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(command, 0);
        Ok(Self {
            mapping,
            seen: (0, Instant::now()),
            _locked: file,
            _path: path,
        })
    }

    /// For how long no work has been done, as far as calls of this have shown.
    pub fn silence(&mut self) -> Duration {
        let beat = self.mapping.page().beat.load(Relaxed);
        if beat != self.seen.0 {
            self.seen = (beat, Instant::now());
        }
        self.seen.1.elapsed()
    }

    /// Whether a library has been loaded, and is not being called: the time is then the lab's own.
    pub fn is_between_calls(&self) -> bool {
        self.has_library() && self.mapping.page().call.load(Relaxed) == 0
    }

    pub fn has_library(&self) -> bool {
        self.mapping.page().names_end.load(Relaxed) > 0
    }

    /// As in "in `physlab_step`, at step 7".
    pub fn place(&self) -> String {
        let page = self.mapping.page();
        let start = page.call.load(Relaxed) as usize;
        let bytes = page.names.iter().skip(start).map(|cell| cell.load(Relaxed));
        let name: String = bytes
            .take_while(|byte| *byte != 0)
            .map(char::from)
            .collect();
        let call = match name.as_str() {
            "" => "outside the lab's calls to it".to_owned(),
            _ if name.starts_with("physlab_") => format!("in `{name}`"),
            _ => name,
        };
        match page.step.load(Relaxed) {
            0 => format!("{call}, before step 1"),
            step => format!("{call}, at step {step}"),
        }
    }

    /// What to say of a process that ended unasked.
    pub fn ended(&self, status: ExitStatus) -> String {
        // Windows gives an exception as an exit code with the high bit set.
        match status.code() {
            Some(code @ 0..) => format!("the library exited with status {code} {}", self.place()),
            _ => format!("the library crashed with {status} {}", self.place()),
        }
    }

    /// What to say of one that was silent for too long.
    pub fn hung(&self, patience: Duration) -> String {
        format!(
            "the library hung {}: it was silent for {:.1} s; if it is only slow, give a larger --timeout",
            self.place(),
            patience.as_secs_f64()
        )
    }

    /// Ends whatever the watched process has started, and the process too.
    pub fn kill(&self, child: &mut Child) {
        kill_group(child.id());
        // This fails only if the process has ended already.
        let _ = child.kill();
    }
}

#[cfg(unix)]
fn kill_group(leader: u32) {
    // SAFETY: it takes no pointer. It fails, and does nothing, if there is no such group.
    unsafe { libc::killpg(leader as libc::pid_t, libc::SIGKILL) };
}

#[cfg(not(unix))]
fn kill_group(_: u32) {}
