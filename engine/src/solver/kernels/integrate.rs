//! The passes over the bodies: semi-implicit Euler, with the pose changed once a step.

use super::{Frame, OverBodies};
use crate::base::compact;
use crate::base::lanes::Lanes;
use crate::base::math::ROUNDER;
use crate::bodies::layout::{Cursor, Group};
use crate::bodies::number;
use core::f32::consts::{FRAC_1_PI, PI};

/// Speeds below this become zero, so that damping does not end in denormals.
const NEGLIGIBLE_SPEED: f32 = 1e-12;

/// Up to this angle, in radians, two terms of the series give the sine to the last bit of 1.
const SMALL_TURN: f32 = 0.08;

/// What one substep does to a velocity, apart from contacts.
struct Drive<V> {
    gain: [V; 3],
    linear_decay: V,
    angular_decay: V,
}

impl<V: Lanes> Drive<V> {
    compact! {
        /// # Safety
        /// As for [`OverBodies::apply`].
        #[inline(always)]
        unsafe fn load<L: Cursor>(cursor: &L, frame: &Frame, first: usize) -> Self {
            let (zero, substep) = (V::zero(), V::splat(frame.tuning.substep));
            // SAFETY: the caller vouches for the rows.
            let [mass, inertia, linear_decay, angular_decay] = unsafe { cursor.load::<V>(Group::Mass) };
            let (dynamic, gravity) = (mass.above(zero), frame.tuning.gravity);
            let gain = if frame.forces {
                // SAFETY: as above.
                let [x, y, torque, _] = unsafe { cursor.load::<V>(Group::Force) };
                let moving = &frame.bodies.moving;
                let scale = if moving.scaled {
                    // SAFETY: as above; the column has every row once it is in use.
                    unsafe { V::load(moving.gravity_scales.raw().add(first).cast()) }
                } else {
                    V::splat(1.0)
                };
                let pull_x = V::select(dynamic, scale * V::splat(gravity.x), zero) + mass * x;
                let pull_y = V::select(dynamic, scale * V::splat(gravity.y), zero) + mass * y;
                [
                    substep * pull_x,
                    substep * pull_y,
                    substep * (inertia * torque),
                ]
            } else {
                let fall = gravity * frame.tuning.substep;
                [
                    V::select(dynamic, V::splat(fall.x), zero),
                    V::select(dynamic, V::splat(fall.y), zero),
                    zero,
                ]
            };
            Self {
                gain,
                linear_decay,
                angular_decay,
            }
        }
    }

    compact! {
        #[inline(always)]
        fn accelerate(&self, [x, y, spin, _]: [V; 4]) -> [V; 4] {
            let [gain_x, gain_y, gain_spin] = self.gain;
            [
                (x + gain_x) * self.linear_decay,
                (y + gain_y) * self.linear_decay,
                (spin + gain_spin) * self.angular_decay,
                V::zero(),
            ]
        }
    }
}

compact! {
    /// `base + factor × change`, for the three numbers of a motion.
    #[inline(always)]
    fn added<V: Lanes>(base: [V; 4], factor: f32, change: [V; 4]) -> [V; 4] {
        let factor = V::splat(factor);
        [
            base[0] + factor * change[0],
            base[1] + factor * change[1],
            base[2] + factor * change[2],
            V::zero(),
        ]
    }
}

/// The cosine and sine of an angle. Which formula a lane gets depends on its own angle alone.
#[inline(always)]
pub(crate) fn turn<V: Lanes>(angle: V) -> (V, V) {
    let (one, squared) = (V::splat(1.0), angle * angle);
    let cos = one + squared * (V::splat(-0.5) + squared * V::splat(1.0 / 24.0));
    let sin = angle + angle * squared * V::splat(-1.0 / 6.0);
    let wide = squared.above(V::splat(SMALL_TURN * SMALL_TURN));
    if V::bits(wide) == 0 {
        return (cos, sin);
    }
    let (wide_cos, wide_sin) = wide_turn(angle);
    (
        V::select(wide, wide_cos, cos),
        V::select(wide, wide_sin, sin),
    )
}

