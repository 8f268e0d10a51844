//! The joints' kernels.

mod frames;
mod row;
mod solve;
mod sweep;
mod vector;

pub(super) use row::Sources;
pub(super) use sweep::{JointPass, Sweeps};
