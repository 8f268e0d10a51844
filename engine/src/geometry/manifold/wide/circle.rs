//! The lanes in which B is a circle.

use super::polygons::Polygons;
use super::{Shapes, WideManifold};
use crate::base::lanes::Lanes;
use crate::base::wide_math::WideVec;
use crate::geometry::manifold::circle::PARALLEL;

/// It leaves out the circles that may be over another edge on the same line.
#[inline(always)]
pub(super) fn against_polygons<V: Lanes, const N: usize>(
    a: &Polygons<V>,
    shapes: &Shapes<V>,
    margin: f32,
) -> WideManifold<V> {
    let (zero, center, [rounding, radius]) = (V::zero(), shapes.pose.position, shapes.radii);
    let reach = V::splat(margin) + rounding;
    let (mut best, mut height) = (zero, V::splat(f32::NEG_INFINITY));
    let (mut corner, mut least) = (a.vertices[0], V::splat(f32::INFINITY));
    for index in 0..N {
        let (vertex, edge) = (a.vertices[index], V::splat(index as f32));
        let above = a.normals[index].dot(center - vertex);
        let higher = above.above(height) & a.count.above(edge);
        (best, height) = (
            V::select(higher, edge, best),
            V::select(higher, above, height),
        );
        let squared = (vertex - center).dot(vertex - center);
        let nearer = least.above(squared);
        (corner, least) = (
            WideVec::select(nearer, vertex, corner),
            V::select(nearer, squared, least),
        );
    }
    let edge = a.edge::<N>(best);
    let along = edge.normal.left();
    let room = (along.dot(center - edge.start)).lesser(along.dot(edge.end - center));
    let over_edge = zero.at_most(room) | (zero.above(height) & a.count.above(V::splat(2.0)));

    let (outward, distance) = (center - corner).direction_or(edge.normal);
    let normal = WideVec::select(over_edge, edge.normal, outward);
    let separation = V::select(over_edge, height, distance) - radius;
    let slack = room.lesser(V::splat(0.5) * radius).greater(zero);
    let mut manifold = WideManifold {
        apart: V::bits((height - radius).above(reach)),
        edge: best,
        of_points: !V::bits(over_edge),
        slack: V::select(over_edge, slack, zero),
        room: V::select(over_edge, room, zero),
        ..WideManifold::single(normal, center - normal * radius, separation)
    };
    let mut parallel_edges = zero;
    for other in &a.normals[..N] {
        let is_parallel = other.dot(edge.normal).above(V::splat(PARALLEL));
        parallel_edges = parallel_edges + super::points::flag::<V>(is_parallel);
    }
    manifold.found = !V::bits(manifold.slack.at_most(zero) & parallel_edges.above(V::splat(1.0)));
    manifold.keep_within(reach);
    manifold.grow(rounding.above(zero), [rounding, zero]);
    manifold.keep_within(V::splat(margin));
    manifold
}
