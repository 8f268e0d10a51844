//! Brings contact rows up to date with their bodies' poses, once a step.

use super::constraint::{Motion, Row, each_point, linear_response};
use super::curve::allow_for_curves;
use super::{Frame, OverContacts, renew};
use crate::base::compact;
use crate::base::lanes::{Lanes, MAX_WIDTH};
use crate::bodies::layout::{Group, View};
use crate::bodies::{Bodies, Place};
use crate::contacts::field::{self, POINTS};

/// From one step to the next a warm start may grow by this factor, and by what stops this many m/s.
const LOAD_GROWTH: (f32, f32) = (2.0, 1.0);

#[derive(Clone, Copy)]
pub(super) struct Prepare;

impl OverContacts for Prepare {
    const FIELDS: usize = field::SURFACE_SPEED;

    #[inline(always)]
    fn apply<V: Lanes, L: View, const KIND: u8>(
        self,
        row: Row<V, L, KIND>,
        frame: &Frame,
        lanes: usize,
    ) -> u32 {
        let used = (1 << lanes) - 1;
        let parted = if Row::<V, L, KIND>::ROUND {
            circles(row, frame) & used
        } else {
            manifolds(row, frame, used)
        };
        limit_warm_start(row, frame);
        if frame.is_bouncy() {
            let (motion, restitution) = (Motion::velocity(row), row.get(field::RESTITUTION));
            each_point!(|_, point| {
                let approach = V::zero() - motion.parting(point);
                let fast = approach.above(V::splat(frame.tuning.bounce_threshold));
                row.set(
                    point.rebound,
                    V::select(fast, restitution * approach, V::zero()),
                );
            });
        }
        parted
    }
}

compact! {
    /// A load lasts, and a blow does not: started again in the next step, it would throw apart a stack that
    /// has just landed. So the impulse that a step starts from grows only gradually.
    #[inline(always)]
    fn limit_warm_start<V: Lanes, L: View, const KIND: u8>(row: Row<V, L, KIND>, frame: &Frame) {
        let mut load = V::splat(-0.0);
        each_point!(|_, point| {
            load = load + row.get(point.impulse);
        });
        let most = row.get(field::LOAD) * V::splat(LOAD_GROWTH.0)
            + row.get(POINTS[0].mass) * V::splat(LOAD_GROWTH.1);
        let is_blow = load.above(most);
        row.set(field::LOAD, V::select(is_blow, most, load));
        if V::bits(is_blow) != 0 {
            let share = V::select(is_blow, most / load, V::splat(1.0));
            row.set(
                field::TANGENT_IMPULSE,
                share * row.get(field::TANGENT_IMPULSE),
            );
            each_point!(|_, point| {
                row.set(point.impulse, share * row.get(point.impulse));
            });
            if frame.has_treads() {
                row.set(
                    field::ROLLING_IMPULSE,
                    share * row.get(field::ROLLING_IMPULSE),
                );
            }
        }
    }
}

/// Two circles are cheaper to collide anew than to cache.
#[inline(always)]
fn circles<V: Lanes, L: View, const KIND: u8>(row: Row<V, L, KIND>, frame: &Frame) -> u32 {
    let a = row.gather(Group::Pose, field::A);
    let b = row.gather(Group::Pose, field::B);
    let (x, y) = (b[0] - a[0], b[1] - a[1]);
    let distance = (x * x + y * y).root();
    let (radius_a, radius_b) = (row.get(field::RADIUS_A), row.get(field::RADIUS_B));
    let separation = distance - (radius_a + radius_b);
    let (distinct, one) = (distance.above(V::splat(1e-9)), V::splat(1.0));
    let inverse = one / distance;
    row.set(field::NORMAL_X, V::select(distinct, x * inverse, V::zero()));
    row.set(field::NORMAL_Y, V::select(distinct, y * inverse, one));
    row.set(POINTS[0].separation, separation);
    row.set(POINTS[0].start_separation, separation);
    row.set(POINTS[0].mass, one / linear_response(row));
    let half_gap = V::splat(0.5) * separation;
    set_tangent(row, radius_a + half_gap, V::zero() - (radius_b + half_gap));
    V::bits(separation.above(V::splat(frame.bodies.margin)))
}

