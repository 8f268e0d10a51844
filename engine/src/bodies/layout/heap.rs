//! One allocation for each body. A removed body's allocation is kept for the next one.

use super::aos::BODY;
use super::{Addresses, Group, Storage, View};
use crate::base::error::OutOfMemory;
use crate::base::hash::mix;
use crate::base::memory::Pool;
use alloc::alloc::{Layout, alloc_zeroed, dealloc};
use alloc::vec::Vec;

/// Fresh allocations lie almost like an array; `SHUFFLED` hands them out in a random order.
pub(crate) struct Heap<const SHUFFLED: bool> {
    bodies: Vec<*mut f32>,
    body: Layout,
}

// SAFETY: the pointers are owned allocations of plain numbers.
unsafe impl<const SHUFFLED: bool> Send for Heap<SHUFFLED> {}
// SAFETY: as above; writing through a view is the caller's unsafe act.
unsafe impl<const SHUFFLED: bool> Sync for Heap<SHUFFLED> {}

#[derive(Clone, Copy)]
pub(crate) struct HeapView(*const *mut f32);

impl<const SHUFFLED: bool> Heap<SHUFFLED> {
    pub fn with_rows(rows: usize, payload: usize) -> Result<Self, OutOfMemory> {
        let body = Layout::array::<f32>(BODY + payload).map_err(|_| OutOfMemory)?;
        let mut heap = Self {
            bodies: Vec::new(),
            body,
        };
        heap.allocate(rows).map(|()| heap)
    }

    fn allocate(&mut self, rows: usize) -> Result<(), OutOfMemory> {
        let old = self.bodies.len();
        self.bodies.reserve_total(rows)?;
        for row in old..rows {
            // SAFETY: a body's size is not zero.
            let body = unsafe { alloc_zeroed(self.body) };
            if body.is_null() {
                return Err(OutOfMemory);
            }
            self.bodies.push(body.cast());
            if SHUFFLED {
                self.bodies
                    .swap(row, old + mix(row as u64) as u32 as usize % (row - old + 1));
            }
        }
        Ok(())
    }
}

impl<const SHUFFLED: bool> Storage for Heap<SHUFFLED> {
    fn view(&self) -> impl View {
        HeapView(self.bodies.as_ptr())
    }

    fn addresses(&self, group: Group) -> Addresses {
        Addresses::pointers(self.bodies.as_ptr(), group as usize * 4)
    }

    fn payload(&self, row: usize) -> *mut f32 {
        self.bodies[row].wrapping_add(BODY)
    }

    fn bytes(&self) -> usize {
        self.bodies.bytes() + self.bodies.len() * self.body.size()
    }

    fn extend(&mut self, rows: usize) -> Option<Result<(), OutOfMemory>> {
        Some(self.allocate(rows))
    }

    fn relink(&mut self, a: usize, b: usize) -> bool {
        self.bodies.swap(a, b);
        true
    }
}

impl<const SHUFFLED: bool> Drop for Heap<SHUFFLED> {
    fn drop(&mut self) {
        for &body in &self.bodies {
            // SAFETY: `allocate` made it with this layout.
            unsafe { dealloc(body.cast(), self.body) };
        }
    }
}

impl View for HeapView {
    const QUADS: bool = true;

    #[inline(always)]
    unsafe fn at(self, group: Group, field: usize, row: usize) -> *mut f32 {
        // SAFETY: the row exists.
        unsafe { (*self.0.add(row)).add(group as usize * 4 + field) }
    }
}
