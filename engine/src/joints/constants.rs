//! Between a joint's definition and the numbers of its row.

use super::field::{self, NO_LIMIT};
use super::{Family, Joint, JointKind, JointState, Joints, Motor, Spring, place_of};
use crate::base::lanes::Lanes;
use crate::base::math::{Pose, ROUNDER, Vec2};
use crate::base::memory::NONE;
use crate::bodies::layout::Group;
use crate::bodies::{Bodies, Place};
use core::f32::consts::{PI, TAU};

/// A spring that turns by more radians than this in a substep is rigid already.
const STIFFEST: f32 = 1e4;

/// The angle that points the same way as `angle`, and is within half a turn of `near`.
#[inline(always)]
pub(crate) fn unwrapped<V: Lanes>(angle: V, near: V) -> V {
    let turns = ((near - angle) * V::splat(1.0 / TAU) + V::splat(ROUNDER)) - V::splat(ROUNDER);
    angle + turns * V::splat(TAU)
}

impl Joint {
    /// The poses of its bodies' origins.
    pub fn poses(&self, bodies: &Bodies) -> [Pose; 2] {
        self.bodies.map(|body| match place_of(bodies, body) {
            Place::NOWHERE => Pose::default(),
            place => bodies.origin(place, bodies.pose(place)),
        })
    }

    /// How much farther apart its anchors may be, in any direction.
    pub fn slack(&self, bodies: &Bodies) -> f32 {
        let [a, b] = self.poses(bodies);
        match self.def.kind {
            JointKind::Rope { length } => (length
                - (b.apply(self.def.anchor_b) - a.apply(self.def.anchor_a)).length())
            .greater(0.0),
            JointKind::Distance { .. } if self.def.spring.is_some() => f32::INFINITY,
            JointKind::Target { .. } => f32::INFINITY,
            _ => 0.0,
        }
    }

    /// The inverse mass and the inverse inertia of each body, and the sum of the inverse masses.
    fn responses(&self, bodies: &Bodies) -> ([[f32; 2]; 2], f32) {
        let [a, b] = [0, 1].map(|side| {
            if !self.class.dynamic[side] {
                return [0.0; 2];
            }
            let [linear, angular, ..] =
                bodies.group(Group::Mass, place_of(bodies, self.bodies[side]));
            [linear, angular]
        });
        ([a, b], a[0] + b[0])
    }

    /// Its limits and its spring as the solver sees them.
    fn limits_and_spring(&self) -> ((f32, f32), Option<Spring>) {
        let (none, spring) = ((-NO_LIMIT, NO_LIMIT), self.def.spring);
        match (self.def.kind, spring) {
            (JointKind::Target { .. } | JointKind::Apart, _) => (none, spring),
            (JointKind::Weld, _) => ((0.0, 0.0), None),
            (JointKind::Rope { length }, _) => ((-NO_LIMIT, length), None),
            (JointKind::Distance { length }, None) => ((length, length), None),
            (JointKind::Distance { length }, Some(spring)) => {
                let target = length + spring.target;
                (none, Some(Spring { target, ..spring }))
            }
            (JointKind::Revolute | JointKind::Prismatic { .. } | JointKind::Wheel { .. }, _) => {
                (self.def.limits.unwrap_or(none), spring)
            }
        }
    }
}

impl Joints {
    /// Writes all that follows from the definition and the bodies' masses.
    pub(super) fn write_constants(&mut self, bodies: &Bodies, slot: u32) {
        let (joint, substep) = (self.all[slot as usize], self.substep);
        let (rows, row) = self.row_mut(slot);
        let (responses, total) = joint.responses(bodies);
        let total = total.greater(f32::MIN_POSITIVE);
        for (side, anchor) in [joint.def.anchor_a, joint.def.anchor_b]
            .into_iter()
            .enumerate()
        {
            let center = match place_of(bodies, joint.bodies[side]) {
                Place::NOWHERE => Vec2::ZERO,
                place => bodies.center(place),
            };
            rows.set_vector(row, field::LOCAL_ANCHORS + 2 * side, anchor - center);
            rows.set(row, field::LINEAR_SHARES + side, responses[side][0] / total);
            rows.set(
                row,
                field::ANGULAR_SHARES + side,
                responses[side][1] / total,
            );
        }
        if joint.class.family == Family::Hinge {
            return;
        }
        rows.set_vector(row, field::REFERENCE, joint.def.reference.axis());
        rows.set_vector(row, field::LOCAL_AXIS, joint.def.axis());
        let ((low, high), spring) = joint.limits_and_spring();
        rows.set(row, field::LOW, low);
        rows.set(row, field::HIGH, high);
        if let Some(Spring {
            hz,
            damping,
            target,
        }) = spring
        {
            let turn = (TAU * hz * substep).lesser(STIFFEST);
            rows.set(row, field::SPRING_TARGET, target);
            rows.set(row, field::SPRING_STIFFNESS, turn * turn / substep);
            rows.set(
                row,
                field::SPRING_DAMPING,
                turn * (2.0 * damping.lesser(STIFFEST) + turn),
            );
        }
        if let JointKind::Target { max } = joint.def.kind {
            rows.set(row, field::MAX_MOTOR_IMPULSE, max * substep * total);
        }
        if let Some(Motor { speed, max }) = joint.def.motor {
            rows.set(row, field::MOTOR_SPEED, speed);
            rows.set(row, field::MAX_MOTOR_IMPULSE, max * substep * total);
        }
    }

