//! The results of a physlab run: their files, their statistics, the regression gate and the report.
//!
//! This crate depends on no engine. Everything that it says comes from a [`Run`], which
//! [`RunWriter`] saves and [`Run::read`] loads.

pub mod compare;
mod error;
pub mod export;
mod findings;
mod folder;
mod html;
mod plots;
pub mod replay;
mod report;
mod run;
pub mod stats;
mod table;
#[doc(hidden)]
pub mod words;

pub use error::{MergeError, ReadError, WriteError};
pub use folder::{
    Baseline, Existing, RunWriter, check_place, safe_file_name, write_atomically, write_report,
};
pub use report::{Drawn, draw, draw_against, draw_compared};
pub use run::*;
