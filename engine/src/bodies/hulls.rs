//! The shapes in use. Equal ones are stored once, with what the narrow phase needs of them.

use crate::error::OutOfMemory;
use crate::hash::chain_of;
use crate::lanes::Lanes;
use crate::memory::{NONE, Pool};
use crate::shape::MAX_VERTICES;
use crate::{Rotation, Shape, Vec2};
use alloc::vec::Vec;

pub(crate) struct Hull {
    pub shape: Shape,
    /// The outward normal of the edge that starts at each vertex.
    pub normals: [Vec2; MAX_VERTICES],
    /// The middle and half size of the upright box around the shape.
    pub middle: Vec2,
    pub half: Vec2,
    /// The radius of the circle around the shape, about `middle`.
    pub radius: f32,
    /// The least width; for a segment, the length.
    pub thickness: f32,
    users: u32,
    /// The next hull in the same chain, or the next unused one.
    next: u32,
}

impl Hull {
    pub fn new(shape: &Shape) -> Self {
        let (min, max) = shape.bounds(Rotation::IDENTITY);
        let (middle, half) = ((min + max) * 0.5, (max - min) * 0.5);
        let radius = shape
            .radius()
            .unwrap_or_else(|| farthest(shape, |v| (v - middle).length()));
        let mut normals = [Vec2::ZERO; MAX_VERTICES];
        let mut thickness = 2.0 * radius;
        for (normal, (from, to)) in normals.iter_mut().zip(shape.edges()) {
            *normal = (from - to)
                .direction()
                .map_or(Vec2::ZERO, |(along, _)| along.left());
            if shape.vertices().len() > 2 {
                thickness = thickness.lesser(farthest(shape, |v| normal.dot(from - v)));
            }
        }
        Self {
            shape: *shape,
            normals,
            middle,
            half,
            radius,
            thickness,
            users: 0,
            next: NONE,
        }
    }
}

fn farthest(shape: &Shape, distance: impl Fn(Vec2) -> f32) -> f32 {
    shape
        .vertices()
        .iter()
        .fold(0.0, |most, &vertex| most.greater(distance(vertex)))
}

pub(crate) struct Hulls {
    all: Vec<Hull>,
    chains: Vec<u32>,
    unused: u32,
}

impl Default for Hulls {
    fn default() -> Self {
        Self {
            all: Vec::new(),
            chains: Vec::new(),
            unused: NONE,
        }
    }
}

/// A shape's bits: `==` would take −0 for +0, and then a result would depend on which came first.
fn bits(shape: &Shape) -> impl Iterator<Item = u64> {
    let pair = |v: &Vec2| u64::from(v.x.to_bits()) << 32 | u64::from(v.y.to_bits());
    shape
        .vertices()
        .iter()
        .map(pair)
        .chain(shape.radius().map(|radius| radius.to_bits().into()))
}

impl Hulls {
    pub fn get(&self, id: u32) -> &Hull {
        &self.all[id as usize]
    }

    pub fn len(&self) -> usize {
        self.all.len()
    }

    pub fn is_full(&self) -> bool {
        self.unused == NONE && self.all.len() == self.all.capacity()
    }

    pub fn hold(&mut self, hulls: usize) -> Result<(), OutOfMemory> {
        self.all.hold(hulls)?;
        let chains = self.all.capacity().next_power_of_two();
        if chains > self.chains.len() {
            self.chains.hold(chains)?;
            self.chains.clear();
            self.chains.resize(chains, NONE);
            for id in 0..self.all.len() as u32 {
                if self.get(id).users > 0 {
                    self.link(id);
                }
            }
        }
        Ok(())
    }

    pub fn find(&self, shape: &Shape) -> Option<u32> {
        if self.chains.is_empty() {
            return None;
        }
        let mut id = self.chains[self.chain(shape)];
        while id != NONE && !bits(&self.get(id).shape).eq(bits(shape)) {
            id = self.get(id).next;
        }
        (id != NONE).then_some(id)
    }

    /// Stores a shape that `find` does not know, in a pool that is not full.
    pub fn add(&mut self, shape: &Shape) -> u32 {
        let id = match self.unused {
            NONE => {
                self.all.push(Hull::new(shape));
                self.all.len() as u32 - 1
            }
            id => {
                self.unused = self.get(id).next;
                self.all[id as usize] = Hull::new(shape);
                id
            }
        };
        self.link(id);
        id
    }

    pub fn retain(&mut self, id: u32) {
        self.all[id as usize].users += 1;
    }

    pub fn release(&mut self, id: u32) {
        self.all[id as usize].users -= 1;
        if self.get(id).users > 0 {
            return;
        }
        let (chain, next) = (self.chain(&self.get(id).shape), self.get(id).next);
        let mut link = &mut self.chains[chain];
        while *link != id {
            let before = *link as usize;
            link = &mut self.all[before].next;
        }
        *link = next;
        self.all[id as usize].next = core::mem::replace(&mut self.unused, id);
    }

    pub fn bytes(&self) -> usize {
        self.all.bytes() + self.chains.bytes()
    }

    fn chain(&self, shape: &Shape) -> usize {
        let key = bits(shape).fold(0, |key, word| crate::hash::mix(key ^ word));
        chain_of(key, self.chains.len())
    }

    fn link(&mut self, id: u32) {
        let chain = self.chain(&self.get(id).shape);
        self.all[id as usize].next = core::mem::replace(&mut self.chains[chain], id);
    }
}
