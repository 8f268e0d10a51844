//! What is remembered between two sorts of the table.

use crate::base::error::OutOfMemory;
use crate::base::memory::Pool;
use crate::base::tape::{Checkpointed, Tape};
use alloc::vec::Vec;

#[derive(Default)]
pub(super) struct Arranger {
    pub order: Vec<u64>,
    /// The step of the last sort, and how long to wait after it.
    pub sorted_at: u64,
    pub wait: u64,
}

impl Arranger {
    pub fn reserve_total(&mut self, bodies: usize) -> Result<(), OutOfMemory> {
        self.order.reserve_total(bodies)
    }

    pub fn bytes(&self) -> usize {
        self.order.bytes()
    }
}

impl Checkpointed for Arranger {
    fn copy(&mut self, tape: &mut Tape) {
        let Self {
            sorted_at,
            wait,
            order: _,
        } = self;
        tape.value(sorted_at);
        tape.value(wait);
    }
}
