//! The plain columns that the moving table and the static one both have.

use super::{Filter, Tag};
use crate::base::error::OutOfMemory;
use crate::base::math::Aabb;
use crate::base::memory::Column;
use crate::base::tape::Tape;

#[derive(Default)]
pub(crate) struct Columns {
    pub tags: Column<Tag>,
    pub filters: Column<Filter>,
    /// Always current, and padded by half the contact margin.
    pub bounds: Column<Aabb>,
}

impl Columns {
    pub fn grow(&mut self, rows: usize) -> Result<(), OutOfMemory> {
        self.tags.lengthen(rows)?;
        self.filters.lengthen(rows)?;
        self.bounds.lengthen(rows)
    }

    pub fn bytes(&self) -> usize {
        self.tags.bytes() + self.filters.bytes() + self.bounds.bytes()
    }

    pub fn copy(&mut self, tape: &mut Tape, rows: usize) {
        let Self {
            tags,
            filters,
            bounds,
        } = self;
        tape.first(tags, rows);
        tape.first(filters, rows);
        tape.first(bounds, rows);
    }
}
