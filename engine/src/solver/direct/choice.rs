//! Which structures iteration would not hold.

use super::load::{DEEP_PUSH, bearing_push, bears_on, points_and_softness};
use crate::base::math::Vec2;
use crate::base::memory::NONE;
use crate::base::sort;
use crate::bodies::Bodies;
use crate::bodies::layout::Group;
use crate::collision::Kind;
use crate::contacts::field::{INVERSE_MASS_A, NORMAL_X};
use crate::contacts::{Contacts, Edge, Links};
use crate::graph::colour::JOINTS;
use crate::joints::{CROWD, Family, Joints, MOST_LOAD, Structure, field};
use crate::solver::tuning::{JOINT_HERTZ, Tuning};
use alloc::vec::Vec;
use core::f32::consts::TAU;

/// A joint is overloaded once its spring would give by this much, in metres and in radians.
const MOST_GIVE: (f32, f32) = (0.01, 0.05);
/// A structure stays overloaded down to this share of that load, since a load that is let go overshoots.
const RELEASE: f32 = 0.25;
/// Loads are weighed once in this many steps.
const PERIOD: u64 = 4;
/// To become overloaded it must have given at this many more weighings than not, which a blow does not last for.
const PATIENCE: i8 = 3;
/// It then stays overloaded for this many at least, in which it can fall asleep.
const HOLD: i8 = 12;
/// What touches a structure comes with speed, and so may weigh less than what hangs from it.
const MOST_GUEST: f32 = 0.5 * MOST_LOAD;

/// What the choice reads. The contacts must have been refreshed.
pub(crate) struct Choice<'a> {
    pub bodies: &'a Bodies,
    pub contacts: &'a Contacts,
    pub tuning: &'a Tuning,
    /// Whether the solver pushes overlaps apart through the velocities.
    pub pushes: bool,
    /// The count of steps.
    pub step: u64,
}

