//! Manifolds of capsules and rounded polygons: those of their cores, with the radii added.

use super::Manifold;
use super::polygon::{PREFERENCE, Polygon, Tolerances, TransformedPolygon, clip, corner_to_corner};
use crate::base::lanes::Lanes;
use crate::base::math::Pose;
use crate::geometry::Hull;

/// Cores are far apart when their shapes touch, so two corners may be nearer than any edge.
pub(super) fn of_polygons(
    hull_a: &Hull,
    hull_b: &Hull,
    pose: Pose,
    reach: f32,
) -> Option<Manifold> {
    let transformed = TransformedPolygon::new(hull_b, pose);
    let (a, b) = (Polygon::of(hull_a), transformed.polygon());
    let (of_a, of_b) = (a.best_axis(&b, reach)?, b.best_axis(&a, reach)?);
    // A rounded corner has a right normal from every side, so it never grazes.
    let tolerances = Tolerances::of(hull_a, hull_b, 0.0);
    let noise = PREFERENCE * tolerances.slack;
    let on_b = of_b.1 > of_a.1 + noise;
    let (edge, clearance) = if on_b { of_b } else { of_a };
    let corners = || corner_to_corner(&a, &b, hull_a.normals[of_a.0], 0.0);
    let Some(clipped) = clip(&a, &b, edge, on_b, tolerances) else {
        return Some(corners());
    };
    let least = clipped.points[0].1.lesser(clipped.points[1].1);
    let nearest_was_cut_off = clearance > -noise && least > clearance + noise;
    let nearer = nearest_was_cut_off
        .then(corners)
        .filter(|corners| corners.points[0].1 < least - noise);
    Some(nearer.unwrap_or(clipped))
}
