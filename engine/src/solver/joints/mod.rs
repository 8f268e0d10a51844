//! The joints' kernels.

mod frames;
mod overlaps;
mod row;
mod solve;
mod sweep;
mod vector;

pub(crate) use overlaps::soften_overlaps;
pub(super) use sweep::{JointPass, run, threads};
