//! How a command ends.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};

use itertools::Itertools;
use serde::{Deserialize, Serialize};

/// The exit status. Of two, the greater outranks the other.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exit {
    /// Everything ran and held.
    #[default]
    Held = 0,
    /// A check failed, a value was not finite, cases disagreed, or the gate found a regression.
    Failed = 1,
    /// Bad usage or bad input. Nothing ran.
    Usage = 2,
    /// The machine or the device failed, or a limit was reached while running.
    Machine = 3,
    /// Ctrl-C or a termination signal, with the number that shells give the former.
    Interrupted = 130,
}

/// Why a whole command stops.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub enum Error {
    /// Bad usage or bad input: the cause, and the remedy if there is one.
    Usage(String),
    /// Mistakes in scenario files.
    #[error("{}", .0.iter().format(""))]
    Scenario(Vec<physlab_scenarios::Diagnostic>),
    /// The machine or the device failed: the cause, and the remedy if there is one.
    Machine(String),
    /// The user asked to stop.
    #[error("interrupted")]
    Interrupted,
}

impl Error {
    pub fn exit(&self) -> Exit {
        match self {
            Self::Usage(_) | Self::Scenario(_) => Exit::Usage,
            Self::Machine(_) => Exit::Machine,
            Self::Interrupted => Exit::Interrupted,
        }
    }
}

impl From<physlab_reports::WriteError> for Error {
    fn from(error: physlab_reports::WriteError) -> Self {
        if error.is_usage() {
            Self::Usage(error.to_string())
        } else {
            Self::Machine(error.to_string())
        }
    }
}

impl From<physlab_scenarios::Diagnostic> for Error {
    fn from(mistake: physlab_scenarios::Diagnostic) -> Self {
        Self::Scenario(vec![mistake])
    }
}

impl From<physlab_reports::ReadError> for Error {
    fn from(error: physlab_reports::ReadError) -> Self {
        Self::Usage(error.to_string())
    }
}

/// Why one case stops. The sweep goes on, and the text becomes the case's `note`.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error, Serialize, Deserialize)]
#[error("{0}")]
pub enum CaseError {
    /// The engine or the target cannot express it.
    Skipped(String),
    /// It does not fit the target's memory, and is skipped too.
    TooBig(String),
    /// Its code does not fit the chip's flash, and it is skipped too.
    NoFlash(String),
    /// A value was not finite.
    Diverged(String),
    /// The allocator refused while it ran.
    OutOfMemory(String),
    /// A fault of the machine or the device, or a limit reached while running.
    Broken(String),
    /// Its process was silent for too long, and was ended.
    Hung(String),
    /// The user asked to stop. The case is dropped, and so is the rest of the sweep.
    #[error("interrupted")]
    Interrupted,
}

impl CaseError {
    /// Does `work`, and turns a panic in it, such as an adapter's, into the error of this one case.
    pub fn catch<T>(work: impl FnOnce() -> Result<T, Self>) -> Result<T, Self> {
        // Each pass of a case has a world of its own, which the panic drops.
        catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|payload| {
            let message = panic_message(&*payload);
            Err(Self::Broken(format!("the engine panicked: {message}")))
        })
    }

    pub fn exit(&self) -> Exit {
        match self {
            Self::Skipped(_) | Self::TooBig(_) | Self::NoFlash(_) => Exit::Held,
            Self::Diverged(_) => Exit::Failed,
            Self::OutOfMemory(_) | Self::Broken(_) | Self::Hung(_) => Exit::Machine,
            Self::Interrupted => Exit::Interrupted,
        }
    }
}

pub fn panic_message(payload: &(dyn Any + Send)) -> &str {
    let owned = payload.downcast_ref::<String>().map(String::as_str);
    (owned.or(payload.downcast_ref::<&str>().copied())).unwrap_or("no message")
}

/// The candidate that `word` is most likely a misspelling of, as the end of a message.
pub fn suggestion<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    physlab_scenarios::suggest(word, candidates)
        .map_or_else(String::new, |name| format!("; did you mean `{name}`?"))
}
