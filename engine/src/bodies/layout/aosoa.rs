//! Blocks of 8 bodies, whatever the SIMD width, with their cold fields at the block's end.

use super::{Addresses, Group, LINE, Storage, View, words};
use crate::base::error::OutOfMemory;
use crate::base::memory::Column;

const BLOCK: usize = 8;

pub(crate) struct Aosoa {
    blocks: Column<f32>,
    stride: usize,
    payload: usize,
}

#[derive(Clone, Copy)]
pub(crate) struct AosoaView {
    blocks: *mut f32,
    /// From the last body of a block to the first of the next.
    skip: usize,
}

impl Aosoa {
    pub fn with_rows(rows: usize, payload: usize) -> Result<Self, OutOfMemory> {
        let stride = ((Group::SCALARS + payload) * BLOCK).next_multiple_of(LINE);
        Ok(Self {
            blocks: words(rows.div_ceil(BLOCK), stride)?,
            stride,
            payload,
        })
    }
}

impl Storage for Aosoa {
    fn view(&self) -> impl View {
        AosoaView {
            blocks: self.blocks.raw(),
            skip: self.stride - BLOCK,
        }
    }

    fn addresses(&self, group: Group) -> Addresses {
        let first = self.blocks.raw().wrapping_add(group.first_scalar() * BLOCK);
        Addresses::blocks(first, BLOCK, self.stride)
    }

    fn payload(&self, row: usize) -> *mut f32 {
        let within = Group::SCALARS * BLOCK + row % BLOCK * self.payload;
        self.blocks
            .raw()
            .wrapping_add(row / BLOCK * self.stride + within)
    }

    fn bytes(&self) -> usize {
        self.blocks.bytes()
    }
}

impl View for AosoaView {
    const QUADS: bool = false;

    #[inline(always)]
    unsafe fn at(self, group: Group, field: usize, row: usize) -> *mut f32 {
        let body = self.blocks.wrapping_add(row + row / BLOCK * self.skip);
        body.wrapping_add((group.first_scalar() + field) * BLOCK)
    }
}
