//! The contact rows: blocks of `MAX_WIDTH` rows, one short array for each field.
//!
//! The rows are the persistent store, so nothing is repacked for the solver.

use super::field;
use crate::base::buckets::{Buckets, pad, split};
use crate::base::error::OutOfMemory;
use crate::base::lanes::MAX_WIDTH;
use crate::base::memory::Column;
use crate::base::tape::{Checkpointed, Tape};

#[derive(Clone, Copy)]
#[repr(transparent)]
pub(crate) struct Block(pub [[u32; MAX_WIDTH]; field::COUNT]);

impl Default for Block {
    fn default() -> Self {
        Self([[0; MAX_WIDTH]; field::COUNT])
    }
}

pub(crate) struct Rows {
    pub blocks: Column<Block>,
    /// For each block, one bit for each row whose bodies were found to have parted.
    pub parted: Column<u8>,
    buckets: Buckets,
    /// Whether a row has come or gone since the schedule was made.
    pub changed: bool,
}

impl Rows {
    pub fn new(buckets: usize) -> Self {
        let (blocks, parted) = Default::default();
        Self {
            blocks,
            parted,
            buckets: Buckets::new(buckets),
            changed: false,
        }
    }

    /// Makes room for `rows` rows however they fall into buckets, and for one on the move.
    pub fn grow(&mut self, rows: usize) -> Result<(), OutOfMemory> {
        let blocks = self.buckets.grow(rows)?;
        self.parted.lengthen(blocks)?;
        self.blocks.lengthen(blocks)
    }

    pub fn word(&self, row: u32, field: usize) -> u32 {
        let (block, lane) = split(row);
        self.blocks[block].0[field][lane]
    }

    pub fn set_word(&mut self, row: u32, field: usize, word: u32) {
        let (block, lane) = split(row);
        self.blocks[block].0[field][lane] = word;
    }

    pub fn get(&self, row: u32, field: usize) -> f32 {
        f32::from_bits(self.word(row, field))
    }

    pub fn set(&mut self, row: u32, field: usize, value: f32) {
        self.set_word(row, field, value.to_bits());
    }

    /// For a solver that holds the only borrow of the rows, though a shared one.
    pub fn address(&self, row: u32, field: usize) -> *mut f32 {
        let (block, lane) = split(row);
        self.blocks
            .raw()
            .wrapping_add(block)
            .cast::<f32>()
            .wrapping_add(field * MAX_WIDTH + lane)
    }

    pub fn bucket_of(&self, row: u32) -> usize {
        self.buckets.bucket_of(row)
    }

    /// The blocks of a bucket with their lengths, newest first.
    pub fn blocks_of(&self, bucket: usize) -> impl Iterator<Item = (u32, u8)> {
        self.buckets.blocks_of(bucket)
    }

    /// Adds a row of zeros to a bucket. The caller fills it, then calls `pad`.
    pub fn add(&mut self, bucket: usize) -> u32 {
        let row = self.buckets.push(bucket);
        (0..field::COUNT).for_each(|field| self.set_word(row, field, 0));
        self.changed = true;
        row
    }

    /// Removes a row. Returns the contact whose row has taken its place, if any has.
    pub fn remove(&mut self, row: u32) -> Option<u32> {
        let last = self.buckets.pop(self.bucket_of(row));
        self.copy(last, row);
        self.pad(last);
        self.changed = true;
        (last != row).then(|| self.word(row, field::CONTACT))
    }

    pub fn copy(&mut self, from: u32, to: u32) {
        for field in 0..field::COUNT {
            self.set_word(to, field, self.word(from, field));
        }
    }

    /// Must follow any change to a row's places.
    pub fn pad(&mut self, row: u32) {
        let block = split(row).0;
        let len = self.buckets.len_of(block);
        for places in &mut self.blocks[block].0[field::A..=field::B] {
            pad(places, len);
        }
    }

    pub fn bytes(&self) -> usize {
        self.blocks.bytes() + self.parted.bytes() + self.buckets.bytes()
    }
}

impl Checkpointed for Rows {
    fn copy(&mut self, tape: &mut Tape) {
        let Self {
            blocks,
            buckets,
            changed,
            parted: _,
        } = self;
        buckets.copy(tape);
        tape.first(blocks, buckets.blocks());
        tape.value(changed);
    }
}
