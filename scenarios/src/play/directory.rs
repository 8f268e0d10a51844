//! Finds a group's living members by index, in memory that follows the living ones.

use alloc::vec::Vec;
use core::ops::Range;

use super::room::{heap_bytes, with_room};
use crate::adapter::EngineError;
use crate::random::Random;

/// In place of the slot of a member that was removed.
const GONE: u32 = u32::MAX;

pub struct Directory {
    /// Each member's index and slot, by ascending index. At most half are of removed members.
    members: Vec<(u32, u32)>,
    gone: usize,
}

impl Directory {
    /// Takes the room for a group that has at most `peak` members at once.
    pub fn new(peak: u32) -> Result<Self, EngineError> {
        Ok(Self {
            members: with_room((peak as usize).saturating_mul(2))?,
            gone: 0,
        })
    }

    #[inline(never)]
    pub fn add(&mut self, index: u32, slot: u32) {
        self.members.push((index, slot));
    }

    #[inline(never)]
    pub fn remove(&mut self, index: u32) {
        let place = self.place_of(index);
        self.members[place].1 = GONE;
        self.gone += 1;
        if 2 * self.gone > self.members.len() {
            self.members.retain(|&(_, slot)| slot != GONE);
            self.gone = 0;
        }
    }

    /// The slot of the oldest living member among these indices.
    pub fn first(&self, indices: Range<u32>) -> Option<u32> {
        let mut slots = self.among(indices).iter().map(|&(_, slot)| slot);
        slots.find(|&slot| slot != GONE)
    }

    /// The slot of any living member among these indices, each as likely as the next.
    #[inline(never)]
    pub fn pick(&self, indices: Range<u32>, random: &mut Random) -> Option<u32> {
        self.first(indices.clone())?;
        let members = self.among(indices);
        core::iter::repeat_with(|| members[random.below(members.len() as u32) as usize].1)
            .find(|&slot| slot != GONE)
    }

    fn among(&self, indices: Range<u32>) -> &[(u32, u32)] {
        let places = self.place_of(indices.start)..self.place_of(indices.end);
        self.members.get(places).unwrap_or_default()
    }

    #[inline(never)]
    fn place_of(&self, index: u32) -> usize {
        self.members.partition_point(|&(other, _)| other < index)
    }

    pub fn memory(&self) -> usize {
        heap_bytes(&self.members)
    }
}
