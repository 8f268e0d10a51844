//! Which shapes are in contact: the contacts by pair, and each body's list of them.

use crate::base::error::OutOfMemory;
use crate::base::hash::chain_of;
use crate::base::memory::{Column, NONE, Pool};
use crate::base::tape::{Checkpointed, Tape};
use crate::bodies::{Bodies, Collider};
use crate::collision::{Kind, key};
use alloc::vec::Vec;

#[derive(Clone, Copy)]
pub(crate) struct Edge {
    /// Of A, then of B.
    pub slots: [u32; 2],
    /// The next contact in the same chain, or the next unused one.
    chained: u32,
    /// `NONE` while the contact is unused.
    pub row: u32,
    /// The neighbours in each body's list. A link is twice a contact's id, plus the body's side.
    next: [u32; 2],
    previous: [u32; 2],
    pub kind: Kind,
    pub colour: u8,
    /// Whether either shape is a piece of a compound. If not, their ids are the slots.
    of_pieces: bool,
}

impl Edge {
    #[inline(always)]
    pub fn is_of_pieces(&self) -> bool {
        cfg!(feature = "compounds") && self.of_pieces
    }
}

/// A position in a body's list, which stays good while the contact just given is removed.
pub(crate) struct Links(u32);

impl Links {
    pub fn of(bodies: &Bodies, slot: u32) -> Self {
        Self(bodies.slots.all[slot as usize].first_link)
    }

    /// The next contact, and the body's side in it.
    pub fn next(&mut self, graph: &Graph) -> Option<(u32, usize)> {
        let (id, side) = (self.0 / 2, self.0 as usize % 2);
        self.0 = graph.edges.get(id as usize)?.next[side];
        Some((id, side))
    }
}

pub(crate) struct Graph {
    pub edges: Vec<Edge>,
    /// The collider ids of the contacts of pieces. Empty in a world without compounds.
    pub ids: Column<[u32; 2]>,
    chains: Vec<u32>,
    unused: u32,
    pub len: usize,
}

impl Default for Graph {
    fn default() -> Self {
        Self {
            edges: Vec::new(),
            ids: Column::default(),
            chains: Vec::new(),
            unused: NONE,
            len: 0,
        }
    }
}

impl Graph {
    pub fn grow(&mut self, contacts: usize) -> Result<(), OutOfMemory> {
        self.edges.reserve_total_exact(contacts)?;
        // Short chains where memory is plentiful.
        let chains = (contacts * size_of::<usize>() / 4).next_power_of_two();
        if chains > self.chains.len() {
            self.chains.reserve_total(chains)?;
            self.rechain(chains);
        }
        Ok(())
    }

    fn rechain(&mut self, chains: usize) {
        self.chains.clear();
        self.chains.resize(chains, NONE);
        for id in 0..self.edges.len() as u32 {
            if self.edge(id).row != NONE {
                self.chain(id);
            }
        }
    }

    pub fn edge(&self, id: u32) -> &Edge {
        &self.edges[id as usize]
    }

    /// The collider ids of A and of B.
    #[inline(always)]
    pub fn ids(&self, id: u32) -> [u32; 2] {
        let edge = self.edge(id);
        if edge.is_of_pieces() {
            self.ids[id as usize]
        } else {
            edge.slots
        }
    }

    #[inline(always)]
    pub fn key(&self, id: u32) -> u64 {
        let [a, b] = self.ids(id);
        key(a, b)
    }

    #[inline]
    pub fn colliders(&self, bodies: &Bodies, id: u32) -> [Collider; 2] {
        let [a, b] = self.ids(id);
        [bodies.collider(a), bodies.collider(b)]
    }

    pub fn ids_in_use(&self) -> impl Iterator<Item = u32> {
        (0..self.edges.len() as u32).filter(|&id| self.edge(id).row != NONE)
    }

