//! Takes memory without aborting when there is none.

use alloc::vec::Vec;

use crate::adapter::EngineError;

/// An empty vector with room for exactly `count`, or an error where `with_capacity` would abort.
pub(crate) fn with_room<T>(count: usize) -> Result<Vec<T>, EngineError> {
    let mut items = Vec::new();
    items.try_reserve_exact(count)?;
    Ok(items)
}

/// Makes `items[slot]` exist.
pub(crate) fn cover<T: Copy>(items: &mut Vec<T>, slot: usize, fill: T) -> Result<(), EngineError> {
    if slot >= items.len() {
        items.try_reserve((slot - items.len()).saturating_add(1))?;
        items.resize(slot + 1, fill);
    }
    Ok(())
}

pub(crate) fn heap_bytes<T>(items: &Vec<T>) -> usize {
    items.capacity() * size_of::<T>()
}
