//! The common case of `polygon::against_polygon` for a vector of pairs: the better axis has a clip
//! that is within the margin. Each lane does that function's arithmetic, and so gets its bits. The
//! other cases are left to it, and it stays the only way on a target without vectors, where its
//! early exits are worth more.
#![allow(unsafe_code)]

use super::polygon::{GRAZE, PREFERENCE, SLACK};
use crate::base::lanes::{Lanes, MAX_WIDTH};
use crate::base::wide_math::{WidePose, WideVec};
use crate::geometry::{Hull, MAX_VERTICES};

/// The fields mean what those of a [`Manifold`](super::Manifold) do.
pub(crate) struct WideManifold<V: Lanes> {
    /// One bit for each lane whose shapes do not touch, and one for each whose manifold is here.
    pub apart: u32,
    pub found: u32,
    pub normal: WideVec<V>,
    pub points: [(WideVec<V>, V); 2],
    /// Whether the normal is that of B's edge.
    pub on_b: V::Mask,
    pub features: V,
    pub slack: V,
    pub room: V,
    pub grazing: V::Mask,
}

/// Past a lane's own count its first vertex is repeated, so the vertex after an edge is its end.
struct Polygons<V> {
    vertices: [WideVec<V>; MAX_VERTICES + 1],
    normals: [WideVec<V>; MAX_VERTICES],
    count: V,
}

#[derive(Clone, Copy)]
struct Edge<V> {
    index: V,
    start: WideVec<V>,
    end: WideVec<V>,
    normal: WideVec<V>,
}

impl<V: Lanes> Edge<V> {
    #[inline(always)]
    fn select(mask: V::Mask, yes: Self, no: Self) -> Self {
        Self {
            index: V::select(mask, yes.index, no.index),
            start: WideVec::select(mask, yes.start, no.start),
            end: WideVec::select(mask, yes.end, no.end),
            normal: WideVec::select(mask, yes.normal, no.normal),
        }
    }
}

impl<V: Lanes> Polygons<V> {
    /// The first `N` vertices, an even number that no lane exceeds.
    #[inline(always)]
    fn load<const N: usize>(
        hulls: &[&Hull; MAX_WIDTH],
        count: V,
        pose: Option<WidePose<V>>,
    ) -> Self {
        let zero = WideVec::zero();
        let (mut vertices, mut normals) = ([zero; MAX_VERTICES + 1], [zero; MAX_VERTICES]);
        for first in (0..N).step_by(2) {
            // SAFETY: both arrays have two vectors from there on.
            unsafe {
                [vertices[first], vertices[first + 1]] = WideVec::load_two(|lane| {
                    hulls[lane].shape.padded_vertices().0[first..]
                        .as_ptr()
                        .cast()
                });
                [normals[first], normals[first + 1]] =
                    WideVec::load_two(|lane| hulls[lane].normals[first..].as_ptr().cast());
            }
        }
        for index in 0..N {
            if let Some(pose) = pose {
                (vertices[index], normals[index]) =
                    (pose.apply(vertices[index]), pose.axis.turn(normals[index]));
            }
            if index >= 2 {
                vertices[index] = WideVec::select(
                    count.above(V::splat(index as f32)),
                    vertices[index],
                    vertices[0],
                );
            }
        }
        vertices[N] = vertices[0];
        Self {
            vertices,
            normals,
            count,
        }
    }

    #[inline(always)]
    fn edge<const N: usize>(&self, index: V) -> Edge<V> {
        let (mut start, mut end, mut normal) =
            (self.vertices[0], self.vertices[1], self.normals[0]);
        for edge in 1..N {
            let reached = V::splat(edge as f32).at_most(index);
            start = WideVec::select(reached, self.vertices[edge], start);
            end = WideVec::select(reached, self.vertices[edge + 1], end);
            normal = WideVec::select(reached, self.normals[edge], normal);
        }
        Edge {
            index,
            start,
            end,
            normal,
        }
    }

    #[inline(always)]
    fn best_axis<const N: usize>(&self, other: &Self) -> (Edge<V>, V) {
        let (mut best, mut most) = (V::zero(), V::splat(f32::NEG_INFINITY));
        for edge in 0..N {
            let (index, mut clearance) = (V::splat(edge as f32), V::splat(f32::INFINITY));
            for &vertex in &other.vertices[..N] {
                clearance = clearance.lesser(self.normals[edge].dot(vertex - self.vertices[edge]));
            }
            let better = clearance.above(most) & self.count.above(index);
            (best, most) = (
                V::select(better, index, best),
                V::select(better, clearance, most),
            );
        }
        (self.edge::<N>(best), most)
    }

    #[inline(always)]
    fn facing<const N: usize>(&self, normal: WideVec<V>) -> Edge<V> {
        let mut before = self.count - V::splat(1.0);
        let mut slope_before = normal.dot(self.edge::<N>(before).normal);
        let (mut facing, mut deepest) = (V::zero(), V::splat(f32::INFINITY));
        for corner in 0..N {
            let (after, slope) = (V::splat(corner as f32), normal.dot(self.normals[corner]));
            let height = normal.dot(self.vertices[corner]);
            let deeper = deepest.above(height);
            facing = V::select(
                deeper,
                V::select(slope.above(slope_before), before, after),
                facing,
            );
            (deepest, before, slope_before) = (V::select(deeper, height, deepest), after, slope);
        }
        self.edge::<N>(facing)
    }
}

/// The shapes must be sharp polygons or segments of at most `N` vertices, an even number. `counts`
/// are their numbers of vertices, and `thickness` the lesser of theirs.
#[inline(always)]
pub(crate) fn against_polygons<V: Lanes, const N: usize>(
    hulls: &[[&Hull; MAX_WIDTH]; 2],
    counts: [V; 2],
    thickness: V,
    pose: WidePose<V>,
    margin: f32,
) -> WideManifold<V> {
    let (zero, reach) = (V::zero(), V::splat(margin));
    let a = Polygons::load::<N>(&hulls[0], counts[0], None);
    let b = Polygons::load::<N>(&hulls[1], counts[1], Some(pose));
    let ((edge_a, clearance_a), (edge_b, clearance_b)) =
        (a.best_axis::<N>(&b), b.best_axis::<N>(&a));
    let apart = V::bits(clearance_a.above(reach) | clearance_b.above(reach));
    let slack = V::splat(SLACK) * thickness;
    let graze = (V::splat(GRAZE.0) * slack).lesser(V::splat(GRAZE.1 * margin));
    let on_b = clearance_b.above(clearance_a + V::splat(PREFERENCE) * slack);
    let Edge {
        index,
        start,
        end,
        normal,
    } = Edge::select(on_b, edge_b, edge_a);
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
    let found = zero.at_most(far_at)
        & near_at.at_most(width)
        & points[0].1.lesser(points[1].1).at_most(reach);
    let sixteen = V::splat(16.0);
    WideManifold {
        apart,
        found: V::bits(found) & !apart,
        normal: WideVec::select(on_b, normal.negated(), normal),
        points,
        on_b,
        features: V::select(
            on_b,
            sixteen * facing.index + index,
            sixteen * index + facing.index,
        ),
        slack: V::select(grazing, graze, slack.lesser(lap.greater(graze))),
        room: V::select(on_b, zero, near_at.lesser(width - far_at)),
        grazing,
    }
}
