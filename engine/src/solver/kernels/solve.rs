//! The passes of both solvers over a contact.
//!
//! A point that is still apart may close its gap within the substep, and no more.

use super::constraint::{Motion, Row};
use super::{Frame, OverContacts};
use crate::base::lanes::Lanes;
use crate::bodies::layout::View;
use crate::contacts::field;

/// The fastest that `Soft` pushes an overlap apart, in m/s.
const MAX_PUSH_SPEED: f32 = 3.0;
/// The share of an overlap that one position iteration of `Impulse` removes.
const CORRECTION_SHARE: f32 = 0.2;
/// The overlap that it leaves, so that resting contacts do not flicker, in metres.
const ALLOWED_OVERLAP: f32 = 0.002;
const MAX_CORRECTION: f32 = 0.2;
/// Two points that rebound together need a few rounds, or a box that lands flat would spin.
const BOUNCE_ROUNDS: usize = 4;

/// Defines a pass over the contacts that finds none parted.
macro_rules! pass {
    ($name:ident, |$pass:tt, $row:ident, $frame:tt| $body:block) => {
        impl OverContacts for $name {
            #[inline(always)]
            fn apply<V: Lanes, L: View, const KIND: u8>(self, $row: Row<V, L, KIND>, $frame: &Frame, _: usize) -> u32 {
                let $pass = self;
                $body
                0
            }
        }
    };
}

#[derive(Clone, Copy)]
pub(super) struct WarmStart;

pass!(WarmStart, |_, row, _| {
    let mut motion = Motion::velocity(row);
    each_point!(|_, point| {
        motion.push(point, row.get(point.impulse));
    });
    motion.finish_with_friction(row.get(field::TANGENT_IMPULSE));
});

#[derive(Clone, Copy)]
pub(super) struct Push;

pass!(Push, |_, row, frame| {
    let tuning = &frame.tuning;
    let softness = if Row::<V, L, KIND>::ANCHORED {
        tuning.anchored
    } else {
        tuning.pair
    };
    let mut motion = Motion::velocity(row);
    each_point!(|_, point| {
        let (separation, old) = (row.get(point.separation), row.get(point.impulse));
        let apart = separation.above(V::zero());
        let rate = V::select(apart, V::splat(tuning.substep_hz), V::splat(softness.rate));
        let gain = V::select(apart, V::splat(1.0), V::splat(softness.gain));
        let bias = (rate * separation).greater(V::splat(-MAX_PUSH_SPEED));
        let mass = gain * row.get(point.mass);
        let new = ((gain * old - mass * bias) - mass * motion.parting(point)).greater(V::zero());
        row.set(point.impulse, new);
        motion.push(point, new - old);
    });
    motion.finish();
});

#[derive(Clone, Copy)]
pub(super) struct Relax {
    pub elapsed: f32,
    pub first: bool,
}

pass!(Relax, |pass, row, frame| {
    if pass.elapsed > 0.0 {
        let travel = Motion::travel(row, pass.elapsed);
        each_point!(|_, point| {
            row.set(
                point.separation,
                row.get(point.start_separation) + travel.parting(point),
            );
        });
    }
    let kept = V::splat(if pass.first { 0.0 } else { 1.0 });
    let mut motion = Motion::velocity(row);
    let mut load = V::splat(-0.0);
    each_point!(|_, point| {
        let (old, mass) = (row.get(point.impulse), row.get(point.mass));
        let bias = row.get(point.separation).greater(V::zero()) * V::splat(frame.tuning.substep_hz);
        let new = ((old - mass * bias) - mass * motion.parting(point)).greater(V::zero());
        row.set(point.impulse, new);
        row.set(point.total, kept * row.get(point.total) + new);
        motion.push(point, new - old);
        load = load + new;
    });
    let (old, limit) = (
        row.get(field::TANGENT_IMPULSE),
        row.get(field::FRICTION) * load,
    );
    let new = (old - row.get(field::TANGENT_MASS) * motion.sliding())
        .lesser(limit)
        .greater(V::zero() - limit);
    row.set(field::TANGENT_IMPULSE, new);
    row.set(
        field::TANGENT_TOTAL,
        kept * row.get(field::TANGENT_TOTAL) + new,
    );
    motion.finish_with_friction(new - old);
});

/// Restitution. Its impulses are not carried into the next step.
#[derive(Clone, Copy)]
pub(super) struct Bounce;

pass!(Bounce, |_, row, _| {
    let mut motion = Motion::velocity(row);
    let zero = V::zero();
    // A point that was never pushed has not been hit yet.
    let mut masses = [zero; 2];
    each_point!(|index, point| {
        let hit = row.get(point.rebound).above(zero) & row.get(point.total).above(zero);
        masses[index] = V::select(hit, row.get(point.mass), zero);
    });
    for _ in 0..if Row::<V, L, KIND>::ROUND {
        1
    } else {
        BOUNCE_ROUNDS
    } {
        each_point!(|index, point| {
            let old = row.get(point.total);
            let impulse = (masses[index] * (row.get(point.rebound) - motion.parting(point)))
                .greater(zero - old);
            row.set(point.total, old + impulse);
            motion.push(point, impulse);
        });
    }
    motion.finish();
});

#[derive(Clone, Copy)]
pub(super) struct Correct;

pass!(Correct, |_, row, frame| {
    let mut travel = Motion::travel(row, frame.tuning.step);
    each_point!(|_, point| {
        let overlap =
            V::splat(-ALLOWED_OVERLAP) - (row.get(point.start_separation) + travel.parting(point));
        let correction = (V::splat(CORRECTION_SHARE) * overlap)
            .greater(V::zero())
            .lesser(V::splat(MAX_CORRECTION));
        travel.push(point, row.get(point.mass) * correction);
    });
    travel.finish();
});
