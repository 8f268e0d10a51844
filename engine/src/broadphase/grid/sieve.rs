//! Sorts out most of the grid's overlaps without a branch.
//!
//! In a pile, an overlap is a contact already, or two bodies whose circles are apart, about as
//! often as not. Asking one pair at a time, the CPU guesses wrong and waits for memory in turn.

use super::Grid;
use super::oriented::Sift;
use super::sift::sift;
use crate::base::lanes::MAX_WIDTH;
use crate::bodies::{Collider, Place, number};
use crate::broadphase::search::Search;
use crate::collision::key;

/// A microcontroller neither guesses nor waits, so it takes each pair as it comes.
const BATCH: usize = if MAX_WIDTH > 1 { 128 } else { 0 };

pub(super) struct Sieve<'a, 'b> {
    pub search: &'a mut Search<'b>,
    grid: &'a Grid,
    pairs: [[u32; 2]; BATCH],
    len: usize,
}

impl<'a, 'b> Sieve<'a, 'b> {
    pub fn new(search: &'a mut Search<'b>, grid: &'a Grid) -> Self {
        Self {
            search,
            grid,
            pairs: [[0; 2]; BATCH],
            len: 0,
        }
    }

    /// Takes the overlaps of one body with those of `others` that have a bit in `hits`. Returns
    /// whether the search may go on. Cold, so that the scan keeps its registers for the bodies that
    /// meet nothing.
    #[cold]
    #[inline(never)]
    pub fn add(&mut self, row: u32, others: &[u32], mut hits: u32) -> bool {
        hits &= (1 << others.len().min(MAX_WIDTH)) - 1;
        while hits != 0 {
            let other = others[hits.trailing_zeros() as usize];
            match self.pairs.get_mut(self.len) {
                Some(pair) => (*pair, self.len) = ([row, other], self.len + 1),
                None => self
                    .search
                    .propose(Collider::whole(Place(row)), Collider::whole(Place(other))),
            }
            hits &= hits - 1;
        }
        if self.len + MAX_WIDTH > BATCH {
            self.flush();
        }
        !self.search.is_exhausted()
    }

    pub fn flush(&mut self) {
        let Search { bodies, graph, .. } = *self.search;
        let (columns, radii) = (
            bodies.moving_columns(),
            &*bodies.moving.numbers[number::RADIUS],
        );
        let (bounds, tags) = (&*columns.bounds, &*columns.tags);
        let len = if BATCH == 0 {
            0
        } else {
            core::mem::take(&mut self.len)
        };
        self.search.spend(len);
        let (mut pairs, partners) = (&mut self.pairs[..len], &self.grid.partners);
        if !bodies.groups.is_empty() {
            // The limbs of a ragdoll overlap each other far more often than anything else.
            let group = |row: usize| bodies.collision_group(Place::moving(row));
            pairs = sift(pairs, |a, b| (group(a) == group(b)) & (group(a) < 0));
        }
        if partners.is_in_use() {
            pairs = sift(pairs, |a, b| partners.surely_has(a, b));
        }
        let len = pairs.len();
        if let Some(boxes) = self.grid.oriented.boxes() {
            let margin = bodies.margin;
            // SAFETY: the width is available, and the grid holds only awake rows.
            let kept = unsafe {
                self.search.simd.run(Sift {
                    pairs,
                    boxes,
                    bounds,
                    margin,
                })
            };
            self.search.found.misses += len - kept;
            pairs = &mut self.pairs[..kept];
        }
        let near = sift(pairs, |a, b| {
            // Twice the distance between the middles, against a limit that allows for rounding.
            let (of_a, of_b) = (&bounds[a], &bounds[b]);
            let (x, y) = (of_a.min_x + of_a.max_x, of_a.min_y + of_a.max_y);
            let (across, up) = (of_b.min_x + of_b.max_x - x, of_b.min_y + of_b.max_y - y);
            let limit = 2.002 * (radii[a] + radii[b] + bodies.margin) + 2e-6 * (x.abs() + y.abs());
            across * across + up * up > limit * limit
        });
        let pairs = match partners.is_in_use() {
            true => near,
            false => sift(near, |a, b| {
                graph.surely_has(key(tags[a].slot, tags[b].slot))
            }),
        };
        let pairs = match self.grid.pieces.is_in_use() {
            true => self.grid.pieces.propose(pairs, self.search),
            false => pairs,
        };
        for &mut [a, b] in pairs {
            let (a, b) = (Collider::whole(Place(a)), Collider::whole(Place(b)));
            self.search.propose_likely_new(a, b);
        }
    }
}
