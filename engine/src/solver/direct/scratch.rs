//! The lists of the direct solver, whose lengths show only while it works.
#![allow(unsafe_code)]

use crate::base::error::OutOfMemory;
use crate::base::memory::Pool;
use alloc::vec::Vec;
use core::ops::{Deref, DerefMut};

/// A system is too dense to be worth solving, or there is no room for it. Its structures are then only iterated.
pub(super) struct TooLarge;

pub(super) struct Scratch<T> {
    items: Vec<T>,
    /// The most items, in a fixed world.
    limit: usize,
}

impl<T> Default for Scratch<T> {
    fn default() -> Self {
        Self {
            items: Vec::new(),
            limit: usize::MAX,
        }
    }
}

impl<T> Scratch<T> {
    pub fn fix(&mut self, limit: usize) -> Result<(), OutOfMemory> {
        self.limit = limit;
        self.items.reserve_total_exact(limit)
    }

    /// Returns the item's index. The item is made in its place, which `Vec::push` would not let it be.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub fn push(&mut self, item: T) -> Result<u32, TooLarge> {
        let len = self.items.len();
        if len == self.limit || len == self.items.capacity() {
            self.grow()?;
        }
        // SAFETY: there is room for it.
        unsafe {
            self.items.as_mut_ptr().add(len).write(item);
            self.items.set_len(len + 1);
        }
        Ok(len as u32)
    }

    #[cold]
    fn grow(&mut self) -> Result<(), TooLarge> {
        match self.items.len() {
            len if len == self.limit => Err(TooLarge),
            len => self.items.reserve_total(len + 1).map_err(|_| TooLarge),
        }
    }

    pub fn clear(&mut self) {
        self.items.clear();
    }

    pub fn bytes(&self) -> usize {
        self.items.bytes()
    }
}

impl<T> Deref for Scratch<T> {
    type Target = [T];
    fn deref(&self) -> &[T] {
        &self.items
    }
}

impl<T> DerefMut for Scratch<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.items
    }
}
