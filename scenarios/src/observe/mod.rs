//! Watches a player between its steps. None of this is timed.

#[cfg(feature = "ron")]
mod audit;
pub mod checks;
#[cfg(feature = "ron")]
mod distance;
pub mod measures;
pub mod observer;
#[cfg(feature = "ron")]
mod overlaps;
mod tallies;
