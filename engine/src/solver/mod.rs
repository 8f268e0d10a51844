//! The solvers: their kernels, and the sequence of passes that a step makes.

mod direct;
mod joints;
pub(crate) mod kernels;
mod layout;
mod passes;

mod tuning;

pub(crate) use direct::Direct;
pub use layout::Layout;
pub(crate) use passes::{Options, Passes};

pub(crate) use tuning::Tuning;
