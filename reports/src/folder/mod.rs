//! The folder of a run.
//!
//! A file appears only by being renamed into place. While a run goes on, each finished case is
//! also a small run of its own in the [`JOURNAL`], and readers take the cases from there. So the
//! folder is whole at every instant, although its tables are replaced one at a time.

mod baseline;
mod files;
mod lock;
mod manifest;
mod merge;
mod ownership;
mod reader;
mod tables;
mod writer;

pub use files::write_atomically;
pub use ownership::{check_place, check_tables};
pub use writer::{Existing, RunWriter, write_report};

/// The folder of finished cases, which exists until a run ends in good order.
const JOURNAL: &str = ".unfinished";
/// The folder of a baseline that was copied. It is not `ab`'s, so that it replaces no measurement.
const COPY: &str = "baseline-copy";
