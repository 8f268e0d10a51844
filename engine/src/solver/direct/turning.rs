//! What rows miss by being straight, while bodies turn within a substep.
//!
//! Both remedies here must leave a steady turn alone, or a rotor would run down, and both must take
//! energy from links that whip about, or a chain that snaps taut would throw its load. So a turn counts
//! as steady up to the rate at which the structure turns as a whole.

use super::row::{Body, Law, Row, Weight, both};
use super::system::{HOLDING_PUSH, System};
use crate::base::lanes::Lanes;
use crate::base::math::Vec2;

/// A body's path may curve this many times as much as the turn of the whole explains.
const CURVE_MARGIN: f32 = 2.0;
/// This share of a push, up to this speed, is always real, so that what hangs still has no speed. More would
/// turn the rounding of two joints that hold the same thing into forces that show.
const SLIGHT: (f32, f32) = (1.0 / 16.0, 0.01);
/// No turn of more than this in a substep, in radians, is steady.
const MOST_STEADY_TURN: f32 = 0.4;
/// Tension swings a link through some phase in a substep. It shakes from 2 rad on, and a load keeps it
/// ringing below that, so it is damped from this on.
const MOST_PHASE: f32 = 0.5;

/// How fast B leaves A along a row, at some velocities of the dynamic ones.
fn speed_along(row: &Row, bodies: &[Body], velocity: fn(&Body) -> [f32; 3]) -> f32 {
    row.speed(both(bodies, row.bodies, [0.0; 3], |body, _| {
        velocity(body).map(f64::from)
    })) as f32
}

impl System {
    /// Moves into the velocities as much of each push as the curve of a steady turn explains. Returns the
    /// angle of that turn in a substep.
    pub fn allow_for_steady_turn(&mut self, time: f32) -> f32 {
        let spin = self
            .spin_of_the_whole()
            .lesser(MOST_STEADY_TURN / time)
            .greater(-MOST_STEADY_TURN / time);
        let steady = |speed: f32, most: f32| {
            speed
                .lesser(most.greater(0.0))
                .greater(most - most.greater(0.0))
        };
        for body in self.bodies.iter_mut() {
            body.steady_spin = steady(body.before[2], spin);
        }
        for index in 0..self.rows.len() {
            let length = match self.rows.get(index + 1).map(|next| next.law) {
                Some(Law::Sway(rate, _)) => time / rate,
                _ => 0.0,
            };
            let row = &mut self.rows[index];
            if let Some(push) = &mut row.push {
                let radius = row.depths[0].abs() + row.depths[1].abs() + length;
                // A far greater error has another cause, and may never end.
                let explained = CURVE_MARGIN * 0.5 * time * spin * spin * radius;
                let kept = steady(
                    *push,
                    (2.0 * explained - push.abs()).greater(0.0).copysign(*push),
                );
                *push -= kept;
                let slight = if push.abs() <= HOLDING_PUSH {
                    (SLIGHT.0 * *push).lesser(SLIGHT.1).greater(-SLIGHT.1)
                } else {
                    0.0
                };
                (row.allowance, row.bias) = (kept, row.bias + (kept + slight));
            } else if let Law::Sway(rate, _) = row.law {
                let before = speed_along(row, &self.bodies, |body| body.before) + row.bias;
                row.allowance = -steady(before, spin * time / rate);
                row.bias += row.allowance;
            }
        }
        spin * time
    }

    /// Lets the dampers leave alone the motion that the bodies have, for the solve that ends a substep.
    /// The stored impulses were set against the dampers' own, which are still in the velocities. Without
    /// dampers, a light link would be flung by that as soon as one of its rows let go.
    pub fn damp_changes(&mut self) {
        for body in self.bodies.iter_mut() {
            body.steady_spin = body.velocity[2];
        }
        for row in self.rows.iter_mut() {
            if let Law::Sway(..) = row.law {
                row.bias = -speed_along(row, &self.bodies, |body| body.velocity);
            }
        }
    }

