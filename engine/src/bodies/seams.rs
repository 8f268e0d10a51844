//! Where each shape remembers how its neighbours meet its edges. `collision::ground` gives the meaning.

use crate::geometry::MAX_VERTICES;
use core::sync::atomic::AtomicU8;
use core::sync::atomic::Ordering::Relaxed;

/// A number below 255 for each edge, which is worked out when a step first needs it. It follows
/// from the shapes alone, so threads that race to fill it write the same value.
#[derive(Default)]
pub(crate) struct SeamCell([AtomicU8; MAX_VERTICES]);

impl SeamCell {
    #[inline]
    pub fn get(&self, edge: usize) -> Option<u8> {
        self.0[edge].load(Relaxed).checked_sub(1)
    }

    pub fn set(&self, edge: usize, number: u8) {
        self.0[edge].store(number + 1, Relaxed);
    }

    pub fn forget(&self) {
        self.0.iter().for_each(|edge| edge.store(0, Relaxed));
    }
}
