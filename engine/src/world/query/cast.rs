//! Rays, and shapes that move in a straight line.

use super::{Hit, QueryFilter};
use crate::base::lanes::Lanes;
use crate::base::math::Aabb;
use crate::bodies::Collider;
use crate::geometry::Hull;
use crate::geometry::cast::{self, Convex, Impact, Sweep};
use crate::{Pose, Shape, Vec2, World};

impl World {
    /// The first shape that the line from `from` to `to` meets.
    ///
    /// It passes through shapes that it starts in, and through the back of a one-sided chain. A ray
    /// of no length, or with a number that is not finite, meets nothing.
    pub fn cast_ray(&self, from: Vec2, to: Vec2, filter: QueryFilter) -> Option<Hit> {
        let travel = to - from;
        self.cast(&Aabb::at(from), from, travel, filter, |target, pose| {
            cast::ray(target, pose.undo(from), pose.rotation.undo(travel))
        })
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
                let moving = Convex::new(&hull, pose.sees(from));
                let target = Convex::new(target, Pose::default());
                cast::convex(&target, &moving, pose.rotation.undo(travel))
            },
        )
    }

    /// `meet` casts at a shape with a pose, and answers in that shape's coordinates.
    fn cast(
        &self,
        start: &Aabb,
        center: Vec2,
        travel: Vec2,
        filter: QueryFilter,
        meet: impl Fn(&Hull, Pose) -> Option<Impact>,
    ) -> Option<Hit> {
        let squared = travel.dot(travel);
        if !(squared > 0.0 && squared.is_finite() && center.is_finite()) {
            return None;
        }
        let (bodies, area) = (&self.bodies, start.union(&start.shifted(travel)));
        let mut first: Option<Hit> = None;
        self.sweep_all(&Sweep::new(start, travel), &mut |id, enters| {
            bodies.colliders_in(bodies.collider(id), &area, &mut |collider| {
                if self.sees(filter, collider) {
                    let pose = bodies.shape_pose(collider);
                    let impact = meet(bodies.hull_of(collider), pose)
                        .filter(|_| !self.is_behind(collider, pose.undo(center)));
                    let hit = impact.map(|impact| self.hit(collider, pose, impact, enters));
                    let order = |hit: Hit| (hit.fraction, hit.body, hit.piece);
                    if hit.is_some_and(|hit| first.is_none_or(|first| order(hit) < order(first))) {
                        first = hit;
                    }
                }
                true
            });
            first.map_or(1.0, |hit| hit.fraction)
        });
        first
    }

    /// Whether a point in a collider's coordinates is on the side from which that is not solid.
    pub(in crate::world) fn is_behind(&self, collider: Collider, point: Vec2) -> bool {
        self.bodies.is_one_sided(collider) && {
            let hull = self.bodies.hull_of(collider);
            hull.normals[1].dot(point - hull.shape.vertices()[0]) < 0.0
        }
    }

    /// Rounding must not put a hit before its box, which an equal hit might have had passed over.
    fn hit(&self, collider: Collider, pose: Pose, impact: Impact, enters: f32) -> Hit {
        let bodies = &self.bodies;
        Hit {
            body: bodies.slots.handle(bodies.tag(collider.place).slot),
            piece: bodies.piece_index(collider) as usize,
            fraction: impact.fraction.greater(enters),
            point: pose.apply(impact.point),
            normal: pose.rotation.apply(impact.normal),
        }
    }
}
