//! The solvers: their kernels, and the sequence of passes that a step makes.

pub(crate) mod kernels;
mod passes;
mod tuning;

pub(crate) use passes::{Options, Passes};
pub(crate) use tuning::Tuning;
