//! Where two convex shapes touch.

pub(crate) mod circle;
mod points;
pub(crate) mod polygon;
pub(crate) mod rounded;
pub(crate) mod wide;

use super::Hull;
use crate::base::math::{Pose, Vec2};
pub(crate) use points::{ABSENT, Manifold, Source};

/// `b` is the pose of shape B in the coordinates of shape A.
pub(crate) fn manifold(hull_a: &Hull, hull_b: &Hull, b: Pose, margin: f32) -> Option<Manifold> {
    let radii = [hull_a.shape.rounding(), hull_b.shape.rounding()];
    if radii == [0.0; 2] {
        return of_cores(hull_a, hull_b, b, margin);
    }
    let reach = margin + radii[0] + radii[1];
    let cores = if hull_a.shape.radius().or(hull_b.shape.radius()).is_some() {
        of_cores(hull_a, hull_b, b, reach)
    } else {
        rounded::of_polygons(hull_a, hull_b, b, reach)
    };
    cores?.grown(radii[0], radii[1]).within(margin)
}

/// The same, leaving out any rounding.
#[inline]
fn of_cores(hull_a: &Hull, hull_b: &Hull, b: Pose, margin: f32) -> Option<Manifold> {
    match (hull_a.shape.radius(), hull_b.shape.radius()) {
        (None, None) => polygon::against_polygon(hull_a, hull_b, b, margin),
        (None, Some(radius)) => circle::against_polygon(hull_a, b.position, radius, margin),
        (Some(radius_a), Some(radius_b)) => {
            circle::against_circle(radius_a, b.position, radius_b).within(margin)
        }
        (Some(radius), None) => {
            let seen = circle::against_polygon(hull_b, b.undo(Vec2::ZERO), radius, margin)?;
            // A's surface is curved, so the normal does not hold once B has moved.
            Some(Manifold {
                slack: 0.0,
                ..seen.flipped(b)
            })
        }
    }
}

/// Whether a point is in a shape, or that near to it.
pub(crate) fn is_near(hull: &Hull, point: Vec2, within: f32) -> bool {
    match hull.shape.radius() {
        Some(radius) => point.length() - radius <= within,
        None => circle::against_polygon(hull, point, hull.shape.rounding(), within).is_some(),
    }
}
