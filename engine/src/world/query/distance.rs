//! How far a shape is from another, or from the nearest body.

use super::QueryFilter;
use crate::base::handle::Handle;
use crate::base::math::{Pose, Vec2};
use crate::bodies::check_pose;
use crate::geometry::cast::Convex;
use crate::geometry::{Hull, Shape};
use crate::world::World;

/// Where two shapes are nearest.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Separation {
    /// If they overlap, minus the length of the shortest move that parts them.
    pub distance: f32,
    /// A unit vector from the first to the second, along which that move goes.
    pub normal: Vec2,
    /// The point of each that is nearest to the other, unless they overlap.
    pub points: Option<[Vec2; 2]>,
}

impl Separation {
    fn new(first: &Hull, pose: Pose, second: &Hull, other_pose: Pose) -> Option<Self> {
        let other = Convex::new(second, pose.sees(other_pose));
        let gap = Convex::of(first).gap(&other);
        let points = [gap.point, gap.point + gap.normal * gap.distance];
        gap.distance.is_finite().then(|| Self {
            distance: gap.distance,
            normal: pose.rotation.apply(gap.normal),
            points: (gap.distance >= 0.0).then(|| points.map(|point| pose.apply(point))),
        })
    }
}

impl Shape {
    /// How far this shape is from another, unless a pose is not valid.
    ///
    /// ```
    /// use physlab_engine::{Pose, Shape, Vec2};
    ///
    /// let (ball, block) = (Shape::circle(1.0)?, Shape::rectangle(2.0, 2.0)?);
    /// let aside = Pose { position: Vec2::new(5.0, 0.0), ..Pose::default() };
    /// let apart = ball.distance(Pose::default(), &block, aside).unwrap();
    /// assert_eq!(apart.distance, 3.0);
    /// assert_eq!(apart.points, Some([Vec2::new(1.0, 0.0), Vec2::new(4.0, 0.0)]));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn distance(&self, pose: Pose, other: &Self, other_pose: Pose) -> Option<Separation> {
        check_pose(pose).and(check_pose(other_pose)).ok()?;
        Separation::new(&Hull::new(self), pose, &Hull::new(other), other_pose)
    }
}

impl World {
    /// The body that is nearest to a shape, if one is no farther than `within`: of several, the lowest
    /// handle. The shape is the first of the [`Separation`], and the body's nearest piece the second.
    pub fn nearest_body(
        &self,
        shape: &Shape,
        pose: Pose,
        within: f32,
        filter: QueryFilter,
    ) -> Option<(Handle, Separation)> {
        check_pose(pose).ok().filter(|()| within >= 0.0)?;
        // No shape is farther, and the boxes must stay finite.
        let area = shape.bounds_at(pose).padded(within.clamp(0.0, 1e18));
        let (bodies, hull, mut nearest) = (&self.bodies, Hull::new(shape), None);
        self.each_target(&area, Vec2::ZERO, &filter, |target, _| {
            if let Some(found) = Separation::new(&hull, pose, target.hull(bodies), target.pose) {
                let order = (
                    found.distance,
                    target.body,
                    bodies.piece_index(target.collider),
                );
                if found.distance <= within && nearest.is_none_or(|(least, _)| order < least) {
                    nearest = Some((order, found));
                }
            }
            1.0
        });
        nearest.map(|((_, body, _), found)| (body, found))
    }
}
