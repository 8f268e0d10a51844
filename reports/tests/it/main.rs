//! Tests of the crate through its public interface.

mod compare;
mod estimates;
mod exports;
mod fixture;
mod folder;
mod fuzz;
mod history;
mod merge;
mod report;
mod samples;
mod spreadsheets;
mod statistics;
