//! Structures: the sets of dynamic bodies that joints connect.

use super::field::LOCAL_ANCHORS;
use super::{JointKind, Joints, place_of};
use crate::base::lanes::Lanes;
use crate::base::memory::NONE;
use crate::base::tape::{Checkpointed, Tape};
use crate::bodies::Bodies;
use alloc::vec::Vec;

/// An iteration moves a load by the mass that a joint meets, and a joint's spring is as stiff as that
/// mass. Under the weight of this many times as much, it would give by the default contact margin.
pub(crate) const MOST_LOAD: f32 = 256.0;

/// Iteration over three or more limits that meet in one body can feed on its own error, once they pass
/// on the turning of this many times that body's inertia.
const MOST_TURNED: f32 = 32.0;

#[derive(Clone, Copy, Default)]
pub(crate) struct Structure {
    /// Where its joints lie in [`Structures::joints`].
    pub start: u32,
    pub len: u32,
    pub mass: f32,
    /// The most speed that unit impulses at the anchors of one of its bodies give them.
    pub response: f32,
    /// Bounds the square of its radius of gyration about any of its joints.
    pub gyration: f32,
    /// Whether it is too heavy for one of its bodies to be held by iteration.
    pub is_stiff: bool,
    /// Whether it has too many loops to be solved in linear time.
    pub is_mesh: bool,
    /// Whether that has shown only in trying, which is then not worth trying again.
    pub has_failed: bool,
    /// See [`Joint::overload`](super::Joint::overload).
    pub overload: i8,
    pub now: Findings,
}

/// What the current step has found of a structure.
#[derive(Clone, Copy, Default)]
pub(crate) struct Findings {
    pub is_awake: bool,
    /// Of its contacts: whether one is deep, whether one gives under its load, and whether one is with
    /// something far heavier or lighter.
    pub is_deep: bool,
    pub gives: bool,
    pub is_outweighed: bool,
    /// Itself or an earlier one that is solved with it, or `NONE`.
    pub leader: u32,
}

impl Structure {
    /// Whether its velocities are solved exactly, and not only its way out of an overlap.
    pub fn is_exact(&self) -> bool {
        self.is_stiff || self.overload > 0
    }
}

#[derive(Default)]
pub(crate) struct Structures {
    /// In the order of their first joints' slots.
    pub all: Vec<Structure>,
    /// Slots, breadth first, so that each joint but a structure's first has a body of an earlier one.
    pub joints: Vec<u32>,
    /// The most joints of any that is no mesh.
    largest: usize,
    /// Whether a joint, an anchor or a mass has changed since they were found.
    pub stale: bool,
}

impl Structures {
    pub fn joints_of(&self, structure: &Structure) -> &[u32] {
        &self.joints[structure.start as usize..][..structure.len as usize]
    }
}

/// Sums over the bodies of a structure.
#[derive(Default)]
struct Survey {
    bodies: u32,
    mass: f32,
    inertia: f32,
    /// The sum of the arms from centres to anchors, which no two joints are farther apart than.
    reach: f32,
    response: f32,
    /// The greatest inverse inertia of a body that passes a torque on from joint to joint.
    angular_response: f32,
    /// The most inertia that a body's limits tie to it, the greatest neighbour aside, over its own.
    turned: f32,
}

impl Joints {
    /// Brings the structures up to date. They follow from the slots and never from the order of a
    /// body's list, so a loaded snapshot has the same.
    pub fn find_structures(&mut self, bodies: &Bodies) {
        if !core::mem::take(&mut self.structures.stale) {
            return;
        }
        for slot in 0..self.slots.all.len() as u32 {
            if self.is_living(slot) {
                self.leave_structure(slot);
            }
        }
        self.structures.all.clear();
        self.structures.joints.clear();
        self.structures.largest = 0;
        for slot in 0..self.slots.all.len() as u32 {
            if self.is_living(slot)
                && let Some(seed) = self.all[slot as usize].dynamic_bodies().next()
                && self.structure_of(seed) == NONE
            {
                self.add_structure(bodies, seed);
            }
        }
    }

    /// Structures that touch are solved as one if they have no more joints than this, which bounds the
    /// scratch space by the largest.
    pub fn most_solved_together(&self) -> usize {
        self.len().min(4 * self.structures.largest)
    }

