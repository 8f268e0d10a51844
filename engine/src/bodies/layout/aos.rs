//! One array of whole bodies.

use super::{Addresses, Group, LINE, Record, Storage, View, words};
use crate::base::error::OutOfMemory;
use crate::base::memory::Column;

/// The words of a body without its payload.
pub(super) const BODY: usize = size_of::<Record>() / size_of::<f32>();

pub(crate) struct Aos {
    bodies: Column<f32>,
    stride: usize,
}

#[derive(Clone, Copy)]
pub(crate) struct AosView {
    bodies: *mut f32,
    stride: usize,
}

impl Aos {
    pub fn with_rows(rows: usize, payload: usize) -> Result<Self, OutOfMemory> {
        // Whole lines, so that the hot fields never straddle two.
        let stride = (BODY + payload).next_multiple_of(LINE);
        Ok(Self {
            bodies: words(rows, stride)?,
            stride,
        })
    }
}

impl Storage for Aos {
    fn view(&self) -> impl View {
        AosView {
            bodies: self.bodies.raw(),
            stride: self.stride,
        }
    }

    fn addresses(&self, group: Group) -> Addresses {
        Addresses::structs(
            self.bodies.raw().wrapping_add(group as usize * 4),
            self.stride,
        )
    }

    fn payload(&self, row: usize) -> *mut f32 {
        self.bodies.raw().wrapping_add(row * self.stride + BODY)
    }

    fn bytes(&self) -> usize {
        self.bodies.bytes()
    }
}

impl View for AosView {
    const QUADS: bool = true;

    #[inline(always)]
    unsafe fn at(self, group: Group, field: usize, row: usize) -> *mut f32 {
        self.bodies
            .wrapping_add(row * self.stride + group as usize * 4 + field)
    }
}
