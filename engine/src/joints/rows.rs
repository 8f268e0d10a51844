//! The joint rows: blocks of `MAX_WIDTH` rows, one short array for each field.

use super::field;
use crate::base::buckets::{Buckets, pad, split};
use crate::base::error::OutOfMemory;
use crate::base::lanes::MAX_WIDTH;
use crate::base::math::Vec2;
use crate::base::memory::Column;
use crate::base::tape::{Checkpointed, Tape};

/// Rows of one length.
pub(crate) struct Rows {
    /// The fields of block 0, then those of block 1, and so on.
    words: Column<[u32; MAX_WIDTH]>,
    fields: usize,
    pub buckets: Buckets,
    pub len: usize,
    pub capacity: usize,
}

impl Rows {
    pub fn new(fields: usize, buckets: usize) -> Self {
        Self {
            words: Column::default(),
            fields,
            buckets: Buckets::new(buckets),
            len: 0,
            capacity: 0,
        }
    }

    pub fn grow(&mut self, rows: usize) -> Result<(), OutOfMemory> {
        if rows > self.capacity {
            let blocks = self.buckets.grow(rows)?;
            self.words
                .lengthen(blocks.checked_mul(self.fields).ok_or(OutOfMemory)?)?;
            self.capacity = rows;
        }
        Ok(())
    }

    /// The address of a row's first field, for the kernels.
    #[inline(always)]
    pub fn address(&self, row: u32) -> *mut f32 {
        let (block, lane) = split(row);
        self.words
            .raw()
            .wrapping_add(block * self.fields)
            .cast::<f32>()
            .wrapping_add(lane)
    }

    pub fn word(&self, row: u32, field: usize) -> u32 {
        debug_assert!(field < self.fields);
        let (block, lane) = split(row);
        self.words[block * self.fields + field][lane]
    }

    pub fn set_word(&mut self, row: u32, field: usize, word: u32) {
        debug_assert!(field < self.fields);
        let (block, lane) = split(row);
        self.words[block * self.fields + field][lane] = word;
    }

    pub fn get(&self, row: u32, field: usize) -> f32 {
        f32::from_bits(self.word(row, field))
    }

    pub fn set(&mut self, row: u32, field: usize, value: f32) {
        self.set_word(row, field, value.to_bits());
    }

    pub fn vector(&self, row: u32, field: usize) -> Vec2 {
        Vec2::new(self.get(row, field), self.get(row, field + 1))
    }

    pub fn set_vector(&mut self, row: u32, field: usize, vector: Vec2) {
        self.set(row, field, vector.x);
        self.set(row, field + 1, vector.y);
    }

    /// Adds a row of zeros to a bucket. The caller fills it, then calls `pad`.
    pub fn add(&mut self, bucket: usize) -> u32 {
        let row = self.buckets.push(bucket);
        (0..self.fields).for_each(|field| self.set_word(row, field, 0));
        self.len += 1;
        row
    }

    /// Removes a row. Returns the joint whose row has taken its place, if any has.
    pub fn remove(&mut self, row: u32) -> Option<u32> {
        let last = self.buckets.pop(self.buckets.bucket_of(row));
        self.copy(last, row);
        self.pad(last);
        self.len -= 1;
        (last != row).then(|| self.word(row, field::JOINT))
    }

    pub fn copy(&mut self, from: u32, to: u32) {
        for field in 0..self.fields {
            self.set_word(to, field, self.word(from, field));
        }
    }

    /// Must follow any change to a row's places.
    pub fn pad(&mut self, row: u32) {
        let block = split(row).0;
        for places in &mut self.words[block * self.fields + field::PLACES..][..2] {
            pad(places, self.buckets.len_of(block));
        }
    }

    pub fn bytes(&self) -> usize {
        self.words.bytes() + self.buckets.bytes()
    }
}

impl Checkpointed for Rows {
    fn copy(&mut self, tape: &mut Tape) {
        let Self {
            words,
            fields,
            buckets,
            len,
            capacity: _,
        } = self;
        buckets.copy(tape);
        tape.first(words, buckets.blocks() * *fields);
        tape.value(len);
    }
}
