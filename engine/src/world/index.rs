//! The tree of the awake bodies, which many queries or bullets share.

use crate::base::lanes::MAX_WIDTH;
use crate::geometry::Tree;

/// A microcontroller has few bodies, and no flash or memory to spare for it.
pub(super) const HAS_INDEX: bool = MAX_WIDTH > 1;

#[derive(Default)]
pub(super) struct Index {
    pub tree: Tree,
    pub is_built: bool,
    /// The queries announced since the bodies last moved.
    pub queries: usize,
    /// The world's steps then.
    pub steps: u64,
}
