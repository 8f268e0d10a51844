//! Tests bodies against the runs of a grid's sorted bounds, a vector at a time.

use super::sieve::Sieve;
use super::{FEW, Grid};
use crate::base::lanes::{Kernel, Lanes, MAX_WIDTH};
use crate::broadphase::search::Search;
use core::ops::Range;

impl Grid {
    /// Proposes the pairs of some of the pending bodies with those of the current class.
    pub fn search(&self, pending: Range<usize>, search: &mut Search) {
        assert!(pending.end <= self.pending());
        // SAFETY: the width is available, and the bodies are pending.
        unsafe { search.simd.run(Sweep(self, pending, search)) }
    }
}

/// The range must lie within the grid's pending bodies.
struct Sweep<'a, 'b>(&'a Grid, Range<usize>, &'a mut Search<'b>);

impl Kernel for Sweep<'_, '_> {
    type Output = ();

    #[inline(always)]
    unsafe fn run<V: Lanes>(self) {
        let Self(grid, pending, search) = self;
        let (class, pitch, sorted) = (grid.class, grid.map.pitch, Sorted::of(grid, search));
        let sieve = &mut Sieve::new(search, grid);
        // Each pair of the class is met once: from its left or its lower member.
        let searched = if grid.strangers { 0 } else { class };
        for index in pending.start..pending.end.min(searched) {
            // SAFETY: the index is within the class, whose cells are sorted if it is large.
            let alive = unsafe {
                let [a, b, c, d] = sorted.sides;
                let sides = [*a.add(index), *b.add(index), *c.add(index), *d.add(index)];
                let probe = probe::<V>(*sorted.rows.add(index), sides);
                if class <= FEW {
                    sorted.scan(&probe, index + 1, class, sieve)
                } else {
                    let cell = *sorted.cells.add(index);
                    sorted.scan_cells(&probe, cell, 2, Some(index + 1), sieve)
                        && sorted.scan_cells(&probe, cell + pitch - 1, 3, None, sieve)
                }
            };
            if !alive {
                return;
            }
        }
        for index in pending.start.max(class)..pending.end {
            let row = grid.rows[grid.done + index];
            let bounds = grid.entries.bounds(sieve.search.bodies)[row as usize];
            let sides = [bounds.min_x, bounds.min_y, bounds.max_x, bounds.max_y];
            let probe = probe::<V>(row, sides);
            // SAFETY: the runs are within the class, whose cells are sorted if it is large.
            unsafe {
                if class <= FEW {
                    sorted.scan(&probe, 0, class, sieve);
                } else {
                    let below = grid.map.cell(&bounds).wrapping_sub(pitch + 1);
                    for line in 0..3 {
                        sorted.scan_cells(&probe, below.wrapping_add(line * pitch), 3, None, sieve);
                    }
                }
            }
            if sieve.search.is_exhausted() {
                return;
            }
        }
        if MAX_WIDTH > 1 {
            sieve.flush();
        }
    }
}

/// A body's row, and its bounds in every lane.
type Probe<V> = (u32, [V; 4]);

#[inline(always)]
fn probe<V: Lanes>(row: u32, [a, b, c, d]: [f32; 4]) -> Probe<V> {
    (row, [V::splat(a), V::splat(b), V::splat(c), V::splat(d)])
}

/// A grid's columns, copied out so that they stay in registers.
#[derive(Clone, Copy)]
struct Sorted {
    sides: [*const f32; 4],
    rows: *const u32,
    cells: *const u32,
    starts: *const u32,
    count: u32,
    /// 1 if the bodies have many contacts.
    in_pile: u32,
}

impl Sorted {
    #[inline(always)]
    fn of(grid: &Grid, search: &Search) -> Self {
        let [a, b, c, d] = &grid.sides;
        Self {
            sides: [a.as_ptr(), b.as_ptr(), c.as_ptr(), d.as_ptr()],
            rows: grid.sorted_rows.as_ptr(),
            cells: grid.sorted_cells.as_ptr(),
            starts: grid.starts.as_ptr(),
            count: grid.map.count,
            in_pile: (MAX_WIDTH > 1 && search.graph.len > search.bodies.moving.awake).into(),
        }
    }

    /// Scans up to 3 cells from `first` on, leaving out what lies before `from` in the first.
    ///
    /// # Safety
    /// The class must be sorted by cell, and `from` within the first cell or at its end.
    #[inline(always)]
    unsafe fn scan_cells<V: Lanes>(
        self,
        probe: &Probe<V>,
        first: u32,
        cells: u32,
        from: Option<usize>,
        sieve: &mut Sieve,
    ) -> bool {
        let first = first & (self.count - 1);
        // SAFETY: no cell asked for is beyond `count`, and `starts` has one entry more.
        unsafe {
            let start_of = |cell: u32| *self.starts.add(cell as usize) as usize;
            let (start, end) = (from.unwrap_or_else(|| start_of(first)), first + cells);
            self.scan(probe, start, start_of(end.min(self.count)), sieve)
                && (end <= self.count || self.scan(probe, 0, start_of(end - self.count), sieve))
        }
    }

    /// Proposes the overlaps within a run. Returns whether the search may go on.
    ///
    /// # Safety
    /// The run must be within the class.
    #[inline(always)]
    unsafe fn scan<V: Lanes>(
        self,
        &(row, sides): &Probe<V>,
        mut start: usize,
        end: usize,
        sieve: &mut Sieve,
    ) -> bool {
        // A vector is tested even when the run is empty, which is cheaper than guessing wrong.
        while V::WIDTH > 1 || start < end {
            let [min_x, min_y, max_x, max_y] = self.sides;
            // SAFETY: each side is a vector longer than the class.
            let overlaps = unsafe {
                let across = sides[0].at_most(V::load(max_x.add(start)))
                    & V::load(min_x.add(start)).at_most(sides[2]);
                across
                    & sides[1].at_most(V::load(max_y.add(start)))
                    & V::load(min_y.add(start)).at_most(sides[3])
            };
            // In a pile the CPU cannot guess whether there is a hit, so it is not made to.
            let (hits, len) = (V::bits(overlaps), (end - start).min(V::WIDTH));
            if ((hits | self.in_pile).trailing_zeros() as usize) < len
                && !sieve.add(row, start, hits & ((1 << len) - 1))
            {
                return false;
            }
            start += V::WIDTH;
            if start >= end {
                break;
            }
        }
        true
    }
}