    /// Chooses the whole turns of a new row's angle, which the poses do not tell: none if the angle
    /// is then within its limits, and else those that bring it nearest to them.
    pub(super) fn count_turns(&mut self, bodies: &Bodies, slot: u32) {
        let joint = self.all[slot as usize];
        if let (JointKind::Revolute, Some((low, high))) = (joint.def.kind, joint.def.limits) {
            let [a, b] = joint.poses(bodies);
            let angle = joint.def.measure(a, b).angle;
            let reach = PI.lesser(0.5 * (high - low));
            let near = angle.greater(low + reach).lesser(high - reach);
            let within = (low..=high).contains(&angle);
            let (rows, row) = self.row_mut(slot);
            rows.set(
                row,
                field::ANGLE,
                if within {
                    angle
                } else {
                    unwrapped(angle, near)
                },
            );
        }
    }

    /// Whether a joint's motor is moving it, however slowly, and so keeps its bodies awake.
    pub fn is_driving(&self, slot: u32) -> bool {
        let (joint, (rows, row)) = (&self.all[slot as usize], self.row(slot));
        let impulse = match joint.class.family {
            Family::Wheel => field::ANGLE_IMPULSE,
            _ => field::MOTOR_IMPULSE,
        };
        joint.def.motor.is_some_and(|motor| motor.speed != 0.0)
            && rows.get(row, impulse).abs() < rows.get(row, field::MAX_MOTOR_IMPULSE)
    }

    /// Whether it is a target that pulls as hard as it may, but for rounding.
    pub fn is_strained(&self, slot: u32) -> bool {
        let (rows, row) = self.row(slot);
        self.all[slot as usize].class.family == Family::Target
            && rows.vector(row, field::POINT_IMPULSE).length()
                > 0.999 * rows.get(row, field::MAX_MOTOR_IMPULSE)
    }

    /// What acted on B in the last substep: at its anchor, and on its angle.
    pub fn last_impulse(&self, bodies: &Bodies, slot: u32) -> [f32; 3] {
        let joint = &self.all[slot as usize];
        let ([a, b], [first, second, spring, motor, limit, _]) =
            (joint.poses(bodies), self.state(slot));
        let driven = spring + motor + limit;
        let axis = match joint.class.family {
            Family::Hinge | Family::DrivenHinge | Family::Target => return [first, second, driven],
            Family::Prismatic | Family::Wheel => a.rotation.apply(joint.def.axis()),
            Family::Distance => (b.apply(joint.def.anchor_b) - a.apply(joint.def.anchor_a))
                .direction()
                .map_or(Vec2::ZERO, |(axis, _)| axis),
        };
        let Vec2 { x, y } = axis * driven + axis.left() * first;
        [x, y, second]
    }

    pub fn describe(&self, bodies: &Bodies, slot: u32) -> JointState {
        let joint = &self.all[slot as usize];
        let ([a, b], total) = (joint.poses(bodies), joint.responses(bodies).1);
        let scale = if total > 0.0 {
            1.0 / (total * self.substep * f32::from(self.substeps))
        } else {
            0.0
        };
        let (earlier, last) = (self.earlier(slot), self.last_impulse(bodies, slot));
        let [x, y, torque] = [0, 1, 2].map(|axis| (earlier[axis] + last[axis]) * scale);
        let handle = |body| bodies.slots.handle(body);
        JointState {
            a: (joint.bodies[0] != NONE).then(|| handle(joint.bodies[0])),
            b: handle(joint.bodies[1]),
            def: joint.def,
            measures: joint.def.measure(a, b),
            force: Vec2::new(x, y),
            torque,
        }
    }
}
