//! The passes of both solvers over a contact.
//!
//! A point that is still apart may close its gap within the substep, and no more.

use super::constraint::{Motion, Row, each_point, linear_response};
use super::{Frame, OverContacts};
use crate::base::lanes::Lanes;
use crate::bodies::layout::View;
use crate::contacts::field::{self, POINTS};

/// The share of an overlap that one position iteration of `Impulse` removes.
const CORRECTION_SHARE: f32 = 0.2;
/// The overlap that it leaves, so that resting contacts do not flicker: as a share of how far the
/// point is from B's centre, and at most in metres.
const ALLOWED_OVERLAP: (f32, f32) = (0.004, 0.002);
const MAX_CORRECTION: f32 = 0.2;
/// At most about this share of a step's load is left unanswered by the velocity iterations.
const FLEX: f32 = 0.5;

/// Two points whose equations are more alike than this are one point, up to rounding.
const LEAST_DETERMINANT: f32 = 1e-3;

/// Defines a pass over the contacts that finds none parted.
macro_rules! pass {
    ($name:ident $(<$flag:ident>)?, |$pass:tt, $row:ident, $frame:tt| $body:block) => {
        impl $(<const $flag: bool>)? OverContacts for $name $(<$flag>)? {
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

pass!(WarmStart, |_, row, frame| {
    if Row::<V, L, KIND>::ANCHORED && frame.is_bouncy() {
        note_rebound_gain(row);
    }
    let mut motion = Motion::velocity(row);
    each_point!(|_, point| {
        motion.push(point, row.get(point.impulse));
    });
    if frame.has_treads() {
        motion.roll(row.get(field::ROLLING_IMPULSE));
    }
    motion.finish_with_friction(row.get(field::TANGENT_IMPULSE));
});

/// The rebound was read before the step's gravity and forces acted. See [`rebound`].
#[inline(always)]
fn note_rebound_gain<V: Lanes, L: View, const KIND: u8>(row: Row<V, L, KIND>) {
    let (free, mut gain) = (Motion::free(row), V::zero());
    each_point!(|_, point| {
        let before = row.get(point.rebound);
        let after = V::zero() - row.get(field::RESTITUTION) * free.parting(point);
        gain = V::select(before.above(V::zero()), after - before, gain);
    });
    row.set(field::REBOUND_GAIN, gain);
}

/// The speed at which a point should leave a body that is not dynamic, so that an elastic bounce
/// keeps its energy. A body moves at the speed that it has after each substep's gravity, so it must
/// be reflected from that speed too. It must also pay for being lifted out of an overlap.
#[inline(always)]
fn rebound<V: Lanes, L: View, const KIND: u8>(
    row: Row<V, L, KIND>,
    frame: &Frame,
    read: V,
    lifted: V,
) -> V {
    let substeps = lifted * row.get(field::RESTITUTION) * V::splat(frame.tuning.substep_hz) / read;
    let corrected = read + row.get(field::REBOUND_GAIN) * (V::splat(1.0) - substeps);
    V::select(read.above(V::zero()), corrected.greater(V::zero()), read)
}

/// Shifts load from one point to the other, which turns the bodies without parting them. One point
/// at a time would take hundreds of iterations to do that under a tall, thin body.
#[inline(always)]
fn rock<V: Lanes, L: View, const KIND: u8>(
    row: Row<V, L, KIND>,
    frame: &Frame,
    motion: &mut Motion<V, L, KIND>,
) {
    let ([first, second], zero) = (POINTS, V::zero());
    let width = row.get(first.lever_b) - row.get(second.lever_b);
    let response =
        (row.get(field::INVERSE_INERTIA_A) + row.get(field::INVERSE_INERTIA_B)) * width * width;
    let room = row.get(first.separation).greater(zero) - row.get(second.separation).greater(zero);
    let uneven =
        motion.parting(first) - motion.parting(second) + room * V::splat(frame.tuning.substep_hz);
    let loads = [row.get(first.impulse), row.get(second.impulse)];
    let wanted = V::select(response.above(zero), uneven / response, zero);
    let shift = wanted.lesser(loads[0]).greater(zero - loads[1]);
    row.set(first.impulse, loads[0] - shift);
    row.set(second.impulse, loads[1] + shift);
    row.set(first.total, row.get(first.total) - shift);
    row.set(second.total, row.get(second.total) + shift);
    motion.push(first, zero - shift);
    motion.push(second, shift);
}

#[inline(always)]
fn resist_rolling<V: Lanes, L: View, const KIND: u8>(
    row: Row<V, L, KIND>,
    motion: &mut Motion<V, L, KIND>,
    load: V,
) {
    let ([mut spin_a, spin_b], zero) = (motion.spins(), V::zero());
    if Row::<V, L, KIND>::ANCHORED {
        spin_a = row.get(field::ANCHOR_SPIN);
    }
    let response = row.get(field::INVERSE_INERTIA_A) + row.get(field::INVERSE_INERTIA_B);
    let old = row.get(field::ROLLING_IMPULSE);
    let limit = row.get(field::ROLLING) * load;
    let wanted = V::select(
        response.above(zero),
        old - (spin_b - spin_a) / response,
        zero,
    );
    let new = wanted.lesser(limit).greater(zero - limit);
    row.set(field::ROLLING_IMPULSE, new);
    motion.roll(new - old);
}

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
        let bias = (rate * separation).greater(V::splat(-tuning.push_speed));
        let mass = gain * row.get(point.mass);
        let new = ((gain * old - mass * bias) - mass * motion.parting(point)).greater(V::zero());
        row.set(point.impulse, new);
        motion.push(point, new - old);
    });
    motion.finish();
});

