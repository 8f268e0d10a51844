//! What each layout implements, and the measures that they share.

use super::{Addresses, Group, View};
use crate::base::error::OutOfMemory;
use crate::base::lanes::MAX_WIDTH;
use crate::base::memory::Column;

/// The memory of one layout.
pub(crate) trait Storage: Send + Sync + Sized + 'static {
    fn view(&self) -> impl View;
    fn addresses(&self, group: Group) -> Addresses;
    /// Where the payload of a row that exists begins.
    fn payload(&self, row: usize) -> *mut f32;
    fn bytes(&self) -> usize;

    /// Grows to `rows` bodies where it stands, or returns `None` if it must be copied instead.
    fn extend(&mut self, _rows: usize) -> Option<Result<(), OutOfMemory>> {
        None
    }

    /// Exchanges two bodies without moving their numbers, if it can.
    fn relink(&mut self, _a: usize, _b: usize) -> bool {
        false
    }
}

/// The words in a cache line.
pub(super) const LINE: usize = 16;

/// The words from one column to the next: an odd number of cache lines, so that the same row of
/// many columns does not fall in one cache set. A microcontroller spends only what aligns them.
pub(super) fn column_stride(words: usize) -> usize {
    if MAX_WIDTH > 1 {
        (words.div_ceil(LINE) | 1) * LINE
    } else {
        words.next_multiple_of(LINE / 2)
    }
}

/// Zeroed words for `count` items.
pub(super) fn words(count: usize, each: usize) -> Result<Column<f32>, OutOfMemory> {
    let mut words = Column::default();
    words.lengthen(count.checked_mul(each).ok_or(OutOfMemory)?)?;
    Ok(words)
}