/// From the [5/4] Padé approximant of the half angle's tangent.
#[inline(always)]
fn wide_turn<V: Lanes>(angle: V) -> (V, V) {
    let half = angle * V::splat(0.5);
    let periods = (half * V::splat(FRAC_1_PI) + V::splat(ROUNDER)) - V::splat(ROUNDER);
    let x = (half - periods * V::splat(PI))
        .lesser(V::splat(2.0))
        .greater(V::splat(-2.0));
    let (one, x2) = (V::splat(1.0), x * x);
    let rise = x * (one + x2 * (V::splat(-1.0 / 9.0) + x2 * V::splat(1.0 / 945.0)));
    let run = one + x2 * (V::splat(-4.0 / 9.0) + x2 * V::splat(1.0 / 63.0));
    let scale = one / (run * run + rise * rise);
    (
        (run * run - rise * rise) * scale,
        (rise + rise) * run * scale,
    )
}

compact! {
    #[inline(always)]
    fn snap<V: Lanes>(speed: V) -> V {
        V::select(
            speed.magnitude().at_most(V::splat(NEGLIGIBLE_SPEED)),
            V::zero(),
            speed,
        )
    }
}

compact! {
    #[inline(always)]
    fn squared_speed<V: Lanes>([x, y, spin, _]: [V; 4], radius: V) -> V {
        x * x + y * y + (spin * radius) * (spin * radius)
    }
}

compact! {
    /// Ends a body's step. Returns whether any lane may not be finite.
    ///
    /// # Safety
    /// As for [`OverBodies::apply`].
    #[inline(always)]
    unsafe fn finish<V: Lanes, L: Cursor>(
        cursor: &L,
        frame: &Frame,
        first: usize,
        velocity: [V; 4],
        travel: [V; 4],
    ) -> bool {
        let zero = V::zero();
        // SAFETY: the rows exist in every column, and are this thread's.
        unsafe {
            let previous @ [x, y, cos, sin] = cursor.load::<V>(Group::Pose);
            let (x, y) = (x + travel[0], y + travel[1]);
            let (by_cos, by_sin) = turn(travel[2]);
            // One Newton step towards unit length, which undoes the last step's rounding.
            let scale = V::splat(1.5) - V::splat(0.5) * (cos * cos + sin * sin);
            let (cos, sin) = (cos * scale, sin * scale);
            let (cos, sin) = (cos * by_cos - sin * by_sin, sin * by_cos + cos * by_sin);
            // A sum that overflows by itself is a false alarm, which the caller finds out.
            let zero_if_finite = ((x + y) + (velocity[0] + velocity[1]) + velocity[2]) * zero;
            let velocity = if frame.snap {
                [
                    snap(velocity[0]),
                    snap(velocity[1]),
                    snap(velocity[2]),
                    zero,
                ]
            } else {
                velocity
            };
            if frame.streaming {
                cursor.stream(Group::Previous, previous);
            } else {
                cursor.store(Group::Previous, previous);
            }
            cursor.store(Group::Pose, [x, y, cos, sin]);
            cursor.store(Group::Velocity, velocity);
            if frame.forces {
                cursor.store(Group::Force, [zero; 4]);
            }
            if cfg!(feature = "sleep") && frame.tuning.sleep {
                let numbers = &frame.bodies.moving.numbers;
                let radius = V::load(numbers[number::RADIUS].raw().add(first));
                let timer = numbers[number::STILL].raw().add(first);
                // Being pushed out of an overlap is motion too, though it leaves no velocity.
                let pushed =
                    squared_speed(travel, radius) * V::splat(0.25 * frame.tuning.hz * frame.tuning.hz);
                let [inverse_mass, ..] = cursor.load::<V>(Group::Mass);
                let dynamic = inverse_mass.above(zero);
                let limit = V::select(
                    dynamic,
                    V::splat(frame.tuning.sleep_speed * frame.tuning.sleep_speed),
                    zero,
                );
                let still = squared_speed(velocity, radius)
                    .greater(pushed)
                    .at_most(limit);
                V::select(still, V::load(timer) + V::splat(frame.tuning.step), zero).store(timer);
            }
            V::bits(zero_if_finite.at_most(zero)) != (1 << V::WIDTH) - 1
        }
    }
}

