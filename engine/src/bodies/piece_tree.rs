//! Walks the trees of the compounds' pieces.

use super::{Bodies, Collider, StoredPiece};
use crate::base::math::{Aabb, Pose};
use crate::geometry::Extent;

type VisitPair<'a> = &'a mut dyn FnMut(Collider, Collider) -> bool;

impl Bodies {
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
            let (bounds, frame) = match self.piece(other) {
                Some(piece) if !other.place.is_static() => {
                    (piece.bounds, self.shape_pose(Collider::whole(other.place)))
                }
                _ => (self.proposed_bounds(other), Pose::default()),
            };
            let bounds = bounds.carried(pose.sees(frame)).padded(rounding);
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
