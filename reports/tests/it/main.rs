//! Tests of the crate through its public interface.

mod compare;
mod exports;
mod folder;
mod merge;
mod report;
mod samples;
mod spreadsheets;
mod statistics;
