//! The two kinds of pass.

use super::Frame;
use super::constraint::Row;
use crate::base::lanes::Lanes;
use crate::bodies::layout::View;
use crate::contacts::field;

/// A pass over bodies. It returns whether it has found what it looks for: mostly, a number that is not finite.
pub(super) trait OverBodies: Copy {
    /// Whether it is all that a step does, and so worth compiling twice.
    const WHOLE_STEP: bool = false;

    /// # Safety
    /// `WIDTH` rows from `first` on must exist, and be this thread's alone.
    unsafe fn apply<V: Lanes, L: View>(self, view: L, frame: &Frame, first: usize) -> bool;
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
