//! The one object through which the rest of the engine, which is not generic, reaches a layout.

use super::{Addresses, Group, Record, Storage, View};
use crate::base::error::OutOfMemory;
use crate::base::lanes::MAX_WIDTH;
use alloc::boxed::Box;

/// Does something for each group. On a host the loop is unrolled, so that each group's addresses are
/// worked out for it alone; a microcontroller saves the flash.
macro_rules! each_group {
    ($group:ident => $work:expr) => {
        if MAX_WIDTH == 1 {
            for $group in Group::ALL {
                $work;
            }
        } else {
            each_group!($group => $work; Velocity Travel Pose Mass Previous Force Material User);
        }
    };
    ($group:ident => $work:expr; $($name:ident)*) => {
        let _every_one: [Group; Group::ALL.len()] = [$(Group::$name),*];
        $(
            let $group = Group::$name;
            $work;
        )*
    };
}

/// Rows of moving bodies. A row beyond the capacity is a panic.
pub(crate) trait Table: Send + Sync {
    fn get(&self, group: Group, row: usize) -> [f32; 4];
    fn pose(&self, row: usize) -> [f32; 4];
    fn set(&mut self, group: Group, row: usize, values: [f32; 4]);
    /// Fills a row, and zeroes its payload.
    fn write(&mut self, row: usize, record: &Record);
    /// Good for as long as the table is not changed.
    fn addresses(&self, group: Group) -> Addresses;
    fn payload_address(&self, row: usize) -> *mut [u8];
    fn capacity(&self) -> usize;
    fn swap(&mut self, a: usize, b: usize);
    /// Moves a body to a row whose contents are not needed.
    fn relocate(&mut self, from: usize, to: usize);
    /// Makes room for `rows` bodies, keeping the first `used`.
    fn grow(&mut self, used: usize, rows: usize) -> Result<(), OutOfMemory>;
    fn bytes(&self) -> usize;

    /// The layout's own storage, for the kernels that were compiled for it; null before the first body.
    fn storage(&self) -> *const ();
}

impl dyn Table {
    /// Copies a group of the rows from `first` on.
    pub fn read_rows(&self, group: Group, first: usize, into: &mut [[f32; 4]]) {
        assert!(first + into.len() <= self.capacity());
        let addresses = self.addresses(group);
        for (row, quad) in (first..).zip(into) {
            // SAFETY: the rows exist, and only a step writes through a shared borrow.
            *quad = unsafe { addresses.load(group, row) };
        }
    }

    pub fn write_rows(&mut self, group: Group, first: usize, from: &[[f32; 4]]) {
        assert!(first + from.len() <= self.capacity());
        let addresses = self.addresses(group);
        for (row, &quad) in (first..).zip(from) {
            // SAFETY: the rows exist, and the borrow is unique.
            unsafe { addresses.store(group, row, quad) };
        }
    }

    pub fn read_payload(&self, row: usize) -> &[u8] {
        // SAFETY: the row has been checked, and its bytes are initialised.
        unsafe { &*self.payload_address(row) }
    }

    pub fn payload(&mut self, row: usize) -> &mut [u8] {
        // SAFETY: the row has been checked, its bytes are initialised, and the borrow is unique.
        unsafe { &mut *self.payload_address(row) }
    }
}

/// Makes storage for some rows, each with some more words of payload.
pub(crate) trait Make<S>:
    Fn(usize, usize) -> Result<S, OutOfMemory> + Send + Sync + 'static
{
}

impl<S, F: Fn(usize, usize) -> Result<S, OutOfMemory> + Send + Sync + 'static> Make<S> for F {}

struct Rows<S, M> {
    /// Empty until the first body, so that making a table cannot fail.
    storage: Option<S>,
    capacity: usize,
    payload_bytes: usize,
    make: M,
}

pub(crate) fn table<S: Storage>(payload_bytes: usize, make: impl Make<S>) -> Box<dyn Table> {
    Box::new(Rows {
        storage: None,
        capacity: 0,
        payload_bytes,
        make,
    })
}

impl<S: Storage, M: Make<S>> Rows<S, M> {
    /// The storage, in which `row` is then known to exist.
    #[inline(always)]
    fn holding(&self, row: usize) -> &S {
        match &self.storage {
            Some(storage) if row < self.capacity => storage,
            _ => panic!("no such row"),
        }
    }