/// Places the cached manifolds, after making anew those that no longer hold.
#[inline(always)]
fn manifolds<V: Lanes, L: View, const KIND: u8>(
    row: Row<V, L, KIND>,
    frame: &Frame,
    used: u32,
) -> u32 {
    let anchored = Row::<V, L, KIND>::ANCHORED;
    let ([x_a, y_a, cos_a, sin_a], anchor_velocity) = if anchored {
        anchors(row, frame.bodies)
    } else {
        (row.gather(Group::Pose, field::A), [V::zero(); 4])
    };
    let [x_b, y_b, cos_b, sin_b] = row.gather(Group::Pose, field::B);
    // From here on, all is in A's frame.
    let (across_x, across_y) = (x_b - x_a, y_b - y_a);
    let x = cos_a * across_x + sin_a * across_y;
    let y = cos_a * across_y - sin_a * across_x;
    let (cos, sin) = (cos_a * cos_b + sin_a * sin_b, cos_a * sin_b - sin_a * cos_b);
    let shifted = (x - row.get(field::REFERENCE)).magnitude()
        + (y - row.get(field::REFERENCE + 1)).magnitude();
    let turned = (cos - row.get(field::REFERENCE + 2)).magnitude()
        + (sin - row.get(field::REFERENCE + 3)).magnitude();
    let moved = (shifted + turned * row.get(field::TURN_RADIUS)).above(row.get(field::SLACK));

    let mut placed = place(row, [x, y, cos, sin]);
    let beyond = placed[0]
        .separation
        .lesser(placed[1].separation)
        .above(V::splat(frame.bodies.margin));
    let (stale, mut parted) = (V::bits(moved | beyond) & used, 0);
    if stale != 0 {
        parted = renew::stale_lanes(frame, row.lane(0), [x, y, cos, sin], stale);
        placed = place(row, [x, y, cos, sin]);
    }

    let local_x = row.get(field::LOCAL_NORMAL_X);
    let local_y = row.get(field::LOCAL_NORMAL_Y);
    let normal_x = cos_a * local_x - sin_a * local_y;
    let normal_y = sin_a * local_x + cos_a * local_y;
    each_point!(|index, point| {
        row.set(point.separation, placed[index].separation);
        row.set(point.start_separation, placed[index].separation);
    });
    let between = x * local_y - y * local_x;
    // Friction acts at the deeper point.
    let deeper = placed[0].height.lesser(placed[1].height);
    let mut jacobian = Jacobian {
        normal: [normal_x, normal_y],
        levers_a: [
            placed[0].lever + between,
            placed[1].lever + between,
            deeper + (x * local_x + y * local_y),
        ],
        levers_b: [placed[0].lever, placed[1].lever, deeper],
    };
    if !anchored {
        jacobian.keep_levers(row, frame);
        stiffen_rocking(row, frame);
    }
    jacobian.store(row, anchor_velocity);
    if anchored && frame.has_treads() {
        row.set(field::ANCHOR_SPIN, anchor_velocity[2]);
    }
    if stale != 0 {
        let heights = [placed[0].height, placed[1].height];
        let reach = x * local_x + y * local_y;
        allow_for_curves(row, frame, moved, heights, reach, anchor_velocity[2]);
    }
    parted
}

/// Widens the difference between the overlaps of two points, so that a face resists rocking more
/// stiffly than sinking. Neither point stops overlapping, so a face lifts at the same load.
#[inline(always)]
fn stiffen_rocking<V: Lanes, L: View, const KIND: u8>(row: Row<V, L, KIND>, frame: &Frame) {
    let zero = V::zero();
    let [first, second] = [row.get(POINTS[0].separation), row.get(POINTS[1].separation)];
    let room = (zero - first.greater(second)).greater(zero);
    let more = ((first - second) * V::splat(0.5 * frame.tuning.rocking))
        .lesser(room)
        .greater(zero - room);
    let separations = [first + more, second - more];
    each_point!(|index, point| {
        row.set(point.separation, separations[index]);
        row.set(point.start_separation, separations[index]);
    });
}

/// The normal, and each body's levers: at the two points, and for friction.
struct Jacobian<V> {
    normal: [V; 2],
    levers_a: [V; 3],
    levers_b: [V; 3],
}

impl<V: Lanes> Jacobian<V> {
    /// Where two faces bear on each other, keeps the last step's arms from the centres to the points,
    /// until they are out by more than the manifold's slack allows.
    ///
    /// Rigid faces could not rock, but contacts yield a little, and up a column those turns add up. If the
    /// arms followed them, a column of more than about 14 cubes would buckle like a rubber rod. The normal
    /// does follow, so whatever should slide or roll on a slight tilt does.
    #[inline(always)]
    fn keep_levers<L: View, const KIND: u8>(&mut self, row: Row<V, L, KIND>, frame: &Frame) {
        let ([x, y], slack) = (self.normal, row.get(field::SLACK));
        let turned = row.get(field::NORMAL_X) * y - row.get(field::NORMAL_Y) * x;
        let (mut load, mut error, mut kept) = (V::zero(), V::zero(), [[x; 2]; 2]);
        each_point!(|index, point| {
            kept[index] = [
                row.get(point.lever_a) + turned * self.levers_a[2],
                row.get(point.lever_b) + turned * self.levers_b[2],
            ];
            let slid = (self.levers_a[index] - kept[index][0]).magnitude();
            let slid = slid.greater((self.levers_b[index] - kept[index][1]).magnitude());
            error = error.greater(slid).greater(row.get(point.separation));
            load = load + row.get(point.impulse);
        });
        let keeps =
            load.above(V::zero()) & error.at_most(slack * V::splat(frame.tuning.lever_error));
        each_point!(|index, _| {
            self.levers_a[index] = V::select(keeps, kept[index][0], self.levers_a[index]);
            self.levers_b[index] = V::select(keeps, kept[index][1], self.levers_b[index]);
        });
    }

