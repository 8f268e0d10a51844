//! A bound around a shape that is much tighter than a box: its extent along eight directions, and its own two.

use super::Hull;
use crate::base::lanes::Lanes;
use crate::base::math::{Aabb, Pose, Vec2};
use core::f32::consts::FRAC_1_SQRT_2 as DIAGONAL;

/// The cosine and sine of a sixteenth of a turn.
const NEAR: f32 = 0.923_879_5;
const FAR: f32 = 0.382_683_43;
const COS: [f32; 8] = [1.0, NEAR, DIAGONAL, FAR, 0.0, -FAR, -DIAGONAL, -NEAR];
const SIN: [f32; 8] = [0.0, FAR, DIAGONAL, NEAR, 1.0, NEAR, DIAGONAL, FAR];

#[derive(Clone, Copy, Default)]
pub(crate) struct Slabs {
    low: [f32; 8],
    high: [f32; 8],
    /// The middle of the shape's own box, and its half size.
    frame: Pose,
    half: Vec2,
}

impl Slabs {
    #[inline]
    pub fn around(hull: &Hull, pose: Pose, padding: f32) -> Self {
        let (mut low, mut high) = ([f32::INFINITY; 8], [f32::NEG_INFINITY; 8]);
        let reach = hull.shape.any_radius() + padding;
        for Vec2 { x, y } in hull.core().iter().map(|&corner| pose.apply(corner)) {
            for axis in 0..8 {
                let along = COS[axis] * x + SIN[axis] * y;
                low[axis] = low[axis].lesser(along - reach);
                high[axis] = high[axis].greater(along + reach);
            }
        }
        let frame = pose.moved_to(hull.middle);
        let half = hull.half + Vec2::new(padding, padding);
        Self {
            low,
            high,
            frame,
            half,
        }
    }

    /// Around what lies both in a box and in a circle.
    #[inline]
    pub fn around_box(frame: Pose, half: Vec2, radius: f32, padding: f32) -> Self {
        let (mut slabs, at, turn) = (Self::default(), frame.position, frame.rotation.axis());
        for axis in 0..8 {
            let way = Vec2::new(COS[axis], SIN[axis]);
            let reach = way.dot(turn).abs() * half.x + way.cross(turn).abs() * half.y;
            let reach = reach.lesser(radius) + padding;
            (slabs.low[axis], slabs.high[axis]) = (way.dot(at) - reach, way.dot(at) + reach);
        }
        (slabs.frame, slabs.half) = (frame, half + Vec2::new(padding, padding));
        slabs
    }

    /// Whether another lies beyond a side of its box. Rods that lie between two directions need that.
    #[inline(always)]
    pub fn is_beside(&self, other: &Self) -> bool {
        let (seen, Vec2 { x, y }) = (self.frame.sees(other.frame), other.half);
        let (cos, sin) = (seen.rotation.axis().x.abs(), seen.rotation.axis().y.abs());
        (seen.position.x.abs() > self.half.x + cos * x + sin * y)
            | (seen.position.y.abs() > self.half.y + sin * x + cos * y)
    }

    /// The part of their box that lies in another.
    pub fn bounds_within(&self, other: &Aabb) -> Aabb {
        let (low, high) = (&self.low, &self.high);
        let min = Vec2::new(low[0].greater(other.min_x), low[4].greater(other.min_y));
        let max = Vec2::new(high[0].lesser(other.max_x), high[4].lesser(other.max_y));
        Aabb::between(min, max)
    }

    #[inline(always)]
    pub fn overlaps(&self, other: &Self) -> bool {
        let mut all = true;
        for axis in 0..8 {
            all &=
                self.low[axis].greater(other.low[axis]) <= self.high[axis].lesser(other.high[axis]);
        }
        all
    }
}
