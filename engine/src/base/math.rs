//! Vectors, rotations and poses.

use crate::base::compact;
use crate::base::lanes::Lanes;
use core::f32::consts::{FRAC_2_PI, FRAC_PI_2, FRAC_PI_4, PI, TAU};
use core::ops::{Add, AddAssign, Mul, Neg, Sub, SubAssign};

/// Adding this to a number below 2²² in size rounds it to a whole one, held in the sum's low bits.
pub(crate) const ROUNDER: f32 = 12_582_912.0;

/// A point or a direction in the plane.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct Vec2 {
    /// Rightwards.
    pub x: f32,
    /// Upwards.
    pub y: f32,
}

impl Vec2 {
    /// The origin.
    pub const ZERO: Self = Self::new(0.0, 0.0);

    /// The vector `(x, y)`.
    #[inline]
    pub const fn new(x: f32, y: f32) -> Self {
        Self { x, y }
    }

    compact! {
        /// The scalar product.
        #[inline]
        pub fn dot(self, other: Self) -> f32 {
            self.x * other.x + self.y * other.y
        }
    }

    compact! {
        /// The signed area that the two span: positive when `other` lies counter-clockwise.
        #[inline]
        pub fn cross(self, other: Self) -> f32 {
            self.x * other.y - self.y * other.x
        }
    }

    /// The Euclidean length.
    #[inline]
    pub fn length(self) -> f32 {
        self.dot(self).root()
    }

    /// A vector no longer than this has no direction.
    pub(crate) const SHORTEST: f32 = 1e-9;

    /// A quarter turn counter-clockwise.
    pub fn left(self) -> Self {
        Self::new(-self.y, self.x)
    }

    pub(crate) fn is_finite(self) -> bool {
        self.x.is_finite() && self.y.is_finite()
    }

    /// The unit vector and the length, unless the vector is too short to have a direction.
    pub fn direction(self) -> Option<(Self, f32)> {
        let length = self.length();
        (length > Self::SHORTEST).then(|| (Self::new(self.x / length, self.y / length), length))
    }
}

impl Add for Vec2 {
    type Output = Self;
    compact! {
        #[inline]
        fn add(self, other: Self) -> Self {
            Self::new(self.x + other.x, self.y + other.y)
        }
    }
}

impl Sub for Vec2 {
    type Output = Self;
    compact! {
        #[inline]
        fn sub(self, other: Self) -> Self {
            Self::new(self.x - other.x, self.y - other.y)
        }
    }
}

impl AddAssign for Vec2 {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl SubAssign for Vec2 {
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}

impl Neg for Vec2 {
    type Output = Self;
    #[inline]
    fn neg(self) -> Self {
        Self::new(-self.x, -self.y)
    }
}

impl Mul<f32> for Vec2 {
    type Output = Self;
    compact! {
        #[inline]
        fn mul(self, factor: f32) -> Self {
            Self::new(self.x * factor, self.y * factor)
        }
    }
}

/// A counter-clockwise rotation, kept as cosine and sine so that a step needs no trigonometry.
///
/// The conversions use `f32` arithmetic alone, and give the same bits on every target.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rotation {
    /// The cosine of the angle.
    pub cos: f32,
    /// The sine of the angle.
    pub sin: f32,
}

impl Default for Rotation {
    fn default() -> Self {
        Self::IDENTITY
    }
}

impl Rotation {
    /// No rotation.
    pub const IDENTITY: Self = Self { cos: 1.0, sin: 0.0 };

    /// The rotation by `angle` radians.
    pub fn from_angle(angle: f32) -> Self {
        let angle = if angle.abs() > 1e4 {
            angle % TAU
        } else {
            angle
        };
        let rounded = angle * FRAC_2_PI + ROUNDER;
        let quarters = rounded - ROUNDER;
        // A quarter turn in three parts, the first two short enough to multiply exactly.
        let x = angle - quarters * 1.570_312_5 - quarters * 4.837_513e-4 - quarters * 7.549_79e-8;
        let x2 = x * x;
        let term = |rest: f32, divisor: f32| 1.0 - x2 / divisor * rest;
        let sin = x * [72.0, 42.0, 20.0, 6.0].into_iter().fold(1.0, term);
        let cos = [90.0, 56.0, 30.0, 12.0, 2.0].into_iter().fold(1.0, term);
        let (cos, sin) = match rounded.to_bits() & 3 {
            0 => (cos, sin),
            1 => (-sin, cos),
            2 => (-cos, -sin),
            _ => (sin, -cos),
        };
        Self { cos, sin }
    }

