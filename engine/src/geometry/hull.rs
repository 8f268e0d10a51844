//! A shape with what the narrow phase needs of it.

use super::{MAX_VERTICES, Shape};
use crate::base::lanes::Lanes;
use crate::base::math::{Rotation, Vec2};

#[derive(Clone, Copy)]
pub(crate) struct Hull {
    pub shape: Shape,
    /// The outward normal of the edge that starts at each vertex.
    pub normals: [Vec2; MAX_VERTICES],
    /// The middle and half size of the upright box around the shape.
    pub middle: Vec2,
    pub half: Vec2,
    /// The radius of the circle around the shape, about `middle`.
    pub radius: f32,
    /// The least width; for a segment, the length.
    pub thickness: f32,
}

/// What lies around the shapes of a body. The fields mean what those of a [`Hull`] do.
#[derive(Clone, Copy, Default)]
pub(crate) struct Extent {
    pub middle: Vec2,
    pub half: Vec2,
    pub radius: f32,
}

impl Hull {
    pub fn extent(&self) -> Extent {
        Extent {
            middle: self.middle,
            half: self.half,
            radius: self.radius,
        }
    }

    pub fn new(shape: &Shape) -> Self {
        let (min, max) = shape.bounds(Rotation::IDENTITY);
        let (middle, half) = ((min + max) * 0.5, (max - min) * 0.5);
        let rounding = shape.rounding();
        let radius = shape
            .radius()
            .unwrap_or_else(|| farthest(shape, |v| (v - middle).length()) + rounding);
        let mut normals = [Vec2::ZERO; MAX_VERTICES];
        let mut thickness = 2.0 * radius;
        for (normal, (from, to)) in normals.iter_mut().zip(shape.edges()) {
            *normal = (from - to)
                .direction()
                .map_or(Vec2::ZERO, |(along, _)| along.left());
            if shape.area() > 0.0 {
                thickness =
                    thickness.lesser(farthest(shape, |v| normal.dot(from - v)) + 2.0 * rounding);
            }
        }
        Self {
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
    shape
        .vertices()
        .iter()
        .fold(0.0, |most, &vertex| most.greater(distance(vertex)))
}
