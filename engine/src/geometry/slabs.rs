//! A bound around a shape that is much tighter than a box: its extent along eight directions.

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
}

impl Slabs {
    #[inline]
    pub fn around(hull: &Hull, pose: Pose, padding: f32) -> Self {
        let (mut low, mut high) = ([f32::INFINITY; 8], [f32::NEG_INFINITY; 8]);
        for Vec2 { x, y } in hull.core().iter().map(|&corner| pose.apply(corner)) {
            for axis in 0..8 {
                let along = COS[axis] * x + SIN[axis] * y;
                (low[axis], high[axis]) = (low[axis].lesser(along), high[axis].greater(along));
            }
        }
        let reach = hull.shape.any_radius() + padding;
        for axis in 0..8 {
            (low[axis], high[axis]) = (low[axis] - reach, high[axis] + reach);
        }
        Self { low, high }
    }

    /// Around what lies both in a box of some half size and in a circle of some radius, about a point.
    #[inline]
    pub fn around_box(at: Vec2, turn: Vec2, extent: [f32; 3], padding: f32) -> Self {
        let (mut slabs, [half_x, half_y, radius]) = (Self::default(), extent);
        for axis in 0..8 {
            let way = Vec2::new(COS[axis], SIN[axis]);
            let reach = way.dot(turn).abs() * half_x + way.cross(turn).abs() * half_y;
            let reach = reach.lesser(radius) + padding;
            (slabs.low[axis], slabs.high[axis]) = (way.dot(at) - reach, way.dot(at) + reach);
        }
        slabs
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
