//! What can go wrong behind the virtual probe.

use probe_rs::probe::DebugProbeError;

pub(super) type Result<T, E = EmulatorError> = std::result::Result<T, E>;

/// Why the virtual probe could not do what probe-rs asked. It reaches the caller as a probe error.
#[derive(Debug, thiserror::Error)]
pub(super) enum EmulatorError {
    #[error("the emulated core locked up: it faulted while handling a fault")]
    LockedUp,
    #[error("the emulator exited ({0})")]
    Exited(String),
    #[error("the emulator stopped answering")]
    Timeout,
    #[error("the emulator answered {reply:?} to {request:?}")]
    Refused { request: String, reply: String },
    #[error("{0} is not emulated")]
    Unsupported(String),
    #[error("the chip did not reset")]
    ResetFailed,
}

impl From<EmulatorError> for DebugProbeError {
    fn from(error: EmulatorError) -> Self {
        Self::Other(error.to_string())
    }
}
