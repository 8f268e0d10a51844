//! The broad phase that is built anew each step: a grid for each class of sizes.
//!
//! The largest bodies are sorted into cells at least their own size, and meet their neighbours.
//! All smaller ones look into that grid, then get one of their own. Cells are numbered along their
//! row and wrap around a table, so a neighbourhood is a few runs, and the world has no edge.
#![allow(unsafe_code)]

use super::search::Search;
use crate::Simd;
use crate::bodies::{Bodies, Place};
use crate::error::OutOfMemory;
use crate::lanes::{Kernel, Lanes, MAX_WIDTH};
use crate::math::{Aabb, ROUNDER};
use crate::memory::{Column, Pool};
use alloc::vec::Vec;
use core::ops::Range;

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
    /// The rows of the current class, then those of the smaller bodies.
    rows: Vec<u32>,
    /// How many of `rows` belong to finished classes, and how many to the current one.
    done: usize,
    class: usize,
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
        let (column, row) = (
            index(bounds.min_x * self.per_x),
            index(bounds.min_y * self.per_y),
        );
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
    pub fn hold(&mut self, bodies: usize) -> Result<(), OutOfMemory> {
        self.rows.hold(bodies)?;
        for column in [
            &mut self.cells,
            &mut self.sorted_cells,
            &mut self.sorted_rows,
        ] {
            column.lengthen(bodies)?;
        }
        for side in &mut self.sides {
            side.lengthen(bodies + MAX_WIDTH)?;
        }
        self.starts.lengthen(cells_for(bodies) + 1)
    }

    /// Starts a step, with the awake bodies that can meet anything.
    pub fn begin(&mut self, bodies: &Bodies) {
        let filters = &bodies.moving_columns().filters[..bodies.moving.awake];
        self.rows.clear();
        self.rows.extend(0..filters.len() as u32);
        if filters
            .iter()
            .fold(false, |any, filter| any | filter.meets_nothing())
        {
            self.rows
                .retain(|&row| !filters[row as usize].meets_nothing());
        }
        (self.done, self.class) = (0, 0);
    }

    /// The bodies that `search` works through.
    pub fn pending(&self) -> usize {
        self.rows.len() - self.done
    }

    /// Builds the grid of the next class, if there is one.
    pub fn next_class(&mut self, bodies: &Bodies) -> bool {
        self.done += self.class;
        let bounds = &*bodies.moving_columns().bounds;
        let rows = &mut self.rows[self.done..];
        if rows.len() < 2 {
            return false;
        }
        self.class = rows.len();
        if rows.len() > FEW {
            let (mut least, mut width, mut height) = measure(rows, bounds);
            let limit = CLASS_SPREAD * width.greater(height);
            if least < limit {
                self.class = partition(rows, |row| size(&bounds[row as usize]) < limit);
                (least, width, height) = measure(&rows[..self.class], bounds);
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
        self.sort(bounds);
        true
    }

    /// A counting sort by cell.
    fn sort(&mut self, bounds: &[Aabb]) {
        let (rows, map) = (&self.rows[self.done..][..self.class], self.map);
        let [min_x, min_y, max_x, max_y] =
            self.sides.each_mut().map(|side| &mut side[..rows.len()]);
        let (sorted_rows, sorted_cells) = (
            &mut self.sorted_rows[..rows.len()],
            &mut self.sorted_cells[..rows.len()],
        );
        let mut put = |index: usize, row: u32, cell: u32| {
            let body = bounds[row as usize];
            (min_x[index], min_y[index], max_x[index], max_y[index]) =
                (body.min_x, body.min_y, body.max_x, body.max_y);
            (sorted_rows[index], sorted_cells[index]) = (row, cell);
        };
        if rows.len() <= FEW {
            return rows
                .iter()
                .enumerate()
                .for_each(|(index, &row)| put(index, row, 0));
        }
        let (starts, cells) = (
            &mut self.starts[..=map.count as usize],
            &mut self.cells[..rows.len()],
        );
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
            starts[cell as usize] -= 1;
            put(starts[cell as usize] as usize, row, cell);
        }
    }

    /// Proposes the pairs of some of the pending bodies with those of the current class.
    pub fn search(&self, simd: Simd, pending: Range<usize>, search: &mut Search) {
        assert!(simd.is_available());
        // SAFETY: the width is available.
        unsafe {
            simd.run(Sweep {
                grid: self,
                pending,
                search,
            })
        }
    }

    pub fn bytes(&self) -> usize {
        self.rows.bytes() + 3 * self.cells.bytes() + 4 * self.sides[0].bytes() + self.starts.bytes()
    }

    /// Tests a body against the sorted ones in `cells` cells from `first` on, except those of the
    /// first cell that lie before `from`.
    #[inline(always)]
    fn scan_cells<V: Lanes>(
        &self,
        probe: &Probe<V>,
        first: u32,
        cells: u32,
        from: Option<usize>,
        search: &mut Search,
    ) {
        let count = self.map.count;
        let first = first & (count - 1);
        let start = from.unwrap_or_else(|| self.starts[first as usize] as usize);
        self.scan(
            probe,
            start,
            self.starts[(first + cells).min(count) as usize] as usize,
            search,
        );
        if first + cells > count {
            self.scan(
                probe,
                0,
                self.starts[(first + cells - count) as usize] as usize,
                search,
            );
        }
    }

    #[inline(always)]
    fn scan<V: Lanes>(&self, probe: &Probe<V>, mut start: usize, end: usize, search: &mut Search) {
        assert!(start <= end && end <= self.class);
        // A vector is tested even when the run is empty, which is cheaper than guessing wrong.
        while V::WIDTH > 1 || start < end {
            // SAFETY: each side is a vector longer than the class.
            let (min_x, min_y, max_x, max_y) = unsafe {
                let [min_x, min_y, max_x, max_y] = &self.sides;
                (
                    V::load(min_x.raw().add(start)),
                    V::load(min_y.raw().add(start)),
                    V::load(max_x.raw().add(start)),
                    V::load(max_y.raw().add(start)),
                )
            };
            let across = probe.sides[0].at_most(max_x) & min_x.at_most(probe.sides[2]);
            let upright = probe.sides[1].at_most(max_y) & min_y.at_most(probe.sides[3]);
            let mut hits = V::bits(across & upright) & ((1 << (end - start).min(V::WIDTH)) - 1);
            while hits != 0 {
                search.propose(
                    Place(probe.row),
                    Place(self.sorted_rows[start + hits.trailing_zeros() as usize]),
                );
                hits &= hits - 1;
            }
            start += V::WIDTH;
            if start >= end {
                break;
            }
        }
    }
}

