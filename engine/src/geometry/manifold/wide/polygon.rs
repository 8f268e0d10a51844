//! The lanes in which B is a polygon too.

use super::points::{Shapes, WideManifold, not};
use super::polygons::{Edge, Polygons};
use crate::base::lanes::Lanes;
use crate::base::wide_math::WideVec;
use crate::geometry::manifold::polygon::{GRAZE, PREFERENCE, SLACK};

/// It leaves out the sharp pairs for which the second best axis is worth a try.
#[inline(always)]
pub(super) fn against_polygons<V: Lanes, const N: usize>(
    a: &Polygons<V>,
    shapes: &Shapes<V>,
    margin: f32,
) -> WideManifold<V> {
    let (zero, [radius_a, radius_b]) = (V::zero(), shapes.radii);
    let rounded = (radius_a + radius_b).above(zero);
    let (sharp, reach) = (not::<V>(rounded), V::splat(margin) + radius_a + radius_b);
    let b = Polygons::load::<N>(&shapes.hulls[1], shapes.counts[1], Some(shapes.pose));
    let ((edge_a, clearance_a), (edge_b, clearance_b)) =
        (a.best_axis::<N>(&b), b.best_axis::<N>(a));
    let apart = V::bits(clearance_a.above(reach) | clearance_b.above(reach));
    let slack = V::splat(SLACK) * shapes.thickness;
    let most_graze = V::select(rounded, zero, V::splat(GRAZE.1 * margin));
    let graze = (V::splat(GRAZE.0) * slack).lesser(most_graze);
    let noise = V::splat(PREFERENCE) * slack;
    let on_b = clearance_b.above(clearance_a + noise);
    let edge = Edge::select(on_b, edge_b, edge_a);
    let (mut manifold, laps) = clip::<V, N>([a, &b], edge, on_b, slack, graze);
    let (least, clearance) = (
        manifold.separation(),
        V::select(on_b, clearance_b, clearance_a),
    );

    let fails = not::<V>(laps & (rounded | least.at_most(reach)));
    let second = V::select(on_b, clearance_a, clearance_b) + V::splat(2.0 * PREFERENCE) * slack;
    let has_second = sharp & clearance_a.greater(clearance_b).at_most(second);
    let was_cut_off = rounded & clearance.above(zero - noise) & least.above(clearance + noise);
    let open = shapes.lanes & !shapes.circles & !apart;
    if V::bits(fails | was_cut_off) & open != 0 {
        let corners = corner_to_corner::<V, N>([a, &b], edge_a.normal, graze);
        let are_nearer = was_cut_off & (least - noise).above(corners.points[0].1);
        manifold = WideManifold::select(fails | are_nearer, &corners, &manifold);
    }
    (manifold.apart, manifold.found) = (apart, !V::bits(fails & has_second));
    if V::bits(rounded) != 0 {
        manifold.grow(rounded, shapes.radii);
    }
    manifold.keep_within(V::splat(margin));
    manifold
}

/// Also tells the lanes in which the two edges lap at all.
#[inline(always)]
fn clip<V: Lanes, const N: usize>(
    [a, b]: [&Polygons<V>; 2],
    edge: Edge<V>,
    on_b: V::Mask,
    slack: V,
    graze: V,
) -> (WideManifold<V>, V::Mask) {
    let zero = V::zero();
    let Edge {
        index,
        start,
        end,
        normal,
    } = edge;
    let facing = Edge::select(on_b, a.facing::<N>(normal), b.facing::<N>(normal));

    let (along, far, near) = (normal.left(), facing.start, facing.end);
    let width = along.dot(end - start) + zero;
    let (near_at, far_at) = (
        along.dot(near - start) + zero,
        along.dot(far - start) + zero,
    );
    let lap = far_at.lesser(width - near_at);
    let grazing = graze.above(lap) & width.lesser(far_at - near_at).above(V::splat(2.0) * graze);
    let slope = (far - near) * (V::splat(1.0) / (far_at - near_at));
    let has_length = far_at.above(near_at);
    let near = WideVec::select(
        has_length,
        near + slope * (zero - near_at).greater(zero),
        near,
    );
    let far = WideVec::select(
        has_length,
        far - slope * (far_at - width).greater(zero),
        far,
    );
    let (near_gap, far_gap) = (normal.dot(near - start), normal.dot(far - start));
    let points = [
        (
            WideVec::select(on_b, far - normal * far_gap, near),
            V::select(on_b, far_gap, near_gap),
        ),
        (
            WideVec::select(on_b, near - normal * near_gap, far),
            V::select(on_b, near_gap, far_gap),
        ),
    ];
    let sixteen = V::splat(16.0);
    let manifold = WideManifold {
        apart: 0,
        found: 0,
        normal: WideVec::select(on_b, normal.negated(), normal),
        points,
        edge: index,
        on_b: V::bits(on_b),
        of_points: 0,
        features: V::select(
            on_b,
            sixteen * facing.index + index,
            sixteen * index + facing.index,
        ),
        slack: V::select(grazing, graze, slack.lesser(lap.greater(graze))),
        room: V::select(on_b, zero, near_at.lesser(width - far_at)),
        grazing,
    };
    (manifold, zero.at_most(far_at) & near_at.at_most(width))
}

#[inline(always)]
fn corner_to_corner<V: Lanes, const N: usize>(
    [a, b]: [&Polygons<V>; 2],
    fallback: WideVec<V>,
    graze: V,
) -> WideManifold<V> {
    let (mut point, mut between, mut least) =
        (WideVec::zero(), WideVec::zero(), V::splat(f32::INFINITY));
    for &on_a in &a.vertices[..N] {
        for &on_b in &b.vertices[..N] {
            let squared = (on_b - on_a).dot(on_b - on_a);
            let nearer = least.above(squared);
            point = WideVec::select(nearer, on_b, point);
            between = WideVec::select(nearer, on_b - on_a, between);
            least = V::select(nearer, squared, least);
        }
    }
    WideManifold {
        of_points: u32::MAX,
        grazing: graze.above(least.root()),
        ..WideManifold::single(between.direction_or(fallback).0, point, least.root())
    }
}
