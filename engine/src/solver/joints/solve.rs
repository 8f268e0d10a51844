//! One iteration on a joint.
//!
//! A joint first holds its point or its line. Its spring, motor and limits then act along the one
//! motion that this leaves free, and meet the inertia of that motion. So they never undo the rest:
//! one iteration solves a locked hinge exactly, and a limit sets nothing spinning.

use super::frames::{at_anchors, coordinate, levers};
use super::row::{Motion, Row, Wrench};
use crate::base::lanes::Lanes;
use crate::base::wide_math::WideVec;
use crate::joints::{Family, field};
use crate::solver::tuning::Softness;

/// How a pass treats a joint's errors.
#[derive(Clone, Copy)]
pub(super) struct Rule {
    pub softness: Softness,
    /// Turns the room before a limit into the speed that just uses it up.
    pub closing_rate: f32,
    /// The most that an error is corrected by.
    pub max_bias: f32,
    /// Whether it changes velocities and adds to the stored impulses. If not, it changes positions,
    /// and springs and motors take no part.
    pub on_velocities: bool,
}

impl Rule {
    /// The speed that takes an error out.
    #[inline(always)]
    pub fn bias<V: Lanes>(&self, error: V) -> V {
        (error * V::splat(self.softness.rate))
            .lesser(V::splat(self.max_bias))
            .greater(V::splat(-self.max_bias))
    }
}

/// A row under a rule.
#[derive(Clone, Copy)]
pub(super) struct Iteration<'a, V> {
    pub row: Row<V>,
    pub rule: &'a Rule,
    /// The coordinate when the substep began. A spring is implicit in the speed from there.
    pub spring_coordinate: V,
}

/// Zero for a motion that nothing can cause, such as the turning of two bodies of fixed rotation.
#[inline(always)]
fn inverse<V: Lanes>(response: V) -> V {
    V::select(
        response.above(V::zero()),
        V::splat(1.0) / response,
        V::zero(),
    )
}