    /// The angle in radians, in (−π, π].
    pub fn angle(self) -> f32 {
        let (x, y) = (self.cos.abs(), self.sin.abs());
        let tangent = x.lesser(y) / x.greater(y);
        // The series converges quickly only below tan(π/8).
        let (base, t) = if tangent > 0.4142 {
            (FRAC_PI_4, (tangent - 1.0) / (tangent + 1.0))
        } else {
            (0.0, tangent)
        };
        let series = (0..9u8)
            .rev()
            .fold(0.0, |rest, k| 1.0 / f32::from(2 * k + 1) - t * t * rest);
        let octant = base + t * series;
        let quadrant = if y > x { FRAC_PI_2 - octant } else { octant };
        let half = if self.cos < 0.0 {
            PI - quadrant
        } else {
            quadrant
        };
        if self.sin < 0.0 && half < PI {
            -half
        } else {
            half
        }
    }

    compact! {
        /// Rotates a vector.
        #[inline]
        pub fn apply(self, v: Vec2) -> Vec2 {
            Vec2::new(
                self.cos * v.x - self.sin * v.y,
                self.sin * v.x + self.cos * v.y,
            )
        }
    }

    compact! {
        #[inline]
        pub(crate) fn undo(self, v: Vec2) -> Vec2 {
            Vec2::new(
                self.cos * v.x + self.sin * v.y,
                self.cos * v.y - self.sin * v.x,
            )
        }
    }

    pub(crate) fn axis(self) -> Vec2 {
        Vec2::new(self.cos, self.sin)
    }

    pub(crate) fn from_axis(axis: Vec2) -> Self {
        Self {
            cos: axis.x,
            sin: axis.y,
        }
    }
}

/// A position and a rotation.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pose {
    /// Where the local origin is.
    pub position: Vec2,
    /// How the local axes are turned.
    pub rotation: Rotation,
}

impl Pose {
    /// Takes a local point to the outer frame.
    #[inline]
    pub fn apply(self, point: Vec2) -> Vec2 {
        self.position + self.rotation.apply(point)
    }

    /// Takes a point of the outer frame to the local one.
    pub fn undo(self, point: Vec2) -> Vec2 {
        self.rotation.undo(point - self.position)
    }

    /// `other` as seen from this pose.
    pub(crate) fn sees(self, other: Self) -> Self {
        Self {
            position: self.undo(other.position),
            rotation: Rotation::from_axis(self.rotation.undo(other.rotation.axis())),
        }
    }

    /// The reverse of `sees`: takes a local pose to the outer frame.
    pub(crate) fn carry(self, local: Self) -> Self {
        Self {
            position: self.apply(local.position),
            rotation: Rotation::from_axis(self.rotation.apply(local.rotation.axis())),
        }
    }

    /// With a rotation that was nearly of unit length brought to that. It would otherwise scale a shape, and
    /// not the bounds around it. One that is off by no more than rounding keeps its bits.
    pub(crate) fn normalized(mut self) -> Self {
        let excess = self.rotation.axis().dot(self.rotation.axis()) - 1.0;
        if excess.abs() > 16.0 * f32::EPSILON {
            self.rotation = Rotation::from_axis(self.rotation.axis() * (1.0 - 0.5 * excess));
        }
        self
    }

    /// The same axes, with their origin at a local point.
    pub(crate) fn moved_to(self, point: Vec2) -> Self {
        Self {
            position: self.apply(point),
            rotation: self.rotation,
        }
    }

    pub(crate) fn from_quad([x, y, cos, sin]: [f32; 4]) -> Self {
        Self {
            position: Vec2 { x, y },
            rotation: Rotation { cos, sin },
        }
    }

    pub(crate) fn quad(self) -> [f32; 4] {
        [
            self.position.x,
            self.position.y,
            self.rotation.cos,
            self.rotation.sin,
        ]
    }
}

