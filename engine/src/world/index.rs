//! The wide trees that queries, sweeps and the broad phase share.

use super::target::Target;
use crate::base::lanes::MAX_WIDTH;
use crate::base::memory::Pool;
use crate::geometry::cast::WideTree;
use alloc::vec::Vec;

/// A microcontroller has few bodies, and no flash or memory to spare for wide trees.
pub(super) const HAS_WIDE_TREES: bool = MAX_WIDTH > 1;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Set {
    Awake,
    Static,
}

#[derive(Default)]
pub(super) struct Indexed {
    pub tree: WideTree,
    /// Of a tree of static shapes, in its order, once queries have been announced.
    pub targets: Vec<Target>,
    pub is_built: bool,
    /// The queries announced since the set last changed.
    pub queries: usize,
    /// The world's steps then.
    pub steps: u64,
}

/// One for each [`Set`], once queries have been announced.
#[derive(Default)]
pub(super) struct Index(pub Vec<Indexed>);

impl Index {
    /// The wide tree of the static shapes, unless they have changed since it was built.
    pub fn statics(&self, moved: [bool; 2]) -> Option<&WideTree> {
        let indexed = self
            .0
            .get(Set::Static as usize)
            .filter(|_| HAS_WIDE_TREES)?;
        (indexed.is_built && !moved[Set::Static as usize]).then_some(&indexed.tree)
    }

    pub fn bytes(&self) -> usize {
        if !HAS_WIDE_TREES {
            return 0;
        }
        (self.0.iter()).fold(self.0.bytes(), |sum, set| {
            sum + set.tree.bytes() + set.targets.bytes()
        })
    }
}
