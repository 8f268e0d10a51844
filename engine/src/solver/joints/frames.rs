//! Where a joint's anchors and axis are as its bodies move, and what its impulses do from there.
//!
//! Unlike a contact's, they follow the bodies in every substep, or a whirled chain would fly apart.

use super::row::{Motion, Row, Source, Wrench};
use crate::base::lanes::Lanes;
use crate::base::wide_math::WideVec;
use crate::bodies::layout::Group;
use crate::joints::{Family, field, unwrapped};
use crate::solver::kernels::turn;

/// A joint starts cold after its lever has turned by more than the first of these in a substep, and
/// its warm start would turn the body by more than the second in the next. In radians.
const WILD_TURN: (f32, f32) = (0.8, 0.1);

/// What a cold start forgets. A plain hinge has only the first four.
const COLD: [usize; 9] = [
    field::POINT_IMPULSE,
    field::POINT_IMPULSE + 1,
    field::OWED_TORQUES,
    field::OWED_TORQUES + 1,
    field::SPRING_IMPULSE,
    field::MOTOR_IMPULSE,
    field::LIMIT_IMPULSE,
    field::OWED_IMPULSE,
    field::OWED_IMPULSE + 1,
];

/// Reads the bodies' poses, once a step.
#[inline(always)]
pub(super) fn start<V: Lanes>(row: Row<V>, poses: &Source) {
    let (a, b) = (
        row.gather(poses, Group::Pose, 0),
        row.gather(poses, Group::Pose, 1),
    );
    let (turn_a, turn_b) = (WideVec::new(a[2], a[3]), WideVec::new(b[2], b[3]));
    let [local_a, local_b] = row.both_vectors(field::LOCAL_ANCHORS);
    let anchors = [turn_a.turn(local_a), turn_b.turn(local_b)];
    let offset = WideVec::new(b[0] - a[0], b[1] - a[1]);
    row.set_vector(field::START_ANCHORS, anchors[0]);
    row.set_vector(field::START_ANCHORS + 2, anchors[1]);
    row.set_vector(field::START_OFFSET, offset);
    set_anchors(row, anchors, offset);
    row.set_vector(field::EARLIER_IMPULSE, WideVec::zero());
    if row.family == Family::Hinge {
        return;
    }
    row.set(field::EARLIER_TWIST, V::zero());
    if row.family.holds_a_line() {
        let axis = turn_a.turn(row.vector(field::LOCAL_AXIS));
        row.set_vector(field::START_AXIS, axis);
        row.set_vector(field::AXIS, axis);
    }
    if matches!(row.family, Family::DrivenHinge | Family::Prismatic) {
        let reference = row.vector(field::REFERENCE);
        let mut angle = reference.turn_back(turn_a.turn_back(turn_b)).angle();
        if row.family == Family::DrivenHinge {
            // Between limits it goes on from the last step's, so that it cannot flip at half a turn.
            // Otherwise a spring takes the short way round.
            let low = row.get(field::LOW);
            let last = row
                .get(field::ANGLE)
                .greater(low)
                .lesser(row.get(field::HIGH));
            let limited = low.above(V::splat(-field::NO_LIMIT));
            angle = unwrapped(
                angle,
                V::select(limited, last, row.get(field::SPRING_TARGET)),
            );
        }
        row.set(field::START_ANGLE, angle);
        row.set(field::ANGLE, angle);
    }
}

/// Follows the bodies to where they have travelled in this step.
#[inline(always)]
fn follow<V: Lanes>(row: Row<V>, [a, b]: [Motion<V>; 2]) {
    let ((cos_a, sin_a), (cos_b, sin_b)) = (turn(a.angular), turn(b.angular));
    let (turn_a, turn_b) = (WideVec::new(cos_a, sin_a), WideVec::new(cos_b, sin_b));
    let [start_a, start_b] = row.both_vectors(field::START_ANCHORS);
    let offset = row.vector(field::START_OFFSET) + (b.linear - a.linear);
    set_anchors(row, [turn_a.turn(start_a), turn_b.turn(start_b)], offset);
    if row.family.holds_a_line() {
        row.set_vector(field::AXIS, turn_a.turn(row.vector(field::START_AXIS)));
    }
    if matches!(row.family, Family::DrivenHinge | Family::Prismatic) {
        row.set(
            field::ANGLE,
            row.get(field::START_ANGLE) + (b.angular - a.angular),
        );
    }
}

/// The same, noting what that changes in the joint's whole impulse.
///
/// `Restart` repeats the last substep's change of velocity, which was made with the old anchors.
/// Adding the difference gives a true warm start, and spares every other pass from keeping the
/// joints' impulses out of that change.
#[inline(always)]
pub(super) fn follow_and_owe<V: Lanes>(row: Row<V>, travel: [Motion<V>; 2]) {
    let before = whole_impulse(row);
    follow(row, travel);
    let after = whole_impulse(row);
    row.set(field::OWED_TORQUES, after.angular[0] - before.angular[0]);
    row.set(
        field::OWED_TORQUES + 1,
        after.angular[1] - before.angular[1],
    );
    if !row.family.holds_a_point() {
        row.set_vector(field::OWED_IMPULSE, after.linear - before.linear);
    }
}

