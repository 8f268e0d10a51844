//! One column for each group that a step reads, and an array of cold structs.

use super::{Addresses, Group, Storage, View, column_stride, words};
use crate::base::error::OutOfMemory;
use crate::base::memory::Column;

const HOT_GROUPS: usize = Group::Material as usize;
const COLD_WORDS: usize = (Group::ALL.len() - HOT_GROUPS) * 4;

pub(crate) struct Hybrid {
    hot: Column<f32>,
    cold: Column<f32>,
    hot_stride: usize,
    cold_stride: usize,
}

#[derive(Clone, Copy)]
pub(crate) struct HybridView {
    hot: *mut f32,
    cold: *mut f32,
    hot_stride: usize,
    cold_stride: usize,
}

impl Hybrid {
    pub fn with_rows(rows: usize, payload: usize) -> Result<Self, OutOfMemory> {
        let hot_stride = if rows == 0 {
            0
        } else {
            column_stride(rows * 4)
        };
        let cold_stride = COLD_WORDS + payload;
        Ok(Self {
            hot: words(hot_stride, HOT_GROUPS)?,
            cold: words(rows, cold_stride)?,
            hot_stride,
            cold_stride,
        })
    }
}

impl Storage for Hybrid {
    fn view(&self) -> impl View {
        HybridView {
            hot: self.hot.raw(),
            cold: self.cold.raw(),
            hot_stride: self.hot_stride,
            cold_stride: self.cold_stride,
        }
    }

    fn addresses(&self, group: Group) -> Addresses {
        let stride = if group.is_hot() { 4 } else { self.cold_stride };
        // SAFETY: it only works out an address.
        Addresses::structs(unsafe { self.view().at(group, 0, 0) }, stride)
    }

    fn payload(&self, row: usize) -> *mut f32 {
        self.cold
            .raw()
            .wrapping_add(row * self.cold_stride + COLD_WORDS)
    }

    fn bytes(&self) -> usize {
        self.hot.bytes() + self.cold.bytes()
    }
}

impl View for HybridView {
    const QUADS: bool = true;

    #[inline(always)]
    unsafe fn at(self, group: Group, field: usize, row: usize) -> *mut f32 {
        match (group as usize).checked_sub(HOT_GROUPS) {
            None => self
                .hot
                .wrapping_add(group as usize * self.hot_stride)
                .wrapping_add(row * 4 + field),
            Some(cold) => self
                .cold
                .wrapping_add(row * self.cold_stride + cold * 4 + field),
        }
    }
}
