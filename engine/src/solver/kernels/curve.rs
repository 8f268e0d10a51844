//! Near misses.
//!
//! Within a step a gap is taken to close at a steady rate. But a spinning corner curves away from a
//! face, and so does a ball's surface from a corner that it passes. So a point that is still apart is
//! given as much more room as the curve wins for it by the time that it really arrives, if it does.

use super::Frame;
use super::constraint::{Motion, Row};
use crate::base::compact;
use crate::base::lanes::Lanes;
use crate::bodies::layout::View;
use crate::contacts::field;

/// Below this many radians a step, the tangent is good to a twentieth of a percent of the radius.
const LEAST_TURN: f32 = 0.03;

/// Widens the separations of the lanes that have `moved` since the last step, as all such have.
/// `heights` are the points' and `reach` is B's centre's, along the normal: from B's centre and from
/// A's. `anchor_spin` is that of a body A that is not dynamic.
#[inline(always)]
pub(super) fn allow_for_curves<V: Lanes, L: View, const KIND: u8>(
    row: Row<V, L, KIND>,
    frame: &Frame,
    moved: V::Mask,
    heights: [V; 2],
    reach: V,
    anchor_spin: V,
) {
    let (motion, zero) = (Motion::velocity(row), V::zero());
    let [spin_a, spin_b] = motion.spins();
    let spin_a = if Row::<V, L, KIND>::ANCHORED {
        anchor_spin
    } else {
        spin_a
    };
    let spinning = moved
        & (spin_b - spin_a)
            .magnitude()
            .above(V::splat(LEAST_TURN * frame.tuning.hz));
    // Only a manifold at a corner has no slack.
    let radius = row.get(field::BALL_RADIUS);
    let passing = moved & radius.above(zero) & row.get(field::SLACK).at_most(zero);
    if V::bits(spinning | passing) == 0 {
        return;
    }
    // With this curve, the gap closes just if the path of the ball's centre comes within its radius.
    let across = motion.sliding() - spin_b * row.get(field::TANGENT_LEVER_B);
    let distance = radius + V::splat(0.5) * row.get(field::POINTS[0].separation);
    let of_ball = V::select(
        passing,
        across * across * distance / (radius * radius),
        zero,
    );
    // The last pass of a step looks one substep beyond it.
    let horizon = V::splat(frame.tuning.step + frame.tuning.substep);
    // A loop, since this seldom runs and is long.
    for (index, point) in field::POINTS.into_iter().enumerate() {
        let (separation, closing) = (row.get(point.separation), zero - motion.parting(point));
        // A rounded corner turns about the centre of its curve.
        let depth_b = zero - (heights[index] + radius);
        let of_spin = spin_b * spin_b * depth_b + spin_a * spin_a * (reach + heights[index]);
        let curve = V::select(spinning, of_spin, zero) + of_ball;
        let widened = widened(separation, closing, curve, horizon);
        row.set(point.separation, widened);
        row.set(point.start_separation, widened);
    }
}

compact! {
    /// The gap goes as separation − closing × t + curve × t² / 2.
    #[inline(always)]
    fn widened<V: Lanes>(separation: V, closing: V, curve: V, horizon: V) -> V {
        let zero = V::zero();
        let discriminant = closing * closing - (curve + curve) * separation;
        let arrival = (separation + separation) / (closing + discriminant.magnitude().root());
        let time = V::select(discriminant.above(zero), arrival.lesser(horizon), horizon);
        let helped = separation.above(zero) & closing.above(zero) & curve.above(zero);
        V::select(helped, separation + V::splat(0.5) * curve * time * time, separation)
    }
}
