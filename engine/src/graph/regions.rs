//! How threads share the constraints.
//!
//! Each thread owns a run of the body table, its region, and solves all colours of the constraints
//! inside it without waiting for anyone. One that joins two regions belongs to the border,
//! and so does one that follows a border constraint, in colour, on either of its bodies. The border is
//! solved afterwards. Every body thus meets its constraints in colour order, as on one thread, and the
//! threads meet once for the joints and once for the contacts, instead of once for each colour. That matters because a
//! cache line can take a quarter of a microsecond to cross between cores.

use super::colour::UNCOLOURED;
use crate::base::error::OutOfMemory;
use crate::base::memory::{Column, Pool};
use crate::base::tape::{Checkpointed, Tape};
use crate::base::workers::Workers;
use alloc::vec::Vec;
use core::ops::Range;

pub(crate) const MAX_REGIONS: usize = if cfg!(feature = "std") { 16 } else { 0 };
/// The zone of the border, which on one thread is everything. Region `i` is zone `i + 1`.
pub(crate) const BORDER: usize = 0;

#[derive(Default)]
pub(crate) struct Regions {
    pub(super) most: usize,
    /// 0 while the world is not worth dividing, and never 1.
    pub(super) count: usize,
    /// The first row of each region.
    pub(super) starts: [usize; MAX_REGIONS + 1],
    /// For each body, how many of the last colours belong to the border.
    pub(super) border_colours: Column<u8>,
    /// The rows of the bodies that have any.
    pub border_rows: Vec<u32>,
    /// Whether a row may be in a region when it must not be.
    pub unsorted: bool,
    /// Whether one may be on the border when it need not be, which only costs time.
    pub untidy: bool,
}

impl Regions {
    pub fn for_threads(threads: usize) -> Self {
        Self {
            most: if threads > 1 {
                threads.clamp(0, MAX_REGIONS)
            } else {
                0
            },
            ..Self::default()
        }
    }

    pub fn most(&self) -> usize {
        if MAX_REGIONS == 0 { 0 } else { self.most }
    }

    pub fn count(&self) -> usize {
        if MAX_REGIONS == 0 { 0 } else { self.count }
    }

    pub fn reserve_total(&mut self, bodies: usize) -> Result<(), OutOfMemory> {
        if self.most() > 0 {
            self.border_rows.reserve_total(bodies)?;
            self.border_colours.lengthen(bodies)
        } else {
            Ok(())
        }
    }

    pub fn rows(&self, region: usize, awake: usize) -> Range<usize> {
        let start = |region: usize| {
            if region < self.count {
                self.starts[region].min(awake)
            } else {
                awake
            }
        };
        start(region)..start(region + 1)
    }

    /// Does a job for each region on its own thread, or for all the awake rows if there are no regions. It gets
    /// the zone, the rows, and their entries of `all`, which begin for each row at `start_of` it. The results that no job gives
    /// are the default.
    pub fn share_rows<T: Copy + Default + Send, U: Send>(
        &self,
        workers: &mut Workers,
        awake: usize,
        (all, start_of): (&mut [U], impl Fn(usize) -> usize + Sync),
        job: impl Fn(usize, Range<usize>, &mut [U]) -> T + Sync,
    ) -> [T; MAX_REGIONS + 1] {
        let mut results = [T::default(); MAX_REGIONS + 1];
        let entries = |rows: Range<usize>| start_of(rows.start)..start_of(rows.end);
        match self.count() {
            0 => results[0] = job(BORDER, 0..awake, &mut all[entries(0..awake)]),
            count => workers.run_on(
                &mut results[..count],
                all,
                &|region| entries(self.rows(region, awake)),
                &|region, result, own| *result = job(region + 1, self.rows(region, awake), own),
            ),
        }
        results
    }

    pub fn zone_of(&self, row: usize) -> usize {
        self.starts[..self.count()]
            .iter()
            .filter(|&&start| start <= row)
            .count()
    }

    pub fn bytes(&self) -> usize {
        self.border_colours.bytes() + self.border_rows.bytes()
    }

    pub fn is_on_border(&self, row: usize, colour: u8) -> bool {
        self.border_colours[row] >= UNCOLOURED - colour
    }

    /// Gives a body's colours from this one on to the border. Returns whether that is news.
    pub fn put_on_border(&mut self, row: usize, colour: u8) -> bool {
        let before = self.border_colours[row];
        if before == 0 {
            self.border_rows.push(row as u32);
        }
        self.border_colours[row] = before.max(UNCOLOURED - colour);
        before < UNCOLOURED - colour
    }

    /// The zone of a constraint that moves the bodies in these rows, which may be one.
    pub fn zone_for(&self, [a, b]: [usize; 2], colour: u8) -> usize {
        let home = self.zone_of(b);
        if self.is_on_border(a, colour) || self.is_on_border(b, colour) || home != self.zone_of(a) {
            BORDER
        } else {
            home
        }
    }
}

impl Checkpointed for Regions {
    fn copy(&mut self, tape: &mut Tape) {
        let Self {
            count,
            starts,
            border_colours,
            border_rows,
            unsorted,
            untidy,
            most: _,
        } = self;
        tape.value(count);
        tape.value(starts);
        tape.all(border_colours, 0);
        tape.list(border_rows);
        tape.value(unsorted);
        tape.value(untidy);
    }
}
