//! One array for each scalar.

use super::{Addresses, Group, Storage, View, column_stride, words};
use crate::base::error::OutOfMemory;
use crate::base::memory::Column;

pub(crate) struct Soa {
    columns: Column<f32>,
    stride: usize,
    payload: usize,
}

#[derive(Clone, Copy)]
pub(crate) struct SoaView {
    columns: *mut f32,
    stride: usize,
}

impl Soa {
    pub fn with_rows(rows: usize, payload: usize) -> Result<Self, OutOfMemory> {
        let stride = if rows == 0 { 0 } else { column_stride(rows) };
        Ok(Self {
            columns: words(stride, Group::SCALARS + payload)?,
            stride,
            payload,
        })
    }
}

impl Storage for Soa {
    fn view(&self) -> impl View {
        SoaView {
            columns: self.columns.raw(),
            stride: self.stride,
        }
    }

    fn addresses(&self, group: Group) -> Addresses {
        let first = self
            .columns
            .raw()
            .wrapping_add(group.first_scalar() * self.stride);
        Addresses::columns(first, self.stride)
    }

    fn payload(&self, row: usize) -> *mut f32 {
        self.columns
            .raw()
            .wrapping_add(Group::SCALARS * self.stride + row * self.payload)
    }

    fn bytes(&self) -> usize {
        self.columns.bytes()
    }
}

impl View for SoaView {
    const QUADS: bool = false;

    #[inline(always)]
    unsafe fn at(self, group: Group, field: usize, row: usize) -> *mut f32 {
        self.columns
            .wrapping_add((group.first_scalar() + field) * self.stride)
            .wrapping_add(row)
    }
}
