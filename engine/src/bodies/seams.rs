//! Where each shape remembers how its neighbours cover it. `collision::ground` gives the meaning.

use core::sync::atomic::AtomicU32;
use core::sync::atomic::Ordering::Relaxed;

/// A word that is worked out when a step first needs it. It follows from the shapes alone, so
/// threads that race to fill it write the same value.
pub(crate) struct SeamCell(AtomicU32);

const UNKNOWN: u32 = u32::MAX;

impl Default for SeamCell {
    fn default() -> Self {
        Self(AtomicU32::new(UNKNOWN))
    }
}

impl Clone for SeamCell {
    fn clone(&self) -> Self {
        Self(AtomicU32::new(self.0.load(Relaxed)))
    }
}

impl SeamCell {
    #[inline]
    pub fn get(&self) -> Option<u32> {
        Some(self.0.load(Relaxed)).filter(|&word| word != UNKNOWN)
    }

    pub fn set(&self, word: u32) {
        self.0.store(word, Relaxed);
    }

    pub fn forget(&self) {
        self.set(UNKNOWN);
    }
}
