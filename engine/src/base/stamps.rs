//! State that knows what of it has changed, so that a checkpoint need not copy a whole level.
//!
//! A stamp names some content as it was at one save. Whatever gives `&mut` to the content wipes the
//! stamp, and a copy is needed only where the world's stamp and the checkpoint's differ.

use super::error::OutOfMemory;
use super::memory::{Column, Pool};
use super::tape::{EDITED, PAGE, Tape};
use alloc::vec::Vec;
use core::ops::{Deref, DerefMut, Index, IndexMut, Range};
use core::slice::SliceIndex;

/// A value with one stamp for all of it.
#[derive(Default)]
pub(crate) struct Stamped<T> {
    value: T,
    pub stamp: u64,
}

impl<T> Deref for Stamped<T> {
    type Target = T;
    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T> DerefMut for Stamped<T> {
    fn deref_mut(&mut self) -> &mut T {
        if cfg!(feature = "rollback") {
            self.stamp = EDITED;
        }
        &mut self.value
    }
}

/// A pool with a stamp for each [`PAGE`] of its items.
pub(crate) struct Paged<T> {
    items: Vec<T>,
    /// A binary tree with its root at 1 and the pages in its second half. A save sizes it.
    stamps: [Column<u64>; cfg!(feature = "rollback") as usize],
}

impl<T> Default for Paged<T> {
    fn default() -> Self {
        let (items, stamps) = Default::default();
        Self { items, stamps }
    }
}

/// Wipes the stamps from an item's page up. Above a wiped one, all are wiped already.
#[cfg_attr(all(target_os = "none", feature = "rollback"), inline(never))]
#[cfg_attr(not(target_os = "none"), inline)]
fn wipe(stamps: &mut [Column<u64>], item: usize) {
    let [stamps] = stamps else { return };
    let mut node = stamps.len() / 2 + item / PAGE;
    while stamps.get(node).is_some_and(|&stamp| stamp != EDITED) {
        stamps[node] = EDITED;
        node /= 2;
    }
}

impl<T: Copy> Paged<T> {
    pub fn get_mut(&mut self, index: usize) -> Option<&mut T> {
        (index < self.len()).then(|| &mut self[index])
    }

    pub fn push(&mut self, item: T) {
        wipe(&mut self.stamps, self.items.len());
        self.items.push(item);
    }

    /// Copies the pages that differ, and tells `restored` of the items that have come back.
    pub fn copy(&mut self, tape: &mut Tape, restored: &mut dyn FnMut(Range<usize>)) {
        if let Some(stamps) = self.stamps.first_mut() {
            tape.pages(&mut self.items, stamps, restored);
        }
    }
}

impl<T: Copy + Default> Paged<T> {
    /// As [`Column::lengthen`].
    pub fn lengthen(&mut self, len: usize) -> Result<(), OutOfMemory> {
        self.reserve_total_exact(len)?;
        (self.len()..len).for_each(|_| self.push(T::default()));
        Ok(())
    }

    /// Copies a pool that keeps its length. What it has gained since the save becomes the default.
    pub fn copy_all(&mut self, tape: &mut Tape, restored: &mut dyn FnMut(Range<usize>)) {
        let len = self.len();
        self.copy(tape, restored);
        (self.len()..len).for_each(|_| self.push(T::default()));
    }
}

impl<T> Pool for Paged<T> {
    fn reserve_total(&mut self, total: usize) -> Result<(), OutOfMemory> {
        self.items.reserve_total(total)
    }

    fn reserve_total_exact(&mut self, total: usize) -> Result<(), OutOfMemory> {
        self.items.reserve_total_exact(total)
    }

    fn bytes(&self) -> usize {
        self.items.bytes() + self.stamps.first().map_or(0, Column::bytes)
    }
}

impl<T> Deref for Paged<T> {
    type Target = Vec<T>;
    fn deref(&self) -> &Vec<T> {
        &self.items
    }
}

impl<T, I: SliceIndex<[T]>> Index<I> for Paged<T> {
    type Output = I::Output;
    fn index(&self, index: I) -> &I::Output {
        &self.items[index]
    }
}

impl<T> IndexMut<usize> for Paged<T> {
    fn index_mut(&mut self, index: usize) -> &mut T {
        wipe(&mut self.stamps, index);
        &mut self.items[index]
    }
}

#[cfg(test)]
#[allow(unsafe_code)]
mod tests {
    use super::*;
    use crate::base::tape::Recording;

    #[test]
    fn only_the_edited_page_comes_back_and_only_once() {
        let (mut pool, mut recording) = (Paged::<u32>::default(), Recording::new());
        pool.lengthen(100 * PAGE).unwrap();
        // SAFETY: this is the pool's first stamp.
        unsafe { recording.save(1, false, &mut |tape| pool.copy(tape, &mut drop)) }.unwrap();
        pool[7 * PAGE + 1] = 1;
        let mut runs = Vec::new();
        for _ in 0..2 {
            // SAFETY: it was saved from this pool.
            unsafe { recording.restore(&mut |tape| pool.copy(tape, &mut |run| runs.push(run))) };
        }
        assert!(runs.into_iter().flatten().eq(7 * PAGE..8 * PAGE));
        assert!(pool.iter().all(|&item| item == 0));
    }
}
