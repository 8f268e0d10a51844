//! The table of static bodies. They never change rows: a removed one leaves a tombstone.

use super::{Bodies, Collider, Place, SeamCell};
use crate::Pose;
use crate::base::error::OutOfMemory;
use crate::base::math::Aabb;
use crate::base::memory::{NONE, Pool};
use crate::base::tape::{Checkpointed, Tape};
use crate::geometry::Tree;
use alloc::vec::Vec;
use core::sync::atomic::{AtomicBool, Ordering::Relaxed};

#[derive(Clone, Copy)]
pub(crate) struct Static {
    pub pose: Pose,
    pub friction: f32,
    pub restitution: f32,
    /// In a tombstone, the row of the one before it.
    pub user: u64,
}

#[derive(Default)]
pub(crate) struct Statics {
    pub rows: Vec<Static>,
    tombstones: usize,
    last_tombstone: usize,
    /// By row.
    pub seams: Vec<SeamCell>,
    /// Whether any static shape knows its seams, and how many have had to forget them since.
    pub seams_known: AtomicBool,
    seams_forgotten: usize,
    /// The tight bounds of their shapes, by collider id.
    pub tree: Tree,
    /// How many in the tree are sensors.
    pub sensors: usize,
    pub capacity: usize,
    /// How many more leaves the tree has room for, for the pieces of compounds.
    pub piece_capacity: usize,
}

impl Statics {
    pub fn len(&self) -> usize {
        self.rows.len() - self.tombstones
    }

    pub fn grow(&mut self, rows: usize) -> Result<(), OutOfMemory> {
        self.rows.reserve_total(rows)?;
        self.seams.reserve_total(rows)?;
        self.seams.resize_with(rows, SeamCell::default);
        self.tree.reserve_total(rows + self.piece_capacity)?;
        self.capacity = rows;
        Ok(())
    }

    pub fn add(&mut self, body: Static) -> usize {
        if self.tombstones == 0 {
            self.rows.push(body);
            return self.rows.len() - 1;
        }
        let row = self.last_tombstone;
        self.last_tombstone = core::mem::replace(&mut self.rows[row], body).user as usize;
        self.tombstones -= 1;
        row
    }

    pub fn remove(&mut self, row: usize) {
        self.rows[row].user = core::mem::replace(&mut self.last_tombstone, row) as u64;
        self.tombstones += 1;
    }

    pub fn bytes(&self) -> usize {
        self.rows.bytes() + self.seams.bytes() + self.tree.bytes()
    }
}

impl Bodies {
    /// Puts a static body's shapes into the tree, or takes them out.
    pub fn set_in_static_tree(&mut self, place: Place, present: bool) {
        let tag = *self.tag(place);
        match self.pieces.hooks().filter(|_| tag.is_compound()) {
            Some(hooks) => (hooks.set_in_tree)(self, tag.slot, present),
            None => {
                let bounds = present.then_some(*self.bounds(place));
                self.tag_mut(place).leaf = self.set_leaf(Collider::whole(place), tag.leaf, bounds);
            }
        }
    }

    /// Gives a shape a leaf with those bounds, or takes its leaf away. Returns the leaf that it has then.
    pub(super) fn set_leaf(&mut self, collider: Collider, leaf: u32, bounds: Option<Aabb>) -> u32 {
        let sensors = usize::from(self.is_sensor(collider));
        match bounds {
            Some(bounds) if !self.meets_nothing(collider) => {
                self.statics.sensors += sensors;
                self.forget_seams_near(collider, &bounds);
                self.statics.tree.insert(bounds, self.id(collider))
            }
            None if leaf != NONE => {
                self.statics.sensors -= sensors;
                let bounds = *self.statics.tree.bounds(leaf);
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
            .query(&bounds.padded(self.flush()), &mut |id| {
                forget(self.collider(id));
                forgotten += 1;
                true
            });
        // Shapes that are heaped on one spot would otherwise each visit all the others.
        if forgotten > 16 * (self.statics.seams.len() + self.pieces.seams.len()) {
            self.statics
                .seams
                .iter()
                .chain(&self.pieces.seams)
                .for_each(SeamCell::forget);
            (self.statics.seams_known, forgotten) = (false.into(), 0);
        }
        self.statics.seams_forgotten = forgotten;
    }
}

impl Checkpointed for Statics {
    fn copy(&mut self, tape: &mut Tape) {
        let Self {
            rows,
            tombstones,
            last_tombstone,
            seams,
            tree,
            sensors,
            seams_known: _,
            seams_forgotten: _,
            capacity: _,
            piece_capacity: _,
        } = self;
        tape.list(rows);
        tape.count(tombstones);
        tape.count(last_tombstone);
        tree.copy(tape);
        tape.count(sensors);
        if tape.is_restoring() {
            seams.iter().for_each(SeamCell::forget);
        }
    }
}