/// Without `GENERAL` it serves only `Soft` on plain surfaces, which is a tenth faster for the registers that this frees.
#[derive(Clone, Copy)]
pub(super) struct Relax<const GENERAL: bool> {
    pub elapsed: f32,
    pub first: bool,
}

pass!(Relax<GENERAL>, |pass, row, frame| {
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
    if GENERAL && cfg!(feature = "impulse") && !Row::<V, L, KIND>::ROUND && pass.elapsed == 0.0 {
        rock(row, frame, &mut motion);
    }
    let has_treads = GENERAL && frame.has_treads();
    if has_treads {
        resist_rolling(row, &mut motion, load);
    }
    let old = row.get(field::TANGENT_IMPULSE);
    let limit = row.get(field::FRICTION) * load;
    let new = (old - row.get(field::TANGENT_MASS) * motion.slipping(has_treads))
        .lesser(limit)
        .greater(V::zero() - limit);
    row.set(field::TANGENT_IMPULSE, new);
    row.set(
        field::TANGENT_TOTAL,
        kept * row.get(field::TANGENT_TOTAL) + new,
    );
    motion.finish_with_friction(new - old);
});

/// Restitution, with the friction that its push allows. Its impulses are not carried into the next step.
#[derive(Clone, Copy)]
pub(super) struct Bounce {
    pub first: bool,
    pub last: bool,
}

pass!(Bounce, |pass, row, frame| {
    let (zero, mut fastest) = (V::zero(), V::zero());
    each_point!(|_, point| {
        fastest = fastest.greater(row.get(point.rebound));
    });
    // For the other lanes the rest changes nothing but the sign of a speed of zero, which the step's end drops.
    if V::bits(fastest.above(zero)) == 0 {
        return 0;
    }
    if Row::<V, L, KIND>::ANCHORED && pass.first {
        let travel = Motion::travel(row, frame.tuning.step);
        each_point!(|_, point| {
            row.set(
                point.rebound,
                rebound(row, frame, row.get(point.rebound), travel.parting(point)),
            );
        });
    }
    let mut motion = Motion::velocity(row);
    // A point that was never pushed has not been hit yet.
    let mut masses = [zero; 2];
    each_point!(|index, point| {
        let hit = row.get(point.rebound).above(zero) & row.get(point.total).above(zero);
        masses[index] = V::select(hit, row.get(point.mass), zero);
    });
    if !Row::<V, L, KIND>::ROUND {
        bounce_together(row, &mut motion, masses);
    }
    each_point!(|index, point| {
        let old = row.get(point.total);
        let impulse =
            (masses[index] * (row.get(point.rebound) - motion.parting(point))).greater(zero - old);
        row.set(point.total, old + impulse);
        motion.push(point, impulse);
    });
    let earlier = if pass.first {
        zero
    } else {
        row.get(field::BOUNCED)
    };
    let bounced = earlier + motion.pushed();
    row.set(field::BOUNCED, bounced);
    // Until the last round bodies spin in ways that the others undo, and friction must not act on that.
    let limit = row.get(field::FRICTION)
        * if pass.last {
            bounced.greater(zero)
        } else {
            zero
        };
    let friction = (zero - row.get(field::TANGENT_MASS) * motion.slipping(frame.has_treads()))
        .lesser(limit)
        .greater(zero - limit);
    let total = row.get(field::TANGENT_TOTAL);
    row.set(
        field::TANGENT_TOTAL,
        V::select(limit.above(zero), total + friction, total),
    );
    motion.finish_with_friction(friction);
});

