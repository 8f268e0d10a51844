//! The table of static bodies. They never change rows: a removed one leaves a tombstone.

use crate::Pose;
use crate::broadphase::Tree;
use crate::error::OutOfMemory;
use crate::memory::Pool;
use alloc::vec::Vec;

#[derive(Clone, Copy)]
pub(crate) struct Static {
    pub pose: Pose,
    pub friction: f32,
    pub restitution: f32,
    pub user: u64,
}

#[derive(Default)]
pub(crate) struct Statics {
    pub rows: Vec<Static>,
    tombstones: Vec<u32>,
    /// Their tight bounds, by slot.
    pub tree: Tree,
    pub capacity: usize,
}

impl Statics {
    pub fn len(&self) -> usize {
        self.rows.len() - self.tombstones.len()
    }

    pub fn grow(&mut self, rows: usize) -> Result<(), OutOfMemory> {
        self.rows.hold(rows)?;
        self.tombstones.hold(rows)?;
        self.tree.hold(rows)?;
        self.capacity = rows;
        Ok(())
    }

    pub fn add(&mut self, body: Static) -> usize {
        let row = self
            .tombstones
            .pop()
            .map_or(self.rows.len(), |row| row as usize);
        match self.rows.get_mut(row) {
            Some(tombstone) => *tombstone = body,
            None => self.rows.push(body),
        }
        row
    }

    pub fn remove(&mut self, row: usize) {
        self.tombstones.push(row as u32);
    }

    pub fn bytes(&self) -> usize {
        self.rows.bytes() + self.tombstones.bytes() + self.tree.bytes()
    }
}
