//! The table of static bodies. They never change rows: a removed one leaves a tombstone.

use super::{Columns, SeamCell};
use crate::base::error::OutOfMemory;
use crate::base::math::Pose;
use crate::base::memory::Pool;
use crate::base::tape::{Checkpointed, Tape};
use crate::geometry::Tree;
use alloc::vec::Vec;
use core::sync::atomic::AtomicBool;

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
    pub(super) columns: Columns,
    tombstones: usize,
    last_tombstone: usize,
    /// By row.
    pub seams: Vec<SeamCell>,
    /// Whether any static shape knows its seams, and how many have had to forget them since.
    pub seams_known: AtomicBool,
    pub(super) seams_forgotten: usize,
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
        self.columns.grow(rows)?;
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
        self.rows.bytes() + self.columns.bytes() + self.seams.bytes() + self.tree.bytes()
    }
}

impl Checkpointed for Statics {
    fn copy(&mut self, tape: &mut Tape) {
        let Self {
            rows,
            tombstones,
            last_tombstone,
            columns,
            tree,
            sensors,
            seams: _,
            seams_known: _,
            seams_forgotten: _,
            capacity: _,
            piece_capacity: _,
        } = self;
        tape.list(rows);
        columns.copy(tape, rows.len());
        tape.value(tombstones);
        tape.value(last_tombstone);
        tree.copy(tape);
        tape.value(sensors);
    }
}
