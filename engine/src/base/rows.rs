//! The rows of contacts and of joints: blocks of `MAX_WIDTH` rows, one short array for each field.
//!
//! The rows are the persistent store, so nothing is repacked for the solver. The first two fields of
//! every row are the places of its bodies.

use super::buckets::{Buckets, split};
use super::error::OutOfMemory;
use super::lanes::MAX_WIDTH;
use super::math::Vec2;
use super::memory::Column;
use super::tape::{Checkpointed, Tape};
use alloc::vec::Vec;
use core::cell::Cell;
use core::ops::Range;

/// One field of a block's rows.
pub(crate) type Words = [u32; MAX_WIDTH];

/// How many fields a row has: a number, or a type that the compiler knows it from.
pub(crate) trait Length: Copy {
    fn fields(self) -> usize;
}

impl Length for usize {
    #[inline(always)]
    fn fields(self) -> usize {
        self
    }
}

/// Adjacent rows of one block, with what they have in common.
#[derive(Clone, Copy)]
pub(crate) struct Span<K> {
    pub block: u32,
    pub kind: K,
    pub first: u8,
    pub end: u8,
}

impl<K> Span<K> {
    pub fn single(row: u32, kind: K) -> Self {
        let (block, lane) = split(row);
        Self {
            block: block as u32,
            kind,
            first: lane as u8,
            end: lane as u8 + 1,
        }
    }

    #[inline(always)]
    pub fn rows(self) -> Range<u32> {
        let start = self.block * MAX_WIDTH as u32;
        match MAX_WIDTH {
            1 => start..start + 1,
            _ => start + u32::from(self.first)..start + u32::from(self.end),
        }
    }
}

/// The rows, of which several can be written at once.
#[derive(Clone, Copy)]
pub(crate) struct Cells<'a, L>(&'a [Cell<u32>], L);

impl<'a, L: Length> Cells<'a, L> {
    /// The words from a row's first field on. Its fields are `MAX_WIDTH` apart.
    #[inline(always)]
    pub fn of<const N: usize>(self, row: u32) -> &'a [Cell<u32>; N] {
        let (block, lane) = split(row);
        let words = self.0[block * self.1.fields() * MAX_WIDTH + lane..].first_chunk();
        words.expect("the row exists")
    }
}

pub(crate) struct Rows<L> {
    /// The fields of block 0, then those of block 1, and so on.
    words: Column<Words>,
    length: L,
    buckets: Buckets,
    /// Whether a row has come or gone since the schedule was made.
    pub changed: bool,
}

impl<L: Length> Rows<L> {
    pub fn new(length: L, buckets: usize) -> Self {
        Self {
            words: Column::default(),
            length,
            buckets: Buckets::new(buckets),
            changed: false,
        }
    }

    /// Makes room for `rows` rows however they fall into buckets, and for one on the move. Returns how
    /// many blocks that may take.
    pub fn grow(&mut self, rows: usize) -> Result<usize, OutOfMemory> {
        let blocks = self.buckets.grow(rows)?;
        self.words.lengthen(
            blocks
                .checked_mul(self.length.fields())
                .ok_or(OutOfMemory)?,
        )?;
        Ok(blocks)
    }

    #[inline]
    pub fn block(&self, block: u32) -> &[Words] {
        &self.words[block as usize * self.length.fields()..][..self.length.fields()]
    }

    #[inline]
    fn block_mut(&mut self, block: usize) -> &mut [Words] {
        &mut self.words[block * self.length.fields()..][..self.length.fields()]
    }

