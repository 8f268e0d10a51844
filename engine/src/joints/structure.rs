//! Structures: the sets of dynamic bodies that joints connect.

use crate::base::tape::{Checkpointed, Tape};
use alloc::vec::Vec;

#[derive(Clone, Copy, Default)]
pub(crate) struct Structure {
    /// Where its joints lie in [`Structures::joints`].
    pub start: u32,
    pub len: u32,
    pub mass: f32,
    /// The most speed that unit impulses at the anchors of one of its bodies give them.
    pub response: f32,
    /// Bounds the square of its radius of gyration about any of its joints.
    pub gyration: f32,
    /// Whether it is too heavy for one of its bodies to be held by iteration.
    pub is_stiff: bool,
    /// Whether it is a net that would take too long to solve exactly.
    pub is_too_wide: bool,
    /// Whether that has shown only in trying, which is then not worth trying again.
    pub has_failed: bool,
    /// See a joint's `overload`.
    pub overload: i8,
    pub now: Findings,
}

/// What the current step has found of a structure.
#[derive(Clone, Copy, Default)]
pub(crate) struct Findings {
    pub is_awake: bool,
    /// Of its contacts: whether one is deep, whether one gives under its load, and whether one is with
    /// something far heavier or lighter.
    pub is_deep: bool,
    pub gives: bool,
    pub is_outweighed: bool,
    /// Itself or an earlier one that is solved with it, or `NONE`.
    pub leader: u32,
}

impl Structure {
    /// Whether its velocities are solved exactly, and not only its way out of an overlap.
    pub fn is_exact(&self) -> bool {
        self.is_stiff || self.overload > 0
    }
}

#[derive(Default)]
pub(crate) struct Structures {
    /// In the order of their first joints' slots.
    pub all: Vec<Structure>,
    /// Slots, breadth first, so that each joint but a structure's first has a body of an earlier one.
    pub joints: Vec<u32>,

    /// Whether a joint, an anchor or a mass has changed since they were found.
    pub stale: bool,
}

impl Structures {
    pub fn joints_of(&self, structure: &Structure) -> &[u32] {
        &self.joints[structure.start as usize..][..structure.len as usize]
    }
}

impl Checkpointed for Structures {
    fn copy(&mut self, tape: &mut Tape) {
        let Self { all, joints, stale } = self;
        tape.list(all);
        tape.list(joints);

        tape.value(stale);
    }
}