    /// Whether the solution bears out that the turn by this angle is steady. If so, the allowances only
    /// bend the velocities onto their chords, which adds a quarter of the angle's square to the energy until
    /// the bodies have travelled. If not, they would drive the structure as a motor does, above all
    /// through the great forces between joints that hold the same thing.
    pub fn is_steady(&self, angle: f32) -> bool {
        let work = self.rows.iter().map(|row| -row.allowance * row.impulse);
        let (mut gain, mut energy) = (f64::from(work.sum::<f32>()), 0.0);
        for (index, body) in self.bodies.iter().enumerate() {
            let velocity = self.velocity(index);
            gain += f64::from(body.damper * (body.steady_spin - velocity[2]) * velocity[2]);
            body.each_mass(|axis, mass| {
                let before = body.momentum[axis] / mass;
                let change = f64::from(velocity[axis]) - before;
                energy += 0.5 * mass * before * before;
                gain -= 0.5 * mass * change * change;
            });
        }
        gain <= f64::from(CURVE_MARGIN * 0.25 * angle * angle) * energy
    }

    /// The share of the solved pushes that takes the most energy from these velocities. A short rope that
    /// swings about holds its load by pushes alone, and the load would otherwise gather speed in one place.
    pub fn braking_share(&self, velocity_of: impl Fn(&Body) -> [f32; 3]) -> f32 {
        // With what the pushes do to the ground, a common speed of all counts for nothing.
        let on_ground = self
            .rows
            .iter()
            .map(|row| f64::from(row.ground) * f64::from(row.impulse));
        let (mut against, mut size) = (-on_ground.sum::<f64>(), 0.0);
        for (index, body) in self.bodies.iter().enumerate() {
            let (velocity, push) = (velocity_of(body), self.velocity(index));
            body.each_mass(|axis, mass| {
                against -= mass * f64::from(push[axis] * velocity[axis]);
                size += mass * f64::from(push[axis] * push[axis]);
            });
        }
        if against > 0.0 {
            (against / size).min(1.0) as f32
        } else {
            0.0
        }
    }

    /// The spin that best fits the velocities of the centres, whatever their masses.
    fn spin_of_the_whole(&self) -> f32 {
        let share = 1.0 / self.bodies.len() as f32;
        let middle = self
            .bodies
            .iter()
            .fold(Vec2::ZERO, |sum, body| sum + body.center * share);
        let (first, mut moment, mut spread) = (self.bodies[0].before, 0.0, 0.0);
        for body in self.bodies.iter() {
            let arm = body.center - middle;
            moment += arm.cross(Vec2::new(
                body.before[0] - first[0],
                body.before[1] - first[1],
            ));
            spread += arm.dot(arm);
        }
        if spread > 0.0 {
            moment / spread
        } else {
            first[2]
        }
    }

    /// Tension swings a light link back into line, and the rows see that only in the next substep. If
    /// it would swing past the line by then, it would shake ever harder. So the part of that geometric
    /// stiffness that the link's own inertia cannot take is taken implicitly, which is a damper.
    /// Returns whether a damper has had to grow much.
    pub fn damp(&mut self, time: f32) -> bool {
        let mut grew = false;
        let mut grow = |damper: &mut f32, needed: f32, mass: f32| {
            if needed - mass > *damper {
                grew |= needed > 2.0 * (*damper + mass);
                *damper = needed - mass;
            }
        };
        let (bodies, mut tension) = (&mut *self.bodies, 0.0f32);
        for row in self.rows.iter_mut() {
            for (side, sign) in [(0, -1.0), (1, 1.0)] {
                if let Some(body) = bodies.get_mut(row.bodies[side] as usize) {
                    body.stiffness += sign * row.depths[side] * row.impulse;
                }
            }
            if let (Law::Sway(rate, mass), Weight::Of(damper)) = (row.law, &mut row.weight) {
                grow(damper, rate * tension.abs(), mass);
            }
            tension = row.impulse;
        }
        for body in self.bodies.iter_mut() {
            let needed =
                time * core::mem::take(&mut body.stiffness).abs() / (MOST_PHASE * MOST_PHASE);
            grow(&mut body.damper, needed, body.inertia);
        }
        grew
    }
}
