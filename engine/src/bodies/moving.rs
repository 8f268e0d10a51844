//! The compact table of dynamic and kinematic bodies: the awake ones first, then the sleepers.

use crate::base::error::OutOfMemory;
use crate::base::memory::Column;
use crate::bodies::layout::Table;
use alloc::boxed::Box;

/// The columns of [`Moving::numbers`].
pub(crate) mod number {
    /// The half size of the shape's box, the radius around it, and its middle from the centre.
    pub const EXTENT: usize = 0;
    pub const RADIUS: usize = 2;
    /// The seconds for which the body has been still.
    pub const STILL: usize = 5;
    pub const COUNT: usize = 6;
}

pub(crate) struct Moving {
    pub table: Box<dyn Table>,
    pub numbers: [Column<f32>; number::COUNT],
    /// One bit for each colour that a contact of the body has.
    pub colours: Column<u32>,
    pub len: usize,
    pub awake: usize,
    pub capacity: usize,
}

impl Moving {
    pub fn new(table: Box<dyn Table>) -> Self {
        Self {
            table,
            numbers: Default::default(),
            colours: Column::default(),
            len: 0,
            awake: 0,
            capacity: 0,
        }
    }

    pub fn grow(&mut self, rows: usize) -> Result<(), OutOfMemory> {
        self.table.grow(self.len, rows)?;
        for column in &mut self.numbers {
            column.lengthen(rows)?;
        }
        self.colours.lengthen(rows)?;
        self.capacity = rows;
        Ok(())
    }

    pub fn swap(&mut self, a: usize, b: usize) {
        self.table.swap(a, b);
        self.numbers.iter_mut().for_each(|column| column.swap(a, b));
        self.colours.swap(a, b);
    }

    pub fn relocate(&mut self, from: usize, to: usize) {
        self.table.relocate(from, to);
        self.numbers
            .iter_mut()
            .for_each(|column| column[to] = column[from]);
        self.colours[to] = self.colours[from];
    }

    pub fn bytes(&self) -> usize {
        self.table.bytes() + self.numbers[0].bytes() * number::COUNT + self.colours.bytes()
    }
}
