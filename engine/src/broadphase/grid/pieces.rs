//! Tight bounds around the awake compounds' pieces, in the world.
//!
//! In a heap of compounds each has many neighbours, and carrying its pieces into the frame of each
//! costs far more than placing them once. That takes a pass over the bodies, so it is done only while
//! it pays.

use super::sift::sift;
use crate::base::error::OutOfMemory;
use crate::base::lanes::MAX_WIDTH;
use crate::base::memory::Column;
use crate::base::workers::Workers;
use crate::bodies::{Bodies, Collider, FEW_PIECES, Place};
use crate::broadphase::search::Search;
use crate::collision::key;
use crate::geometry::Slabs;
use crate::graph::Regions;
use core::ops::Range;

/// It pays once the pairs with a compound in them are this share of the bodies.
const WORTHWHILE: (usize, usize) = (1, 2);
const FEWEST_PAIRS: usize = 32;
const BATCH: usize = 4 * FEW_PIECES * FEW_PIECES;

#[derive(Default)]
pub(in crate::broadphase) struct PieceBounds {
    /// Where each row's entries start. A plain body has one, and a large compound none.
    starts: Column<u32>,
    /// Each entry's bounds, and its collider's id.
    entries: Column<(Slabs, u32)>,
    in_use: bool,
}

impl PieceBounds {
    pub fn reserve_total(&mut self, bodies: usize, pieces: usize) -> Result<(), OutOfMemory> {
        if MAX_WIDTH > 1 && pieces > 0 {
            self.starts.lengthen(bodies + 1)?;
            self.entries.lengthen(bodies + pieces)?;
        }
        Ok(())
    }

    /// Decides for the next step, by the pairs of this one.
    pub fn review(&mut self, bodies: &Bodies, pairs: usize) {
        let pays = MAX_WIDTH > 1
            && pairs >= FEWEST_PAIRS.max(bodies.moving.awake * WORTHWHILE.0 / WORTHWHILE.1);
        let (rows, pieces) = (bodies.moving.capacity, bodies.pieces.capacity());
        self.in_use = pays && self.reserve_total(rows, pieces).is_ok();
    }

    pub fn is_in_use(&self) -> bool {
        MAX_WIDTH > 1 && self.in_use
    }

    pub fn begin(&mut self, bodies: &Bodies, regions: &Regions, workers: &mut Workers) {
        let awake = bodies.moving.awake;
        self.in_use &= self.starts.len() > awake && self.entries.len() >= awake + bodies.pieces.len;
        if !self.is_in_use() {
            return;
        }
        for place in (0..awake).map(Place::moving) {
            let count = bodies.shape_count(place) * u32::from(bodies.has_few_shapes(place));
            self.starts[place.row() + 1] = self.starts[place.row()] + count;
        }
        let all = (&mut *self.entries, |row| self.starts[row] as usize);
        regions.share_rows(workers, awake, all, |_, rows, entries| {
            let (mut entries, places) = (entries.iter_mut(), rows.map(Place::moving));
            for place in places.filter(|&it| bodies.has_few_shapes(it)) {
                let origin = bodies.shape_pose(Collider::whole(place));
                let padding = 0.5 * bodies.margin + bodies.bounds(place).rounding_error();
                bodies.each_shape(place, &mut |shape| {
                    let pose = origin.carry(bodies.local_pose(shape));
                    let new = (
                        Slabs::around(bodies.hull_of(shape), pose, padding),
                        bodies.id(shape),
                    );
                    entries.next().map(|entry| *entry = new).is_some()
                });
            }
        });
    }

    fn of(&self, row: usize) -> Range<usize> {
        self.starts[row] as usize..self.starts[row + 1] as usize
    }

    /// Proposes the shapes of the pairs of rows that have a small compound in them, and gives the
    /// pairs that are left.
    pub fn propose<'a>(&self, rows: &'a mut [[u32; 2]], search: &mut Search) -> &'a mut [[u32; 2]] {
        let (tags, before) = (&*search.bodies.moving_columns().tags, rows.len());
        let (mut entries, mut len) = ([[0; 2]; BATCH], 0);
        let left = sift(rows, |a, b| {
            let (of_a, of_b) = (self.of(a), self.of(b));
            let count = of_a.len() * of_b.len();
            if !(tags[a].is_compound() | tags[b].is_compound()) || count == 0 {
                return false;
            }
            if len + count > BATCH {
                self.propose_entries(&mut entries[..core::mem::take(&mut len)], search);
            }
            for a in of_a {
                for b in of_b.clone() {
                    (entries[len], len) = ([a as u32, b as u32], len + 1);
                }
            }
            true
        });
        self.propose_entries(&mut entries[..len], search);
        search.found.compound_pairs += before - left.len();
        left
    }

    fn propose_entries(&self, entries: &mut [[u32; 2]], search: &mut Search) {
        let Search { bodies, graph, .. } = *search;
        let all = &*self.entries;
        let near = sift(entries, |a, b| !all[a].0.overlaps(&all[b].0));
        search.spend(near.len());
        for &mut pair in sift(near, |a, b| {
            graph.surely_has_pieces(key(all[a].1, all[b].1))
        }) {
            let collider = |side: usize| bodies.collider(all[pair[side] as usize].1);
            search.propose_likely_new(collider(0), collider(1));
        }
    }

    pub fn bytes(&self) -> usize {
        self.starts.bytes() + self.entries.bytes()
    }
}