/// Defines a pass over the bodies.
macro_rules! pass {
    ($(#[$doc:meta])* $name:ident, |$cursor:ident, $frame:ident, $first:ident| $body:block) => {
        $(#[$doc])*
        #[derive(Clone, Copy)]
        pub(super) struct $name;

        impl OverBodies for $name {
            #[inline(always)]
            unsafe fn apply<V: Lanes, L: Cursor>(self, $cursor: &L, $frame: &Frame, $first: usize) -> bool {
                // SAFETY: the caller vouches for the rows.
                unsafe { $body }
            }
        }
    };
}

#[derive(Clone, Copy)]
pub(super) struct Coast<const PLAIN: bool>;

impl<const PLAIN: bool> OverBodies for Coast<PLAIN> {
    const PLAIN: bool = PLAIN;

    #[inline(always)]
    unsafe fn apply<V: Lanes, L: Cursor>(self, cursor: &L, frame: &Frame, first: usize) -> bool {
        // SAFETY: the caller vouches for the rows.
        unsafe {
            let drive = Drive::<V>::load(cursor, frame, first);
            let mut velocity = drive.accelerate(cursor.load(Group::Velocity));
            let mut travel = added([V::splat(-0.0); 4], frame.tuning.substep, velocity);
            for _ in 1..frame.tuning.substeps {
                velocity = drive.accelerate(velocity);
                travel = added(travel, frame.tuning.substep, velocity);
            }
            finish(cursor, frame, first, velocity, travel)
        }
    }
}

pass!(Start, |cursor, frame, first| {
    let free = Drive::<V>::load(cursor, frame, first).accelerate(cursor.load(Group::Velocity));
    cursor.store(Group::Velocity, free);
    cursor.store(Group::FREE_VELOCITY, free);
    cursor.store(Group::Travel, [V::zero(); 4]);
    false
});

pass!(
    /// While the Jacobians stay fixed, applying every contact's impulse again adds to a body just
    /// what the contacts added in the last substep, so the contacts need not be visited.
    Restart,
    |cursor, frame, first| {
        let velocity = cursor.load(Group::Velocity);
        let from_contacts = added(velocity, -1.0, cursor.load(Group::FREE_VELOCITY));
        let free = Drive::<V>::load(cursor, frame, first).accelerate(velocity);
        cursor.store(Group::FREE_VELOCITY, free);
        cursor.store(Group::Velocity, added(free, 1.0, from_contacts));
        false
    }
);

pass!(Advance, |cursor, frame, _first| {
    let travel = cursor.load::<V>(Group::Travel);
    let velocity = cursor.load(Group::Velocity);
    cursor.store(Group::Travel, added(travel, frame.tuning.substep, velocity));
    false
});

pass!(Finish, |cursor, frame, first| {
    finish::<V, L>(
        cursor,
        frame,
        first,
        cursor.load(Group::Velocity),
        cursor.load(Group::Travel),
    )
});

#[cfg(test)]
mod tests {
    #[test]
    fn a_turn_is_right_at_any_spin() {
        for step in -2000..2000 {
            let angle = step as f32 * 0.01;
            let (cos, sin) = super::turn(angle);
            let bound = if angle.abs() < 1.0 { 3e-7 } else { 3e-5 };
            assert!(
                (cos - angle.cos()).abs() < bound && (sin - angle.sin()).abs() < bound,
                "{angle}"
            );
        }
    }
}
