//! Sorts out most of the grid's overlaps without a branch.
//!
//! In a pile, an overlap is a contact already, or two bodies whose circles are apart, about as
//! often as not. Asking one pair at a time, the CPU guesses wrong and waits for memory in turn.

use super::Grid;
use super::sift::sift;
use crate::base::lanes::MAX_WIDTH;
use crate::bodies::{Collider, Place, number};
use crate::broadphase::search::Search;
use crate::collision::key;

/// How many tests of a vector wait together. A microcontroller neither guesses nor waits, so it takes each as it comes.
const TESTS: usize = if MAX_WIDTH > 1 { 32 } else { 0 };

pub(super) struct Sieve<'a, 'b> {
    pub search: &'a mut Search<'b>,
    grid: &'a Grid,
    /// For each test: an entry, the first of the sorted ones that it was tested against, and a bit for each overlap.
    tests: [[u32; 2]; TESTS],
    hits: [u8; TESTS],
    len: usize,
    pairs: [[u32; 2]; TESTS * MAX_WIDTH],
}

impl<'a, 'b> Sieve<'a, 'b> {
    pub fn new(search: &'a mut Search<'b>, grid: &'a Grid) -> Self {
        Self {
            search,
            grid,
            tests: [[0; 2]; _],
            hits: [0; _],
            len: 0,
            pairs: [[0; 2]; _],
        }
    }

    /// Takes the outcome of a test, which with one lane is a hit. Returns whether the search may go on.
    #[inline(always)]
    pub fn add(&mut self, entry: u32, first: usize, hits: u32) -> bool {
        let Some(test) = self.tests.get_mut(self.len) else {
            let [a, b] =
                [entry, self.grid.sorted_rows[first]].map(|row| Collider::whole(Place(row)));
            self.search.propose(a, b);
            return !self.search.is_exhausted();
        };
        (*test, self.hits[self.len]) = ([entry, first as u32], hits as u8);
        self.len += usize::from(hits != 0);
        self.len != TESTS || self.flush()
    }

    /// Cold, so that the scan keeps its registers.
    #[cold]
    #[inline(never)]
    pub fn flush(&mut self) -> bool {
        let (bodies, graph, mut len) = (self.search.bodies, self.search.graph, 0);
        let (entries, partners) = (&self.grid.entries, &self.grid.partners);
        self.hits[core::mem::take(&mut self.len)..].fill(0);
        let (tests, hits) = (self.tests.as_chunks::<8>().0, self.hits.as_chunks().0);
        for (tests, mut hits) in tests
            .iter()
            .zip(hits.iter().map(|&it| u64::from_le_bytes(it)))
        {
            while hits != 0 {
                let bit = hits.trailing_zeros() as usize;
                let [entry, first] = tests[bit / 8];
                self.pairs[len] = [entry, self.grid.sorted_rows[first as usize + bit % 8]];
                (len, hits) = (len + 1, hits & (hits - 1));
            }
        }
        self.search.spend(len);
        let collider = |entry| entries.collider(bodies, entry);
        let mut pairs = &mut self.pairs[..len];
        if !bodies.groups.is_empty() {
            // The limbs of a ragdoll overlap each other far more often than anything else.
            let group = |entry| bodies.collision_group(collider(entry).place);
            pairs = sift(pairs, |a, b| (group(a) == group(b)) & (group(a) < 0));
        }
        if partners.is_in_use() {
            pairs = sift(pairs, |a, b| partners.surely_has(a, b));
        }
        let has_piece = |a: usize, b: usize| a.max(b) >= bodies.moving.awake;
        if entries.has_pieces() {
            pairs = sift(pairs, |a, b| {
                has_piece(a, b) && collider(a).place == collider(b).place
            });
            // Whole, their compounds would have had to be looked into, whatever contacts they have.
            let with_pieces = pairs
                .iter()
                .filter(|&&[a, b]| has_piece(a as usize, b as usize));
            self.search.found.misses += with_pieces.count();
        }
        if let Some(slabs) = entries.slabs() {
            let before = pairs.len();
            pairs = sift(pairs, |a, b| !slabs[a].overlaps(&slabs[b]));
            self.search.found.misses += before - pairs.len();
        } else {
            let bounds = entries.bounds(bodies);
            let radii = &*bodies.moving.numbers[number::RADIUS];
            pairs = sift(pairs, |a, b| {
                // The limit allows for rounding.
                let (at, way) = (bounds[a].middle(), bounds[b].middle() - bounds[a].middle());
                let limit = 1.001 * (radii[a] + radii[b] + bodies.margin)
                    + 1e-6 * (at.x.abs() + at.y.abs());
                way.dot(way) > limit * limit
            });
        }
        if entries.has_pieces() || !partners.is_in_use() {
            let id = |entry| bodies.id(collider(entry));
            let is_open = |a, b| has_piece(a, b) || !partners.is_in_use();
            pairs = sift(pairs, |a, b| {
                is_open(a, b) && graph.surely_has(key(id(a), id(b)))
            });
        }
        if let Some(slabs) = entries.slabs() {
            let (before, is_beside) = (pairs.len(), |a: usize, b: usize| {
                slabs[a].is_beside(&slabs[b])
            });
            pairs = sift(pairs, |a, b| is_beside(a, b) | is_beside(b, a));
            self.search.found.misses += before - pairs.len();
        }
        // Few of these have a contact, so the graph is asked only about those that touch.
        for &mut [a, b] in pairs {
            let (a, b) = (collider(a as usize), collider(b as usize));
            if bodies.colliders_meet(a, b) {
                self.search.test(a, b, None);
            }
        }
        !self.search.is_exhausted()
    }
}
