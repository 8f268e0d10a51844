//! Raw copies of a world's pools, for checkpoints.
//!
//! One function for each structure lists its state, and serves to measure, save and restore it. So
//! the bytes come back to fields of the types that they came from, provided that a tape is only
//! restored to the world that it was saved from.
//!
//! Pools never shrink, and a restore keeps their capacities: it leaves a world as it was, but for
//! having grown.
#![allow(unsafe_code)]

use super::error::OutOfMemory;
use super::lanes::MAX_WIDTH;
use super::memory::Pool;
use alloc::vec::Vec;
use core::mem::MaybeUninit;

/// Long copies are quickest between whole cache lines.
const LINE: usize = if MAX_WIDTH > 1 { 64 } else { 4 };
const LONG: usize = 4 * LINE;

/// Part of a world's state. An implementation names every field, so that a new one is not forgotten.
pub(crate) trait Checkpointed {
    fn copy(&mut self, tape: &mut Tape);
}

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    /// Counts the bytes that full pools would take.
    Measure,
    Save,
    Restore,
}

/// The memory of a tape.
#[derive(Default)]
pub(crate) struct Recording(Vec<MaybeUninit<u8>>);

type List<'a> = &'a mut dyn FnMut(&mut Tape);

impl Recording {
    pub const fn new() -> Self {
        Self(Vec::new())
    }

    pub fn bytes(&self) -> usize {
        self.0.bytes()
    }

    /// Makes room for all that the pools could hold. If it must grow, what was saved is lost.
    pub fn reserve(&mut self, list: List) -> Result<(), OutOfMemory> {
        let bytes = self.run(Mode::Measure, core::ptr::null_mut(), list);
        self.0.reserve_total_exact(bytes)
    }

    pub fn save(&mut self, list: List) {
        let start = self.0.as_mut_ptr();
        self.run(Mode::Save, start, list);
    }

    /// # Safety
    /// `list` must be of the same structures as in the last `save`, with no `reserve` since.
    pub unsafe fn restore(&self, list: List) {
        self.run(Mode::Restore, self.0.as_ptr().cast_mut(), list);
    }

    fn run(&self, mode: Mode, start: *mut MaybeUninit<u8>, list: List) -> usize {
        let mut tape = Tape {
            mode,
            start: start.cast(),
            room: self.0.capacity(),
            at: 0,
        };
        list(&mut tape);
        tape.at
    }
}

pub(crate) struct Tape {
    mode: Mode,
    start: *mut u8,
    room: usize,
    at: usize,
}

impl Tape {
    pub fn is_restoring(&self) -> bool {
        self.mode == Mode::Restore
    }

    /// If it is only measuring, counts that many bytes and returns true.
    pub fn measures(&mut self, bytes: usize) -> bool {
        let measures = self.mode == Mode::Measure;
        self.at += if measures { bytes } else { 0 };
        measures
    }

    #[inline]
    pub fn value<T: Copy>(&mut self, value: &mut T) {
        self.packed(core::slice::from_mut(value));
    }

    /// Items that follow the last with no padding.
    #[inline]
    pub fn packed<T: Copy>(&mut self, items: &mut [T]) {
        // SAFETY: the items are there, and a restore brings back bytes that were `T`s.
        unsafe { self.transfer(items.as_mut_ptr().cast(), size_of_val(items)) }
    }

    /// The first items of a column, whose others mean nothing. What `len` follows from must have
    /// been copied before.
    #[inline]
    pub fn first<T: Copy>(&mut self, items: &mut [T], len: usize) {
        if self.begin(size_of_val(&items[..len]), size_of_val(items)) {
            self.packed(&mut items[..len]);
        }
    }

    /// A whole column. What it has gained since the save becomes `vacant`.
    pub fn all<T: Copy>(&mut self, items: &mut [T], vacant: T) {
        let mut len = items.len();
        self.value(&mut len);
        self.first(items, len);
        items[len..].fill(vacant);
    }

    pub fn list<T: Copy>(&mut self, items: &mut Vec<T>) {
        let (mut len, size) = (items.len(), size_of::<T>());
        self.value(&mut len);
        assert!(len <= items.capacity());
        if self.begin(len * size, items.capacity() * size) {
            // SAFETY: there is room for them, and a restore brings back `len` items that were `T`s.
            unsafe {
                self.transfer(items.as_mut_ptr().cast(), len * size);
                items.set_len(len);
            }
        }
    }

    /// A hash table with open addressing. If it has grown since the save, it is cleared, and `insert`
    /// is given each entry that it had, vacant ones too.
    pub fn hash_table<S, T: Copy + Default>(
        &mut self,
        table: &mut S,
        entries: fn(&mut S) -> &mut [T],
        insert: fn(&mut S, T),
    ) {
        let mut len = entries(table).len();
        self.value(&mut len);
        if len == entries(table).len() {
            return self.first(entries(table), len);
        }
        entries(table).fill(T::default());
        self.begin(len * size_of::<T>(), 0);
        for _ in 0..len {
            let mut entry = T::default();
            self.value(&mut entry);
            insert(table, entry);
        }
    }

    /// Moves on to where a copy of `bytes` begins. Returns false if it has only counted the `most`
    /// that those may come to.
    fn begin(&mut self, bytes: usize, most: usize) -> bool {
        if self.measures(most + LINE) {
            return false;
        } else if bytes >= LONG {
            self.at += self.start.wrapping_add(self.at).addr().wrapping_neg() % LINE;
        }
        true
    }

    /// # Safety
    /// `bytes` must be readable at `items` and, in a restore, fit to be overwritten with the tape's.
    #[cfg_attr(target_pointer_width = "64", inline)]
    unsafe fn transfer(&mut self, items: *mut u8, bytes: usize) {
        if self.measures(bytes) {
            return;
        }
        let own = self.start.wrapping_add(self.at);
        self.at += bytes;
        assert!(self.at <= self.room);
        // SAFETY: the tape has the room, and only `save`, which borrows it uniquely, writes to it.
        unsafe {
            match self.mode {
                Mode::Save => own.copy_from_nonoverlapping(items, bytes),
                _ => items.copy_from_nonoverlapping(own, bytes),
            }
        }
    }
}
