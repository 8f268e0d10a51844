//! Manifolds of two polygons, by separating axes and clipping.

use super::points::{Manifold, NO_EDGE};
use super::polygons::{Edge, Polygons};
use crate::base::lanes::Lanes;
use crate::base::wide_math::WideVec;

/// The share of the thinner shape's thickness by which the two may shift before they are clipped
/// again.
const SLACK: f32 = 0.02;
/// By what share of the slack B's edge must be the better axis, so that rounding does not decide.
const PREFERENCE: f32 = 0.02;

/// The manifold of the shapes' cores, in those of `lanes` where they are within `reach`. Around the
/// cores that are `rounded`, two corners may be nearer than any edge and still touch. Also gives
/// a bound below the distance of the cores.
#[inline(always)]
pub(super) fn polygons<V: Lanes, const N: usize>(
    [a, b]: [&Polygons<V, N>; 2],
    lanes: u32,
    rounded: V::Mask,
    thickness: V,
    reach: V,
) -> (Manifold<V>, V) {
    let (edge_a, clearance_a) = a.best_axis(b);
    if V::bits(clearance_a.at_most(reach)) & lanes == 0 {
        return (Manifold::apart(), clearance_a);
    }
    let (edge_b, clearance_b) = b.best_axis(a);
    let farthest = clearance_a.greater(clearance_b);
    let near = farthest.at_most(reach);
    if V::bits(near) & lanes == 0 {
        return (Manifold::apart(), farthest);
    }

    let slack = V::splat(SLACK) * thickness;
    let noise = V::splat(PREFERENCE) * slack;
    let on_b = clearance_b.above(clearance_a + noise);
    let reference = Edge::select(on_b, edge_b, edge_a);
    let clearance = V::select(on_b, clearance_b, clearance_a);
    let incident = match V::bits(on_b) & lanes {
        0 => b.facing(reference.normal),
        all if all == lanes => a.facing(reference.normal),
        _ => Edge::select(on_b, a.facing(reference.normal), b.facing(reference.normal)),
    };
    let (mut manifold, misses) = clip(reference, incident, on_b, slack);

    let (least, apart) = (manifold.separation(), clearance.above(V::zero() - noise));
    let was_cut_off = rounded & least.above(clearance + noise);
    if V::bits(near & apart & (misses | was_cut_off)) & lanes != 0 {
        let corners = corner_to_corner([a, b], edge_a.normal);
        let are_nearer = was_cut_off & (least - noise).above(corners.points[0].1);
        manifold.replace(apart & (misses | are_nearer), &corners);
    }
    for (_, separation) in &mut manifold.points {
        *separation = V::select(near, *separation, V::splat(super::ABSENT));
    }
    (manifold, farthest)
}

/// Cuts the incident edge to the width of the reference edge, which is B's where `on_b`. Also tells
/// the lanes in which the two miss each other. There nothing is cut off, so that shapes which
/// overlap have a contact even where rounding has chosen the wrong one of two edges in line.
#[inline(always)]
fn clip<V: Lanes>(
    reference: Edge<V>,
    incident: Edge<V>,
    on_b: V::Mask,
    slack: V,
) -> (Manifold<V>, V::Mask) {
    let (start, end, normal) = (reference.start, reference.end, reference.normal);
    // Facing edges run opposite ways.
    let (zero, along, far, near) = (V::zero(), normal.left(), incident.start, incident.end);
    let width = along.dot(end - start);
    let (near_at, far_at) = (along.dot(near - start), along.dot(far - start));
    let lap = far_at.lesser(width - near_at);
    let is_cut = far_at.above(near_at) & zero.at_most(lap);
    let slope = (far - near) * (V::splat(1.0) / (far_at - near_at));
    let near = WideVec::select(is_cut, near + slope * (zero - near_at).greater(zero), near);
    let far = WideVec::select(is_cut, far - slope * (far_at - width).greater(zero), far);

    let (near_gap, far_gap) = (normal.dot(near - start), normal.dot(far - start));
    let of_a = V::select(on_b, incident.index, reference.index);
    let of_b = V::select(on_b, reference.index, incident.index);
    let first = WideVec::select(on_b, far - normal * far_gap, near);
    let second = WideVec::select(on_b, near - normal * near_gap, far);
    let none = V::splat(NO_EDGE);
    let manifold = Manifold {
        normal: WideVec::select(on_b, normal.negated(), normal),
        points: [
            (first, V::select(on_b, far_gap, near_gap)),
            (second, V::select(on_b, near_gap, far_gap)),
        ],
        edges: [V::select(on_b, none, of_a), V::select(on_b, of_b, none)],
        features: V::splat(16.0) * of_a + of_b,
        // B must not slide off the end of a narrow lap unseen.
        slack: slack.lesser(lap.greater(zero)),
        room: V::select(on_b, zero, near_at.lesser(width - far_at)),
    };
    (manifold, zero.above(lap))
}

/// Polygons whose edges do not face each other are nearest at two corners.
#[inline(always)]
fn corner_to_corner<V: Lanes, const N: usize>(
    [a, b]: [&Polygons<V, N>; 2],
    fallback: WideVec<V>,
) -> Manifold<V> {
    let (mut point, mut between, mut least) =
        (WideVec::zero(), WideVec::zero(), V::splat(f32::INFINITY));
    for &on_b in &b.vertices[..b.len()] {
        let (way, squared) = a.way_to(on_b);
        let nearer = least.above(squared);
        point = WideVec::select(nearer, on_b, point);
        between = WideVec::select(nearer, way, between);
        least = V::select(nearer, squared, least);
    }
    let (normal, distance) = between.direction_or(fallback);
    Manifold::single(normal, point, distance)
}
