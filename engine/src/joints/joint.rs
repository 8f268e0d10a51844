//! The record of a joint, and of a body that is joined.

use super::{Class, JointDef};
use crate::base::memory::NONE;
use crate::graph::colour::UNCOLOURED;

#[derive(Clone, Copy)]
pub(crate) struct Joint {
    pub def: JointDef,
    /// Of A, which is `NONE` for the world, and of B.
    pub bodies: [u32; 2],
    /// The neighbours in each body's list. A link is twice a joint's slot, plus the body's side.
    pub(super) next: [u32; 2],
    pub(super) previous: [u32; 2],
    pub class: Class,
    pub colour: u8,
    /// For how many more weighings its structure is solved exactly; if negative, minus those at which it
    /// has borne more than iteration can hold.
    pub overload: i8,
}

impl Joint {
    pub fn new(def: JointDef, bodies: [u32; 2], class: Class) -> Self {
        Self {
            def,
            bodies,
            next: [NONE; 2],
            previous: [NONE; 2],
            class,
            colour: UNCOLOURED,
            overload: 0,
        }
    }

    /// Whether it keeps two bodies from meeting.
    pub fn separates(&self) -> bool {
        !self.def.collide && self.bodies[0] != NONE
    }

    /// The slots of the bodies that it moves.
    pub fn dynamic_bodies(&self) -> impl Iterator<Item = u32> + use<> {
        let sides = self.bodies.into_iter().zip(self.class.dynamic);
        sides.filter_map(|(body, dynamic)| dynamic.then_some(body))
    }
}

/// What is kept for each body's slot.
#[derive(Clone, Copy)]
pub(super) struct Node {
    pub(super) first_link: u32,
    /// The index of a dynamic body's structure, or `NONE`.
    pub(super) structure: u32,
}

impl Default for Node {
    fn default() -> Self {
        Self {
            first_link: NONE,
            structure: NONE,
        }
    }
}