    /// Its joints keep a copy, since a structure lasts only until the next edit.
    pub fn set_overload(&mut self, index: usize, overload: i8) {
        let structure = self.structures.all[index];
        self.structures.all[index].overload = overload;
        for &slot in self.structures.joints_of(&structure) {
            self.all[slot as usize].overload = overload;
        }
    }

    /// The index of a dynamic body's structure, or `NONE`.
    pub fn structure_of(&self, body: u32) -> u32 {
        (self.nodes.get(body as usize)).map_or(NONE, |node| node.structure)
    }

    /// Takes a joint's bodies out of their structure, until the next search.
    pub(super) fn leave_structure(&mut self, slot: u32) {
        for body in self.all[slot as usize].bodies {
            if let Some(node) = self.nodes.get_mut(body as usize) {
                node.structure = NONE;
            }
        }
    }

    fn add_structure(&mut self, bodies: &Bodies, seed: u32) {
        let (start, mut survey) = (self.structures.joints.len(), Survey::default());
        self.survey(bodies, seed, &mut survey);
        let (mut next, mut overload) = (start, i8::MIN);
        while let Some(&slot) = self.structures.joints.get(next) {
            for body in self.all[slot as usize].dynamic_bodies() {
                if self.structure_of(body) == NONE {
                    self.survey(bodies, body, &mut survey);
                }
            }
            (next, overload) = (next + 1, overload.max(self.all[slot as usize].overload));
        }
        let (len, squared_reach) = ((next - start) as u32, survey.reach * survey.reach);
        let load = survey.mass * (survey.response + survey.angular_response * squared_reach);
        // A chain or a tree has a joint for each body, a truss or a ladder 1.5, and a net 2.
        let is_mesh = 4 * len > 7 * survey.bodies + 32;
        if !is_mesh {
            self.structures.largest = self.structures.largest.max(len as usize);
        }
        self.structures.all.push(Structure {
            start: start as u32,
            len,
            gyration: squared_reach + survey.inertia / survey.mass,
            is_stiff: load > MOST_LOAD || survey.turned > MOST_TURNED,
            mass: survey.mass,
            response: survey.response,

            has_failed: false,
            overload,
            now: Findings::default(),
            is_mesh,
        });
    }

    /// Takes a body into the newest structure, with those of its joints that are not in it yet.
    fn survey(&mut self, bodies: &Bodies, body: u32, survey: &mut Survey) {
        self.list_of(body);
        let own = bodies.response(place_of(bodies, body));
        let (passes_on, mut response) = (self.keys.len() > 1, 0.0);
        let (mut greatest, mut turned) = (0.0, 0.0);
        for &slot in &self.keys {
            let (slot, joint) = (slot as u32, &self.all[slot as usize]);
            let side = usize::from(joint.bodies[1] == body);
            if !joint.class.dynamic[1 - side] || self.structure_of(joint.bodies[1 - side]) == NONE {
                self.structures.joints.push(slot);
            }
            let (rows, row) = self.row(slot);
            let [arm, far_arm] =
                [side, 1 - side].map(|side| rows.vector(row, LOCAL_ANCHORS + 2 * side));
            if joint.def.kind == JointKind::Revolute && joint.def.limits.is_some() {
                let other = match joint.class.dynamic[1 - side] {
                    true => {
                        let other = bodies.response(place_of(bodies, joint.bodies[1 - side]));
                        1.0 / other.inverse_inertia + far_arm.dot(far_arm) / other.inverse_mass
                    }
                    false => f32::INFINITY,
                };
                (greatest, turned) = (other.greater(greatest), turned + other.lesser(greatest));
            }
            survey.reach += arm.length();
            response += own.inverse_mass;
            if passes_on {
                response += own.inverse_inertia * arm.dot(arm);
            }
            if passes_on && joint.def.locks_angle() {
                survey.angular_response = survey.angular_response.greater(own.inverse_inertia);
            }
        }
        self.nodes[body as usize].structure = self.structures.all.len() as u32;
        survey.response = survey.response.greater(response);
        survey.bodies += 1;
        survey.mass += 1.0 / own.inverse_mass;
        if own.inverse_inertia > 0.0 {
            survey.inertia += 1.0 / own.inverse_inertia;
            survey.turned = survey.turned.greater(turned * own.inverse_inertia);
        }
    }
}

impl Checkpointed for Structures {
    fn copy(&mut self, tape: &mut Tape) {
        let Self {
            all,
            joints,
            largest,
            stale,
        } = self;
        tape.list(all);
        tape.list(joints);
        tape.value(largest);
        tape.value(stale);
    }
}
