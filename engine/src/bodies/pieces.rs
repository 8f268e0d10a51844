//! The pool of the convex pieces of all compound bodies.
//!
//! A piece's index in the pool is part of its contacts' keys, and so affects the bits. A new piece
//! takes the lowest free index, which follows from the pieces in use and from no history.

use super::compound::Spread;
use super::{Bodies, Collider, Filter, Place, SeamCell};
use crate::Pose;
use crate::base::error::OutOfMemory;
use crate::base::math::Aabb;
use crate::base::memory::{Column, NONE, Pool};
use crate::base::tape::{Checkpointed, Tape};
use crate::geometry::Extent;
use crate::geometry::manifold::Manifold;
use alloc::vec::Vec;

/// Firmware that has no compounds can be built without the branches that ask for them.
pub(crate) const HAS_COMPOUNDS: bool = option_env!("PHYSLAB_NO_COMPOUNDS").is_none();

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

/// A compound with more pieces than this is always searched through its tree.
pub(crate) const FEW_PIECES: usize = 8;

type Visit<'a> = &'a mut dyn FnMut(u32) -> bool;

type VisitPair<'a> = &'a mut dyn FnMut(Collider, Collider) -> bool;

/// The code that only compounds need. Making one sets this, so other programs do not link it.
pub(crate) struct Hooks {
    pub descend: fn(&Pieces, u32, &Aabb, Visit) -> bool,
    /// Keeps body B of a pair from catching on its own seams, given its pose in shape A.
    pub smooth_b: fn(&Bodies, [Collider; 2], Pose, Manifold) -> Option<Manifold>,
    /// Puts a static compound's pieces into the static tree, or takes them out.
    pub set_in_tree: fn(&mut Bodies, u32, bool),
    pub near_pieces: fn(&Bodies, [Collider; 2], VisitPair),
    pub release: fn(&mut Bodies, u32),
}

#[derive(Default)]
pub(crate) struct Pieces {
    pub all: Column<StoredPiece>,
    pub seams: Vec<SeamCell>,
    /// By slot.
    pub summaries: Column<Summary>,
    /// One bit for each piece in use.
    used: Column<u32>,
    /// No word of `used` before this one has a free bit.
    first_gap: usize,
    pub len: usize,
    hooks: Option<&'static Hooks>,
}

impl Pieces {
    /// Once the world has had a compound.
    #[inline(always)]
    pub fn hooks(&self) -> Option<&'static Hooks> {
        self.hooks.filter(|_| HAS_COMPOUNDS)
    }

    pub fn link(&mut self, hooks: &'static Hooks) {
        self.hooks = Some(hooks);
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

    pub fn bytes(&self) -> usize {
        self.all.bytes() + self.seams.bytes() + self.summaries.bytes() + self.used.bytes()
    }
}

impl Bodies {
    pub fn has_few_shapes(&self, place: Place) -> bool {
        let tag = self.tag(place);
        !tag.is_compound() || self.pieces.summary(tag.slot).count as usize <= FEW_PIECES
    }

    /// Gives every piece of the compound in a slot to `change`, which must leave the tree alone.
    pub fn each_piece(&mut self, slot: u32, change: &mut dyn FnMut(&mut Self, Collider)) {
        self.each_below(self.pieces.summary(slot).root, change);
    }

    fn each_below(&mut self, node: u32, change: &mut dyn FnMut(&mut Self, Collider)) {
        if let Some(&StoredPiece { slot, children, .. }) = self.pieces.all.get(node as usize) {
            let place = self.slots.place(slot);
            change(self, Collider { place, piece: node });
            children
                .into_iter()
                .for_each(|child| self.each_below(child, change));
        }
    }

    /// Visits the pairs of shapes whose bounds overlap, of two colliders of which one or both are
    /// whole compounds. It allows for rounding, so that it leaves out no pair that touches.
    pub fn near_pieces(&self, [a, b]: [Collider; 2], visit: VisitPair) {
        let rank = |collider| (!self.is_whole_compound(collider), self.id(collider));
        let (compound, other) = if rank(a) < rank(b) { (a, b) } else { (b, a) };
        let pose = self.shape_pose(compound);
        let rounding = self.bounds(compound.place).rounding_error();
        if !self.is_whole_compound(other) {
            let bounds = self
                .proposed_bounds(other)
                .carried(pose.sees(Pose::default()))
                .padded(rounding);
            self.pieces_in(compound.place, &bounds, &mut |piece| visit(piece, other));
            return;
        }
        let (theirs, Extent { middle, half, .. }) =
            (self.shape_pose(other), self.extent(other.place));
        let all = Aabb::between(middle - half, middle + half).padded(0.5 * self.margin + rounding);
        let into_theirs = theirs.sees(pose);
        self.pieces_in(
            compound.place,
            &all.carried(pose.sees(theirs)),
            &mut |piece| {
                let bounds = self.pieces.all[piece.piece as usize]
                    .bounds
                    .carried(into_theirs)
                    .padded(rounding);
                self.pieces_in(other.place, &bounds, &mut |other| visit(piece, other))
            },
        );
    }

    pub fn release_pieces(&mut self, slot: u32) {
        self.each_piece(slot, &mut |bodies, Collider { piece, .. }| {
            bodies.hulls.release(bodies.pieces.all[piece as usize].hull);
            bodies.pieces.vacate(piece);
        });
    }

    pub fn set_pieces_in_tree(&mut self, slot: u32, present: bool) {
        self.each_piece(slot, &mut |bodies, collider| {
            let leaf = bodies.pieces.all[collider.piece as usize].leaf;
            let bounds = present.then(|| {
                let tight = bodies
                    .hull_of(collider)
                    .shape
                    .bounds_at(bodies.shape_pose(collider));
                tight.padded(0.5 * bodies.margin)
            });
            bodies.pieces.all[collider.piece as usize].leaf =
                bodies.set_leaf(collider, leaf, bounds);
        });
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
            hooks: _,
        } = self;
        tape.all(all, StoredPiece::default());
        tape.all(summaries, Summary::default());
        tape.all(used, 0);
        tape.count(first_gap);
        tape.count(len);
        if tape.is_restoring() {
            seams.iter().for_each(SeamCell::forget);
        }
    }
}