/// Drops the impulses of the lanes that turn too fast for a warm start: there it would feed the very
/// turning that spoils it, without bound. That happens when joints contradict each other, or when a
/// joined body is put far away. `turns` are the bodies' in this substep.
#[inline(always)]
pub(super) fn start_cold_if_wild<V: Lanes>(
    row: Row<V>,
    turns: [V; 2],
    substep: f32,
    free: &Source,
) {
    let (debt, most_turn, one) = (owed(row), V::splat(WILD_TURN.0), V::splat(1.0));
    let fast_a = turns[0].magnitude().above(most_turn);
    let fast_b = turns[1].magnitude().above(most_turn);
    let squared_debt = debt.linear.dot(debt.linear);
    if V::bits(fast_a | fast_b | squared_debt.above(one)) == 0 {
        return;
    }
    let shares = row.both(field::ANGULAR_SHARES);
    let most_spin = V::splat(WILD_TURN.1 / substep);
    let mut wild = (fast_a & (shares[0] * debt.angular[0]).magnitude().above(most_spin))
        | (fast_b & (shares[1] * debt.angular[1]).magnitude().above(most_spin));
    if !row.family.holds_a_point() {
        // A short rod swings round without turning its bodies.
        let held = whole_impulse(row).linear * most_turn;
        wild = wild | squared_debt.above(held.dot(held).greater(one));
    }
    if V::bits(wild) == 0 {
        return;
    }
    let (mut given, zero) = (whole_impulse(row), V::zero());
    given.linear = given.linear - debt.linear;
    given.angular[0] = given.angular[0] - debt.angular[0];
    given.angular[1] = given.angular[1] - debt.angular[1];
    // What the bodies have been given counts as their own from here on, so `Restart` does not repeat it.
    let before = [row.motion(free, 0), row.motion(free, 1)];
    let mut after = before;
    row.apply(&mut after, given);
    for side in 0..2 {
        let (old, new) = (before[side], after[side]);
        let linear = WideVec::select(wild, new.linear, old.linear);
        let angular = V::select(wild, new.angular, old.angular);
        row.set_motion(free, side, Motion { linear, angular });
    }
    let is_plain = row.family == Family::Hinge;
    for &field in &COLD[..if is_plain { 4 } else { COLD.len() }] {
        row.set(field, V::select(wild, zero, row.get(field)));
    }
}

#[inline(always)]
pub(super) fn owed<V: Lanes>(row: Row<V>) -> Wrench<V> {
    Wrench {
        linear: if row.family.holds_a_point() {
            WideVec::zero()
        } else {
            row.vector(field::OWED_IMPULSE)
        },
        angular: row.both(field::OWED_TORQUES),
    }
}

/// All that the joint applies in a substep.
#[inline(always)]
pub(super) fn whole_impulse<V: Lanes>(row: Row<V>) -> Wrench<V> {
    let (linear, twist) = impulse_and_twist(row);
    at_anchors(row, linear, twist)
}

/// Adds the substep that has ended to those that the step's force is the mean of.
#[inline(always)]
pub(super) fn count_substep<V: Lanes>(row: Row<V>) {
    let (linear, twist) = impulse_and_twist(row);
    row.set_vector(
        field::EARLIER_IMPULSE,
        row.vector(field::EARLIER_IMPULSE) + linear,
    );
    if row.family != Family::Hinge {
        row.set(field::EARLIER_TWIST, row.get(field::EARLIER_TWIST) + twist);
    }
}

#[inline(always)]
fn impulse_and_twist<V: Lanes>(row: Row<V>) -> (WideVec<V>, V) {
    if row.family == Family::Hinge {
        return (row.vector(field::POINT_IMPULSE), V::splat(-0.0));
    }
    let driven = row.get(field::SPRING_IMPULSE)
        + row.get(field::MOTOR_IMPULSE)
        + row.get(field::LIMIT_IMPULSE);
    if row.family.holds_a_point() {
        return (row.vector(field::POINT_IMPULSE), driven);
    }
    let axis = row.vector(field::AXIS);
    (
        axis * driven + axis.left() * row.get(field::SIDE_IMPULSE),
        row.get(field::ANGLE_IMPULSE),
    )
}

/// From each body's centre to where the joint pushes it. A line pushes A where B's anchor is.
#[inline(always)]
pub(super) fn levers<V: Lanes>(row: Row<V>) -> [WideVec<V>; 2] {
    let [a, b] = row.both_vectors(field::ANCHORS);
    if row.family.holds_a_line() {
        [a + row.vector(field::SEPARATION), b]
    } else {
        [a, b]
    }
}

#[inline(always)]
pub(super) fn at_anchors<V: Lanes>(row: Row<V>, linear: WideVec<V>, angular: V) -> Wrench<V> {
    let [a, b] = levers(row);
    Wrench {
        linear,
        angular: [a.cross(linear) + angular, b.cross(linear) + angular],
    }
}

/// What the spring and the limits act on: the angle, or the travel along the axis.
#[inline(always)]
pub(super) fn coordinate<V: Lanes>(row: Row<V>) -> V {
    match row.family {
        Family::Hinge => V::zero(),
        Family::DrivenHinge => row.get(field::ANGLE),
        _ => row.vector(field::SEPARATION).dot(row.vector(field::AXIS)),
    }
}

#[inline(always)]
fn set_anchors<V: Lanes>(row: Row<V>, [a, b]: [WideVec<V>; 2], offset: WideVec<V>) {
    let separation = offset + (b - a);
    row.set_vector(field::ANCHORS, a);
    row.set_vector(field::ANCHORS + 2, b);
    row.set_vector(field::SEPARATION, separation);
    if row.family == Family::Distance {
        row.set_vector(field::AXIS, separation.direction());
    }
}
