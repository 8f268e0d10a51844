//! Four lanes in WebAssembly. Its `min` and `max` treat zeros and NaN otherwise, so they are not used.

use super::Lanes;
use core::arch::wasm32::*;

#[derive(Clone, Copy)]
pub(super) struct Simd128(v128);

operators!(Simd128: Add add f32x4_add, Sub sub f32x4_sub, Mul mul f32x4_mul, Div div f32x4_div);
operators!(Simd128: BitAnd bitand v128_and, BitOr bitor v128_or);

/// Transposes a 4 × 4 matrix.
#[inline(always)]
fn transpose([Simd128(a), Simd128(b), Simd128(c), Simd128(d)]: [Simd128; 4]) -> [Simd128; 4] {
    let (low, high) = (i32x4_shuffle::<0, 4, 1, 5>, i32x4_shuffle::<2, 6, 3, 7>);
    let (ac_low, ac_high) = (low(a, c), high(a, c));
    let (bd_low, bd_high) = (low(b, d), high(b, d));
    [
        Simd128(low(ac_low, bd_low)),
        Simd128(high(ac_low, bd_low)),
        Simd128(low(ac_high, bd_high)),
        Simd128(high(ac_high, bd_high)),
    ]
}

impl Lanes for Simd128 {
    const WIDTH: usize = 4;
    type Mask = Self;

    #[inline(always)]
    fn splat(value: f32) -> Self {
        Self(f32x4_splat(value))
    }

    #[inline(always)]
    fn root(self) -> Self {
        Self(f32x4_sqrt(self.0))
    }

    #[inline(always)]
    fn magnitude(self) -> Self {
        Self(f32x4_abs(self.0))
    }

    #[inline(always)]
    fn greater(self, other: Self) -> Self {
        // `pmax` and `pmin` give their first operand on a tie or a NaN.
        Self(f32x4_pmax(other.0, self.0))
    }

    #[inline(always)]
    fn lesser(self, other: Self) -> Self {
        Self(f32x4_pmin(other.0, self.0))
    }

    #[inline(always)]
    fn above(self, other: Self) -> Self {
        Self(f32x4_gt(self.0, other.0))
    }

    #[inline(always)]
    fn at_most(self, other: Self) -> Self {
        Self(f32x4_le(self.0, other.0))
    }

    #[inline(always)]
    fn select(mask: Self, yes: Self, no: Self) -> Self {
        Self(v128_bitselect(yes.0, no.0, mask.0))
    }

    #[inline(always)]
    fn bits(mask: Self) -> u32 {
        i32x4_bitmask(mask.0).into()
    }

    #[inline(always)]
    unsafe fn load(from: *const f32) -> Self {
        // SAFETY: the caller vouches for the addresses.
        unsafe { Self(v128_load(from.cast())) }
    }

    #[inline(always)]
    unsafe fn store(self, to: *mut f32) {
        // SAFETY: the caller vouches for the addresses.
        unsafe { v128_store(to.cast(), self.0) }
    }

    #[inline(always)]
    unsafe fn load_each(at: impl Fn(usize) -> *mut f32) -> Self {
        // SAFETY: the caller vouches for the addresses.
        unsafe { Self(f32x4(*at(0), *at(1), *at(2), *at(3))) }
    }

    quads_of_four!();
}
