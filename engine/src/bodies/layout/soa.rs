//! One array for each scalar.

use super::{Group, Storage, Table, View, column_stride, words};
use crate::base::error::OutOfMemory;
use crate::base::memory::Column;
use alloc::boxed::Box;

#[inline(never)]
pub(super) fn table(payload: usize) -> Box<dyn Table> {
    super::table::new::<Soa>(payload)
}

struct Soa {
    columns: Column<f32>,
    stride: usize,
    payload: usize,
}

#[derive(Clone, Copy)]
struct SoaView {
    columns: *mut f32,
    stride: usize,
    payload: usize,
}

impl Storage for Soa {
    type View = SoaView;

    fn with_rows(rows: usize, payload: usize) -> Result<Self, OutOfMemory> {
        let stride = if rows == 0 { 0 } else { column_stride(rows) };
        Ok(Self {
            columns: words(stride, Group::SCALARS + payload)?,
            stride,
            payload,
        })
    }

    fn view(&self) -> SoaView {
        SoaView {
            columns: self.columns.raw(),
            stride: self.stride,
            payload: self.payload,
        }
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

    unsafe fn payload(self, row: usize) -> *mut f32 {
        self.columns
            .wrapping_add(Group::SCALARS * self.stride + row * self.payload)
    }
}
