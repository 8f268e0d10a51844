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

    /// Around what lies both in a box of some half size and in a circle of some radius, about a pose.
    #[inline]
    pub fn around_box(pose: Pose, [half_x, half_y, radius]: [f32; 3], padding: f32) -> Self {
        let (mut slabs, at, turn) = (Self::default(), pose.position, pose.rotation.axis());
        for axis in 0..8 {
            let way = Vec2::new(COS[axis], SIN[axis]);
            let reach = way.dot(turn).abs() * half_x + way.cross(turn).abs() * half_y;
            let reach = reach.lesser(radius) + padding;
            (slabs.low[axis], slabs.high[axis]) = (way.dot(at) - reach, way.dot(at) + reach);
        }
        slabs
    }

    pub fn bounds(&self) -> Aabb {
        Aabb::from_quad([self.low[0], self.low[4], self.high[0], self.high[4]])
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
