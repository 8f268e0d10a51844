//! A polygon in each lane.

use crate::base::lanes::{Lanes, MAX_WIDTH};
use crate::base::wide_math::{WidePose, WideVec};
use crate::geometry::{Hull, MAX_VERTICES};

/// Past a lane's own count its first vertex is repeated, so the vertex after an edge is its end.
pub(super) struct Polygons<V> {
    pub vertices: [WideVec<V>; MAX_VERTICES + 1],
    pub normals: [WideVec<V>; MAX_VERTICES],
    pub count: V,
}

#[derive(Clone, Copy)]
pub(super) struct Edge<V> {
    pub index: V,
    pub start: WideVec<V>,
    pub end: WideVec<V>,
    pub normal: WideVec<V>,
}

impl<V: Lanes> Edge<V> {
    #[inline(always)]
    pub fn select(mask: V::Mask, yes: Self, no: Self) -> Self {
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
    pub fn load<const N: usize>(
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
    pub fn edge<const N: usize>(&self, index: V) -> Edge<V> {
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
    pub fn best_axis<const N: usize>(&self, other: &Self) -> (Edge<V>, V) {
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
    pub fn facing<const N: usize>(&self, normal: WideVec<V>) -> Edge<V> {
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
