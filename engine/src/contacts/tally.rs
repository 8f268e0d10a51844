//! How many contacts each pair of bodies has, where a compound lets it have several. Events are of
//! pairs of bodies, so only a pair's first contact and its last make one.

use super::Edge;
use crate::base::pair_counts::PairCounts;
use crate::base::tape::{Checkpointed, Tape};
use crate::collision::Kind;

/// Marks the slot of a sensor, since two compounds may touch and sense at once.
const SENSES: u32 = 1 << 31;

#[derive(Default)]
pub(crate) struct Tally {
    /// By the slots of A and of B.
    pub pairs: PairCounts,
    /// The solid contacts that are not the first of their pair.
    pub surplus: usize,
}

impl Tally {
    /// Counts a contact that begins or ends. Returns whether it is its pair's only one.
    pub fn count(&mut self, edge: &Edge, begins: bool) -> bool {
        let ([a, b], senses) = (edge.slots, edge.kind == Kind::Sensor);
        let pair = [if senses { a | SENSES } else { a }, b];
        let only = if begins {
            self.pairs.add(pair)
        } else {
            self.pairs.remove(pair)
        };
        if !only && !senses {
            self.surplus = if begins {
                self.surplus + 1
            } else {
                self.surplus - 1
            };
        }
        only
    }
}

impl Checkpointed for Tally {
    fn copy(&mut self, tape: &mut Tape) {
        let Self { pairs, surplus } = self;
        tape.value(surplus);
        pairs.copy(tape);
    }
}
