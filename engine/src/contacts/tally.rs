//! How many contacts each pair of bodies has, where a compound lets it have several. Events are of
//! pairs of bodies, so only a pair's first contact and its last make one.

use super::Edge;
use crate::base::error::OutOfMemory;
use crate::base::hash::chain_of;
use crate::base::memory::Column;
use crate::base::tape::{Checkpointed, Tape};
use crate::collision::Kind;

#[derive(Clone, Copy, Default)]
struct Entry {
    /// The slots of A and of B, with `SENSED` in the first.
    pair: [u32; 2],
    /// 0 in a vacant entry.
    count: u32,
}

const SENSED: u32 = 1 << 31;

/// A table with linear probing, never more than two thirds full.
#[derive(Default)]
pub(crate) struct Tally {
    entries: Column<Entry>,
    /// The solid contacts that are not the first of their pair.
    pub surplus: usize,
    /// `count`, once there is a compound.
    pub hook: Option<fn(&mut Self, &Edge, bool) -> bool>,
}

impl Tally {
    pub fn grow(&mut self, contacts: usize) -> Result<(), OutOfMemory> {
        let len = (contacts + contacts / 2 + 1).next_power_of_two();
        if len > self.entries.len() {
            let mut larger = Column::default();
            larger.lengthen(len)?;
            let old = core::mem::replace(&mut self.entries, larger);
            for entry in old.iter().filter(|entry| entry.count > 0) {
                let index = self.find(entry.pair);
                self.entries[index] = *entry;
            }
        }
        Ok(())
    }

    /// Counts a contact that begins or ends. Returns whether it is its pair's only one.
    pub fn count(&mut self, edge: &Edge, begins: bool) -> bool {
        let sensed = edge.kind == Kind::Sensor;
        let pair = [
            edge.slots[0] | if sensed { SENSED } else { 0 },
            edge.slots[1],
        ];
        let index = self.find(pair);
        let change = if begins { 1 } else { -1 };
        let count = self.entries[index].count.wrapping_add_signed(change);
        self.entries[index] = Entry { pair, count };
        if count == 0 {
            self.close_gap(index);
        }
        let only = count == u32::from(begins);
        if !only && !sensed {
            self.surplus = self.surplus.wrapping_add_signed(change as isize);
        }
        only
    }

    pub fn bytes(&self) -> usize {
        self.entries.bytes()
    }

    fn home(&self, [a, b]: [u32; 2]) -> usize {
        chain_of(u64::from(a) << 32 | u64::from(b), self.entries.len())
    }

    /// The pair's entry, or the vacant one that it would take.
    fn find(&self, pair: [u32; 2]) -> usize {
        let mut index = self.home(pair);
        while self.entries[index].count > 0 && self.entries[index].pair != pair {
            index = (index + 1) & (self.entries.len() - 1);
        }
        index
    }

    /// Moves back the entries that had to pass over one that is now vacant.
    fn close_gap(&mut self, mut gap: usize) {
        let mask = self.entries.len() - 1;
        let mut index = (gap + 1) & mask;
        while self.entries[index].count > 0 {
            let home = self.home(self.entries[index].pair);
            if index.wrapping_sub(home) & mask >= index.wrapping_sub(gap) & mask {
                self.entries.swap(gap, index);
                gap = index;
            }
            index = (index + 1) & mask;
        }
    }
}

impl Checkpointed for Tally {
    fn copy(&mut self, tape: &mut Tape) {
        let Self {
            surplus,
            entries: _,
            hook: _,
        } = self;
        tape.count(surplus);
        tape.hash_table(
            self,
            |table| &mut table.entries,
            |table, entry| {
                if entry.count > 0 {
                    let index = table.find(entry.pair);
                    table.entries[index] = entry;
                }
            },
        );
    }
}
