//! Rays, and shapes that move in a straight line.

use super::{Hit, QueryFilter};
use crate::base::lanes::Lanes;
use crate::base::math::{Aabb, Pose, Vec2};
use crate::bodies::{Bodies, Collider};
use crate::geometry::cast::{self, Convex, Impact};
use crate::geometry::{Hull, Shape};
use crate::world::World;
use crate::world::target::Target;

impl World {
    /// The first shape that the line from `from` to `to` meets.
    ///
    /// It passes through shapes that it starts in, however they are cut into pieces, and through the back of a one-sided chain. A ray
    /// of no length, or with a number that is not finite, meets nothing.
    pub fn cast_ray(&self, from: Vec2, to: Vec2, filter: QueryFilter) -> Option<Hit> {
        let travel = to - from;
        self.cast(
            &Aabb::at(from),
            from,
            travel,
            filter,
            |target, pose| target.is_near(pose.undo(from), 0.0),
            |target, pose| cast::ray(target, pose.undo(from), pose.rotation.undo(travel)),
        )
    }

    /// The first shape that `shape` meets as its origin moves to `to`, without turning. The rules
    /// are those of [`cast_ray`](Self::cast_ray).
    pub fn cast_shape(
        &self,
        shape: &Shape,
        from: Pose,
        to: Vec2,
        filter: QueryFilter,
    ) -> Option<Hit> {
        let (hull, travel) = (Hull::new(shape), to - from.position);
        let center = from.apply(shape.centroid());
        self.cast(
            &shape.bounds_at(from),
            center,
            travel,
            filter,
            |target, pose| {
                Convex::new(target, Pose::default()).overlaps(&Convex::new(&hull, pose.sees(from)))
            },
            |target, pose| {
                let moving = Convex::new(&hull, pose.sees(from));
                let target = Convex::new(target, Pose::default());
                cast::convex(&target, &moving, pose.rotation.undo(travel))
            },
        )
    }

    /// `starts_in` and `meet` take a shape with a pose, and `meet` answers in that shape's coordinates.
    fn cast(
        &self,
        start: &Aabb,
        center: Vec2,
        travel: Vec2,
        filter: QueryFilter,
        starts_in: impl Fn(&Hull, Pose) -> bool,
        meet: impl Fn(&Hull, Pose) -> Option<Impact>,
    ) -> Option<Hit> {
        let squared = travel.dot(travel);
        if !(squared > 0.0 && squared.is_finite() && center.is_finite()) {
            return None;
        }
        let (bodies, mut first) = (&self.bodies, None::<Hit>);
        self.each_target(start, travel, &filter, |target, enters| {
            if let Some(impact) = meet(target.hull(bodies), target.pose)
                && !target.turns_its_back(bodies, center)
                && !is_inner_cut(bodies, target, &impact, &filter, start, &starts_in)
            {
                let hit = Hit {
                    body: target.body,
                    piece: bodies.piece_index(target.collider) as usize,
                    // Rounding must not put it before its box, for which a tie would be passed over.
                    fraction: impact.fraction.greater(enters),
                    point: target.pose.apply(impact.point),
                    normal: target.pose.rotation.apply(impact.normal),
                };
                let order = |hit: Hit| (hit.fraction, hit.body, hit.piece);
                if first.is_none_or(|first| order(hit) < order(first)) {
                    first = Some(hit);
                }
            }
            first.map_or(1.0, |hit| hit.fraction)
        });
        first
    }
}

/// Whether a cast that starts inside a body has met one of its pieces where another covers that.
fn is_inner_cut(
    bodies: &Bodies,
    target: &Target,
    impact: &Impact,
    filter: &QueryFilter,
    start: &Aabb,
    starts_in: &dyn Fn(&Hull, Pose) -> bool,
) -> bool {
    let body = Collider::whole(target.collider.place);
    let any_other = |area: &Aabb, test: &dyn Fn(&Hull, Pose) -> bool| {
        !bodies.colliders_in(body, area, &mut |collider| {
            let other = Target::new(bodies, collider);
            collider == target.collider
                || !(other.is_seen(filter) && test(other.hull(bodies), other.pose))
        })
    };
    let outside = target
        .pose
        .apply(impact.point + impact.normal * bodies.flush());
    let covers = |hull: &Hull, pose: Pose| hull.is_near(pose.undo(outside), 0.0);
    body != target.collider && any_other(start, starts_in) && any_other(&Aabb::at(outside), &covers)
}
