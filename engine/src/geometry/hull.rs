//! A shape with what the narrow phase needs of it.

use super::{MAX_VERTICES, Shape};
use crate::base::lanes::Lanes;
use crate::base::math::{Rotation, Vec2};

/// The first four numbers, and the next four, are each read as one.
#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) struct Hull {
    /// The shape's number of vertices, and the radius of its circle or of its rounding.
    corners: f32,
    rounding: f32,
    /// The least width; for a segment, the length.
    pub thickness: f32,
    /// The radius of the circle around the shape, about `middle`.
    pub radius: f32,
    /// The middle and half size of the upright box around the shape.
    pub middle: Vec2,
    pub half: Vec2,
    pub shape: Shape,
    /// The outward normal of the edge that starts at each vertex.
    pub normals: [Vec2; MAX_VERTICES],
}

/// What lies around the shapes of a body. The fields mean what those of a [`Hull`] do.
#[derive(Clone, Copy, Default)]
pub(crate) struct Extent {
    pub middle: Vec2,
    pub half: Vec2,
    pub radius: f32,
    /// The least of any shape.
    pub harmless_depth: f32,
}

impl Hull {
    pub fn extent(&self) -> Extent {
        Extent {
            middle: self.middle,
            half: self.half,
            radius: self.radius,
            harmless_depth: self.harmless_depth(),
        }
    }

    /// Contacts push a shape back out from this depth, so it needs no sweep unless it moves farther,
    /// and is not stopped unless it would sink deeper.
    #[inline]
    pub fn harmless_depth(&self) -> f32 {
        if self.shape.area() > 0.0 {
            0.25 * self.thickness
        } else {
            0.0
        }
    }

    /// The vertices, or the centre of a circle.
    #[inline]
    pub fn core(&self) -> &[Vec2] {
        let (vertices, count) = self.shape.padded_vertices();
        &vertices[..count.max(1)]
    }

    /// The start and the end of an edge.
    #[cfg_attr(not(target_os = "none"), inline)]
    pub fn edge(&self, edge: usize) -> [Vec2; 2] {
        let vertices = self.shape.vertices();
        let end = vertices.get(edge + 1).unwrap_or(&vertices[0]);
        [vertices[edge], *end]
    }

    /// How far a point is beyond an edge of the core.
    #[inline]
    pub fn height(&self, edge: usize, point: Vec2) -> f32 {
        self.normals[edge].dot(point - self.shape.vertices()[edge])
    }

    /// The edge that a point on the outline lies on.
    pub fn edge_at(&self, point: Vec2) -> usize {
        let heights = (0..self.shape.vertices().len()).map(|edge| (edge, self.height(edge, point)));
        let highest = heights.reduce(|best, next| if next.1 > best.1 { next } else { best });
        highest.map_or(0, |(edge, _)| edge)
    }

    /// Whether a point is in the core, which needs an area for that.
    pub fn contains(&self, point: Vec2) -> bool {
        let count = self.shape.vertices().len();
        count > 2 && (0..count).all(|edge| self.height(edge, point) <= 0.0)
    }

    /// Whether a point is in the shape, or that near to it.
    pub fn is_near(&self, point: Vec2, within: f32) -> bool {
        let reach = self.shape.any_radius() + within;
        let count = self.shape.vertices().len();
        let heights = (0..count).map(|edge| self.height(edge, point));
        let highest = heights.fold(f32::NEG_INFINITY, Lanes::greater);
        let is_within = |way: Vec2| way.dot(way) <= reach * reach;
        let is_near_edge = |(from, to): (Vec2, Vec2)| {
            let (edge, way) = (to - from, point - from);
            is_within(way - edge * (way.dot(edge) / edge.dot(edge)).greater(0.0).lesser(1.0))
        };
        match count {
            0 => is_within(point),
            3.. if highest <= 0.0 => true,
            _ => highest <= reach && self.shape.edges().any(is_near_edge),
        }
    }

    pub fn new(shape: &Shape) -> Self {
        let (min, max) = shape.bounds(Rotation::IDENTITY);
        let (middle, half) = ((min + max) * 0.5, (max - min) * 0.5);
        let rounding = shape.rounding();
        let around = || farthest(shape, |v| (v - middle).length()) + rounding;
        let radius = shape.radius().unwrap_or_else(around);
        let mut normals = [Vec2::ZERO; MAX_VERTICES];
        let mut thickness = 2.0 * radius;
        for (normal, (from, to)) in normals.iter_mut().zip(shape.edges()) {
            let along = (from - to).direction();
            *normal = along.map_or(Vec2::ZERO, |(along, _)| along.left());
            if shape.area() > 0.0 {
                thickness =
                    thickness.lesser(farthest(shape, |v| normal.dot(from - v)) + 2.0 * rounding);
            }
        }
        Self {
            corners: (shape.vertices().len() as u8).into(),
            rounding: shape.any_radius(),
            shape: *shape,
            normals,
            middle,
            half,
            radius,
            thickness,
        }
    }
}

fn farthest(shape: &Shape, distance: impl Fn(Vec2) -> f32) -> f32 {
    let distances = shape.vertices().iter().map(|&vertex| distance(vertex));
    distances.fold(0.0, Lanes::greater)
}
