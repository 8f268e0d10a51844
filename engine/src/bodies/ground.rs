//! Keeps the tree of the static shapes, and what they know of their seams, up to date.

use super::{Bodies, Collider, Place, SeamCell};
use crate::base::math::Aabb;
use crate::base::memory::NONE;
use core::sync::atomic::Ordering::Relaxed;

impl Bodies {
    /// Puts a static body's shapes into the tree, or takes them out.
    pub fn set_in_static_tree(&mut self, place: Place, present: bool) {
        let tag = *self.tag(place);
        if tag.is_compound() {
            return self.set_pieces_in_tree(tag.slot, present);
        }
        let bounds = present.then_some(*self.bounds(place));
        self.tag_mut(place).leaf = self.set_leaf(Collider::whole(place), tag.leaf, bounds);
    }

    /// Gives a shape a leaf with those bounds, or takes its leaf away. Returns the leaf that it has then.
    pub(super) fn set_leaf(&mut self, collider: Collider, leaf: u32, bounds: Option<Aabb>) -> u32 {
        let sensors = usize::from(self.is_sensor(collider));
        match bounds {
            Some(bounds) if !self.meets_nothing(collider) => {
                self.statics.sensors += sensors;
                self.forget_seams_near(collider, &bounds);
                let id = self.id(collider);
                self.statics.tree.insert(bounds, id)
            }
            None if leaf != NONE => {
                self.statics.sensors -= sensors;
                let bounds = self.statics.tree.bounds(leaf);
                self.statics.tree.remove(leaf);
                self.forget_seams_near(collider, &bounds);
                NONE
            }
            _ => NONE,
        }
    }

    fn forget_seams_near(&mut self, collider: Collider, bounds: &Aabb) {
        let forget = |collider| {
            self.seam_cell(collider)
                .into_iter()
                .for_each(SeamCell::forget)
        };
        forget(collider);
        if !self.statics.seams_known.load(Relaxed) {
            return;
        }
        let mut forgotten = self.statics.seams_forgotten;
        self.statics
            .tree
            .query(&bounds.padded(self.flush), &mut |id| {
                forget(self.collider(id));
                forgotten += 1;
                true
            });
        // Shapes that are heaped on one spot would otherwise each visit all the others.
        if forgotten > 16 * (self.statics.seams.len() + self.pieces.seams.len()) {
            return self.forget_all_seams();
        }
        self.statics.seams_forgotten = forgotten;
    }

    pub(super) fn forget_all_seams(&mut self) {
        let cells = self.statics.seams.iter().chain(&self.pieces.seams);
        cells.for_each(SeamCell::forget);
        (self.statics.seams_known, self.statics.seams_forgotten) = (false.into(), 0);
    }
}
