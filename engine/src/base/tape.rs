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
use super::memory::{Column, Pool};
use alloc::vec::Vec;
use core::mem::MaybeUninit;
use core::ops::Range;

/// Long copies are quickest between whole cache lines.
const LINE: usize = if MAX_WIDTH > 1 { 64 } else { 4 };
const LONG: usize = 4 * LINE;

/// The items that share a stamp.
pub(crate) const PAGE: usize = 32;
/// The stamp of what has changed since the last save or restore.
pub(crate) const EDITED: u64 = 0;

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

/// The memory of a tape. Paged pools come first and take their full size, so that each page stays
/// where it is from one save to the next.
#[derive(Default)]
pub(crate) struct Recording {
    memory: Vec<MaybeUninit<u8>>,
    /// The bytes of the paged pools. As pools never shrink, an equal sum means equal places.
    paged: usize,
}

type List<'a> = &'a mut dyn FnMut(&mut Tape);

impl Recording {
    pub const fn new() -> Self {
        Self {
            memory: Vec::new(),
            paged: 0,
        }
    }

    pub fn bytes(&self) -> usize {
        self.memory.bytes()
    }

    /// No other living recording that holds anything has the same.
    pub fn address(&self) -> usize {
        self.memory.as_ptr().addr()
    }

    /// Gives `stamp` to the edited pages. It takes room for all that the pools could hold.
    ///
    /// # Safety
    /// These structures must never have been given that stamp. If `is_update`, the last save must
    /// have been of them too, and have succeeded.
    pub unsafe fn save(
        &mut self,
        stamp: u64,
        is_update: bool,
        list: List,
    ) -> Result<(), OutOfMemory> {
        let mut measure = self.tape(Mode::Measure, core::ptr::null_mut());
        measure.at = 0;
        list(&mut measure);
        measure.outcome?;
        let bytes = measure.paged + measure.at;
        let has_pages = is_update && measure.paged == self.paged && bytes <= self.bytes();
        self.memory.reserve_total_exact(bytes)?;
        self.paged = measure.paged;
        let start = self.memory.as_mut_ptr();
        list(&mut Tape {
            stamp,
            has_pages,
            ..self.tape(Mode::Save, start)
        });
        Ok(())
    }

    /// # Safety
    /// The last save must have been of the same structures, and have succeeded.
    pub unsafe fn restore(&self, list: List) {
        list(&mut self.tape(Mode::Restore, self.memory.as_ptr().cast_mut()));
    }

    fn tape(&self, mode: Mode, start: *mut MaybeUninit<u8>) -> Tape {
        Tape {
            mode,
            start: start.cast(),
            room: self.bytes(),
            at: self.paged,
            paged: 0,
            stamp: EDITED,
            has_pages: true,
            outcome: Ok(()),
        }
    }
}

pub(crate) struct Tape {
    mode: Mode,
    start: *mut u8,
    room: usize,
    at: usize,
    /// Where the next paged pool goes.
    paged: usize,
    stamp: u64,
    /// Whether the pages of an earlier save are there, with their stamps.
    has_pages: bool,
    outcome: Result<(), OutOfMemory>,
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

    /// The parts of a [`Paged`](super::stamps::Paged) pool.
    pub(super) fn pages<T: Copy>(
        &mut self,
        items: &mut Vec<T>,
        stamps: &mut Column<u64>,
        restored: &mut dyn FnMut(Range<usize>),
    ) {
        let first = items.as_mut_ptr();
        let sizes = [items.len(), items.capacity(), size_of::<T>()];
        // SAFETY: each page is copied, or has the stamp and so the items that it had at the save.
        unsafe { items.set_len(self.raw_pages(first.cast(), sizes, stamps, restored)) };
    }

    /// Compiled once for all types, to save flash. Returns the length that the pool is to have.
    ///
    /// # Safety
    /// `first` and the sizes must be those of a vector of plain items.
    unsafe fn raw_pages(
        &mut self,
        first: *mut u8,
        [len, capacity, size]: [usize; 3],
        stamps: &mut Column<u64>,
        restored: &mut dyn FnMut(Range<usize>),
    ) -> usize {
        let mut sizes = [len, capacity.div_ceil(PAGE)];
        let nodes = 2 * sizes[1];
        self.value(&mut sizes);
        let ([len, pages], stamps_at) = (sizes, self.paged);
        let items_at = stamps_at + 2 * pages * size_of::<u64>();
        self.paged = items_at + pages * PAGE * size;
        if self.mode == Mode::Measure {
            if stamps.len() != nodes {
                stamps.fill(EDITED);
                self.outcome = self.outcome.and(stamps.lengthen(nodes));
            }
            return len;
        }
        assert!(len <= capacity);
        let at = self.at;
        let mut copy = |tape: &mut Self, pages: Range<usize>| {
            let run = len.min(pages.start * PAGE)..len.min(pages.end * PAGE);
            tape.at = items_at + run.start * size;
            // SAFETY: there is room for them, and a restore brings back items of their type.
            unsafe { tape.transfer(first.add(run.start * size), run.len() * size) };
            if tape.is_restoring() {
                restored(run);
            }
        };
        if 2 * pages != nodes {
            // The pool has grown since the save, whose tree has another shape.
            stamps.fill(EDITED);
            copy(self, 0..pages);
        } else if pages > 0 {
            self.descend(1, stamps, stamps_at, &mut copy);
        }
        self.at = at;
        len
    }

    /// Copies the stamps that differ from `node` down, and gives `copy` their pages.
    fn descend(
        &mut self,
        node: usize,
        stamps: &mut [u64],
        stamps_at: usize,
        copy: &mut dyn FnMut(&mut Self, Range<usize>),
    ) {
        if stamps[node] == EDITED {
            stamps[node] = self.stamp;
        }
        self.at = stamps_at + node * size_of::<u64>();
        let held = self.start.wrapping_add(self.at).cast::<u64>();
        // SAFETY: an earlier save wrote this tree here.
        if self.has_pages && unsafe { held.read_unaligned() } == stamps[node] {
            return;
        }
        self.value(&mut stamps[node]);
        if let Some(page) = node.checked_sub(stamps.len() / 2) {
            return copy(self, page..page + 1);
        }
        self.descend(2 * node, stamps, stamps_at, copy);
        self.descend(2 * node + 1, stamps, stamps_at, copy);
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
