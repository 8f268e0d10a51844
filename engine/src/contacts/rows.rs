//! The contact rows: blocks of `MAX_WIDTH` rows, one short array for each field.
//!
//! The rows are the persistent store, so nothing is repacked for the solver. Every block belongs
//! to a bucket, all buckets share one pool, and only a bucket's newest block is ever partly full.

use super::field;
use crate::base::error::OutOfMemory;
use crate::base::lanes::MAX_WIDTH;
use crate::base::memory::{Column, NONE, Pool};
use alloc::vec::Vec;

#[derive(Clone, Copy)]
#[repr(transparent)]
pub(crate) struct Block(pub [[u32; MAX_WIDTH]; field::COUNT]);

impl Default for Block {
    fn default() -> Self {
        Self([[0; MAX_WIDTH]; field::COUNT])
    }
}

#[derive(Clone, Copy, Default)]
struct Header {
    /// The next older block of the bucket, or the next unused block.
    next: u32,
    bucket: u16,
    len: u8,
}

pub(crate) struct Rows {
    pub blocks: Column<Block>,
    /// For each block, one bit for each row whose bodies were found to have parted.
    pub parted: Column<u8>,
    headers: Vec<Header>,
    newest: Vec<u32>,
    unused: u32,
    buckets: usize,
    /// Whether a row has come or gone since the schedule was made.
    pub changed: bool,
}

pub(crate) fn split(row: u32) -> (usize, usize) {
    (row as usize / MAX_WIDTH, row as usize & (MAX_WIDTH - 1))
}

impl Rows {
    pub fn new(buckets: usize) -> Self {
        let (blocks, parted) = Default::default();
        Self {
            blocks,
            parted,
            headers: Vec::new(),
            newest: Vec::new(),
            unused: NONE,
            buckets,
            changed: false,
        }
    }

    /// Makes room for `rows` rows however they fall into buckets, and for one on the move.
    pub fn grow(&mut self, rows: usize) -> Result<(), OutOfMemory> {
        let blocks = (rows + (MAX_WIDTH - 1) * self.buckets.min(rows)) / MAX_WIDTH + 1;
        self.newest.reserve_total(self.buckets)?;
        self.newest.resize(self.buckets, NONE);
        self.headers.reserve_total_exact(blocks)?;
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

    pub fn bucket_of(&self, row: u32) -> usize {
        self.headers[split(row).0].bucket.into()
    }

    /// The blocks of a bucket with their lengths, newest first.
    pub fn blocks_of(&self, bucket: usize) -> impl Iterator<Item = (u32, u8)> {
        let mut next = self.newest[bucket];
        core::iter::from_fn(move || {
            let (block, header) = (next, self.headers.get(next as usize)?);
            next = header.next;
            Some((block, header.len))
        })
    }

    /// Adds a row of zeros to a bucket. The caller fills it, then calls `pad`.
    pub fn add(&mut self, bucket: usize) -> u32 {
        let mut block = self.newest[bucket];
        if block == NONE || usize::from(self.headers[block as usize].len) == MAX_WIDTH {
            let header = Header {
                next: block,
                bucket: bucket as u16,
                len: 0,
            };
            block = self.unused;
            match self.headers.get_mut(block as usize) {
                Some(unused) => self.unused = core::mem::replace(unused, header).next,
                None => {
                    block = self.headers.len() as u32;
                    self.headers.push(header);
                }
            }
            self.newest[bucket] = block;
        }
        let len = &mut self.headers[block as usize].len;
        *len += 1;
        let row = block * MAX_WIDTH as u32 + u32::from(*len) - 1;
        (0..field::COUNT).for_each(|field| self.set_word(row, field, 0));
        self.changed = true;
        row
    }

    /// Removes a row. Returns the contact whose row has taken its place, if any has.
    pub fn remove(&mut self, row: u32) -> Option<u32> {
        let bucket = self.bucket_of(row);
        let block = self.newest[bucket];
        let header = &mut self.headers[block as usize];
        header.len -= 1;
        let last = block * MAX_WIDTH as u32 + u32::from(header.len);
        if header.len == 0 {
            self.newest[bucket] = core::mem::replace(&mut header.next, self.unused);
            self.unused = block;
        }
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

    /// Points the empty lanes of a row's block at the bodies of its last row. A kernel then needs
    /// no mask: it writes the lanes from last to first, so the real row's result is what stays.
    pub fn pad(&mut self, row: u32) {
        let block = split(row).0;
        let len = usize::from(self.headers[block].len);
        if (1..MAX_WIDTH).contains(&len) {
            for places in &mut self.blocks[block].0[field::A..=field::B] {
                let last = places[len - 1];
                places[len..].fill(last);
            }
        }
    }

    pub fn bytes(&self) -> usize {
        self.blocks.bytes() + self.parted.bytes() + self.headers.bytes() + self.newest.bytes()
    }
}
