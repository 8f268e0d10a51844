//! Catches a library's mistakes with handles, which would otherwise spoil the player's tables.

use alloc::vec::Vec;

use physlab_engine::Handle;
use physlab_scenarios::EngineError;

/// How far past the number of things made so far a slot may be.
const SPARE_SLOTS: u64 = 4096;

const SLOT_TOO_HIGH: EngineError = EngineError::Rejected(
    "it gave a handle whose slot, the high 32 bits, is far past the number made; a handle is no pointer",
);
const SLOT_TAKEN: EngineError = EngineError::Rejected(
    "it gave two living bodies one slot, which is the high 32 bits of a handle",
);

/// Counts what a world has made, to keep its slots small.
#[derive(Default)]
pub struct SlotLimit(u64);

impl SlotLimit {
    pub fn admit(&mut self, handle: u64) -> Result<u64, EngineError> {
        self.0 += 1;
        (handle >> 32 < self.0 + SPARE_SLOTS)
            .then_some(handle)
            .ok_or(SLOT_TOO_HIGH)
    }
}

/// The living bodies by slot.
#[derive(Default)]
pub struct Living(Vec<Option<Handle>>);

fn slot(handle: Handle) -> usize {
    (handle.to_bits() >> 32) as usize
}

impl Living {
    pub fn insert(&mut self, handle: Handle) -> Result<(), EngineError> {
        self.0.resize(self.0.len().max(slot(handle) + 1), None);
        self.0[slot(handle)]
            .replace(handle)
            .map_or(Ok(()), |_| Err(SLOT_TAKEN))
    }

    pub fn remove(&mut self, handle: Handle) {
        self.0[slot(handle)] = None;
    }

    pub fn contains(&self, handle: Handle) -> bool {
        self.0.get(slot(handle)) == Some(&Some(handle))
    }

    /// Whether some body has had this slot, or a higher one.
    pub fn has_slot_of(&self, handle: Handle) -> bool {
        slot(handle) < self.0.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = Handle> {
        self.0.iter().flatten().copied()
    }
}
