//! The bodies that a shape or a point overlaps.

use super::QueryFilter;
use super::lowest::Lowest;
use crate::base::handle::Handle;
use crate::base::lanes::Lanes;
use crate::base::math::{Aabb, Pose, Vec2};
use crate::geometry::cast::Convex;
use crate::geometry::{Hull, Shape};
use crate::world::World;
use crate::world::target::Target;

/// In metres: a shape may be this much deeper in a solid than the body is, and still fit.
const LEEWAY: f32 = 0.001;

impl World {
    /// Whether a body would have room for a shape where it stands, as a character needs to stand up.
    ///
    /// It has if the shape would be no deeper than the body now is in any solid that the body meets.
    /// Sensors and one-sided chains are never in the way. A body that is gone has no room.
    pub fn fits(&self, body: Handle, shape: &Shape) -> bool {
        let Ok(place) = self.resolve(body) else {
            return false;
        };
        let (bodies, mut fits) = (&self.bodies, true);
        let pose = bodies.origin(place, bodies.pose(place));
        let new = Convex::new(&Hull::new(shape), pose);
        self.traverse(
            &shape.bounds_at(pose),
            Vec2::ZERO,
            Some(body),
            |other, _| {
                if !bodies.is_sensor(other) && !bodies.is_one_sided(other) {
                    let (solid, mut meets, mut gap) = (self.convex(other), false, 0.0);
                    bodies.each_shape(place, &mut |own| {
                        if !bodies.is_sensor(own) && bodies.are_allowed(own, other) {
                            (meets, gap) =
                                (true, solid.gap(&self.convex(own)).distance.lesser(gap));
                        }
                        true
                    });
                    fits &= !meets || solid.gap(&new).distance >= gap - LEEWAY;
                }
                1.0
            },
        );
        fits
    }

    /// Counts the bodies that a shape overlaps or touches, and lists as many as fit in `found`: the
    /// lowest handles, in order, with `None` after them. An empty slice only counts.
    ///
    /// A pose that is not finite overlaps nothing.
    pub fn overlap(
        &self,
        shape: &Shape,
        pose: Pose,
        filter: QueryFilter,
        found: &mut [Option<Handle>],
    ) -> usize {
        let mut lowest = Lowest::new(found, |handle| handle);
        if pose.quad().iter().all(|number| number.is_finite()) {
            let (hull, area) = (Hull::new(shape), shape.bounds_at(pose));
            let overlaps = |target: &Target| {
                let theirs = target.hull(&self.bodies);
                // Most of what a large shape overlaps has its centre there, which is far cheaper to tell.
                hull.contains(pose.undo(target.pose.apply(theirs.shape.centroid())))
                    || Convex::of(theirs).overlaps(&Convex::new(&hull, target.pose.sees(pose)))
            };
            self.each_body(&area, Vec2::ZERO, &filter, overlaps, |target, _| {
                lowest.offer(target.body)
            });
        }
        lowest.sort()
    }

    /// The body that a point is in or on: of several, the lowest handle.
    pub fn body_at(&self, point: Vec2, filter: QueryFilter) -> Option<Handle> {
        let mut lowest = None;
        if point.is_finite() {
            self.each_target(&Aabb::at(point), Vec2::ZERO, &filter, |target, _| {
                if lowest.is_none_or(|lowest| target.body < lowest)
                    && (target.hull(&self.bodies)).is_near(target.pose.undo(point), 0.0)
                {
                    lowest = Some(target.body);
                }
                1.0
            });
        }
        lowest
    }
}
