//! The one object through which the rest of the engine, which is not generic, reaches a layout.
//!
//! This is the one place where storage knows the solver: the kernels must be compiled for each layout,
//! and only for the layouts that a program names.

use super::{Group, Record, Storage, View};
use crate::base::error::OutOfMemory;
use crate::solver::kernels::{self, Frame, Task};
use alloc::boxed::Box;

/// Rows of moving bodies. A row beyond the capacity is a panic.
pub(crate) trait Table: Send + Sync {
    fn get(&self, group: Group, row: usize) -> [f32; 4];
    fn pose(&self, row: usize) -> [f32; 4];
    fn set(&mut self, group: Group, row: usize, values: [f32; 4]);
    /// Fills a row, and zeroes its payload.
    fn write(&mut self, row: usize, record: &Record);
    fn payload(&mut self, row: usize) -> &mut [u8];
    fn swap(&mut self, a: usize, b: usize);
    /// Moves a body to a row whose contents are not needed.
    fn relocate(&mut self, from: usize, to: usize);
    /// Makes room for `rows` bodies, keeping the first `used`.
    fn grow(&mut self, used: usize, rows: usize) -> Result<(), OutOfMemory>;
    fn bytes(&self) -> usize;

    /// # Safety
    /// As for [`kernels::run`].
    unsafe fn run(&self, frame: &Frame, task: Task) -> bool;
}

struct Rows<S> {
    /// Empty until the first body, so that making a table cannot fail.
    storage: Option<S>,
    capacity: usize,
    payload_bytes: usize,
}

pub(super) fn new<S: Storage>(payload_bytes: usize) -> Box<dyn Table> {
    Box::new(Rows::<S> {
        storage: None,
        capacity: 0,
        payload_bytes,
    })
}

impl<S: Storage> Rows<S> {
    /// A view in which `row` is known to exist.
    #[inline(always)]
    fn view_of(&self, row: usize) -> S::View {
        match &self.storage {
            Some(storage) if row < self.capacity => storage.view(),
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
    unsafe fn copy(&self, from: (S::View, usize), to: (S::View, usize)) {
        // SAFETY: the caller vouches for the rows.
        unsafe {
            for group in Group::ALL {
                to.0.store::<f32>(group, to.1, from.0.load(group, from.1));
            }
            if self.payload_bytes > 0 {
                to.0.payload(to.1)
                    .copy_from_nonoverlapping(from.0.payload(from.1), self.payload_words());
            }
        }
    }
}

impl<S: Storage> Table for Rows<S> {
    fn get(&self, group: Group, row: usize) -> [f32; 4] {
        // SAFETY: `view_of` checks the row.
        unsafe { self.view_of(row).load(group, row) }
    }

    fn pose(&self, row: usize) -> [f32; 4] {
        // SAFETY: `view_of` checks the row.
        unsafe { self.view_of(row).load(Group::Pose, row) }
    }

    fn set(&mut self, group: Group, row: usize, values: [f32; 4]) {
        // SAFETY: `view_of` checks the row.
        unsafe { self.view_of(row).store(group, row, values) }
    }

    fn write(&mut self, row: usize, record: &Record) {
        for group in Group::ALL {
            self.set(group, row, record[group as usize]);
        }
        if self.payload_bytes > 0 {
            self.payload(row).fill(0);
        }
    }

    fn payload(&mut self, row: usize) -> &mut [u8] {
        // SAFETY: `view_of` checks the row, which has this many initialised bytes.
        unsafe {
            core::slice::from_raw_parts_mut(
                self.view_of(row).payload(row).cast(),
                self.payload_bytes,
            )
        }
    }

    fn swap(&mut self, a: usize, b: usize) {
        let view = self.view_of(a.max(b));
        if self.relink(a, b) {
            return;
        }
        for group in Group::ALL {
            let (of_a, of_b) = (self.get(group, a), self.get(group, b));
            self.set(group, a, of_b);
            self.set(group, b, of_a);
        }
        // SAFETY: both rows exist, and `relink` has dealt with their being the same.
        unsafe {
            core::ptr::swap_nonoverlapping(view.payload(a), view.payload(b), self.payload_words())
        };
    }

    fn relocate(&mut self, from: usize, to: usize) {
        let view = self.view_of(from.max(to));
        if !self.relink(from, to) {
            // SAFETY: both rows exist, and `relink` has dealt with their being the same.
            unsafe { self.copy((view, from), (view, to)) };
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
                let larger = S::with_rows(rows, self.payload_words())?;
                for row in 0..used {
                    // SAFETY: `view_of` checks the row in the smaller storage.
                    unsafe { self.copy((self.view_of(row), row), (larger.view(), row)) };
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

    unsafe fn run(&self, frame: &Frame, task: Task) -> bool {
        // SAFETY: the caller's promise is the same.
        self.storage
            .as_ref()
            .is_some_and(|storage| unsafe { kernels::run(storage.view(), frame, task) })
    }
}
