//! The pairs of bodies that a joint keeps from meeting: a hash table with linear probing.

use crate::base::error::OutOfMemory;
use crate::base::hash::chain_of;
use crate::base::memory::Column;
use crate::base::tape::{Checkpointed, Tape};

#[derive(Clone, Copy, Default)]
struct Entry {
    /// The lower slot first.
    pair: [u32; 2],
    /// How many joints the pair has; 0 in an empty entry.
    joints: u32,
}

#[derive(Default)]
pub(crate) struct JoinedPairs {
    /// A power of two of them, at most three quarters full.
    entries: Column<Entry>,
    len: usize,
}

fn ordered([a, b]: [u32; 2]) -> [u32; 2] {
    [a.min(b), a.max(b)]
}

impl JoinedPairs {
    /// Whether a joint keeps the bodies in these slots from meeting.
    #[inline(always)]
    pub fn contains(&self, slots: [u32; 2]) -> bool {
        self.len > 0 && self.entries[self.find(ordered(slots))].joints > 0
    }

    pub fn reserve(&mut self, more: usize) -> Result<(), OutOfMemory> {
        let pairs = self.len + more;
        let size = (pairs + pairs / 3 + 1).next_power_of_two();
        if size > self.entries.len() {
            let mut larger = Column::default();
            larger.lengthen(size)?;
            let old = core::mem::replace(&mut self.entries, larger);
            for entry in old.iter().filter(|entry| entry.joints > 0) {
                let index = self.find(entry.pair);
                self.entries[index] = *entry;
            }
        }
        Ok(())
    }

    /// There must be room.
    pub fn add(&mut self, slots: [u32; 2]) {
        let index = self.find(ordered(slots));
        let entry = &mut self.entries[index];
        self.len += usize::from(entry.joints == 0);
        (entry.pair, entry.joints) = (ordered(slots), entry.joints + 1);
    }

    /// Undoes one `add`.
    pub fn remove(&mut self, slots: [u32; 2]) {
        let mut index = self.find(ordered(slots));
        self.entries[index].joints -= 1;
        if self.entries[index].joints > 0 {
            return;
        }
        self.len -= 1;
        // A search would stop at the hole, so the entries behind it are placed anew.
        loop {
            index = (index + 1) & (self.entries.len() - 1);
            let entry = core::mem::take(&mut self.entries[index]);
            if entry.joints == 0 {
                return;
            }
            let home = self.find(entry.pair);
            self.entries[home] = entry;
        }
    }

    pub fn bytes(&self) -> usize {
        self.entries.bytes()
    }

    /// The entry of a pair, or the empty one that it would take.
    #[inline(never)]
    fn find(&self, pair: [u32; 2]) -> usize {
        let key = u64::from(pair[0]) << 32 | u64::from(pair[1]);
        let mut index = chain_of(key, self.entries.len());
        while self.entries[index].joints > 0 && self.entries[index].pair != pair {
            index = (index + 1) & (self.entries.len() - 1);
        }
        index
    }
}

impl Checkpointed for JoinedPairs {
    fn copy(&mut self, tape: &mut Tape) {
        let Self { len, entries: _ } = self;
        tape.count(len);
        tape.hash_table(
            self,
            |table| &mut table.entries,
            |table, entry| {
                if entry.joints > 0 {
                    let index = table.find(entry.pair);
                    table.entries[index] = entry;
                }
            },
        );
    }
}
