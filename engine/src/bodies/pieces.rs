//! The pool of the convex pieces of all compound bodies.
//!
//! A piece's index in the pool is part of its contacts' keys, and so affects the bits. A new piece
//! takes the lowest free index, which follows from the pieces in use and from no history.

use super::compound::Spread;
use super::{Filter, SeamCell, Tread};
use crate::base::error::OutOfMemory;
use crate::base::math::{Aabb, Pose};
use crate::base::memory::{NONE, Pool};
use crate::base::stamps::Paged;
use crate::base::tape::{Checkpointed, Tape};
use crate::geometry::Extent;
use alloc::vec::Vec;

/// A piece, which is also a node of its body's tree of pieces.
#[derive(Clone, Copy, Default)]
pub(crate) struct StoredPiece {
    pub hull: u32,
    /// In the body's coordinates, as are `bounds` and `subtree`.
    pub pose: Pose,
    pub slot: u32,
    /// Among its compound's pieces.
    pub index: u32,
    pub filter: Filter,
    pub friction: f32,
    pub restitution: f32,
    pub tread: Tread,
    pub sensor: bool,
    pub one_sided: bool,
    /// Its leaf in the static tree, or `NONE`.
    pub leaf: u32,
    /// Padded by half the contact margin.
    pub bounds: Aabb,
    /// Around it and all the pieces below it.
    pub subtree: Aabb,
    pub children: [u32; 2],
}

/// What a compound body has in place of one hull.
#[derive(Clone, Copy, Default)]
pub(crate) struct Summary {
    pub spread: Spread,
    pub extent: Extent,
    /// The top of its tree of pieces; `NONE` if it has none.
    pub root: u32,
    pub count: u32,
}

type Visit<'a> = &'a mut dyn FnMut(u32) -> bool;

#[derive(Default)]
pub(crate) struct Pieces {
    pub all: Paged<StoredPiece>,
    pub seams: Vec<SeamCell>,
    /// By slot.
    pub summaries: Paged<Summary>,
    /// One bit for each piece in use.
    used: Paged<u32>,
    /// No word of `used` before this one has a free bit.
    first_gap: usize,
    pub len: usize,
}

impl Pieces {
    /// Whether any compound has a piece.
    #[inline(always)]
    pub fn any(&self) -> bool {
        cfg!(feature = "compounds") && self.len > 0
    }

    pub fn capacity(&self) -> usize {
        self.all.len()
    }

    pub fn grow(&mut self, pieces: usize) -> Result<(), OutOfMemory> {
        self.seams.reserve_total_exact(pieces)?;
        self.seams
            .resize_with(pieces.max(self.seams.len()), SeamCell::default);
        self.used.lengthen(pieces.div_ceil(32))?;
        self.all.lengthen(pieces)
    }

    #[inline]
    pub fn summary(&self, slot: u32) -> &Summary {
        &self.summaries[slot as usize]
    }

    pub fn is_used(&self, piece: u32) -> bool {
        let word = self.used.get(piece as usize / 32);
        word.is_some_and(|word| word >> (piece % 32) & 1 != 0)
    }

    /// The lowest free index of a pool that is not full.
    pub fn first_free(&mut self) -> u32 {
        while self.used[self.first_gap] == u32::MAX {
            self.first_gap += 1;
        }
        32 * self.first_gap as u32 + self.used[self.first_gap].trailing_ones()
    }

    /// Takes a free index.
    pub fn occupy(&mut self, piece: u32) {
        self.used[piece as usize / 32] |= 1 << (piece % 32);
        self.seams[piece as usize].forget();
        self.len += 1;
    }

    pub fn vacate(&mut self, piece: u32) {
        self.used[piece as usize / 32] &= !(1 << (piece % 32));
        self.first_gap = self.first_gap.min(piece as usize / 32);
        self.len -= 1;
    }

    /// Visits the pieces from `node` down whose bounds overlap, while `visit` returns true.
    pub fn descend(&self, mut node: u32, bounds: &Aabb, visit: Visit) -> bool {
        while let Some(piece) = self
            .all
            .get(node as usize)
            .filter(|piece| piece.subtree.overlaps(bounds))
        {
            let [first, second] = piece.children;
            if (piece.bounds.overlaps(bounds) && !visit(node))
                || (second != NONE && !self.descend(second, bounds, visit))
            {
                return false;
            }
            node = first;
        }
        true
    }

    /// The same for all of them.
    pub fn each(&self, mut node: u32, visit: &mut impl FnMut(u32) -> bool) -> bool {
        while let Some([first, second]) = self.all.get(node as usize).map(|it| it.children) {
            if !visit(node) || (second != NONE && !self.each(second, visit)) {
                return false;
            }
            node = first;
        }
        true
    }

    pub fn bytes(&self) -> usize {
        self.all.bytes() + self.seams.bytes() + self.summaries.bytes() + self.used.bytes()
    }
}

impl Checkpointed for Pieces {
    fn copy(&mut self, tape: &mut Tape) {
        let Self {
            all,
            seams,
            summaries,
            used,
            first_gap,
            len,
        } = self;
        // A moving piece's seams follow from its compound, whose pieces are only written together.
        all.copy_all(tape, &mut |run| {
            seams[run].iter().for_each(SeamCell::forget)
        });
        summaries.copy_all(tape, &mut drop);
        used.copy_all(tape, &mut drop);
        tape.value(first_gap);
        tape.value(len);
    }
}