    pub fn in_use(&self) -> impl Iterator<Item = &Edge> {
        self.edges.iter().filter(|edge| edge.row != NONE)
    }

    #[inline]
    pub fn find(&self, key: u64) -> Option<u32> {
        if self.len == 0 {
            return None;
        }
        let mut id = self.chains[chain_of(key, self.chains.len())];
        loop {
            let edge = self.edges.get(id as usize)?;
            if self.key(id) == key {
                return Some(id);
            }
            id = edge.chained;
        }
    }

    /// Whether a pair's contact heads its chain, as most do. It takes no branch on the answer.
    #[inline(always)]
    pub fn surely_has(&self, key: u64) -> bool {
        self.len > 0 && {
            let id = self.chains[chain_of(key, self.chains.len())];
            (id != NONE) & (self.key(id.min(self.edges.len() as u32 - 1)) == key)
        }
    }

    /// Adds a contact, which the caller then gives a row.
    pub fn add(&mut self, bodies: &mut Bodies, pair: [Collider; 2], kind: Kind, colour: u8) -> u32 {
        let slots = pair.map(|collider| bodies.tag(collider.place).slot);
        let ids = pair.map(|collider| bodies.id(collider));
        let edge = Edge {
            slots,
            chained: NONE,
            row: NONE,
            next: [NONE; 2],
            previous: [NONE; 2],
            kind,
            colour,
            of_pieces: ids != slots,
        };
        let mut id = self.unused;
        match self.edges.get_mut(id as usize) {
            Some(unused) => self.unused = core::mem::replace(unused, edge).chained,
            None => {
                id = self.edges.len() as u32;
                self.edges.push(edge);
            }
        }
        if edge.is_of_pieces() {
            self.ids[id as usize] = ids;
        }
        for (side, slot) in slots.into_iter().enumerate() {
            let link = 2 * id + side as u32;
            let first = core::mem::replace(&mut bodies.slots.all[slot as usize].first_link, link);
            self.edges[id as usize].next[side] = first;
            self.set_previous(first, link);
        }
        self.chain(id);
        self.len += 1;
        id
    }

    pub fn remove(&mut self, bodies: &mut Bodies, id: u32) {
        let edge = *self.edge(id);
        for side in 0..2 {
            let (previous, next) = (edge.previous[side], edge.next[side]);
            match self.edges.get_mut(previous as usize / 2) {
                Some(before) => before.next[previous as usize % 2] = next,
                None => bodies.slots.all[edge.slots[side] as usize].first_link = next,
            }
            self.set_previous(next, previous);
        }
        let chain = chain_of(self.key(id), self.chains.len());
        let mut link = &mut self.chains[chain];
        while *link != id {
            let before = *link as usize;
            link = &mut self.edges[before].chained;
        }
        *link = edge.chained;
        self.edges[id as usize].row = NONE;
        self.edges[id as usize].chained = core::mem::replace(&mut self.unused, id);
        self.len -= 1;
    }

    pub fn bytes(&self) -> usize {
        self.edges.bytes() + self.ids.bytes() + self.chains.bytes()
    }

    fn set_previous(&mut self, link: u32, previous: u32) {
        if let Some(edge) = self.edges.get_mut(link as usize / 2) {
            edge.previous[link as usize % 2] = previous;
        }
    }

    fn chain(&mut self, id: u32) {
        let chain = chain_of(self.key(id), self.chains.len());
        self.edges[id as usize].chained = core::mem::replace(&mut self.chains[chain], id);
    }
}

impl Checkpointed for Graph {
    fn copy(&mut self, tape: &mut Tape) {
        let Self {
            edges,
            ids,
            chains,
            unused,
            len,
        } = self;
        let wanted = chains.len();
        tape.list(edges);
        tape.all(ids, [0; 2]);
        tape.list(chains);
        tape.value(unused);
        tape.value(len);
        if chains.len() != wanted {
            self.rechain(wanted);
        }
    }
}
