//! The walks that are due before a step, summed for each body.

use alloc::vec::Vec;

use super::room::{cover, heap_bytes, with_room};
use crate::adapter::{EngineError, Walk};

pub struct Walks {
    by_slot: Vec<Option<Walk>>,
    /// The slots that have a walk, in the order of their first.
    order: Vec<u32>,
}

impl Walks {
    pub fn new(bodies: usize) -> Result<Self, EngineError> {
        Ok(Self {
            by_slot: with_room(bodies)?,
            order: with_room(bodies)?,
        })
    }

    /// The velocities add up, and the limits are those of the last.
    pub fn add(&mut self, slot: u32, mut walk: Walk) -> Result<(), EngineError> {
        cover(&mut self.by_slot, slot as usize, None)?;
        match self.by_slot[slot as usize] {
            Some(earlier) => walk.velocity = earlier.velocity + walk.velocity,
            None => self.order.push(slot),
        }
        self.by_slot[slot as usize] = Some(walk);
        Ok(())
    }

    pub fn drain(&mut self) -> impl Iterator<Item = (u32, Walk)> {
        (self.order.drain(..)).filter_map(|slot| Some((slot, self.by_slot[slot as usize].take()?)))
    }

    pub fn memory(&self) -> usize {
        heap_bytes(&self.by_slot) + heap_bytes(&self.order)
    }
}
