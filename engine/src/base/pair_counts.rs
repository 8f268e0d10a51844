//! A count for each of some ordered pairs of numbers: a hash table with linear probing.

use super::error::OutOfMemory;
use super::hash::chain_of;
use super::memory::Column;
use super::tape::{Checkpointed, Tape};

#[derive(Clone, Copy, Default)]
struct Entry {
    pair: [u32; 2],
    /// 0 in a vacant entry.
    count: u32,
}

#[derive(Default)]
pub(crate) struct PairCounts {
    /// A power of two of them, at most three quarters full.
    entries: Column<Entry>,
    /// The pairs whose count is not 0.
    len: usize,
}

impl PairCounts {
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn reserve_total(&mut self, pairs: usize) -> Result<(), OutOfMemory> {
        let size = (pairs + pairs / 3 + 1).next_power_of_two();
        if size > self.entries.len() {
            let mut larger = Column::default();
            larger.lengthen(size)?;
            let old = core::mem::replace(&mut self.entries, larger);
            old.iter().for_each(|&entry| self.put(entry));
        }
        Ok(())
    }

    #[inline]
    pub fn contains(&self, pair: [u32; 2]) -> bool {
        self.len > 0 && self.entries[self.find(pair)].count > 0
    }

    /// There must be room. Returns whether the pair is new.
    pub fn add(&mut self, pair: [u32; 2]) -> bool {
        let index = self.find(pair);
        let count = self.entries[index].count + 1;
        self.entries[index] = Entry { pair, count };
        self.len += usize::from(count == 1);
        count == 1
    }

    /// Undoes one `add`. Returns whether the pair is gone.
    pub fn remove(&mut self, pair: [u32; 2]) -> bool {
        let mut index = self.find(pair);
        self.entries[index].count -= 1;
        if self.entries[index].count > 0 {
            return false;
        }
        self.len -= 1;
        // A search would stop at the hole, so the entries behind it are placed anew.
        loop {
            index = (index + 1) & (self.entries.len() - 1);
            let entry = core::mem::take(&mut self.entries[index]);
            if entry.count == 0 {
                return true;
            }
            self.put(entry);
        }
    }

    pub fn bytes(&self) -> usize {
        self.entries.bytes()
    }

    fn put(&mut self, entry: Entry) {
        if entry.count > 0 {
            let index = self.find(entry.pair);
            self.entries[index] = entry;
        }
    }

    /// The entry of a pair, or the vacant one that it would take.
    #[inline(never)]
    fn find(&self, pair: [u32; 2]) -> usize {
        let key = u64::from(pair[0]) << 32 | u64::from(pair[1]);
        let mut index = chain_of(key, self.entries.len());
        while self.entries[index].count > 0 && self.entries[index].pair != pair {
            index = (index + 1) & (self.entries.len() - 1);
        }
        index
    }
}

impl Checkpointed for PairCounts {
    fn copy(&mut self, tape: &mut Tape) {
        let Self { len, entries: _ } = self;
        tape.value(len);
        tape.hash_table(self, |table| &mut table.entries, Self::put);
    }
}
