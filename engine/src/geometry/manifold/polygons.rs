//! A polygon in each lane. A segment is a polygon of two edges.

use crate::base::lanes::Lanes;
use crate::base::math::Vec2;
use crate::base::wide_math::{WidePose, WideVec};
use crate::geometry::{Hull, MAX_VERTICES};

/// No lane has more than `N` vertices, an even number. Past a lane's own count its first vertex is
/// repeated, so the vertex after an edge is its end.
pub(super) struct Polygons<V, const N: usize> {
    pub vertices: [WideVec<V>; MAX_VERTICES + 1],
    pub normals: [WideVec<V>; MAX_VERTICES],
    pub count: V,
    /// The first lane's count.
    first_count: usize,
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

impl<V: Lanes, const N: usize> Polygons<V, N> {
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub fn load(hulls: &[&Hull], count: V, pose: Option<WidePose<V>>) -> Self {
        let mut polygons = Self {
            vertices: [WideVec::zero(); MAX_VERTICES + 1],
            normals: [WideVec::zero(); MAX_VERTICES],
            count,
            first_count: hulls[0].shape.padded_vertices().1,
        };
        let len = polygons.len();
        let (vertices, normals) = (&mut polygons.vertices, &mut polygons.normals);
        for first in (0..len.div_ceil(2)).map(|pair| 2 * pair) {
            let address = |of: &[Vec2]| of[first..].as_ptr().cast();
            let vertex = |lane: usize| address(hulls[lane].shape.padded_vertices().0);
            let normal = |lane: usize| address(&hulls[lane].normals);
            // SAFETY: both arrays have two vectors from there on.
            unsafe {
                [vertices[first], vertices[first + 1]] = WideVec::load_two(vertex);
                [normals[first], normals[first + 1]] = WideVec::load_two(normal);
            }
        }
        for index in 0..len {
            if let Some(pose) = pose {
                vertices[index] = pose.apply(vertices[index]);
                normals[index] = pose.axis.turn(normals[index]);
            }
            if V::WIDTH > 1 && index > 0 {
                let is_own = count.above(V::splat(index as f32));
                vertices[index] = WideVec::select(is_own, vertices[index], vertices[0]);
            }
        }
        vertices[len] = vertices[0];
        polygons
    }

    /// How many vertices to look at: a constant for a vector, whose loops must unroll.
    #[inline(always)]
    pub fn len(&self) -> usize {
        if V::WIDTH == 1 {
            self.first_count.min(N)
        } else {
            N
        }
    }

    #[inline(always)]
    fn own_edge(&self, index: usize) -> Edge<V> {
        Edge {
            index: V::splat(index as f32),
            start: self.vertices[index],
            end: self.vertices[index + 1],
            normal: self.normals[index],
        }
    }

    /// The first of the edges with the highest score, and that score.
    #[inline(always)]
    #[allow(clippy::needless_range_loop)]
    pub fn best_edge(&self, scores: &[V; N]) -> (Edge<V>, V) {
        if V::WIDTH == 1 {
            let higher =
                |best: usize, index: usize| match V::bits(scores[index].above(scores[best])) {
                    0 => best,
                    _ => index,
                };
            let best = (1..self.len()).fold(0, higher);
            return (self.own_edge(best), scores[best]);
        }
        let (mut best, mut most) = (self.own_edge(0), scores[0]);
        // Plain ranges, here and below. An adaptor such as `skip` does not inline, and then no loop unrolls.
        for index in 1..N {
            let (edge, score) = (self.own_edge(index), scores[index]);
            let better = score.above(most) & self.count.above(edge.index);
            best = Edge::select(better, edge, best);
            most = V::select(better, score, most);
        }
        (best, most)
    }

    /// The edge beyond which another polygon lies farthest, and how far.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub fn best_axis(&self, other: &Self) -> (Edge<V>, V) {
        let mut clearances = [V::splat(f32::INFINITY); N];
        for (edge, clearance) in clearances.iter_mut().enumerate().take(self.len()) {
            for &vertex in &other.vertices[..other.len()] {
                *clearance = clearance.lesser(self.normals[edge].dot(vertex - self.vertices[edge]));
            }
        }
        self.best_edge(&clearances)
    }

    /// The edge that faces most squarely against a normal.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub fn facing(&self, normal: WideVec<V>) -> Edge<V> {
        let (mut scores, against) = ([V::zero(); N], normal.negated());
        for (score, own) in scores.iter_mut().zip(&self.normals[..self.len()]) {
            *score = own.dot(against);
        }
        self.best_edge(&scores).0
    }

    /// The way from the nearest vertex to a point, and the square of its length.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub fn way_to(&self, point: WideVec<V>) -> (WideVec<V>, V) {
        let mut way = point - self.vertices[0];
        let mut least = way.dot(way);
        for &vertex in &self.vertices[1..self.len().max(1)] {
            let other = point - vertex;
            let nearer = least.above(other.dot(other));
            way = WideVec::select(nearer, other, way);
            least = V::select(nearer, other.dot(other), least);
        }
        (way, least)
    }
}