impl<V: Lanes> Iteration<'_, V> {
    /// The impulse to add to bodies that move like this.
    #[inline(always)]
    pub fn solve(self, motions: &[Motion<V>; 2]) -> Wrench<V> {
        let (linear, angular) = if self.row.family.holds_a_point() {
            self.point(motions)
        } else {
            self.line(motions)
        };
        at_anchors(self.row, linear, angular)
    }

    #[inline(always)]
    fn point(self, [a, b]: &[Motion<V>; 2]) -> (WideVec<V>, V) {
        let (row, one, gain) = (self.row, V::splat(1.0), V::splat(self.rule.softness.gain));
        let ([lever_a, lever_b], [share_a, share_b]) =
            (levers(row), row.both(field::ANGULAR_SHARES));
        let (swing_a, swing_b) = (lever_a * share_a, lever_b * share_b);
        // The determinant of the point's response, as a sum in which nothing cancels.
        let skew = swing_a.cross(swing_b);
        let scale = one
            / (one + swing_a.dot(lever_a) + swing_b.dot(lever_b) + skew * lever_a.cross(lever_b));

        let (error, old) = (
            row.vector(field::SEPARATION),
            self.old_vector(field::POINT_IMPULSE),
        );
        let speed = (b.linear - a.linear) + (lever_b * b.angular - lever_a * a.angular).left();
        let (mut gain, mut bias) = (
            gain,
            WideVec::new(self.rule.bias(error.x), self.rule.bias(error.y)),
        );
        if row.family == Family::Target {
            let damping = if self.rule.on_velocities {
                row.get(field::SPRING_DAMPING)
            } else {
                V::zero()
            };
            gain = damping / (one + damping);
            bias = row.vector(field::SPRING_COORDINATE)
                * (row.get(field::SPRING_STIFFNESS) * inverse(damping));
        }
        let wrong = speed + bias;
        let rigid = (wrong + swing_a * lever_a.dot(wrong) + swing_b * lever_b.dot(wrong)) * scale;
        let mut linear = (old - rigid) * gain - old;
        if row.family == Family::Target {
            let (whole, most) = (old + linear, row.get(field::MAX_MOTOR_IMPULSE));
            let size = whole.dot(whole).root();
            linear = whole * V::select(size.above(most), most / size, one) - old;
        }

        let mut angular = V::splat(-0.0);
        if row.family == Family::DrivenHinge {
            let (coupling, between) = ((swing_a + swing_b).left(), lever_b - lever_a);
            let spin = (b.angular - a.angular) + coupling.dot(linear);
            let free = share_a + share_b;
            let held = (free + share_a * share_b * between.dot(between)) * scale;
            angular = self.drive(spin, self.softened(held, free), free);
            linear = linear - (coupling + between * skew) * (gain * scale * angular);
        }
        self.keep(field::POINT_IMPULSE, old.x + linear.x);
        self.keep(field::POINT_IMPULSE + 1, old.y + linear.y);
        (linear, angular)
    }

    #[inline(always)]
    fn line(self, [a, b]: &[Motion<V>; 2]) -> (WideVec<V>, V) {
        let (row, one, gain) = (self.row, V::splat(1.0), V::splat(self.rule.softness.gain));
        let ([lever_a, lever_b], [share_a, share_b]) =
            (levers(row), row.both(field::ANGULAR_SHARES));
        let (axis, speed) = (row.vector(field::AXIS), b.linear - a.linear);
        // The arms of an impulse along the axis.
        let (along_a, along_b) = (lever_a.cross(axis), lever_b.cross(axis));
        let mut along_speed = axis.dot(speed) + (b.angular * along_b - a.angular * along_a);
        let free = one + share_a * along_a * along_a + share_b * along_b * along_b;

        let (side_a, side_b) = (lever_a.dot(axis), lever_b.dot(axis));
        let mut side_speed = axis.cross(speed) + (b.angular * side_b - a.angular * side_a);

        // The responses to an impulse across the line, to one along it, and of each to the other.
        let mut side_response = one + share_a * side_a * side_a + share_b * side_b * side_b;
        let mut along_response = free;
        let mut mixed = share_a * side_a * along_a + share_b * side_b * along_b;
        if row.family == Family::Distance {
            let along = self.drive(along_speed, free, free);
            let side = self.sway(side_speed + mixed * along, side_response);
            return (axis * along + axis.left() * side, V::zero());
        }

        let (spin, inertia) = (b.angular - a.angular, inverse(share_a + share_b));
        let old_angular = self.old(field::ANGLE_IMPULSE);
        let mut angular = match row.family {
            Family::Prismatic => self.hold(old_angular, spin, row.get(field::ANGLE), inertia),
            _ if self.rule.on_velocities => self.motor(old_angular, spin, inertia),
            _ => V::zero(),
        };
        let along_coupling = share_a * along_a + share_b * along_b;
        let side_coupling = share_a * side_a + share_b * side_b;
        along_speed = along_speed + along_coupling * angular;
        side_speed = side_speed + side_coupling * angular;

        if row.family == Family::Prismatic {
            let (share, side, along) = (
                share_a * share_b * inertia,
                side_a - side_b,
                along_a - along_b,
            );
            side_response = self.softened(one + share * side * side, side_response);
            along_response = self.softened(one + share * along * along, along_response);
            mixed = self.softened(share * side * along, mixed);
        }
        let (side_mass, old_side) = (one / side_response, self.old(field::SIDE_IMPULSE));
        let mut side = self.hold(
            old_side,
            side_speed,
            axis.cross(row.vector(field::SEPARATION)),
            side_mass,
        );
        let response = (along_response - gain * mixed * mixed * side_mass).greater(one);
        let along = self.drive(along_speed + mixed * side, response, free);
        side = side - gain * mixed * side_mass * along;
        if row.family == Family::Prismatic {
            angular = angular - (side_coupling * side + along_coupling * along) * (gain * inertia);
        }
        self.keep(field::SIDE_IMPULSE, old_side + side);
        self.keep(field::ANGLE_IMPULSE, old_angular + angular);
        (axis * along + axis.left() * side, angular)
    }

    /// The change of the impulse across a rod. Its tension swings it back into line, and if it is so short
    /// that it would swing past within a substep, it would shake ever harder. A damper takes that excess.
    #[inline(always)]
    fn sway(self, speed: V, response: V) -> V {
        let (row, one) = (self.row, V::splat(1.0));
        if !self.rule.on_velocities {
            return V::zero();
        }
        let tension = (row.get(field::SPRING_IMPULSE) + row.get(field::LIMIT_IMPULSE)).magnitude();
        let swing =
            coordinate(row).greater(V::splat(field::SHORTEST)) * V::splat(self.rule.closing_rate);
        let damper = (tension / swing - one / response).greater(V::zero());
        let old = row.get(field::SIDE_IMPULSE);
        let new = damper * (response * old - speed) / (one + damper * response);
        row.set(field::SIDE_IMPULSE, new);
        new - old
    }

    /// The response to an impulse while something is held softly, from those while it is held rigidly
    /// and not at all. With the rigid one, joints that hold the same thing would drive each other wild.
    #[inline(always)]
    fn softened(self, held: V, free: V) -> V {
        let gain = self.rule.softness.gain;
        V::splat(gain) * held + V::splat(1.0 - gain) * free
    }

    /// The impulse of the spring, the motor and the limits together. A unit of it adds `response`
    /// to the speed, and would add `free` if the joint held nothing else.
    #[inline(always)]
    fn drive(self, mut speed: V, response: V, free: V) -> V {
        let (row, mass, zero) = (self.row, inverse(response), V::zero());
        let mut impulse = zero;
        if self.rule.on_velocities {
            let (old, damping) = (
                row.get(field::SPRING_IMPULSE),
                row.get(field::SPRING_DAMPING),
            );
            let stretch = self.spring_coordinate - row.get(field::SPRING_TARGET);
            let wrong = row.get(field::SPRING_STIFFNESS) * stretch + damping * speed + free * old;
            impulse = zero - wrong * inverse(damping * response + free);
            row.set(field::SPRING_IMPULSE, old + impulse);
            if row.family != Family::Wheel {
                let old = row.get(field::MOTOR_IMPULSE);
                let change = self.motor(old, speed + response * impulse, mass);
                row.set(field::MOTOR_IMPULSE, old + change);
                impulse = impulse + change;
            }
            speed = speed + response * impulse;
        }
        let (low, high, at) = (row.get(field::LOW), row.get(field::HIGH), coordinate(row));
        let (old, has_room) = (self.old(field::LIMIT_IMPULSE), high.above(low));
        // At most one of the two pushes, and equal limits add up to an equality.
        let new = self.limit(old, speed, at - low, mass, has_room)
            - self.limit(zero - old, zero - speed, high - at, mass, has_room);
        self.keep(field::LIMIT_IMPULSE, new);
        impulse + (new - old)
    }

    /// The whole impulse of one limit. What is still short of it may reach it, and no more.
    #[inline(always)]
    fn limit(self, old: V, speed: V, room: V, mass: V, has_room: V::Mask) -> V {
        let short = room.above(V::zero()) & has_room;
        let bias = V::select(
            short,
            room * V::splat(self.rule.closing_rate),
            self.rule.bias(room),
        );
        let gain = V::select(short, V::splat(1.0), V::splat(self.rule.softness.gain));
        (gain * (old - mass * (speed + bias))).greater(V::zero())
    }

    /// The change of a motor's impulse.
    #[inline(always)]
    fn motor(self, old: V, speed: V, mass: V) -> V {
        let most = self.row.get(field::MAX_MOTOR_IMPULSE);
        let wanted = old + mass * (self.row.get(field::MOTOR_SPEED) - speed);
        wanted.lesser(most).greater(V::zero() - most) - old
    }

    /// The change of the impulse that holds an error at zero.
    #[inline(always)]
    fn hold(self, old: V, speed: V, error: V, mass: V) -> V {
        V::splat(self.rule.softness.gain) * (old - mass * (speed + self.rule.bias(error))) - old
    }

    #[inline(always)]
    fn old(self, field: usize) -> V {
        if self.rule.on_velocities {
            self.row.get(field)
        } else {
            V::zero()
        }
    }

    #[inline(always)]
    fn old_vector(self, field: usize) -> WideVec<V> {
        WideVec::new(self.old(field), self.old(field + 1))
    }

    #[inline(always)]
    fn keep(self, field: usize, impulse: V) {
        if self.rule.on_velocities {
            self.row.set(field, impulse);
        }
    }
}
