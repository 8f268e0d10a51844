//! The two kinds of pass.

use super::Frame;
use super::constraint::Row;
use crate::base::lanes::Lanes;
use crate::bodies::layout::{Cursor, View};
use crate::contacts::field;

/// A pass over bodies. It returns whether it has found what it looks for: mostly, a number that is not finite.
pub(super) trait OverBodies: Copy {
    /// Whether it is compiled only for a [plain](Frame::is_plain) frame, without the branches and the
    /// registers that any other would take.
    const PLAIN: bool = false;

    /// # Safety
    /// `WIDTH` rows from `first` on, where the cursor is, must exist, and be this thread's alone.
    unsafe fn apply<V: Lanes, L: Cursor>(self, cursor: &L, frame: &Frame, first: usize) -> bool;
}

/// A pass over contacts. It returns a bit for each lane whose bodies have parted.
pub(super) trait OverContacts: Copy {
    /// It reads none of a row's fields from this one on.
    const FIELDS: usize = field::RESTITUTION;

    /// `lanes` counts the rows in use from `row` on; it may exceed the width.
    fn apply<V: Lanes, L: View, const KIND: u8>(
        self,
        row: Row<V, L, KIND>,
        frame: &Frame,
        lanes: usize,
    ) -> u32;
}
