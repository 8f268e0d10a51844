//! The broad phase that is built anew each step: a grid for each class of sizes.
//!
//! The largest bodies are sorted into cells at least their own size, and meet their neighbours.
//! All smaller ones look into that grid, then get one of their own. Cells are numbered along their
//! row and wrap around a table, so a neighbourhood is a few runs, and the world has no edge.
#![allow(unsafe_code)]

mod entries;
mod partners;
mod resting;
mod sieve;
mod sift;
mod strangers;
mod sweep;

use super::search::Team;
use crate::base::error::OutOfMemory;
use crate::base::lanes::{Lanes, MAX_WIDTH};
use crate::base::math::{Aabb, ROUNDER};
use crate::base::memory::{Column, Pool};
use crate::base::workers::Workers;
use crate::bodies::{Bodies, Collider, Place};
use crate::contacts::Contacts;
use crate::geometry::Tree;
use alloc::vec::Vec;
use sift::partition;

/// A class holds the bodies down to this share of its largest one's size.
const CLASS_SPREAD: f32 = 0.3;
/// Cells further out than this are one cell, which keeps the rounding of a cell's coordinate below
/// 1/32, and so within `CELL_SURPLUS`.
const FARTHEST_CELL: f32 = 1_048_576.0;
const CELL_SURPLUS: f32 = 1.07;
/// Up to this many bodies are tested against each other directly.
const FEW: usize = 16;

#[derive(Default)]
pub(super) struct Grid {
    /// The entries of the current class, then those of the smaller bodies.
    rows: Vec<u32>,
    /// How many of `rows` belong to finished classes, and how many to the current one.
    done: usize,
    class: usize,
    /// Whether the bodies of the current class cannot meet each other.
    strangers: bool,
    pub entries: entries::Entries,
    partners: partners::Partners,
    /// The cell of each body in `rows`, and of each sorted one.
    cells: Column<u32>,
    sorted_cells: Column<u32>,
    sorted_rows: Column<u32>,
    /// The sorted bounds, one column for each side, with room to read a vector at the end.
    sides: [Column<f32>; 4],
    /// Where each cell's bodies start in the sorted columns.
    starts: Column<u32>,
    map: CellMap,
}

#[derive(Clone, Copy, Default)]
struct CellMap {
    per_x: f32,
    per_y: f32,
    /// The distance from a cell to the one above it: the golden section, which spreads the rows of
    /// any patch of the plane evenly over the table.
    pitch: u32,
    count: u32,
}

impl CellMap {
    #[inline(always)]
    fn cell(&self, bounds: &Aabb) -> u32 {
        let index =
            |at: f32| (at.lesser(FARTHEST_CELL).greater(-FARTHEST_CELL) + ROUNDER).to_bits();
        let column = index(bounds.min_x * self.per_x);
        let row = index(bounds.min_y * self.per_y);
        row.wrapping_mul(self.pitch).wrapping_add(column) & (self.count - 1)
    }
}

fn cells_for(bodies: usize) -> usize {
    (bodies + bodies / 2).next_power_of_two()
}

fn size(bounds: &Aabb) -> f32 {
    bounds.width().greater(bounds.height())
}

impl Grid {
    pub fn reserve_total(&mut self, bodies: usize) -> Result<(), OutOfMemory> {
        self.rows.reserve_total(bodies)?;
        self.cells.lengthen(bodies)?;
        self.sorted_cells.lengthen(bodies)?;
        self.sorted_rows.lengthen(bodies)?;
        for side in &mut self.sides {
            side.lengthen(bodies + MAX_WIDTH)?;
        }
        self.starts.lengthen(cells_for(bodies) + 1)
    }

    /// Makes all the room that a fixed world will need.
    pub fn fix(
        &mut self,
        bodies: usize,
        pieces: usize,
        contacts: usize,
    ) -> Result<(), OutOfMemory> {
        if MAX_WIDTH > 1 {
            self.partners.reserve_total(bodies, contacts)?;
            self.reserve_entries(bodies, pieces)?;
        }
        Ok(())
    }

    fn reserve_entries(&mut self, bodies: usize, pieces: usize) -> Result<(), OutOfMemory> {
        let entries = self.entries.reserve_total(bodies, pieces)?;
        self.reserve_total(entries)
    }

    /// Starts a step, with the awake bodies that can meet anything.
    fn begin(&mut self, bodies: &Bodies) {
        let (awake, rows) = (bodies.moving.awake, &mut self.rows);
        let filters = bodies.moving_columns().filters[..awake].iter();
        rows.clear();
        rows.extend(0..awake as u32);
        if filters.fold(false, |any, filter| any | filter.meets_nothing()) {
            rows.retain(|&row| !bodies.meets_nothing(Collider::whole(Place(row))));
        }
        (self.done, self.class) = (0, 0);
    }

