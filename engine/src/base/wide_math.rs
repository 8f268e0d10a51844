//! Vectors and poses with a lane for each of several shapes. Every operation does in each lane what
//! its namesake in `math` does, in the same order, so both give the same bits.
#![allow(unsafe_code)]

use super::compact;
use super::lanes::Lanes;
use super::math::{Pose, Vec2};
use core::ops::{Add, Mul, Sub};

#[derive(Clone, Copy)]
pub(crate) struct WideVec<V> {
    pub x: V,
    pub y: V,
}

impl<V: Lanes> WideVec<V> {
    #[inline(always)]
    pub fn new(x: V, y: V) -> Self {
        Self { x, y }
    }

    #[inline(always)]
    pub fn zero() -> Self {
        Self::new(V::zero(), V::zero())
    }

    /// Reads two adjacent vectors for each lane.
    ///
    /// # Safety
    /// Four numbers must be readable at each address.
    #[inline(always)]
    pub unsafe fn load_two(at: impl Fn(usize) -> *const f32) -> [Self; 2] {
        // SAFETY: the caller vouches for the addresses, which are only read.
        let [a, b, c, d] = unsafe { V::load_quads(|lane| at(lane).cast_mut()) };
        [Self::new(a, b), Self::new(c, d)]
    }

    #[inline(always)]
    pub fn select(mask: V::Mask, yes: Self, no: Self) -> Self {
        Self::new(V::select(mask, yes.x, no.x), V::select(mask, yes.y, no.y))
    }

    compact! {
        #[inline(always)]
        pub fn dot(self, other: Self) -> V {
            self.x * other.x + self.y * other.y
        }
    }

    /// A product with −1 gives a zero the sign that negation does; a difference would not.
    #[inline(always)]
    pub fn negated(self) -> Self {
        self * V::splat(-1.0)
    }

    #[inline(always)]
    pub fn left(self) -> Self {
        Self::new(self.y * V::splat(-1.0), self.x)
    }

    /// The direction and the length, or `fallback` and 0.
    #[inline(always)]
    pub fn direction_or(self, fallback: Self) -> (Self, V) {
        let length = self.dot(self).root();
        let is_long = length.above(V::splat(Vec2::SHORTEST));
        (
            Self::select(
                is_long,
                Self::new(self.x / length, self.y / length),
                fallback,
            ),
            V::select(is_long, length, V::zero()),
        )
    }

    compact! {
        /// Rotates a vector, taking this one for a cosine and a sine.
        #[inline(always)]
        pub fn turn(self, v: Self) -> Self {
            Self::new(self.x * v.x - self.y * v.y, self.y * v.x + self.x * v.y)
        }
    }

    compact! {
        #[inline(always)]
        pub fn turn_back(self, v: Self) -> Self {
            Self::new(self.x * v.x + self.y * v.y, self.x * v.y - self.y * v.x)
        }
    }
}

impl<V: Lanes> Add for WideVec<V> {
    type Output = Self;
    compact! {
        #[inline(always)]
        fn add(self, other: Self) -> Self {
            Self::new(self.x + other.x, self.y + other.y)
        }
    }
}

impl<V: Lanes> Sub for WideVec<V> {
    type Output = Self;
    compact! {
        #[inline(always)]
        fn sub(self, other: Self) -> Self {
            Self::new(self.x - other.x, self.y - other.y)
        }
    }
}

impl<V: Lanes> Mul<V> for WideVec<V> {
    type Output = Self;
    compact! {
        #[inline(always)]
        fn mul(self, factor: V) -> Self {
            Self::new(self.x * factor, self.y * factor)
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct WidePose<V> {
    pub position: WideVec<V>,
    /// The cosine and the sine.
    pub axis: WideVec<V>,
}

impl<V: Lanes> WidePose<V> {
    #[inline(always)]
    pub fn new([position, axis]: [WideVec<V>; 2]) -> Self {
        Self { position, axis }
    }

    #[inline(always)]
    pub fn select(mask: V::Mask, yes: Self, no: Self) -> Self {
        Self::new([
            WideVec::select(mask, yes.position, no.position),
            WideVec::select(mask, yes.axis, no.axis),
        ])
    }

    #[inline(always)]
    pub fn apply(self, point: WideVec<V>) -> WideVec<V> {
        self.position + self.axis.turn(point)
    }

    #[inline(always)]
    pub fn undo(self, point: WideVec<V>) -> WideVec<V> {
        self.axis.turn_back(point - self.position)
    }

    #[inline(always)]
    pub fn carry(self, local: Self) -> Self {
        Self::new([self.apply(local.position), self.axis.turn(local.axis)])
    }

    #[inline(always)]
    pub fn sees(self, other: Self) -> Self {
        Self::new([self.undo(other.position), self.axis.turn_back(other.axis)])
    }
}

impl From<Vec2> for WideVec<f32> {
    #[inline(always)]
    fn from(Vec2 { x, y }: Vec2) -> Self {
        Self { x, y }
    }
}

impl From<WideVec<f32>> for Vec2 {
    #[inline(always)]
    fn from(WideVec { x, y }: WideVec<f32>) -> Self {
        Self { x, y }
    }
}

impl From<Pose> for WidePose<f32> {
    #[inline(always)]
    fn from(pose: Pose) -> Self {
        Self::new([pose.position.into(), pose.rotation.axis().into()])
    }
}
