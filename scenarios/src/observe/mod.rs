//! Watches a player between its steps. None of this is timed.

pub mod checks;
pub mod measures;
pub mod observer;
mod tallies;