/// The least size, the greatest width and the greatest height.
fn measure(rows: &[u32], bounds: &[Aabb]) -> (f32, f32, f32) {
    rows.iter().map(|&row| &bounds[row as usize]).fold(
        (f32::INFINITY, 0.0, 0.0),
        |(least, width, height), body| {
            (
                size(body).lesser(least),
                body.width().greater(width),
                body.height().greater(height),
            )
        },
    )
}

/// Moves the rows that are not small to the front, and counts them.
fn partition(rows: &mut [u32], is_small: impl Fn(u32) -> bool) -> usize {
    let mut large = 0;
    for index in 0..rows.len() {
        if !is_small(rows[index]) {
            rows.swap(large, index);
            large += 1;
        }
    }
    large
}

struct Probe<V> {
    row: u32,
    sides: [V; 4],
}

impl<V: Lanes> Probe<V> {
    #[inline(always)]
    fn new(row: u32, [a, b, c, d]: [f32; 4]) -> Self {
        Self {
            row,
            sides: [V::splat(a), V::splat(b), V::splat(c), V::splat(d)],
        }
    }
}

struct Sweep<'a, 'b> {
    grid: &'a Grid,
    pending: Range<usize>,
    search: &'a mut Search<'b>,
}

impl Kernel for Sweep<'_, '_> {
    type Output = ();

    #[inline(always)]
    unsafe fn run<V: Lanes>(self) {
        let Self {
            grid,
            pending,
            search,
        } = self;
        let (class, pitch) = (grid.class, grid.map.pitch);
        // Each pair of the class is met once: from its left or its lower member.
        for index in pending.start..pending.end.min(class) {
            let probe = Probe::<V>::new(
                grid.sorted_rows[index],
                grid.sides.each_ref().map(|side| side[index]),
            );
            if class <= FEW {
                grid.scan(&probe, index + 1, class, search);
            } else {
                let cell = grid.sorted_cells[index];
                grid.scan_cells(&probe, cell, 2, Some(index + 1), search);
                grid.scan_cells(&probe, cell + pitch - 1, 3, None, search);
            }
            if search.is_exhausted() {
                return;
            }
        }
        for index in pending.start.max(class)..pending.end {
            let row = grid.rows[grid.done + index];
            let bounds = *search.bodies.bounds(Place(row));
            let probe = Probe::<V>::new(
                row,
                [bounds.min_x, bounds.min_y, bounds.max_x, bounds.max_y],
            );
            if class <= FEW {
                grid.scan(&probe, 0, class, search);
            } else {
                let below = grid.map.cell(&bounds).wrapping_sub(pitch + 1);
                for line in 0..3 {
                    grid.scan_cells(&probe, below.wrapping_add(line * pitch), 3, None, search);
                }
            }
            if search.is_exhausted() {
                return;
            }
        }
    }
}
