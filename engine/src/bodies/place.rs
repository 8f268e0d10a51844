//! Where a body is stored.

use crate::base::memory::NONE;

/// A row of the moving table or of the static one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Place(pub u32);

impl Place {
    pub const NOWHERE: Self = Self(NONE);
    const STATIC: u32 = 1 << 31;

    pub fn moving(row: usize) -> Self {
        Self(row as u32)
    }

    pub fn of_static(row: usize) -> Self {
        Self(row as u32 | Self::STATIC)
    }

    pub fn is_static(self) -> bool {
        self.0 >= Self::STATIC
    }

    pub fn row(self) -> usize {
        (self.0 & !Self::STATIC) as usize
    }
}
