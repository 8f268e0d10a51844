//! Ctrl-C, termination signals, and the end of a budget of time.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::sync::{Arc, LazyLock};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

use super::error::{CaseError, Exit};

static REQUESTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

static CHECKED: AtomicBool = AtomicBool::new(false);

static TIME_IS_UP: AtomicBool = AtomicBool::new(false);

/// From now on a first signal only sets a flag, so that the command can save its work and stop its
/// children. A second one ends the process at once.
pub fn watch() {
    for signal in [SIGINT, SIGTERM] {
        // Without a handler the signal ends the process, which the run folder survives too.
        let _ = flag::register_conditional_shutdown(
            signal,
            Exit::Interrupted as i32,
            REQUESTED.clone(),
        )
        .and_then(|_| flag::register(signal, REQUESTED.clone()));
    }
    // With a handler, a file size limit makes the write fail as a full disk does.
    #[cfg(unix)]
    let _ = flag::register(signal_hook::consts::SIGXFSZ, Arc::default());
}

/// Makes [`check`] fail once a time has passed, for as long as it lives.
pub struct Alarm(Option<(Sender<()>, JoinHandle<()>)>);

impl Alarm {
    pub fn after(time: Duration) -> Self {
        let (cancel, cancelled) = mpsc::channel();
        let wait = move || {
            let is_up = cancelled.recv_timeout(time) == Err(RecvTimeoutError::Timeout);
            TIME_IS_UP.store(is_up, Ordering::Relaxed);
        };
        Self(Some((cancel, thread::spawn(wait))))
    }
}

impl Drop for Alarm {
    fn drop(&mut self) {
        if let Some((cancel, waiter)) = self.0.take() {
            drop(cancel);
            // It cannot panic.
            let _ = waiter.join();
        }
        TIME_IS_UP.store(false, Ordering::Relaxed);
    }
}

/// Whether the user has asked to stop.
pub fn is_requested() -> bool {
    REQUESTED.load(Ordering::Relaxed)
}

/// An error once the user has asked to stop, or an [`Alarm`] has gone off. It is cheap enough to call between steps.
pub fn check() -> Result<(), CaseError> {
    CHECKED.store(true, Ordering::Relaxed);
    if is_requested() || TIME_IS_UP.load(Ordering::Relaxed) {
        return Err(CaseError::Interrupted);
    }
    Ok(())
}

/// Whether [`check`] has been called since this was last asked: a sign that no step is stuck.
pub fn was_checked() -> bool {
    CHECKED.swap(false, Ordering::Relaxed)
}
