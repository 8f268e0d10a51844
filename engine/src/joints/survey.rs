//! Finds the structures, and judges whether iteration can hold each.

use super::field::LOCAL_ANCHORS;
use super::structure::{Findings, Structure};
use super::{JointKind, Joints, place_of};
use crate::base::lanes::Lanes;
use crate::base::memory::NONE;
use crate::bodies::Bodies;

/// An iteration moves a load by the mass that a joint meets, and a joint's spring is as stiff as that
/// mass. Under the weight of this many times as much, it would give by a centimetre.
pub(crate) const MOST_LOAD: f32 = 128.0;

/// Iteration over three or more limits that meet in one body can feed on its own error, once they pass
/// on the turning of this many times that body's inertia.
const MOST_TURNED: f32 = 32.0;

/// How many joints lie across a structure with loops. A truss is narrow, and is solved exactly if that may be
/// needed. A net up to the widest is dearer, and so must be the heavier for it.
const NARROW: usize = 16;
const WIDEST: usize = 40;

/// Sums over the bodies of a structure.
#[derive(Default)]
struct Survey {
    bodies: u32,
    /// The joints to what is not dynamic, which share its weight.
    anchors: u32,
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

        for slot in 0..self.slots.all.len() as u32 {
            if self.is_living(slot)
                && let Some(seed) = self.all[slot as usize].dynamic_bodies().next()
                && self.structure_of(seed) == NONE
            {
                self.add_structure(bodies, seed);
            }
        }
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
        let (mut next, mut overload, mut width) = (start, i8::MIN, 0);
        while let Some(&slot) = self.structures.joints.get(next) {
            for body in self.all[slot as usize].dynamic_bodies() {
                if self.structure_of(body) == NONE {
                    self.survey(bodies, body, &mut survey);
                }
            }
            width = width.max(self.structures.joints.len() - next);
            (next, overload) = (next + 1, overload.max(self.all[slot as usize].overload));
        }
        let (len, squared_reach) = ((next - start) as u32, survey.reach * survey.reach);
        let load = survey.mass / survey.anchors.max(1) as f32
            * (survey.response + survey.angular_response * squared_reach);
        // Loops make the elimination carry along all that a walk has open, at the square of that in cost.
        let width = width.min((len + 1 - survey.bodies) as usize);
        let cost = if width <= NARROW {
            1.0
        } else {
            (width * width / NARROW) as f32
        };
        self.structures.all.push(Structure {
            start: start as u32,
            len,
            gyration: squared_reach + survey.inertia / survey.mass,
            excess: match survey.turned > MOST_TURNED {
                true => f32::INFINITY,
                false => load / (MOST_LOAD * cost),
            },
            mass: survey.mass,
            response: survey.response,

            has_failed: false,
            overload,
            now: Findings::default(),
            is_too_wide: width > WIDEST,
        });
    }

    /// Takes a body into the newest structure, with those of its joints that are not in it yet.
    fn survey(&mut self, bodies: &Bodies, body: u32, survey: &mut Survey) {
        self.list_of(body);
        self.keys
            .retain(|&slot| self.all[slot as usize].class.dynamic != [false; 2]);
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
            survey.anchors += u32::from(!joint.class.dynamic[1 - side]);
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
