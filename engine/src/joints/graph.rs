//! Which bodies are joined: each body's list of joints, and the colours that they have taken.

use super::Joints;
use crate::base::memory::NONE;
use crate::base::sort;
use crate::bodies::Bodies;
use crate::graph::colour::{self, JOINTS, UNCOLOURED};

/// The body at the other end of a joint.
pub(crate) struct Neighbour {
    pub slot: u32,
    /// Whether both are dynamic, and so of one island.
    pub in_island: bool,
    /// Whether a motor is moving the joint.
    pub driven: bool,
    /// Whether it is a target that pulls as hard as it may.
    pub strained: bool,
    pub joint: u32,
}

impl Joints {
    /// Walks those of a body's joints that move something. `link` starts as its first.
    #[inline]
    pub fn next_neighbour(&self, body: u32, link: &mut u32) -> Option<Neighbour> {
        let moves = |&(slot, _): &(u32, usize)| self.all[slot as usize].class.dynamic != [false; 2];
        let (slot, side) = core::iter::from_fn(|| self.next(link)).find(moves)?;
        let joint = &self.all[slot as usize];
        let other = joint.bodies[1 - side];
        Some(Neighbour {
            // The world is no body, so a joint to it leads back.
            slot: if other == NONE { body } else { other },
            in_island: joint.class.dynamic == [true; 2],
            driven: self.is_driving(slot),
            strained: self.is_strained(slot),
            joint: slot,
        })
    }

    pub fn has_any(&self, body: u32) -> bool {
        cfg!(feature = "joints")
            && self
                .next_neighbour(body, &mut self.first_link(body))
                .is_some()
    }

    pub fn first_link(&self, body: u32) -> u32 {
        self.nodes
            .get(body as usize)
            .map_or(NONE, |node| node.first_link)
    }

    /// Gives the joint at a link with the body's side in it, and moves the link on.
    pub fn next(&self, link: &mut u32) -> Option<(u32, usize)> {
        let (slot, side) = (*link / 2, *link as usize % 2);
        let joint = self
            .all
            .get(slot as usize)
            .filter(|_| cfg!(feature = "joints"))?;
        *link = joint.next[side];
        Some((slot, side))
    }

    /// Puts a body's joints into `keys`, by slot, since no result may follow the order of its list.
    pub(super) fn list_of(&mut self, body: u32) {
        self.keys.clear();
        let mut link = self.first_link(body);
        while let Some((slot, _)) = self.next(&mut link) {
            self.keys.push(slot.into());
        }
        sort(&mut self.keys);
    }

    pub(super) fn link(&mut self, slot: u32) {
        for (side, body) in self.all[slot as usize].bodies.into_iter().enumerate() {
            if let Some(node) = self.nodes.get_mut(body as usize) {
                let link = 2 * slot + side as u32;
                let first = core::mem::replace(&mut node.first_link, link);
                self.all[slot as usize].next[side] = first;
                self.set_previous(first, link);
            }
        }
    }

    pub(super) fn unlink(&mut self, slot: u32) {
        let joint = self.all[slot as usize];
        for side in (0..2).filter(|&side| joint.bodies[side] != NONE) {
            let (previous, next) = (joint.previous[side], joint.next[side]);
            match self.all.get_mut(previous as usize / 2) {
                Some(before) => before.next[previous as usize % 2] = next,
                None => self.nodes[joint.bodies[side] as usize].first_link = next,
            }
            self.set_previous(next, previous);
        }
    }

    /// Gives a joint the wanted colour if that is free, or without a wish the first that is.
    pub(super) fn take_colour(&mut self, bodies: &mut Bodies, slot: u32, wanted: Option<u8>) {
        let joint = &mut self.all[slot as usize];
        let places = joint.dynamic_bodies().map(|body| bodies.slots.place(body));
        joint.colour = match joint.class.dynamic {
            [false, false] => UNCOLOURED,
            _ => colour::first_free(
                bodies,
                places,
                wanted.map_or(JOINTS, |it| colour::only(it, JOINTS)),
            ),
        };
        self.toggle_colour(bodies, slot);
    }

    /// Marks a joint's colour on its bodies, or frees it again. One that has just become static has none.
    pub(super) fn toggle_colour(&self, bodies: &mut Bodies, slot: u32) {
        let joint = &self.all[slot as usize];
        for body in joint.dynamic_bodies() {
            let place = bodies.slots.place(body);
            if !place.is_static() {
                colour::toggle(bodies, place, joint.colour);
            }
        }
    }

    fn set_previous(&mut self, link: u32, previous: u32) {
        if let Some(joint) = self.all.get_mut(link as usize / 2) {
            joint.previous[link as usize % 2] = previous;
        }
    }
}
