//! The shapes in use. Equal ones are stored once.

use crate::base::error::OutOfMemory;
use crate::base::hash::{chain_of, mix};
use crate::base::math::Vec2;
use crate::base::memory::{NONE, Pool};
use crate::base::stamps::Paged;
use crate::base::tape::{Checkpointed, Tape};
use crate::geometry::{Hull, Shape};

#[derive(Clone, Copy)]
struct Entry {
    hull: Hull,
    users: u32,
    /// The next hull in the same chain, or the next unused one.
    next: u32,
}

pub(crate) struct Hulls {
    all: Paged<Entry>,
    chains: Paged<u32>,
    unused: u32,
    in_use: usize,
}

impl Default for Hulls {
    fn default() -> Self {
        Self {
            all: Paged::default(),
            chains: Paged::default(),
            unused: NONE,
            in_use: 0,
        }
    }
}

/// A point's bits: `==` would take −0 for +0, and then a result would depend on which came first.
fn bits(point: &Vec2) -> u64 {
    u64::from(point.x.to_bits()) << 32 | u64::from(point.y.to_bits())
}

fn is_same(a: &Shape, b: &Shape) -> bool {
    let ((of_a, count_a), (of_b, count_b)) = (a.padded_vertices(), b.padded_vertices());
    (count_a, a.any_radius().to_bits()) == (count_b, b.any_radius().to_bits())
        && (0..count_a).all(|index| bits(&of_a[index]) == bits(&of_b[index]))
}

impl Hulls {
    #[cfg_attr(target_os = "none", inline(never))]
    pub fn get(&self, id: u32) -> &Hull {
        &self.all[id as usize].hull
    }

    pub fn len(&self) -> usize {
        self.in_use
    }

    /// How many more there is room for.
    pub fn room(&self) -> usize {
        self.all.capacity() - self.in_use
    }

    pub fn reserve_total(&mut self, hulls: usize) -> Result<(), OutOfMemory> {
        self.all.reserve_total(hulls)?;
        let chains = self.all.capacity().next_power_of_two();
        if chains > self.chains.len() {
            self.chains.lengthen(chains)?;
            self.rechain();
        }
        Ok(())
    }

    fn rechain(&mut self) {
        (0..self.chains.len()).for_each(|chain| self.chains[chain] = NONE);
        for id in 0..self.all.len() as u32 {
            if self.all[id as usize].users > 0 {
                self.link(id);
            }
        }
    }

    pub fn find(&self, shape: &Shape) -> Option<u32> {
        if self.chains.is_empty() {
            return None;
        }
        let mut id = self.chains[self.chain(shape)];
        while id != NONE && !is_same(&self.get(id).shape, shape) {
            id = self.all[id as usize].next;
        }
        (id != NONE).then_some(id)
    }

    /// Stores a shape that `find` does not know, in a pool that is not full.
    fn add(&mut self, shape: &Shape) -> u32 {
        let entry = Entry {
            hull: Hull::new(shape),
            users: 0,
            next: NONE,
        };
        let id = match self.unused {
            NONE => {
                self.all.push(entry);
                self.all.len() as u32 - 1
            }
            id => {
                self.unused = self.all[id as usize].next;
                self.all[id as usize] = entry;
                id
            }
        };
        self.link(id);
        self.in_use += 1;
        id
    }

    /// Finds or stores a shape for one more user, unless there is no room for it.
    pub fn acquire(&mut self, shape: &Shape) -> Option<u32> {
        let id = self
            .find(shape)
            .or_else(|| (self.room() > 0).then(|| self.add(shape)))?;
        self.all[id as usize].users += 1;
        Some(id)
    }

    pub fn release(&mut self, id: u32) {
        self.all[id as usize].users -= 1;
        if self.all[id as usize].users > 0 {
            return;
        }
        let (chain, next) = (self.chain(&self.get(id).shape), self.all[id as usize].next);
        let mut link = &mut self.chains[chain];
        while *link != id {
            let before = *link as usize;
            link = &mut self.all[before].next;
        }
        *link = next;
        self.in_use -= 1;
        self.all[id as usize].next = core::mem::replace(&mut self.unused, id);
    }

    pub fn bytes(&self) -> usize {
        self.all.bytes() + self.chains.bytes()
    }

    fn chain(&self, shape: &Shape) -> usize {
        let radius = shape.any_radius().to_bits().into();
        let key = (shape.vertices().iter()).fold(radius, |key, point| mix(key) ^ bits(point));
        chain_of(mix(key), self.chains.len())
    }

    fn link(&mut self, id: u32) {
        let chain = self.chain(&self.get(id).shape);
        self.all[id as usize].next = core::mem::replace(&mut self.chains[chain], id);
    }
}

impl Checkpointed for Hulls {
    fn copy(&mut self, tape: &mut Tape) {
        let Self {
            all,
            chains,
            unused,
            in_use,
        } = self;
        all.copy(tape, &mut drop);
        let mut saved = chains.len();
        tape.value(&mut saved);
        chains.copy_all(tape, &mut drop);
        tape.value(unused);
        tape.value(in_use);
        if chains.len() != saved {
            self.rechain();
        }
    }
}
