//! Ctrl-C and termination signals.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

use super::error::{CaseError, Exit};

static REQUESTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

static CHECKED: AtomicBool = AtomicBool::new(false);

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

/// An error once the user has asked to stop. It is cheap enough to call between steps.
pub fn check() -> Result<(), CaseError> {
    CHECKED.store(true, Ordering::Relaxed);
    if REQUESTED.load(Ordering::Relaxed) {
        return Err(CaseError::Interrupted);
    }
    Ok(())
}

/// Whether [`check`] has been called since this was last asked: a sign that no step is stuck.
pub fn was_checked() -> bool {
    CHECKED.swap(false, Ordering::Relaxed)
}
