//! Four lanes on x86-64.

use super::Lanes;
use core::arch::x86_64::*;

#[derive(Clone, Copy)]
pub(super) struct Sse2(__m128);

operators!(Sse2: Add add _mm_add_ps, Sub sub _mm_sub_ps, Mul mul _mm_mul_ps, Div div _mm_div_ps);
operators!(Sse2: BitAnd bitand _mm_and_ps, BitOr bitor _mm_or_ps);

/// Transposes a 4 × 4 matrix.
#[inline(always)]
fn transpose([Sse2(a), Sse2(b), Sse2(c), Sse2(d)]: [Sse2; 4]) -> [Sse2; 4] {
    // SAFETY: the type is used only where the CPU has its instructions.
    unsafe {
        let (ab_low, ab_high) = (_mm_unpacklo_ps(a, b), _mm_unpackhi_ps(a, b));
        let (cd_low, cd_high) = (_mm_unpacklo_ps(c, d), _mm_unpackhi_ps(c, d));
        [
            Sse2(_mm_shuffle_ps::<0x44>(ab_low, cd_low)),
            Sse2(_mm_shuffle_ps::<0xEE>(ab_low, cd_low)),
            Sse2(_mm_shuffle_ps::<0x44>(ab_high, cd_high)),
            Sse2(_mm_shuffle_ps::<0xEE>(ab_high, cd_high)),
        ]
    }
}

impl Lanes for Sse2 {
    const WIDTH: usize = 4;
    type Mask = Self;

    #[inline(always)]
    fn splat(value: f32) -> Self {
        // SAFETY: the type is used only where the CPU has its instructions.
        unsafe { Self(_mm_set1_ps(value)) }
    }

    #[inline(always)]
    fn root(self) -> Self {
        // SAFETY: the type is used only where the CPU has its instructions.
        unsafe { Self(_mm_sqrt_ps(self.0)) }
    }

    #[inline(always)]
    fn magnitude(self) -> Self {
        // SAFETY: the type is used only where the CPU has its instructions.
        unsafe { Self(_mm_andnot_ps(_mm_set1_ps(-0.0), self.0)) }
    }

    #[inline(always)]
    fn greater(self, other: Self) -> Self {
        // SAFETY: the type is used only where the CPU has its instructions.
        unsafe { Self(_mm_max_ps(self.0, other.0)) }
    }

    #[inline(always)]
    fn lesser(self, other: Self) -> Self {
        // SAFETY: the type is used only where the CPU has its instructions.
        unsafe { Self(_mm_min_ps(self.0, other.0)) }
    }

    #[inline(always)]
    fn above(self, other: Self) -> Self {
        // SAFETY: the type is used only where the CPU has its instructions.
        unsafe { Self(_mm_cmpgt_ps(self.0, other.0)) }
    }

    #[inline(always)]
    fn at_most(self, other: Self) -> Self {
        // SAFETY: the type is used only where the CPU has its instructions.
        unsafe { Self(_mm_cmple_ps(self.0, other.0)) }
    }

    #[inline(always)]
    fn select(mask: Self, yes: Self, no: Self) -> Self {
        // SAFETY: the type is used only where the CPU has its instructions.
        unsafe { (mask & yes) | Self(_mm_andnot_ps(mask.0, no.0)) }
    }

    #[inline(always)]
    fn bits(mask: Self) -> u32 {
        // SAFETY: the type is used only where the CPU has its instructions.
        unsafe { _mm_movemask_ps(mask.0) as u32 }
    }

    #[inline(always)]
    unsafe fn load(from: *const f32) -> Self {
        // SAFETY: the caller vouches for the addresses.
        unsafe { Self(_mm_loadu_ps(from)) }
    }

    #[inline(always)]
    unsafe fn store(self, to: *mut f32) {
        // SAFETY: the caller vouches for the addresses.
        unsafe { _mm_storeu_ps(to, self.0) }
    }

    #[inline(always)]
    unsafe fn stream(self, to: *mut f32) {
        // SAFETY: the caller vouches for the address, its alignment and the fence.
        unsafe { _mm_stream_ps(to, self.0) }
    }

    #[inline(always)]
    fn end_streams() {
        // SAFETY: every x86-64 CPU has the instruction.
        unsafe { _mm_sfence() }
    }

    #[inline(always)]
    unsafe fn load_each(at: impl Fn(usize) -> *mut f32) -> Self {
        // SAFETY: the caller vouches for the addresses.
        unsafe { Self(_mm_setr_ps(*at(0), *at(1), *at(2), *at(3))) }
    }

    quads_of_four!();
}
