//! The name of a body.

/// Names a body of one world. Once the body is removed, the handle never resolves again.
///
/// Handles are ordered by slot, then by generation. Slots count from 0, and the one freed last is
/// used first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Handle {
    pub(crate) slot: u32,
    pub(crate) generation: u32,
}

impl Handle {
    /// The handle as a number to store: the slot in the high half, the generation in the low.
    #[inline]
    pub fn to_bits(self) -> u64 {
        u64::from(self.slot) << 32 | u64::from(self.generation)
    }

    /// The reverse of [`to_bits`](Self::to_bits). Any number is safe to try.
    #[inline]
    pub fn from_bits(bits: u64) -> Self {
        Self {
            slot: (bits >> 32) as u32,
            generation: bits as u32,
        }
    }
}