    /// Takes up the shortcuts that pay.
    fn prepare(&mut self, bodies: &Bodies, contacts: &Contacts, workers: &mut Workers) {
        let awake = bodies.moving.awake;
        let (rows, pieces) = (bodies.moving.capacity, bodies.pieces.capacity());
        let has_room = self.entries.may_pay(awake) && self.reserve_entries(rows, pieces).is_ok();
        let (entries, regions) = (&mut self.entries, &contacts.schedule.regions);
        entries.begin(bodies, &mut self.rows, has_room);
        entries.place(bodies, &self.rows, regions, workers);
        self.partners.begin(bodies, contacts, workers);
    }

    /// Proposes every pair that has an awake body.
    pub fn find(&mut self, team: &mut Team, contacts: &Contacts, sleepers: &Tree) {
        let bodies = team.bodies;
        self.begin(bodies);
        for (tree, is_ground) in [(&bodies.statics.tree, true), (sleepers, false)] {
            if !tree.is_empty() {
                team.share(self.pending(), &|range, search| {
                    resting::search(&self.rows[range], tree, is_ground, search)
                });
            }
        }
        self.prepare(bodies, contacts, team.workers);
        while self.next_class(bodies) {
            team.share(self.pending(), &|range, search| self.search(range, search));
        }
    }

    /// How many entries belong to no finished class.
    fn pending(&self) -> usize {
        self.rows.len() - self.done
    }

    /// Builds the grid of the next class, if there is one.
    fn next_class(&mut self, bodies: &Bodies) -> bool {
        self.done += self.class;
        let bounds = self.entries.bounds(bodies);
        let rows = &mut self.rows[self.done..];
        if rows.len() < 2 {
            return false;
        }
        (self.class, self.strangers) = (rows.len(), false);
        if rows.len() > FEW {
            // A cell spans every pending body on both axes: a small one may be wider than a thin large one.
            let (least, width, height) = measure(rows, bounds);
            let limit = CLASS_SPREAD * width.greater(height);
            if least < limit {
                self.class = partition(rows, |row| size(&bounds[row as usize]) < limit);
            }
            if let Some(count) =
                strangers::put_first(&mut rows[..self.class], bodies, &self.entries)
            {
                (self.class, self.strangers) = (count, true);
                if count == rows.len() {
                    return false;
                }
            }
            let count = cells_for(self.class) as u32;
            let per = |side: f32| 1.0 / (CELL_SURPLUS * side.greater(1e-3 * least).greater(1e-30));
            self.map = CellMap {
                per_x: per(width),
                per_y: per(height),
                pitch: ((u64::from(count) * 0x61C8_8647) >> 32) as u32 | 1,
                count,
            };
        }
        self.sort(bodies);
        true
    }

    /// A counting sort by cell.
    fn sort(&mut self, bodies: &Bodies) {
        let (rows, map) = (&self.rows[self.done..][..self.class], self.map);
        let (bounds, len) = (self.entries.bounds(bodies), rows.len());
        let sorted_rows = &mut self.sorted_rows[..len];
        let sorted_cells = &mut self.sorted_cells[..len];
        if len <= FEW {
            sorted_rows.copy_from_slice(rows);
        } else {
            let starts = &mut self.starts[..=map.count as usize];
            let cells = &mut self.cells[..len];
            starts.fill(0);
            for (cell, &row) in cells.iter_mut().zip(rows) {
                *cell = map.cell(&bounds[row as usize]);
                starts[*cell as usize] += 1;
            }
            let mut total = 0;
            for start in starts.iter_mut() {
                total += *start;
                *start = total;
            }
            for (&cell, &row) in cells.iter().zip(rows) {
                let start = &mut starts[cell as usize];
                *start -= 1;
                let index = *start as usize;
                (sorted_rows[index], sorted_cells[index]) = (row, cell);
            }
        }
        let [min_x, min_y, max_x, max_y] = self.sides.each_mut().map(|side| &mut side[..len]);
        for index in 0..len {
            let body = bounds[sorted_rows[index] as usize];
            (min_x[index], min_y[index], max_x[index], max_y[index]) =
                (body.min_x, body.min_y, body.max_x, body.max_y);
        }
    }

    /// The size of the tables that a step takes up once they pay.
    pub fn growing_bytes(&self) -> usize {
        self.entries.bytes() + self.partners.bytes()
    }

    pub fn bytes(&self) -> usize {
        self.rows.bytes() + 3 * self.cells.bytes() + 4 * self.sides[0].bytes() + self.starts.bytes()
    }
}

/// The least size, the greatest width and the greatest height.
fn measure(rows: &[u32], bounds: &[Aabb]) -> (f32, f32, f32) {
    let (mut least, mut width, mut height) = (f32::INFINITY, 0.0, 0.0);
    for body in rows.iter().map(|&row| &bounds[row as usize]) {
        least = size(body).lesser(least);
        (width, height) = (body.width().greater(width), body.height().greater(height));
    }
    (least, width, height)
}
