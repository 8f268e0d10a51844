//! The nodes and leaves of a tree, and its edits.

use super::node::{Entry, FAN, FEWEST, Node, REBUILDS, widest_axis};
use crate::base::error::OutOfMemory;
use crate::base::lanes::Simd;
use crate::base::math::Aabb;
use crate::base::memory::{NONE, Pool};
use crate::base::tape::{Checkpointed, Tape};
use alloc::vec::Vec;

#[derive(Clone, Copy)]
pub(super) struct Leaf {
    /// A copy of its box, which is quicker to reach than that in its node.
    pub bounds: [Aabb; REBUILDS as usize],
    pub item: u32,
    /// As a node's.
    pub seat: u32,
}

impl Leaf {
    /// In use, but still to be seated.
    pub fn new(bounds: Aabb, item: u32) -> Self {
        let (bounds, seat) = ([bounds; _], 0);
        Self { bounds, item, seat }
    }
}

pub(crate) struct Tree {
    pub(super) nodes: Vec<Node>,
    pub(super) leaves: Vec<Leaf>,
    pub(super) root: u32,
    pub(super) unused_node: u32,
    unused_leaf: u32,
    pub(super) len: usize,
    /// The inserts and moves since it was built.
    pub(super) edits: usize,
    /// Scratch space for building: leaves, each under where it lies along some axis.
    pub(super) order: Vec<u64>,
    /// One that the CPU has.
    pub(super) simd: Simd,
}

impl Default for Tree {
    fn default() -> Self {
        Self {
            nodes: Vec::new(),
            leaves: Vec::new(),
            root: NONE,
            unused_node: NONE,
            unused_leaf: NONE,
            len: 0,
            edits: 0,
            order: Vec::new(),
            simd: Simd::Scalar,
        }
    }
}

impl Tree {
    pub fn set_simd(&mut self, simd: Simd) {
        assert!(simd.is_available());
        self.simd = simd;
    }

    pub fn reserve_total(&mut self, leaves: usize) -> Result<(), OutOfMemory> {
        self.nodes.reserve_total(leaves.div_ceil(FEWEST - 1))?;
        self.order
            .reserve_total(if REBUILDS { leaves } else { 0 })?;
        self.leaves.reserve_total(leaves)
    }

    pub fn is_empty(&self) -> bool {
        self.root == NONE
    }

    #[inline]
    pub fn bounds(&self, leaf: u32) -> Aabb {
        let Leaf { bounds, seat, .. } = &self.leaves[leaf as usize];
        match bounds.first() {
            Some(&bounds) => bounds,
            None => self.nodes[*seat as usize / FAN].bounds(*seat as usize % FAN),
        }
    }

    #[inline(always)]
    pub(super) fn item(&self, node: &Node, lane: usize) -> u32 {
        match node.items.get(lane) {
            Some(&item) => item,
            None => self.leaves[node.children[lane] as usize].item,
        }
    }

    pub fn insert(&mut self, bounds: Aabb, item: u32) -> u32 {
        let (leaf, mut id) = (Leaf::new(bounds, item), self.unused_leaf);
        match self.leaves.get_mut(id as usize) {
            Some(unused) => self.unused_leaf = core::mem::replace(unused, leaf).item,
            None => {
                id = self.leaves.len() as u32;
                self.leaves.push(leaf);
            }
        }
        if self.is_empty() {
            self.root = self.allocate(0);
        }
        self.place((bounds, id), 0);
        (self.len, self.edits) = (self.len + 1, self.edits.saturating_add(1));
        id
    }

    /// Gives a leaf another box, which should be near its old one.
    pub fn shift(&mut self, leaf: u32, bounds: Aabb) {
        self.leaves[leaf as usize].bounds = [bounds; _];
        self.edits = self.edits.saturating_add(1);
        if REBUILDS {
            let seat = self.leaves[leaf as usize].seat as usize;
            self.nodes[seat / FAN].set_bounds(seat % FAN, bounds);
            self.refit(seat as u32 / FAN as u32);
        } else {
            self.take(self.leaves[leaf as usize].seat);
            self.place((bounds, leaf), 0);
        }
    }

    pub fn remove(&mut self, leaf: u32) {
        let old = &mut self.leaves[leaf as usize];
        old.item = core::mem::replace(&mut self.unused_leaf, leaf);
        let seat = core::mem::replace(&mut old.seat, NONE);
        self.take(seat);
        self.len -= 1;
        if self.len == 0 {
            self.clear();
        }
    }

    pub fn clear(&mut self) {
        self.nodes.clear();
        self.leaves.clear();
        (self.root, self.unused_node, self.unused_leaf, self.len) = (NONE, NONE, NONE, 0);
    }

    pub fn bytes(&self) -> usize {
        self.nodes.bytes() + self.leaves.bytes() + self.order.bytes()
    }