/// A whole number that is greater for a greater value, and the same for both zeros.
#[inline]
pub(crate) fn ascending_bits(value: f32) -> u32 {
    let bits = (value + 0.0).to_bits();
    bits ^ (((bits as i32) >> 31) as u32 | 1 << 31)
}

/// An axis-aligned box.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub(crate) struct Aabb {
    pub min_x: f32,
    pub min_y: f32,
    pub max_x: f32,
    pub max_y: f32,
}

impl Aabb {
    pub fn from_quad([min_x, min_y, max_x, max_y]: [f32; 4]) -> Self {
        Self {
            min_x,
            min_y,
            max_x,
            max_y,
        }
    }

    pub fn at(point: Vec2) -> Self {
        Self::from_quad([point.x, point.y, point.x, point.y])
    }

    pub fn between(a: Vec2, b: Vec2) -> Self {
        Self::at(a).union(&Self::at(b))
    }

    pub fn middle(&self) -> Vec2 {
        Vec2::new(self.min_x + self.max_x, self.min_y + self.max_y) * 0.5
    }

    /// The box around this one, once a pose has taken it to the outer frame.
    pub fn carried(&self, by: Pose) -> Self {
        let (cos, sin) = (0.5 * by.rotation.cos.abs(), 0.5 * by.rotation.sin.abs());
        let (middle, width, height) = (by.apply(self.middle()), self.width(), self.height());
        let half = Vec2::new(cos * width + sin * height, sin * width + cos * height);
        Self::between(middle - half, middle + half)
    }

    /// More than a few transforms can move a point in it by rounding.
    pub fn rounding_error(&self) -> f32 {
        4e-6 * (self.min_x.abs() + self.min_y.abs() + self.width() + self.height())
    }

    pub fn width(&self) -> f32 {
        self.max_x - self.min_x
    }

    pub fn height(&self) -> f32 {
        self.max_y - self.min_y
    }

    /// Half the perimeter, which is how likely a query is to meet the box.
    pub fn half_perimeter(&self) -> f32 {
        self.width() + self.height()
    }

    pub fn padded(&self, by: f32) -> Self {
        Self::from_quad([
            self.min_x - by,
            self.min_y - by,
            self.max_x + by,
            self.max_y + by,
        ])
    }

    pub fn shifted(&self, by: Vec2) -> Self {
        Self::from_quad([
            self.min_x + by.x,
            self.min_y + by.y,
            self.max_x + by.x,
            self.max_y + by.y,
        ])
    }

    pub fn union(&self, other: &Self) -> Self {
        Self {
            min_x: self.min_x.lesser(other.min_x),
            min_y: self.min_y.lesser(other.min_y),
            max_x: self.max_x.greater(other.max_x),
            max_y: self.max_y.greater(other.max_y),
        }
    }

    compact! {
        #[inline]
        pub fn overlaps(&self, other: &Self) -> bool {
            (self.min_x <= other.max_x)
                & (self.min_y <= other.max_y)
                & (other.min_x <= self.max_x)
                & (other.min_y <= self.max_y)
        }
    }

    pub fn contains(&self, inner: &Self) -> bool {
        (self.min_x <= inner.min_x)
            & (self.min_y <= inner.min_y)
            & (inner.max_x <= self.max_x)
            & (inner.max_y <= self.max_y)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn trigonometry_agrees_with_double_precision() {
        for step in -20_000..20_000 {
            let angle = step as f32 * 0.0137;
            let rotation = Rotation::from_angle(angle);
            let (sin, cos) = f64::from(angle).sin_cos();
            assert!((f64::from(rotation.sin) - sin).abs() < 2e-7, "{angle}");
            assert!((f64::from(rotation.cos) - cos).abs() < 2e-7, "{angle}");
            assert!(
                (f64::from(rotation.angle()) - sin.atan2(cos)).abs() < 5e-7,
                "{angle}"
            );
        }
    }

    #[test]
    fn half_a_turn_is_positive() {
        assert_eq!(
            Rotation {
                cos: -1.0,
                sin: -1e-12
            }
            .angle(),
            PI
        );
    }
}
