//! Structures: the sets of dynamic bodies that joints connect.

use crate::base::tape::{Checkpointed, Tape};
use alloc::vec::Vec;

/// The most contacts with joined bodies that settle in a few rounds.
pub(crate) const CROWD: u32 = 16;
const CROWDED_PATIENCE: f32 = 5.0;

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
    /// How many times too heavy it is for one of its bodies to be held by iteration.
    pub excess: f32,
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
    /// How many contacts its bodies have, up to one for each colour.
    pub contacts: u32,
    /// If those are a crowd: how many are with joined bodies, until that is a crowd too.
    pub loops: u32,
    /// Of its contacts: whether one is deep, whether one gives under its load, and whether one is with
    /// something far heavier or lighter.
    pub is_deep: bool,
    pub gives: bool,
    pub is_outweighed: bool,
    /// Itself or an earlier one that is solved with it, or `NONE` if it takes no contacts.
    pub leader: u32,
}

impl Structure {
    /// Contacts between joined bodies close loops, which make the exact solve dear: each brings blocks to
    /// eliminate, and rounds to find which of them press. A track on its wheels would cost thirty times as much.
    pub fn is_crowded(&self) -> bool {
        self.now.loops > CROWD
    }

    /// How many times the usual load it must bear to be solved exactly.
    pub fn patience(&self) -> f32 {
        if self.is_crowded() {
            CROWDED_PATIENCE
        } else {
            1.0
        }
    }

    pub fn is_stiff(&self) -> bool {
        self.excess > self.patience()
    }

    /// Whether its contacts are solved with it, if it is solved exactly.
    pub fn takes_contacts(&self) -> bool {
        !self.is_crowded() || self.overload > 0
    }

    /// Whether its velocities are solved exactly, and not only its way out of an overlap.
    pub fn is_exact(&self) -> bool {
        self.is_stiff() || self.overload > 0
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
