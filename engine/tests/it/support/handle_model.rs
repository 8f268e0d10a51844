//! A plain model of the handle table: a map of the living and a stack of free slots.

use std::collections::{BTreeMap, BTreeSet};

use physlab_engine::{BodyDef, Handle, World};

pub fn slot(handle: Handle) -> u32 {
    (handle.to_bits() >> 32) as u32
}

#[derive(Default)]
pub struct HandleModel {
    pub living: BTreeMap<Handle, BodyDef>,
    /// Every handle ever given out, in that order.
    pub issued: Vec<Handle>,
    free: Vec<u32>,
    /// Slots freed together by `clear`, which may come back in any order.
    cleared: BTreeSet<u32>,
    slots: u32,
}

impl HandleModel {
    pub fn inserted(&mut self, handle: Handle, def: BodyDef) {
        assert!(
            !self.issued.contains(&handle),
            "{handle:?} was given out twice"
        );
        if let Some(last_freed) = self.free.pop() {
            assert_eq!(slot(handle), last_freed);
        } else if self.cleared.is_empty() {
            assert_eq!(slot(handle), self.slots);
            self.slots += 1;
        } else {
            assert!(
                self.cleared.remove(&slot(handle)),
                "{handle:?} is not in a cleared slot"
            );
        }
        self.issued.push(handle);
        self.living.insert(handle, def);
    }

    pub fn removed(&mut self, handle: Handle) {
        if self.living.remove(&handle).is_some() {
            self.free.push(slot(handle));
        }
    }

    pub fn cleared(&mut self) {
        self.living.clear();
        self.free.clear();
        self.cleared = (0..self.slots).collect();
    }

    /// Holds that exactly the living handles resolve, each to the body that it was given for.
    pub fn check(&self, world: &World) {
        assert_eq!(world.len(), self.living.len());
        assert!(world.handles().eq(self.living.keys().copied()));
        for &handle in &self.issued {
            let def = self.living.get(&handle);
            assert_eq!(world.contains(handle), def.is_some());
            assert_eq!(world.shape(handle), def.map(|def| def.shape));
            assert_eq!(
                world
                    .body(handle)
                    .map(|body| (body.kind, body.sensor, body.filter, body.user)),
                def.map(|def| (def.kind, def.sensor, def.filter, def.user)),
            );
        }
        let awake = world
            .handles()
            .filter(|&handle| world.body(handle).unwrap().awake);
        assert_eq!(world.awake_count(), awake.count());
    }
}