impl Choice<'_> {
    /// Lists the structures to solve, in order. Those that touch have one leader, which is the high half of their keys.
    pub fn make(&self, joints: &mut Joints, chosen: &mut Vec<u64>) {
        chosen.clear();
        if !joints.are_exact {
            return;
        }
        joints
            .structures
            .all
            .iter_mut()
            .for_each(|it| it.now = Default::default());
        let mut any_crowd = false;
        // A joint marks its colour on its bodies, unless it has found none.
        let joined = match joints.schedule.overflow() {
            [] => 1 << JOINTS.start,
            _ => 0,
        };
        let touching = || {
            self.awake_bodies(joined)
                .filter(|it| it.1 != 0)
                .map(|it| it.0)
        };
        for (slot, colours) in self.awake_bodies(joined) {
            let index = joints.structure_of(slot) as usize;
            if let Some(it) = joints
                .structures
                .all
                .get_mut(index)
                .filter(|it| !it.is_too_wide)
            {
                it.now.is_awake = true;
                if colours != 0 {
                    it.now.contacts += colours.count_ones();
                }
                any_crowd |= it.now.contacts > CROWD;
            }
        }
        if any_crowd {
            touching().for_each(|slot| self.count_loops(joints, slot));
        }
        touching().for_each(|slot| self.look_at_contacts(joints, slot));
        for index in 0..joints.structures.all.len() {
            let now = joints.structures.all[index].now;
            if now.is_awake && is_undecided(&joints.structures.all[index]) {
                self.weigh(joints, index);
            }
            let structure = &mut joints.structures.all[index];
            let is_chosen = now.is_awake && (structure.is_exact() || now.is_deep);
            structure.now.leader = if is_chosen && structure.takes_contacts() {
                index as u32
            } else {
                NONE
            };
            chosen.extend(is_chosen.then_some(index as u64));
        }
        if chosen.len() > 1 {
            self.unite(joints, touching());
        }
        chosen
            .iter_mut()
            .for_each(|key| *key |= u64::from(leader(joints, *key as u32).min(*key as u32)) << 32);
        sort(chosen);
    }

    /// Gives the chosen structures that touch one leader.
    fn unite(&self, joints: &mut Joints, touching: impl Iterator<Item = u32>) {
        for slot in touching {
            if leader(joints, joints.structure_of(slot)) == NONE {
                continue;
            }
            for (edge, side) in self
                .edges(slot)
                .filter(|it| matches!(it.0.kind, Kind::Pair | Kind::Round))
            {
                let [own, other] = [slot, edge.slots[1 - side]]
                    .map(|body| leader(joints, joints.structure_of(body)));
                if other != NONE {
                    joints.structures.all[own.max(other) as usize].now.leader = own.min(other);
                }
            }
        }
    }

    /// The slots of those whose colours, as a number, are at least `least`, each with the colours of its contacts.
    fn awake_bodies(&self, least: u32) -> impl Iterator<Item = (u32, u32)> {
        let tags = &self.bodies.moving_columns().tags[..self.bodies.moving.awake];
        (tags.iter().zip(&*self.bodies.moving.colours))
            .filter(move |it| *it.1 >= least)
            .map(|(tag, colours)| (tag.slot, colours & ((1 << JOINTS.start) - 1)))
    }

    #[inline]
    fn count_loops(&self, joints: &mut Joints, slot: u32) {
        let index = joints.structure_of(slot) as usize;
        let is_open = |it: &Structure| it.now.contacts > CROWD && !it.is_crowded();
        if joints.structures.all.get(index).is_some_and(is_open) {
            let is_loop = |(edge, side): &(&Edge, usize)| {
                edge.kind != Kind::Sensor && joints.structure_of(edge.slots[1 - side]) != NONE
            };
            joints.structures.all[index].now.loops +=
                self.edges(slot).filter(is_loop).count() as u32;
        }
    }

    fn needs_a_look(&self, structure: &Structure) -> bool {
        structure.now.is_awake
            && is_undecided(structure)
            && (!structure.is_crowded() || self.step.is_multiple_of(PERIOD))
    }

    /// Adds what an awake body's contacts show to the findings of its structure, unless that is too wide.
    #[inline]
    fn look_at_contacts(&self, joints: &mut Joints, slot: u32) {
        let index = joints.structure_of(slot) as usize;
        let Some(structure) = joints
            .structures
            .all
            .get(index)
            .filter(|it| self.needs_a_look(it))
        else {
            return;
        };
        let (mut now, most_push) = (structure.now, tolerance(structure) * DEEP_PUSH);
        for (edge, side) in self.edges(slot) {
            now.is_outweighed |= self.outweighs(joints, structure, edge, 1 - side);
            let (points, softness) = points_and_softness(edge.kind, self.tuning);
            let get = self.contacts.rows.reader(edge.row);
            for point in points {
                let is_deep =
                    !structure.is_crowded() && -softness.rate * get(point.separation) > DEEP_PUSH;
                let gives = self.step.is_multiple_of(PERIOD)
                    && bearing_push(get, point, softness) > most_push;
                if (is_deep || gives) && self.pushes && bears_on(self.contacts, edge, side) {
                    (now.is_deep, now.gives) = (now.is_deep | is_deep, now.gives | gives);
                }
            }
        }
        joints.structures.all[index].now = now;
    }

    /// Brings a structure's overload up to date.
    fn weigh(&self, joints: &mut Joints, index: usize) {
        let structure = &joints.structures.all[index];
        let gives = || {
            structure.now.gives
                || !structure.is_stiff()
                    && (joints.structures.joints_of(structure).iter())
                        .any(|&slot| joint_gives(joints, slot, tolerance(structure), self.tuning))
        };
        let overload = match structure.overload {
            _ if structure.now.is_outweighed => HOLD,
            before if !self.step.is_multiple_of(PERIOD) => before,
            before if !gives() => before - before.signum(),
            before @ ..=0 if before > 1 - PATIENCE => before - 1,
            _ => HOLD,
        };
        if overload != structure.overload {
            joints.set_overload(index, overload);
        }
    }

    /// Whether the lighter of a structure and what is on one side of its contact could not hold the heavier.
    fn outweighs(&self, joints: &Joints, structure: &Structure, edge: &Edge, side: usize) -> bool {
        if structure.is_crowded() || !matches!(edge.kind, Kind::Pair | Kind::Round) {
            return false;
        }
        let own = (structure.mass, structure.response);
        let other = match joints
            .structures
            .all
            .get(joints.structure_of(edge.slots[side]) as usize)
        {
            Some(other) if other.is_crowded() => return false,
            Some(other) => (other.mass, other.response),
            None => (
                1.0 / self.contacts.rows.get(edge.row, INVERSE_MASS_A + side),
                0.0,
            ),
        };
        let (light, heavy) = if own.0 < other.0 {
            (own, other)
        } else {
            (other, own)
        };
        (heavy.0 - light.0) * light.1 > MOST_GUEST && self.is_arriving(edge)
    }

    /// Whether a contact bears nothing yet, and may come to within the step. After that its load tells.
    fn is_arriving(&self, edge: &Edge) -> bool {
        let (rows, row) = (&self.contacts.rows, edge.row);
        let [a, b] = edge.slots.map(|slot| {
            self.bodies
                .group(Group::Velocity, self.bodies.slots.place(slot))
        });
        let closing = rows
            .vector(row, NORMAL_X)
            .dot(Vec2::new(a[0] - b[0], a[1] - b[1]));
        // Gravity adds to that.
        let closing = closing + self.tuning.gravity.length() * self.tuning.step;
        let (points, _) = points_and_softness(edge.kind, self.tuning);
        points
            .iter()
            .all(|point| rows.get(row, point.impulse) == 0.0)
            && points.iter().any(|point| {
                let turning =
                    a[2] * rows.get(row, point.lever_a) - b[2] * rows.get(row, point.lever_b);
                let turning = if edge.kind == Kind::Round {
                    0.0
                } else {
                    turning
                };
                rows.get(row, point.separation) < (closing + turning) * self.tuning.step
            })
    }

    /// A body's contacts, each with the body's side.
    fn edges(&self, slot: u32) -> impl Iterator<Item = (&Edge, usize)> {
        let (mut links, graph) = (Links::of(self.bodies, slot), &self.contacts.graph);
        core::iter::from_fn(move || links.next(graph)).map(|(id, side)| (graph.edge(id), side))
    }
}

