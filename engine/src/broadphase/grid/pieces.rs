//! The boxes of the awake compounds' pieces, in the world.
//!
//! In a heap of compounds each has many neighbours, and carrying its pieces into the frame of each
//! costs far more than placing them once. That takes a pass over the bodies, so it is done only while
//! it pays.

use super::sieve::sift;
use crate::base::error::OutOfMemory;
use crate::base::lanes::MAX_WIDTH;
use crate::base::math::Aabb;
use crate::base::memory::Column;
use crate::bodies::{Bodies, Collider, Place};
use crate::broadphase::search::Search;
use crate::collision::key;

/// It pays once the pairs with a compound in them are this share of the bodies.
const WORTHWHILE: (usize, usize) = (1, 2);
const FEWEST_PAIRS: usize = 32;
/// A compound with more pieces is searched faster through its tree.
const MOST_PIECES: usize = 8;
const BATCH: usize = 4 * MOST_PIECES * MOST_PIECES;

#[derive(Clone, Copy, Default)]
struct Entry {
    bounds: Aabb,
    /// Of the collider.
    id: u32,
}

#[derive(Default)]
pub(in crate::broadphase) struct PieceBoxes {
    /// Where each row's entries start. A plain body has one, and a large compound none.
    starts: Column<u32>,
    entries: Column<Entry>,
    in_use: bool,
}

impl PieceBoxes {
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

    pub fn begin(&mut self, bodies: &Bodies) {
        let awake = bodies.moving.awake;
        self.in_use &= self.starts.len() > awake && self.entries.len() >= awake + bodies.pieces.len;
        if !self.is_in_use() {
            return;
        }
        let mut len = 0;
        for row in 0..awake {
            len += list(bodies, Place::moving(row), &mut self.entries[len..]);
            self.starts[row + 1] = len as u32;
        }
    }

    fn of(&self, row: usize) -> &[Entry] {
        &self.entries[self.starts[row] as usize..self.starts[row + 1] as usize]
    }

    /// Proposes the shapes of the pairs of rows that have a small compound in them, and gives the
    /// pairs that are left.
    pub fn propose<'a>(&self, rows: &'a mut [[u32; 2]], search: &mut Search) -> &'a mut [[u32; 2]] {
        let (tags, before) = (&*search.bodies.moving_columns().tags, rows.len());
        let (mut ids, mut len) = ([[0; 2]; BATCH], 0);
        let left = sift(rows, |a, b| {
            let (of_a, of_b) = (self.of(a), self.of(b));
            if !(tags[a].is_compound() | tags[b].is_compound())
                || of_a.is_empty()
                || of_b.is_empty()
            {
                return false;
            }
            if len + of_a.len() * of_b.len() > BATCH {
                propose_unmet(&mut ids[..core::mem::take(&mut len)], search);
            }
            for a in of_a {
                for b in of_b {
                    ids[len] = [a.id, b.id];
                    len += usize::from(a.bounds.overlaps(&b.bounds));
                }
            }
            true
        });
        propose_unmet(&mut ids[..len], search);
        search.found.compound_pairs += before - left.len();
        left
    }

    pub fn bytes(&self) -> usize {
        self.starts.bytes() + self.entries.bytes()
    }
}

/// Writes a body's entries, and counts them.
fn list(bodies: &Bodies, place: Place, entries: &mut [Entry]) -> usize {
    let whole = Collider::whole(place);
    if !bodies.is_whole_compound(whole) {
        let (bounds, id) = (*bodies.bounds(place), bodies.id(whole));
        entries[0] = Entry { bounds, id };
        return 1;
    }
    let (origin, padding) = (bodies.shape_pose(whole), 0.5 * bodies.margin);
    let (rounding, mut len) = (bodies.bounds(place).rounding_error(), 0);
    let everywhere = Aabb::default().padded(f32::INFINITY);
    let is_small = bodies.pieces_in(place, &everywhere, &mut |piece| {
        let pose = origin.carry(bodies.local_pose(piece));
        let tight = bodies.hull_of(piece).shape.bounds_at(pose);
        entries[len] = Entry {
            bounds: tight.padded(padding + rounding),
            id: bodies.id(piece),
        };
        len += 1;
        len <= MOST_PIECES
    });
    if is_small { len } else { 0 }
}

fn propose_unmet(ids: &mut [[u32; 2]], search: &mut Search) {
    let Search { bodies, graph, .. } = *search;
    search.spend(ids.len());
    for &mut [a, b] in sift(ids, |a, b| graph.surely_has_pieces(key(a as u32, b as u32))) {
        search.propose_likely_new(bodies.collider(a), bodies.collider(b));
    }
}