    pub fn cells(&mut self) -> Cells<'_, L> {
        let words = Cell::from_mut(self.words.as_flattened_mut());
        Cells(words.as_slice_of_cells(), self.length)
    }

    /// For a solver that holds the only borrow of the rows, though a shared one.
    #[inline(always)]
    pub fn address(&self, row: u32, field: usize) -> *mut f32 {
        let (block, lane) = split(row);
        let words = self
            .words
            .raw()
            .wrapping_add(block * self.length.fields() + field);
        words.cast::<f32>().wrapping_add(lane)
    }

    pub fn word(&self, row: u32, field: usize) -> u32 {
        debug_assert!(field < self.length.fields());
        let (block, lane) = split(row);
        self.words[block * self.length.fields() + field][lane]
    }

    pub fn set_word(&mut self, row: u32, field: usize, word: u32) {
        debug_assert!(field < self.length.fields());
        let (block, lane) = split(row);
        self.words[block * self.length.fields() + field][lane] = word;
    }

    pub fn get(&self, row: u32, field: usize) -> f32 {
        f32::from_bits(self.word(row, field))
    }

    pub fn set(&mut self, row: u32, field: usize, value: f32) {
        self.set_word(row, field, value.to_bits());
    }

    /// Gives a row's fields, more quickly than `get` if there are several.
    #[inline(always)]
    pub fn reader(&self, row: u32) -> impl Fn(usize) -> f32 + Copy {
        let (block, lane) = split(row);
        let words = self.block(block as u32);
        move |field| f32::from_bits(words[field][lane])
    }

    pub fn vector(&self, row: u32, field: usize) -> Vec2 {
        Vec2::new(self.get(row, field), self.get(row, field + 1))
    }

    pub fn set_vector(&mut self, row: u32, field: usize, vector: Vec2) {
        self.set(row, field, vector.x);
        self.set(row, field + 1, vector.y);
    }

    pub fn bucket_of(&self, row: u32) -> usize {
        self.buckets.bucket_of(row)
    }

    /// The blocks of a bucket, newest first.
    pub fn spans_of<K: Copy>(&self, bucket: usize, kind: K) -> impl Iterator<Item = Span<K>> {
        (self.buckets.blocks_of(bucket)).map(move |(block, end)| Span {
            block,
            kind,
            first: 0,
            end,
        })
    }

    /// Appends them oldest first, which is upwards in memory for blocks that were made together.
    pub fn schedule<K: Copy>(&self, bucket: usize, kind: K, spans: &mut Vec<Span<K>>) {
        let start = spans.len();
        for span in self.spans_of(bucket, kind) {
            spans.push(span);
        }
        if spans.len() > start + 1 {
            spans[start..].reverse();
        }
    }

    /// Adds a row of zeros to a bucket. The caller fills it, then calls `pad`.
    pub fn add(&mut self, bucket: usize) -> u32 {
        let row = self.buckets.push(bucket);
        let (block, lane) = split(row);
        self.block_mut(block)
            .iter_mut()
            .for_each(|words| words[lane] = 0);
        self.changed = true;
        row
    }

    /// Adds a copy of a row to a bucket.
    pub fn add_copy(&mut self, row: u32, bucket: usize) -> u32 {
        let new = self.add(bucket);
        self.copy(row, new);
        self.pad(new);
        new
    }

    /// Removes a row. Returns whether another has taken its place.
    pub fn remove(&mut self, row: u32) -> bool {
        let last = self.buckets.pop(self.bucket_of(row));
        self.copy(last, row);
        self.pad(last);
        self.changed = true;
        last != row
    }

    fn copy(&mut self, from: u32, to: u32) {
        let ([(from, from_lane), (to, to_lane)], fields) =
            ([split(from), split(to)], self.length.fields());
        let words = &mut self.words[..(from.max(to) + 1) * fields];
        for field in 0..fields {
            words[to * fields + field][to_lane] = words[from * fields + field][from_lane];
        }
    }

    /// Must follow any change to a row's places. It points the block's empty lanes at the bodies of its
    /// last row. A kernel then needs no mask: it writes the lanes from last to first, so the real row's
    /// result is what stays.
    pub fn pad(&mut self, row: u32) {
        let block = split(row).0;
        let len = self.buckets.len_of(block);
        if (1..MAX_WIDTH).contains(&len) {
            for places in &mut self.block_mut(block)[..2] {
                let last = places[len - 1];
                places[len..].fill(last);
            }
        }
    }

    pub fn bytes(&self) -> usize {
        self.words.bytes() + self.buckets.bytes()
    }
}

impl<L: Length> Checkpointed for Rows<L> {
    fn copy(&mut self, tape: &mut Tape) {
        let Self {
            words,
            length,
            buckets,
            changed,
        } = self;
        buckets.copy(tape);
        tape.first(words, buckets.blocks() * length.fields());
        tape.value(changed);
    }
}
