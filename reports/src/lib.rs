//! The results of a physlab run: their files, their statistics, the regression gate and the report.
//!
//! This crate depends on no engine. Everything that it says comes from a [`Run`], which
//! [`RunWriter`] saves and [`Run::read`] loads.
//!
//! Other programs may read a run: [`Run::read`], and the fields of what it returns. The rest is
//! internal to the `physlab` command, and may change in any release.

pub mod compare;
mod document;
mod error;
pub mod export;
mod findings;
mod folder;
pub mod history;
mod plots;
mod render;
pub mod replay;
mod run;
pub mod stats;
mod study;
mod table;
#[doc(hidden)]
pub mod tuning;
#[doc(hidden)]
pub mod words;

pub use compare::Baseline;
pub use error::{MergeError, ReadError, WriteError};
pub use findings::{Standing, findings, standings};
pub use folder::{Existing, RunWriter, check_place, check_tables, write_atomically, write_report};
pub use render::{Drawn, View, draw, draw_compared, draw_history, draw_tuning};
pub use run::*;
pub use table::{Hash, Status, Unit};