    fn payload_words(&self) -> usize {
        self.payload_bytes.div_ceil(4)
    }

    fn relink(&mut self, a: usize, b: usize) -> bool {
        a == b
            || self
                .storage
                .as_mut()
                .is_some_and(|storage| storage.relink(a, b))
    }

    /// # Safety
    /// Both rows must exist, and be distinct.
    #[inline(always)]
    unsafe fn copy(&self, from: (&S, usize), to: (&S, usize)) {
        let (source, target) = (from.0.view(), to.0.view());
        // SAFETY: the caller vouches for the rows.
        unsafe {
            each_group!(group => target.store::<f32>(group, to.1, source.load(group, from.1)));
            if self.payload_bytes > 0 {
                to.0.payload(to.1)
                    .copy_from_nonoverlapping(from.0.payload(from.1), self.payload_words());
            }
        }
    }
}

impl<S: Storage, M: Make<S>> Table for Rows<S, M> {
    fn get(&self, group: Group, row: usize) -> [f32; 4] {
        // SAFETY: `holding` checks the row.
        unsafe { self.holding(row).view().load(group, row) }
    }

    fn pose(&self, row: usize) -> [f32; 4] {
        // SAFETY: `holding` checks the row.
        unsafe { self.holding(row).view().load(Group::Pose, row) }
    }

    fn set(&mut self, group: Group, row: usize, values: [f32; 4]) {
        // SAFETY: `holding` checks the row.
        unsafe { self.holding(row).view().store(group, row, values) }
    }

    fn write(&mut self, row: usize, record: &Record) {
        let view = self.holding(row).view();
        // SAFETY: `holding` checks the row.
        unsafe { each_group!(group => view.store(group, row, record[group as usize])) };
        if self.payload_bytes > 0 {
            // SAFETY: the row has been checked, and has this many bytes.
            unsafe { (*self.payload_address(row)).fill(0) };
        }
    }

    fn addresses(&self, group: Group) -> Addresses {
        (self.storage.as_ref()).map_or(Addresses::NOWHERE, |storage| storage.addresses(group))
    }

    fn payload_address(&self, row: usize) -> *mut [u8] {
        let first = self.holding(row).payload(row);
        core::ptr::slice_from_raw_parts_mut(first.cast(), self.payload_bytes)
    }

    fn capacity(&self) -> usize {
        self.capacity
    }

    fn swap(&mut self, a: usize, b: usize) {
        if self.relink(a, b) {
            return;
        }
        for group in Group::ALL {
            let (of_a, of_b) = (self.get(group, a), self.get(group, b));
            self.set(group, a, of_b);
            self.set(group, b, of_a);
        }
        let [of_a, of_b] = [a, b].map(|row| self.holding(row).payload(row));
        // SAFETY: both rows exist, and `relink` has dealt with their being the same.
        (0..self.payload_words()).for_each(|word| unsafe { of_a.add(word).swap(of_b.add(word)) });
    }

    fn relocate(&mut self, from: usize, to: usize) {
        if !self.relink(from, to) {
            let storage = self.holding(from.max(to));
            // SAFETY: both rows exist, and `relink` has dealt with their being the same.
            unsafe { self.copy((storage, from), (storage, to)) };
        }
    }

    fn grow(&mut self, used: usize, rows: usize) -> Result<(), OutOfMemory> {
        if rows <= self.capacity {
            return Ok(());
        }
        match self
            .storage
            .as_mut()
            .and_then(|storage| storage.extend(rows))
        {
            Some(outcome) => outcome?,
            None => {
                let larger = (self.make)(rows, self.payload_words())?;
                for row in 0..used {
                    // SAFETY: `holding` checks the row in the smaller storage.
                    unsafe { self.copy((self.holding(row), row), (&larger, row)) };
                }
                self.storage = Some(larger);
            }
        }
        self.capacity = rows;
        Ok(())
    }

    fn bytes(&self) -> usize {
        size_of::<Self>() + self.storage.as_ref().map_or(0, S::bytes)
    }

    fn storage(&self) -> *const () {
        (self.storage.as_ref()).map_or(core::ptr::null(), |storage| {
            core::ptr::from_ref(storage).cast()
        })
    }
}
