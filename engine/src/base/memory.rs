//! Aligned columns, and the one rule by which pools grow.
#![allow(unsafe_code)]

use crate::base::error::OutOfMemory;
use alloc::alloc::{self as heap, Layout};
use alloc::vec::Vec;
use core::ops::{Deref, DerefMut};
use core::ptr::NonNull;

/// The size of a cache line. A microcontroller has no cache, and no memory to spare.
const ALIGNMENT: usize = if cfg!(target_os = "none") { 4 } else { 64 };

/// The index that refers to nothing.
pub(crate) const NONE: u32 = u32::MAX;

/// The next capacity of a pool that must hold `needed` items.
pub(crate) fn grown(capacity: usize, needed: usize) -> usize {
    needed.max(capacity + capacity / 2)
}

/// Fallible growth and size for the pools that are plain vectors.
pub(crate) trait Pool {
    /// Makes room for `total` items, geometrically.
    fn reserve_total(&mut self, total: usize) -> Result<(), OutOfMemory>;
    /// The same with nothing to spare, where the caller has chosen the growth.
    fn reserve_total_exact(&mut self, total: usize) -> Result<(), OutOfMemory>;
    fn bytes(&self) -> usize;
}

impl<T> Pool for Vec<T> {
    #[cfg_attr(target_os = "none", inline(never))]
    fn reserve_total(&mut self, total: usize) -> Result<(), OutOfMemory> {
        if total <= self.capacity() {
            return Ok(());
        }
        self.reserve_total_exact(grown(self.capacity(), total))
    }

    #[inline(never)]
    fn reserve_total_exact(&mut self, total: usize) -> Result<(), OutOfMemory> {
        self.try_reserve_exact(total.saturating_sub(self.len()))
            .map_err(|_| OutOfMemory)
    }

    fn bytes(&self) -> usize {
        self.capacity() * size_of::<T>()
    }
}

/// An aligned array whose every item is initialised.
pub(crate) struct Column<T> {
    items: NonNull<T>,
    len: usize,
}

// SAFETY: a column owns its items, as a `Vec` does.
unsafe impl<T: Send> Send for Column<T> {}
// SAFETY: as above; writing through `raw` is the caller's unsafe act.
unsafe impl<T: Sync> Sync for Column<T> {}

impl<T> Default for Column<T> {
    fn default() -> Self {
        Self {
            items: NonNull::dangling(),
            len: 0,
        }
    }
}

impl<T> Column<T> {
    /// The first item, for kernels that write disjoint parts from several threads.
    pub fn raw(&self) -> *mut T {
        self.items.as_ptr()
    }

    pub fn bytes(&self) -> usize {
        self.len * size_of::<T>()
    }
}

impl<T: Copy + Default> Column<T> {
    /// Lengthens the column to `len` items, if it is shorter.
    #[inline(never)]
    pub fn lengthen(&mut self, len: usize) -> Result<(), OutOfMemory> {
        if len <= self.len {
            return Ok(());
        }
        // SAFETY: the items were allocated in this way, if there are any.
        self.items =
            unsafe { reallocate(self.items.cast(), Layout::new::<T>(), self.len, len)? }.cast();
        for index in self.len..len {
            // SAFETY: the allocation holds `len` items.
            unsafe { self.items.add(index).write(T::default()) };
        }
        self.len = len;
        Ok(())
    }
}

fn layout_of(item: Layout, len: usize) -> Result<Layout, OutOfMemory> {
    let bytes = item.size().checked_mul(len).ok_or(OutOfMemory)?;
    Layout::from_size_align(bytes, item.align().max(ALIGNMENT)).map_err(|_| OutOfMemory)
}

/// Not generic, so that all columns share its code.
///
/// # Safety
/// Unless `old` is 0, `items` must have come from here with that length. `new` must be greater.
#[inline(never)]
unsafe fn reallocate(
    items: NonNull<u8>,
    item: Layout,
    old: usize,
    new: usize,
) -> Result<NonNull<u8>, OutOfMemory> {
    let new = layout_of(item, new)?;
    // SAFETY: the new size is not zero, and the caller vouches for the old.
    let items = unsafe {
        match old {
            0 => heap::alloc(new),
            _ => heap::realloc(items.as_ptr(), layout_of(item, old)?, new.size()),
        }
    };
    NonNull::new(items).ok_or(OutOfMemory)
}

/// # Safety
/// As for [`reallocate`].
#[inline(never)]
unsafe fn release(items: NonNull<u8>, item: Layout, len: usize) {
    if let (1.., Ok(layout)) = (len, layout_of(item, len)) {
        // SAFETY: the caller vouches for it.
        unsafe { heap::dealloc(items.as_ptr(), layout) };
    }
}

impl<T> Deref for Column<T> {
    type Target = [T];
    fn deref(&self) -> &[T] {
        // SAFETY: `len` items are allocated and initialised.
        unsafe { core::slice::from_raw_parts(self.raw(), self.len) }
    }
}

impl<T> DerefMut for Column<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: as in `deref`, and the borrow is unique.
        unsafe { core::slice::from_raw_parts_mut(self.raw(), self.len) }
    }
}

impl<T> Drop for Column<T> {
    fn drop(&mut self) {
        // SAFETY: as in `lengthen`.
        unsafe { release(self.items.cast(), Layout::new::<T>(), self.len) };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_column_keeps_its_items_and_its_alignment_as_it_grows() {
        let mut column = Column::<u8>::default();
        for len in 1..200 {
            column.lengthen(len).unwrap();
            column[len - 1] = len as u8;
            assert_eq!(column.raw() as usize % 32, 0);
        }
        assert!(column.iter().copied().eq(1..200));
    }
}
