//! Why a run could not be read, written or merged.

use std::io;
use std::path::{Path, PathBuf};

/// A folder does not hold a run that can be trusted.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what the fields are")]
pub enum ReadError {
    /// The folder has no `run.json`.
    #[error("{} is not a run folder: it has no run.json", folder.display())]
    NotARun { folder: PathBuf },
    /// A file cannot be opened.
    #[error("cannot read {}: {cause}", path.display())]
    Io { path: PathBuf, cause: io::Error },
    /// A later release wrote the run.
    #[error(
        "{} has format version {found}, and this physlab reads up to version {known}: use a newer physlab",
        path.display()
    )]
    Newer {
        path: PathBuf,
        found: u64,
        known: u64,
    },
    /// A file has lost its end.
    #[error("{} is cut off: {cause}", path.display())]
    CutOff { path: PathBuf, cause: String },
    /// One place in a file is wrong or ambiguous. In a table, columns count cells.
    #[error("{}:{line}:{column}: {cause}", path.display())]
    At {
        path: PathBuf,
        line: u64,
        column: usize,
        cause: String,
    },
    /// A file is wrong as a whole.
    #[error("{}: {cause}", path.display())]
    Malformed { path: PathBuf, cause: String },
}

impl ReadError {
    pub(crate) fn malformed(path: &Path, cause: impl Into<String>) -> Self {
        Self::Malformed {
            path: path.to_owned(),
            cause: cause.into(),
        }
    }

    pub(crate) fn cut_off(path: &Path, cause: impl Into<String>) -> Self {
        Self::CutOff {
            path: path.to_owned(),
            cause: cause.into(),
        }
    }
}

/// A run could not be saved.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what the fields are")]
pub enum WriteError {
    /// The folder has contents.
    #[error(
        "{} is not empty: choose another folder, or give --force to replace physlab's own files in it",
        folder.display()
    )]
    NotEmpty { folder: PathBuf },
    /// Something of the user's has a name that the run needs.
    #[error(
        "{} would be replaced, and is not known to be physlab's: move it away, or choose another folder",
        path.display()
    )]
    Foreign { path: PathBuf },
    /// A file or a link stands where a folder is needed.
    #[error("{} is in the way: physlab needs a plain folder there", path.display())]
    NotAFolder { path: PathBuf },
    /// Another process holds the folder.
    #[error("another physlab is writing to {}: give each run its own folder", folder.display())]
    Busy { folder: PathBuf },
    /// The saved run is not the one that was asked for.
    #[error("cannot resume {}: {cause}; give --force to start again", folder.display())]
    OtherRun { folder: PathBuf, cause: String },
    /// The saved run cannot be read.
    #[error(transparent)]
    Unreadable(#[from] ReadError),
    /// The file system refused.
    #[error("cannot write {}: {cause}", path.display())]
    Io { path: PathBuf, cause: io::Error },
}

impl WriteError {
    /// Whether the request was at fault, and not the machine.
    pub fn is_usage(&self) -> bool {
        !matches!(self, Self::Io { .. })
    }

    pub(crate) fn at(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self::Io {
            path: path.to_owned(),
            cause,
        }
    }
}

/// Runs that do not add up to one.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what the fields are")]
pub enum MergeError {
    /// There were none.
    #[error("there is no run to merge")]
    Nothing,
    /// One name stands for two scenarios.
    #[error("the runs hold different texts of the scenario `{name}`: report them apart")]
    ScenarioText { name: String },
    /// One id stands for two results.
    #[error(
        "the runs hold different results for `{case}`: `physlab compare` sets them side by side"
    )]
    Results { case: String },
    /// One name stands for two declared layouts.
    #[error("the runs hold different texts of the layout `{name}`: report them apart")]
    LayoutText { name: String },
}
