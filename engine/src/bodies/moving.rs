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
    pub const MIDDLE: usize = 3;
    /// The seconds for which the body has been still.
    pub const STILL: usize = 5;
    /// A body that moves farther than this in a step needs a sweep.
    pub const FAST: usize = 6;
    /// Has grown by at least as much as any point of the body has moved. A microcontroller does without.
    pub const ODOMETER: usize = 7;
    pub const COUNT: usize = match cfg!(feature = "continuous") {
        true => 7 + (crate::base::lanes::MAX_WIDTH > 1) as usize,
        false => 6,
    };
}

#[derive(Clone, Copy)]
#[repr(transparent)]
pub(crate) struct GravityScale(pub f32);

impl Default for GravityScale {
    fn default() -> Self {
        Self(1.0)
    }
}

pub(crate) struct Moving {
    pub table: Box<dyn Table>,
    pub numbers: [Column<f32>; number::COUNT],
    /// How far any point of each awake body has moved, from the end of a solve to that of its step.
    pub reaches: Column<f32>,
    /// One bit for each colour that a contact of the body has.
    pub colours: Column<u32>,
    /// Empty until a body has one other than 1, unless the world is fixed.
    pub gravity_scales: Column<GravityScale>,
    /// Whether a body has had such a scale.
    pub scaled: bool,
    pub len: usize,
    pub awake: usize,
    pub capacity: usize,
}

impl Moving {
    pub fn new(table: Box<dyn Table>) -> Self {
        Self {
            table,
            numbers: Default::default(),
            reaches: Column::default(),
            colours: Column::default(),
            gravity_scales: Column::default(),
            scaled: false,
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
        if cfg!(feature = "continuous") {
            self.reaches.lengthen(rows)?;
        }
        if self.scaled {
            self.gravity_scales.lengthen(rows)?;
        }
        self.capacity = rows;
        Ok(())
    }

    pub fn swap(&mut self, a: usize, b: usize) {
        self.table.swap(a, b);
        self.numbers.iter_mut().for_each(|column| column.swap(a, b));
        self.colours.swap(a, b);
        if self.scaled {
            self.gravity_scales.swap(a, b);
        }
    }

    pub fn relocate(&mut self, from: usize, to: usize) {
        self.table.relocate(from, to);
        self.numbers
            .iter_mut()
            .for_each(|column| column[to] = column[from]);
        self.colours[to] = self.colours[from];
        if self.scaled {
            self.gravity_scales[to] = self.gravity_scales[from];
        }
    }

    pub fn bytes(&self) -> usize {
        self.table.bytes()
            + self.numbers[0].bytes() * number::COUNT
            + self.colours.bytes()
            + self.reaches.bytes()
            + self.gravity_scales.bytes()
    }
}