/// The first of the chosen structures that are known to touch this one. It halves the way there.
fn leader(joints: &mut Joints, mut index: u32) -> u32 {
    let all = &mut joints.structures.all;
    while let Some(next) = all
        .get(index as usize)
        .map(|it| it.now.leader)
        .filter(|&next| next != index)
    {
        all[index as usize].now.leader = all.get(next as usize).map_or(NONE, |it| it.now.leader);
        index = next;
    }
    index
}

/// Whether its loads can change how it is solved.
fn is_undecided(structure: &Structure) -> bool {
    !structure.is_stiff() || structure.is_crowded()
}

/// The share of the most load at which a structure counts as giving.
fn tolerance(structure: &Structure) -> f32 {
    structure.patience() * if structure.overload > 0 { RELEASE } else { 1.0 }
}

fn joint_gives(joints: &Joints, slot: u32, share: f32, tuning: &Tuning) -> bool {
    let (rows, row) = joints.row(slot);
    let (first, get) = (rows.vector(row, field::POINT_IMPULSE), |field| {
        rows.get(row, field)
    });
    let (linear, twist) = match joints.all[slot as usize].class.family {
        Family::Target => return false,
        Family::Hinge => (first, 0.0),
        Family::DrivenHinge => (first, get(field::LIMIT_IMPULSE)),
        Family::Prismatic => (Vec2::new(first.x, get(field::LIMIT_IMPULSE)), first.y),
        Family::Wheel | Family::Distance => (Vec2::new(first.x, get(field::LIMIT_IMPULSE)), 0.0),
    };
    let spin = twist * (get(field::ANGULAR_SHARES) + get(field::ANGULAR_SHARES + 1));
    let stiffness = share * (TAU * JOINT_HERTZ) * (TAU * JOINT_HERTZ) * tuning.substep;
    let most = stiffness * MOST_GIVE.0;
    linear.dot(linear) > most * most || spin.abs() > stiffness * MOST_GIVE.1
}
