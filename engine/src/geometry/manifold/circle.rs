//! Manifolds in which B is a circle.

use super::points::{Manifold, NO_EDGE};
use super::polygons::Polygons;
use crate::base::lanes::Lanes;
use crate::base::wide_math::WideVec;

/// The manifold of A's core and B's centre. The core of a circle A is its one vertex.
#[inline(always)]
pub(super) fn center<V: Lanes, const N: usize>(
    a: &Polygons<V, N>,
    center: WideVec<V>,
    radius: V,
) -> Manifold<V> {
    let (zero, mut heights) = (V::zero(), [V::zero(); N]);
    for (edge, height) in heights.iter_mut().enumerate().take(a.len()) {
        *height = a.normals[edge].dot(center - a.vertices[edge]);
    }
    let (edge, height) = a.best_edge(&heights);
    let (along, has_edges) = (edge.normal.left(), a.count.above(zero));
    let room = (along.dot(center - edge.start)).lesser(along.dot(edge.end - center));
    let is_inside = zero.above(height) & a.count.above(V::splat(2.0));
    let over_edge = has_edges & (zero.at_most(room) | is_inside);

    let (mut normal, mut distance) = (edge.normal, height);
    if V::bits(over_edge) != (1 << V::WIDTH) - 1 {
        let fallback = WideVec::select(has_edges, normal, WideVec::new(zero, V::splat(1.0)));
        let (outward, length) = a.way_to(center).0.direction_or(fallback);
        normal = WideVec::select(over_edge, normal, outward);
        distance = V::select(over_edge, distance, length);
    }
    let room = V::select(over_edge, room.greater(zero), zero);
    let index = V::select(over_edge, edge.index, V::splat(NO_EDGE));
    Manifold {
        edges: [index, V::splat(NO_EDGE)],
        // It is exact for as long as the centre stays over the edge.
        slack: room.lesser(V::splat(0.5) * radius),
        room,
        ..Manifold::single(normal, center, distance)
    }
}
