//! The table that resolves handles.

use super::Place;
use crate::base::compact;
use crate::base::error::OutOfMemory;
use crate::base::handle::Handle;
use crate::base::memory::{NONE, Pool};
use crate::base::stamps::Paged;
use crate::base::tape::{Checkpointed, Tape};

#[derive(Clone, Copy)]
pub(crate) struct Slot {
    pub generation: u32,
    pub place: Place,
    /// The first link in the body's list of contacts; for a free slot, the next free one.
    pub first_link: u32,
}

pub(crate) struct Slots {
    pub all: Paged<Slot>,
    /// The top of the stack of free slots. A vacant slot that is not on it is retired.
    top: u32,
    pub free_count: usize,
}

impl Default for Slots {
    fn default() -> Self {
        Self {
            all: Paged::default(),
            top: NONE,
            free_count: 0,
        }
    }
}

impl Slots {
    pub fn reserve_total(&mut self, slots: usize) -> Result<(), OutOfMemory> {
        self.all.reserve_total(slots)
    }

    pub fn is_full(&self) -> bool {
        self.top == NONE && self.all.len() == self.all.capacity()
    }

    /// Takes a given vacant slot, or else the next free one.
    pub fn occupy(&mut self, slot: Option<u32>, place: Place) -> u32 {
        let slot = slot
            .or_else(|| self.pop())
            .unwrap_or_else(|| self.add_vacant(0));
        self.all[slot as usize].place = place;
        slot
    }

    pub fn add_vacant(&mut self, generation: u32) -> u32 {
        self.all.push(Slot {
            generation,
            place: Place::NOWHERE,
            first_link: NONE,
        });
        self.all.len() as u32 - 1
    }

    pub fn vacate(&mut self, slot: u32) {
        let entry = &mut self.all[slot as usize];
        entry.place = Place::NOWHERE;
        // A generation that wrapped would bring an old handle back to life.
        if let Some(next) = entry.generation.checked_add(1) {
            entry.generation = next;
            self.push(slot);
        }
    }

    pub fn push(&mut self, slot: u32) {
        self.all[slot as usize].first_link = core::mem::replace(&mut self.top, slot);
        self.free_count += 1;
    }

    fn pop(&mut self) -> Option<u32> {
        let slot = self.top;
        self.top = core::mem::replace(&mut self.all.get_mut(slot as usize)?.first_link, NONE);
        self.free_count -= 1;
        Some(slot)
    }

    /// The free slots, in the order of their use.
    pub fn free(&self) -> impl Iterator<Item = u32> {
        let below = |&slot: &u32| self.all.get(slot as usize).map(|entry| entry.first_link);
        core::iter::successors(Some(self.top), below).take(self.free_count)
    }

    /// Orders the free slots as those of a new table. All slots must be vacant.
    pub fn rewind(&mut self) {
        (self.top, self.free_count) = (NONE, 0);
        for slot in (0..self.all.len() as u32).rev() {
            if self.all[slot as usize].generation < u32::MAX {
                self.push(slot);
            }
        }
    }

    #[inline]
    pub fn resolve(&self, handle: Handle) -> Option<Place> {
        let entry = self.all.get(handle.slot as usize)?;
        (entry.generation == handle.generation && entry.place != Place::NOWHERE)
            .then_some(entry.place)
    }

    pub fn handle(&self, slot: u32) -> Handle {
        Handle {
            slot,
            generation: self.all[slot as usize].generation,
        }
    }

    compact! {
        #[inline]
        pub fn place(&self, slot: u32) -> Place {
            self.all[slot as usize].place
        }
    }

    pub fn bytes(&self) -> usize {
        self.all.bytes()
    }
}

impl Checkpointed for Slots {
    fn copy(&mut self, tape: &mut Tape) {
        let Self {
            all,
            top,
            free_count,
        } = self;
        all.copy(tape, &mut drop);
        tape.value(top);
        tape.value(free_count);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slot_whose_generation_would_wrap_is_retired() {
        let mut slots = Slots::default();
        slots.occupy(None, Place::moving(0));
        let first = slots.handle(0);
        slots.all[0].generation = u32::MAX;
        let last = slots.handle(0);
        slots.vacate(0);
        assert_eq!(slots.occupy(None, Place::moving(0)), 1);
        assert!(slots.resolve(first).is_none() && slots.resolve(last).is_none());
    }
}