    #[inline(always)]
    fn store<L: View, const KIND: u8>(&self, row: Row<V, L, KIND>, anchor_velocity: [V; 4]) {
        let Self {
            normal: [x, y],
            levers_a,
            levers_b,
        } = *self;
        row.set(field::NORMAL_X, x);
        row.set(field::NORMAL_Y, y);
        set_tangent(row, levers_a[2], levers_b[2]);
        each_point!(|index, point| {
            row.set(
                point.mass,
                effective_mass(row, levers_a[index], levers_b[index]),
            );
            row.set(point.lever_a, levers_a[index]);
            row.set(point.lever_b, levers_b[index]);
        });
        if Row::<V, L, KIND>::ANCHORED {
            let [velocity_x, velocity_y, spin, _] = anchor_velocity;
            row.set(
                field::TANGENT_LEVER_A,
                velocity_y * x - velocity_x * y + spin * levers_a[2],
            );
            each_point!(|index, point| {
                row.set(
                    point.lever_a,
                    velocity_x * x + velocity_y * y + spin * levers_a[index],
                );
            });
        }
    }
}

/// A point of a manifold, seen from B's centre.
#[derive(Clone, Copy)]
struct Placed<V> {
    /// Across the normal, and along it.
    lever: V,
    height: V,
    separation: V,
}

compact! {
    #[inline(always)]
    fn place<V: Lanes, L: View, const KIND: u8>(
        row: Row<V, L, KIND>,
        [x, y, cos, sin]: [V; 4],
    ) -> [Placed<V>; 2] {
        let normal_x = row.get(field::LOCAL_NORMAL_X);
        let normal_y = row.get(field::LOCAL_NORMAL_Y);
        let between = x * normal_x + y * normal_y;
        let (normal_x, normal_y) = (
            cos * normal_x + sin * normal_y,
            cos * normal_y - sin * normal_x,
        );
        let mut placed = [Placed {
            lever: x,
            height: x,
            separation: x,
        }; 2];
        each_point!(|index, point| {
            let (x, y) = (row.get(point.local_x), row.get(point.local_y));
            let height = x * normal_x + y * normal_y - row.get(field::BALL_RADIUS);
            placed[index] = Placed {
                lever: x * normal_y - y * normal_x,
                height,
                separation: between + height - row.get(point.offset),
            };
        });
        placed
    }
}

/// The poses and velocities of static and kinematic bodies.
#[inline(always)]
fn anchors<V: Lanes, L: View, const KIND: u8>(
    row: Row<V, L, KIND>,
    bodies: &Bodies,
) -> ([V; 4], [V; 4]) {
    let mut quads = [[[0.0; 4]; 2]; MAX_WIDTH];
    for (lane, quads) in quads[..V::WIDTH].iter_mut().enumerate() {
        let place = Place(row.lane(lane).word(field::A));
        if place.is_static() {
            quads[0] = bodies.statics.rows[place.row()].pose.quad();
        } else {
            *quads = [
                bodies.group(Group::Pose, place),
                bodies.group(Group::Velocity, place),
            ];
        }
    }
    let quads = quads.as_mut_ptr().cast::<f32>();
    // SAFETY: the array has two quads for each lane.
    unsafe {
        (
            V::load_quads(|lane| quads.add(8 * lane)),
            V::load_quads(|lane| quads.add(8 * lane + 4)),
        )
    }
}

compact! {
    #[inline(always)]
    fn effective_mass<V: Lanes, L: View, const KIND: u8>(
        row: Row<V, L, KIND>,
        lever_a: V,
        lever_b: V,
    ) -> V {
        let mut response = linear_response(row) + row.get(field::INVERSE_INERTIA_B) * lever_b * lever_b;
        if !Row::<V, L, KIND>::ANCHORED {
            response = response + row.get(field::INVERSE_INERTIA_A) * lever_a * lever_a;
        }
        V::splat(1.0) / response
    }
}

#[inline(always)]
fn set_tangent<V: Lanes, L: View, const KIND: u8>(row: Row<V, L, KIND>, lever_a: V, lever_b: V) {
    row.set(field::TANGENT_MASS, effective_mass(row, lever_a, lever_b));
    row.set(field::TANGENT_LEVER_A, lever_a);
    row.set(field::TANGENT_LEVER_B, lever_b);
}
