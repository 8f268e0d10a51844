//! The results of a physlab run: their files, their statistics, the regression gate and the report.
//!
//! This crate depends on no engine. Everything that it says comes from a [`Run`], which
//! [`RunWriter`] saves and [`Run::read`] loads.

pub mod compare;
mod error;
pub mod export;
mod folder;
#[allow(dead_code, reason = "only the drawing of replays reads them")]
pub mod replay;
mod run;
pub mod stats;
mod table;

pub use error::{MergeError, ReadError, WriteError};
pub use folder::{Existing, RunWriter, safe_file_name, write_atomically, write_report};
pub use run::*;
