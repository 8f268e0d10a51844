//! The rows of a joint.

use super::row::{Law, Origin, Row, Weight};
use super::scratch::TooLarge;
use super::{Direct, Pass};
use crate::base::lanes::Lanes;
use crate::base::math::Vec2;
use crate::bodies::Place;
use crate::joints::{Family, Joints, field};

impl Direct {
    pub(super) fn add_joint(
        &mut self,
        joints: &Joints,
        slot: u32,
        gyration: f32,
        pass: &Pass,
    ) -> Result<(), TooLarge> {
        let (joint, (rows, at)) = (&joints.all[slot as usize], joints.row(slot));
        let (family, dynamic) = (joint.class.family, joint.class.dynamic);
        let bodies = self.indices_of(joint.bodies, dynamic);
        if family == Family::Target {
            // It is soft, so iteration holds it, and what it pulls with is in the velocities.
            return Ok(());
        }
        let scale = self.system.response(bodies);
        let mass = 1.0 / scale;
        let get = rows.reader(at);
        let vector = |field| Vec2::new(get(field), get(field + 1));
        let (separation, mut arms) = (
            vector(field::SEPARATION),
            [vector(field::ANCHORS), vector(field::ANCHORS + 2)],
        );
        if family.holds_a_line() {
            arms[0] += separation;
        }

        // At most one of the two is not dynamic, and its speed is in the bias.
        let (fixed, velocities) = (usize::from(dynamic[0]), &pass.sources.velocities);
        let [x, y, spin] = match dynamic[fixed] {
            true => [0.0; 3],
            false => velocities.of(Place(rows.word(at, field::PLACES + fixed))),
        };
        let sign = [-1.0, 1.0][fixed];

        // A rigid row along a direction, or without one on the angle.
        let rigid = |direction: Option<Vec2>, field: usize| {
            let (square, direction, levers) = match direction {
                Some(along) => (1.0, along, [arms[0].cross(along), arms[1].cross(along)]),
                None => (gyration, Vec2::ZERO, [1.0; 2]),
            };
            let lever = if dynamic[0] { levers[1] } else { levers[0] };
            let bias = sign * (direction.dot(Vec2::new(x, y)) + lever * spin);
            Row {
                bodies,
                direction,
                levers,
                depths: [arms[0].dot(direction), arms[1].dot(direction)],
                bias,
                ground: bias,
                allowance: 0.0,
                weight: Weight::Rigid(square),
                push: None,
                law: Law::Unbounded,
                impulse: get(field) * mass,
                is_free: true,
                origin: Origin::Field(rows.address(at, field), scale),
            }
        };
        let biased = |row: Row, bias: f32| Row {
            bias: row.bias + bias,
            ..row
        };
        let (tuning, pulls) = (&pass.frame.tuning, !(pass.only_parts || pass.is_last));
        let pull = |error: f32| {
            if pulls {
                error * tuning.substep_hz
            } else {
                0.0
            }
        };
        let hold = |direction, field, error| rigid(direction, field).pushing(pull(error));
        let bounded = |row: Row, low, high| Row {
            law: Law::Between(low, high),
            is_free: low < row.impulse && row.impulse < high,
            ..row
        };
        // What a unit impulse adds to a row's speed, over the sum of the inverse masses.
        let response = |row: &Row| {
            let (shares, [a, b]) = (vector(field::ANGULAR_SHARES), row.levers);
            row.direction.dot(row.direction) + shares.x * a * a + shares.y * b * b
        };

        let system = &mut self.system;
        let (axis, coordinate) = if family.holds_a_point() {
            let (right, up) = (Vec2::new(1.0, 0.0), Vec2::new(0.0, 1.0));
            system.add_row(hold(Some(right), field::POINT_IMPULSE, separation.x))?;
            system.add_row(hold(Some(up), field::POINT_IMPULSE + 1, separation.y))?;
            if family == Family::Hinge {
                return Ok(());
            }
            (None, get(field::ANGLE))
        } else {
            let axis = vector(field::AXIS);
            if family.holds_a_line() {
                let error = axis.cross(separation);
                system.add_row(hold(Some(axis.left()), field::SIDE_IMPULSE, error))?;
            }
            if family == Family::Prismatic {
                system.add_row(hold(None, field::ANGLE_IMPULSE, get(field::ANGLE)))?;
            }
            (Some(axis), axis.dot(separation))
        };

        if get(field::MAX_MOTOR_IMPULSE) > 0.0 {
            let (along, field) = match family {
                Family::Wheel => (None, field::ANGLE_IMPULSE),
                _ => (axis, field::MOTOR_IMPULSE),
            };
            let most = get(field::MAX_MOTOR_IMPULSE) * mass;
            let motor = biased(rigid(along, field), -get(field::MOTOR_SPEED));
            system.add_row(bounded(motor, -most, most))?;
        }
        let (spring, damping) = (
            rigid(axis, field::SPRING_IMPULSE),
            get(field::SPRING_DAMPING),
        );
        let has_spring = damping > 0.0 && response(&spring) > 0.0;
        if has_spring {
            let start = if pass.is_last {
                get(field::SPRING_COORDINATE)
            } else {
                coordinate
            };
            let pull = get(field::SPRING_STIFFNESS) * (start - get(field::SPRING_TARGET)) / damping;
            let weight = Weight::Of(damping * mass / response(&spring));
            system.add_row(Row {
                weight,
                ..biased(spring, pull)
            })?;
        }

        let (low, high, limit) = (
            get(field::LOW),
            get(field::HIGH),
            rigid(axis, field::LIMIT_IMPULSE),
        );
        let has_limit = high < field::NO_LIMIT;
        if low == high {
            system.add_row(limit.pushing(pull(coordinate - low)))?;
        } else if has_limit {
            // Only the limit that pushes, or else the nearer one. The other is the iteration's.
            let is_low = limit.impulse > 0.0
                || (limit.impulse == 0.0 && coordinate - low < high - coordinate);
            let (sign, room) = if is_low {
                (1.0, coordinate - low)
            } else {
                (-1.0, high - coordinate)
            };
            let limit = biased(limit, sign * room.greater(0.0) * tuning.substep_hz)
                .pushing(sign * pull(room - room.greater(0.0)));
            let (least, most) = if is_low {
                (0.0, f32::INFINITY)
            } else {
                (f32::NEG_INFINITY, 0.0)
            };
            let limit = bounded(limit, least, most);
            system.add_row(Row {
                is_free: limit.is_free || room <= 0.0,
                ..limit
            })?;
        }
        if let (Family::Distance, Some(axis), true) = (family, axis, has_spring || has_limit) {
            let side = rigid(Some(axis.left()), field::SIDE_IMPULSE);
            let law = Law::Sway(
                tuning.substep / coordinate.greater(field::SHORTEST),
                mass / response(&side),
            );
            system.add_row(Row {
                law,
                weight: Weight::Of(0.0),
                ..side
            })?;
        }
        Ok(())
    }
}