/// Gives two points that rebound the impulses that are right for both at once, where neither pulls.
/// One after the other they would take many rounds, and a box that lands flat would spin.
#[inline(always)]
fn bounce_together<V: Lanes, L: View, const KIND: u8>(
    row: Row<V, L, KIND>,
    motion: &mut Motion<V, L, KIND>,
    masses: [V; 2],
) {
    let ([first, second], zero, one) = (POINTS, V::zero(), V::splat(1.0));
    let mut coupling = linear_response(row)
        + row.get(field::INVERSE_INERTIA_B) * row.get(first.lever_b) * row.get(second.lever_b);
    if !Row::<V, L, KIND>::ANCHORED {
        coupling = coupling
            + row.get(field::INVERSE_INERTIA_A) * row.get(first.lever_a) * row.get(second.lever_a);
    }
    let alone = [
        masses[0] * (row.get(first.rebound) - motion.parting(first)),
        masses[1] * (row.get(second.rebound) - motion.parting(second)),
    ];
    let shares = [masses[0] * coupling, masses[1] * coupling];
    let determinant = one - shares[0] * shares[1];
    let impulses = [
        (alone[0] - shares[0] * alone[1]) / determinant,
        (alone[1] - shares[1] * alone[0]) / determinant,
    ];
    let least = (row.get(first.total) + impulses[0]).lesser(row.get(second.total) + impulses[1]);
    let holds = determinant.above(V::splat(LEAST_DETERMINANT)) & least.above(zero);
    each_point!(|index, point| {
        let impulse = V::select(holds, impulses[index], zero);
        row.set(point.total, row.get(point.total) + impulse);
        motion.push(point, impulse);
    });
}

#[derive(Clone, Copy)]
pub(super) struct Correct;

pass!(Correct, |_, row, frame| {
    let mut travel = Motion::travel(row, frame.tuning.step);
    let reach = row.get(field::TANGENT_LEVER_B).magnitude();
    let allowed = (reach * V::splat(ALLOWED_OVERLAP.0)).lesser(V::splat(ALLOWED_OVERLAP.1));
    // Both points are read before either is pushed, or a level body would be tilted.
    let mut overlaps = [V::zero(); 2];
    each_point!(|index, point| {
        overlaps[index] =
            V::zero() - allowed - (row.get(point.start_separation) + travel.parting(point));
    });
    if !Row::<V, L, KIND>::ROUND {
        overlaps = without_flex(row, frame, overlaps);
    }
    each_point!(|index, point| {
        let correction = (V::splat(CORRECTION_SHARE) * overlaps[index])
            .greater(V::zero())
            .lesser(V::splat(MAX_CORRECTION));
        travel.push(point, row.get(point.mass) * correction);
    });
    travel.finish();
});

/// Of two loaded points, the one that bears more sinks further, and comes back when that ends.
/// Correcting the difference would ratchet a swaying column over.
#[inline(always)]
fn without_flex<V: Lanes, L: View, const KIND: u8>(
    row: Row<V, L, KIND>,
    frame: &Frame,
    mut overlaps: [V; 2],
) -> [V; 2] {
    let lighter = row
        .get(POINTS[0].impulse)
        .lesser(row.get(POINTS[1].impulse));
    let shallower = overlaps[0].lesser(overlaps[1]);
    each_point!(|index, point| {
        let flex = (row.get(point.impulse) - lighter) / row.get(point.mass)
            * V::splat(FLEX * frame.tuning.step);
        let rest = (overlaps[index] - flex).greater(shallower);
        overlaps[index] = V::select(lighter.above(V::zero()), rest, overlaps[index]);
    });
    overlaps
}
