//! Which structures iteration would not hold.

use super::contacts::{DEEP_PUSH, bearing_push, points_and_softness};
use crate::base::math::Vec2;
use crate::base::memory::NONE;
use crate::base::sort;
use crate::bodies::{Bodies, Place};
use crate::collision::Kind;
use crate::contacts::field::INVERSE_MASS_A;
use crate::contacts::{Contacts, Edge, Links};
use crate::joints::{Family, Joints, MOST_LOAD, Structure, field, place_of};
use crate::solver::tuning::{JOINT_HERTZ, Tuning};
use alloc::vec::Vec;
use core::f32::consts::TAU;

/// A joint is overloaded once its spring would give by this much, in metres and in radians.
const MOST_GIVE: (f32, f32) = (0.01, 0.05);
/// A structure stays overloaded down to this share of that load, since a load that is let go overshoots.
const RELEASE: f32 = 0.25;
/// To become overloaded it must have given in this many more steps than not, which a blow does not last for.
const PATIENCE: i8 = 12;
/// It then stays overloaded for this many steps at least, in which it can fall asleep.
const HOLD: i8 = 45;
/// What touches a structure comes with speed, and so may weigh less than what hangs from it.
const MOST_GUEST: f32 = 0.25 * MOST_LOAD;

/// What the choice reads. The contacts must have been refreshed.
#[derive(Clone, Copy)]
pub(crate) struct Choice<'a> {
    pub bodies: &'a Bodies,
    pub contacts: &'a Contacts,
    pub tuning: &'a Tuning,
    /// Whether the solver pushes overlaps apart through the velocities.
    pub pushes: bool,
}

impl Choice<'_> {
    /// Lists the structures to solve, in order. Those that touch have one leader, which is the high half of their keys.
    pub fn make(self, joints: &mut Joints, chosen: &mut Vec<u64>) {
        chosen.clear();
        for index in 0..joints.structures.all.len() {
            let structure = joints.structures.all[index];
            let (is_exact, is_deep) = match self.is_solvable(joints, &structure) {
                true if !structure.is_stiff => self.weigh(joints, &structure),
                is_solvable => (is_solvable, false),
            };
            let is_chosen = is_exact || is_deep;
            joints.structures.all[index].is_exact = is_exact;
            joints.structures.all[index].leader = if is_chosen { index as u32 } else { NONE };
            chosen.extend(is_chosen.then_some(index as u64));
        }
        if chosen.len() > 1 {
            self.unite(joints);
        }
        chosen
            .iter_mut()
            .for_each(|key| *key |= u64::from(leader(joints, *key as u32)) << 32);
        sort(chosen);
    }

    /// Gives the chosen structures that touch one leader.
    fn unite(self, joints: &mut Joints) {
        for row in 0..self.bodies.moving.awake {
            let slot = self.bodies.tag(Place::moving(row)).slot;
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
                    joints.structures.all[own.max(other) as usize].leader = own.min(other);
                }
            }
        }
    }

    fn is_solvable(self, joints: &Joints, structure: &Structure) -> bool {
        let is_awake = |body| self.bodies.is_awake(place_of(self.bodies, body));
        !structure.is_mesh && joints.bodies_of(structure).next().is_some_and(is_awake)
    }

    /// Notes how a structure bears its load. Returns whether it is overloaded, and whether it is deep in an overlap.
    fn weigh(self, joints: &mut Joints, structure: &Structure) -> (bool, bool) {
        let before = joints.overload(structure);
        let share = if before > 0 { RELEASE } else { 1.0 };
        let slots = joints.structures.joints_of(structure);
        let mut gives = slots
            .iter()
            .any(|&slot| joint_gives(joints, slot, share, self.tuning));
        let (mut is_outweighed, mut is_deep) = (false, false);
        for body in joints.bodies_of(structure) {
            for (edge, side) in self.edges(body) {
                is_outweighed |= self.outweighs(joints, structure, edge, 1 - side);
                let (points, softness) = points_and_softness(edge.kind, self.tuning);
                let get = |field| self.contacts.rows.get(edge.row, field);
                for point in points.iter().filter(|_| self.pushes) {
                    is_deep |= -softness.rate * get(point.separation) > DEEP_PUSH;
                    gives |= bearing_push(get, point, softness) > share * DEEP_PUSH;
                }
            }
        }
        let now = match before {
            _ if is_outweighed => HOLD,
            ..=0 if !gives => (before + 1).min(0),
            ..=0 if before > 1 - PATIENCE => before - 1,
            _ if gives => HOLD,
            _ => before - 1,
        };
        if now != before {
            joints.set_overload(structure, now);
        }
        (now > 0, is_deep)
    }

    /// Whether the lighter of a structure and what is on one side of its contact could not hold the heavier.
    fn outweighs(self, joints: &Joints, structure: &Structure, edge: &Edge, side: usize) -> bool {
        if !matches!(edge.kind, Kind::Pair | Kind::Round) {
            return false;
        }
        let own = (structure.mass, structure.response);
        let other = match joints
            .structures
            .all
            .get(joints.structure_of(edge.slots[side]) as usize)
        {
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
        (heavy.0 - light.0) * light.1 > MOST_GUEST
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
        .map(|it| it.leader)
        .filter(|&next| next != index)
    {
        all[index as usize].leader = all.get(next as usize).map_or(NONE, |it| it.leader);
        index = next;
    }
    index
}

fn joint_gives(joints: &Joints, slot: u32, share: f32, tuning: &Tuning) -> bool {
    let (rows, row) = joints.row(slot);
    let (first, get) = (rows.vector(row, field::POINT_IMPULSE), |field| {
        rows.get(row, field)
    });
    let (linear, twist) = match joints.all[slot as usize].class.family {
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
