//! The table of static bodies. They never change rows: a removed one leaves a tombstone.

use crate::Pose;
use crate::base::error::OutOfMemory;
use crate::base::memory::Pool;
use crate::geometry::Tree;
use alloc::vec::Vec;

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
    /// Their tight bounds, by slot.
    pub tree: Tree,
    /// How many in the tree are sensors.
    pub sensors: usize,
    pub capacity: usize,
}

impl Statics {
    pub fn len(&self) -> usize {
        self.rows.len() - self.tombstones
    }

    pub fn grow(&mut self, rows: usize) -> Result<(), OutOfMemory> {
        self.rows.reserve_total(rows)?;
        self.tree.reserve_total(rows)?;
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
        self.rows.bytes() + self.tree.bytes()
    }
}
