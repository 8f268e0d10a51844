//! Hands out rows in blocks of `MAX_WIDTH`, so that the rows of one block can be solved together.
//!
//! Every block belongs to a bucket, all buckets share one pool, and only a bucket's newest block is
//! ever partly full.

use super::error::OutOfMemory;
use super::lanes::MAX_WIDTH;
use super::memory::{NONE, Pool};
use super::tape::{Checkpointed, Tape};
use alloc::vec::Vec;

#[derive(Clone, Copy, Default)]
struct Header {
    /// The next older block of the bucket, or the next unused block.
    next: u32,
    bucket: u16,
    len: u8,
}

pub(crate) struct Buckets {
    headers: Vec<Header>,
    newest: Vec<u32>,
    unused: u32,
    count: usize,
}

/// A row's block and lane.
pub(crate) fn split(row: u32) -> (usize, usize) {
    (row as usize / MAX_WIDTH, row as usize & (MAX_WIDTH - 1))
}

impl Buckets {
    pub fn new(count: usize) -> Self {
        Self {
            headers: Vec::new(),
            newest: Vec::new(),
            unused: NONE,
            count,
        }
    }

    /// Makes room for `rows` rows however they fall into buckets, and for one on the move. Returns
    /// how many blocks that may take.
    pub fn grow(&mut self, rows: usize) -> Result<usize, OutOfMemory> {
        let blocks = (rows + (MAX_WIDTH - 1) * self.count.min(rows)) / MAX_WIDTH + 1;
        self.newest.reserve_total(self.count)?;
        self.newest.resize(self.count, NONE);
        self.headers.reserve_total_exact(blocks)?;
        Ok(blocks)
    }

    /// How many blocks have ever been handed out.
    pub fn blocks(&self) -> usize {
        self.headers.len()
    }

    pub fn bucket_of(&self, row: u32) -> usize {
        self.headers[split(row).0].bucket.into()
    }

    /// How many rows of a block are in use.
    pub fn len_of(&self, block: usize) -> usize {
        self.headers[block].len.into()
    }

    /// The blocks of a bucket with their lengths, newest first.
    pub fn blocks_of(&self, bucket: usize) -> impl Iterator<Item = (u32, u8)> {
        let mut next = *self.newest.get(bucket).unwrap_or(&NONE);
        core::iter::from_fn(move || {
            let (block, header) = (next, self.headers.get(next as usize)?);
            next = header.next;
            Some((block, header.len))
        })
    }

    /// Gives a bucket one more row.
    #[inline]
    pub fn push(&mut self, bucket: usize) -> u32 {
        let mut block = self.newest[bucket];
        if block == NONE || self.len_of(block as usize) == MAX_WIDTH {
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
        block * MAX_WIDTH as u32 + u32::from(*len) - 1
    }

    /// Takes back a bucket's last row, and returns it.
    #[inline]
    pub fn pop(&mut self, bucket: usize) -> u32 {
        let block = self.newest[bucket];
        let header = &mut self.headers[block as usize];
        header.len -= 1;
        let last = block * MAX_WIDTH as u32 + u32::from(header.len);
        if header.len == 0 {
            self.newest[bucket] = core::mem::replace(&mut header.next, self.unused);
            self.unused = block;
        }
        last
    }

    pub fn bytes(&self) -> usize {
        self.headers.bytes() + self.newest.bytes()
    }
}

impl Checkpointed for Buckets {
    fn copy(&mut self, tape: &mut Tape) {
        let Self {
            headers,
            newest,
            unused,
            count: _,
        } = self;
        tape.list(headers);
        tape.all(newest, NONE);
        tape.value(unused);
    }
}