    pub(super) fn allocate(&mut self, height: u8) -> u32 {
        let id = self.unused_node;
        let Some(unused) = self.nodes.get_mut(id as usize) else {
            self.nodes.push(Node::new(height));
            return self.nodes.len() as u32 - 1;
        };
        self.unused_node = core::mem::replace(unused, Node::new(height)).seat;
        id
    }

    fn release(&mut self, id: u32) {
        self.nodes[id as usize].seat = core::mem::replace(&mut self.unused_node, id);
    }

    fn seat(&mut self, id: u32, lane: usize, (bounds, child): Entry) {
        let (node, seat) = (&mut self.nodes[id as usize], id * FAN as u32 + lane as u32);
        node.set_bounds(lane, bounds);
        node.children[lane] = child;
        match node.height {
            0 => {
                let leaf = &mut self.leaves[child as usize];
                leaf.seat = seat;
                if let Some(item) = node.items.get_mut(lane) {
                    *item = leaf.item;
                }
            }
            _ => self.nodes[child as usize].seat = seat,
        }
    }

    /// Adds a child to a node that is not full.
    pub(super) fn push(&mut self, id: u32, entry: Entry) {
        self.nodes[id as usize].len += 1;
        self.seat(id, usize::from(self.nodes[id as usize].len) - 1, entry);
    }

    /// Puts a child into the nearest node of that height. A full one is split, and so on upwards.
    fn place(&mut self, mut entry: Entry, height: u8) {
        let mut id = self.root;
        while let node = &self.nodes[id as usize]
            && node.height > height
        {
            id = node.children[node.best_lane(&entry.0)];
        }
        while let Node { len, height, .. } = self.nodes[id as usize]
            && usize::from(len) == FAN
        {
            entry = self.split(id, entry);
            let own = (self.nodes[id as usize].union(), id);
            if id == self.root {
                self.root = self.allocate(height + 1);
                self.push(self.root, own);
            }
            let seat = self.nodes[id as usize].seat;
            id = seat / FAN as u32;
            self.seat(id, seat as usize % FAN, own);
        }
        self.push(id, entry);
        self.refit(id);
    }

    /// Shares a full node's children and one more with a new node, which it returns.
    fn split(&mut self, id: u32, extra: Entry) -> Entry {
        let (old, mut entries) = (&self.nodes[id as usize], [extra; FAN + 1]);
        (0..FAN).for_each(|lane| entries[lane] = old.entry(lane));
        let along = widest_axis(&mut entries.iter().map(|entry| entry.0));
        for sorted in 1..entries.len() {
            for at in (0..sorted).rev() {
                if along(&entries[at + 1].0) < along(&entries[at].0) {
                    entries.swap(at, at + 1);
                }
            }
        }
        let new = self.allocate(old.height);
        self.nodes[id as usize].len = 0;
        for (index, &entry) in entries.iter().enumerate() {
            self.push(if index > FEWEST { new } else { id }, entry);
        }
        (self.nodes[new as usize].union(), new)
    }

    /// Takes a child out of its node. If that is left with too few, they are placed anew.
    fn take(&mut self, seat: u32) {
        let (id, lane) = (seat / FAN as u32, seat as usize % FAN);
        self.nodes[id as usize].len -= 1;
        let node = &self.nodes[id as usize];
        let (len, height) = (usize::from(node.len), node.height);
        if lane < len {
            self.seat(id, lane, node.entry(len));
        }
        let node = &self.nodes[id as usize];
        if id != self.root && len < FEWEST {
            let orphans: [Entry; FEWEST - 1] = core::array::from_fn(|lane| node.entry(lane));
            let seat = node.seat;
            self.release(id);
            self.take(seat);
            for entry in orphans {
                self.place(entry, height);
            }
        } else if id == self.root && len == 1 && height > 0 {
            self.root = node.children[0];
            self.nodes[self.root as usize].seat = NONE;
            self.release(id);
        } else {
            self.refit(id);
        }
    }

    /// Brings the boxes above a node up to date.
    fn refit(&mut self, mut id: u32) {
        while id != self.root {
            let node = &self.nodes[id as usize];
            let (bounds, seat) = (node.union(), node.seat as usize);
            id = (seat / FAN) as u32;
            if self.nodes[id as usize].bounds(seat % FAN) == bounds {
                break;
            }
            self.nodes[id as usize].set_bounds(seat % FAN, bounds);
        }
    }
}

impl Checkpointed for Tree {
    fn copy(&mut self, tape: &mut Tape) {
        let Self {
            nodes,
            leaves,
            root,
            unused_node,
            unused_leaf,
            len,
            edits,
            order: _,
            simd: _,
        } = self;
        tape.list(nodes);
        tape.list(leaves);
        for index in [root, unused_node, unused_leaf] {
            tape.value(index);
        }
        tape.value(len);
        tape.value(edits);
    }
}
