//! Eight lanes on x86-64.

use super::{Kernel, Lanes};
use core::arch::x86_64::*;

#[derive(Clone, Copy)]
pub(super) struct Avx2(__m256);

operators!(Avx2: Add add _mm256_add_ps, Sub sub _mm256_sub_ps, Mul mul _mm256_mul_ps, Div div _mm256_div_ps);
operators!(Avx2: BitAnd bitand _mm256_and_ps, BitOr bitor _mm256_or_ps);

/// # Safety
/// The CPU must have AVX2, and the kernel's own conditions must hold.
#[target_feature(enable = "avx2")]
#[inline(never)]
pub(super) unsafe fn run<K: Kernel>(kernel: K) -> K::Output {
    // SAFETY: the caller vouches for both.
    unsafe { kernel.run::<Avx2>() }
}

/// Transposes each half as a 4 × 4 matrix.
#[inline(always)]
fn transpose([Avx2(a), Avx2(b), Avx2(c), Avx2(d)]: [Avx2; 4]) -> [Avx2; 4] {
    // SAFETY: the type is used only where the CPU has its instructions.
    unsafe {
        let (ab_low, ab_high) = (_mm256_unpacklo_ps(a, b), _mm256_unpackhi_ps(a, b));
        let (cd_low, cd_high) = (_mm256_unpacklo_ps(c, d), _mm256_unpackhi_ps(c, d));
        [
            Avx2(_mm256_shuffle_ps::<0x44>(ab_low, cd_low)),
            Avx2(_mm256_shuffle_ps::<0xEE>(ab_low, cd_low)),
            Avx2(_mm256_shuffle_ps::<0x44>(ab_high, cd_high)),
            Avx2(_mm256_shuffle_ps::<0xEE>(ab_high, cd_high)),
        ]
    }
}

impl Lanes for Avx2 {
    const WIDTH: usize = 8;
    type Mask = Self;

    #[inline(always)]
    fn splat(value: f32) -> Self {
        // SAFETY: the type is used only where the CPU has its instructions.
        unsafe { Self(_mm256_set1_ps(value)) }
    }

    #[inline(always)]
    fn root(self) -> Self {
        // SAFETY: the type is used only where the CPU has its instructions.
        unsafe { Self(_mm256_sqrt_ps(self.0)) }
    }

    #[inline(always)]
    fn magnitude(self) -> Self {
        // SAFETY: the type is used only where the CPU has its instructions.
        unsafe { Self(_mm256_andnot_ps(_mm256_set1_ps(-0.0), self.0)) }
    }

    #[inline(always)]
    fn greater(self, other: Self) -> Self {
        // SAFETY: the type is used only where the CPU has its instructions.
        unsafe { Self(_mm256_max_ps(self.0, other.0)) }
    }

    #[inline(always)]
    fn lesser(self, other: Self) -> Self {
        // SAFETY: the type is used only where the CPU has its instructions.
        unsafe { Self(_mm256_min_ps(self.0, other.0)) }
    }

    #[inline(always)]
    fn above(self, other: Self) -> Self {
        // SAFETY: the type is used only where the CPU has its instructions.
        unsafe { Self(_mm256_cmp_ps::<_CMP_GT_OQ>(self.0, other.0)) }
    }

    #[inline(always)]
    fn at_most(self, other: Self) -> Self {
        // SAFETY: the type is used only where the CPU has its instructions.
        unsafe { Self(_mm256_cmp_ps::<_CMP_LE_OQ>(self.0, other.0)) }
    }

    #[inline(always)]
    fn select(mask: Self, yes: Self, no: Self) -> Self {
        // SAFETY: the type is used only where the CPU has its instructions.
        unsafe { Self(_mm256_blendv_ps(no.0, yes.0, mask.0)) }
    }

    #[inline(always)]
    fn bits(mask: Self) -> u32 {
        // SAFETY: the type is used only where the CPU has its instructions.
        unsafe { _mm256_movemask_ps(mask.0) as u32 }
    }

    #[inline(always)]
    unsafe fn load(from: *const f32) -> Self {
        // SAFETY: the caller vouches for the addresses.
        unsafe { Self(_mm256_loadu_ps(from)) }
    }

    #[inline(always)]
    unsafe fn store(self, to: *mut f32) {
        // SAFETY: the caller vouches for the addresses.
        unsafe { _mm256_storeu_ps(to, self.0) }
    }

    #[inline(always)]
    unsafe fn stream(self, to: *mut f32) {
        // SAFETY: the caller vouches for the address, its alignment and the fence.
        unsafe { _mm256_stream_ps(to, self.0) }
    }

    #[inline(always)]
    fn end_streams() {
        // SAFETY: every x86-64 CPU has the instruction.
        unsafe { _mm_sfence() }
    }

    #[inline(always)]
    unsafe fn load_each(at: impl Fn(usize) -> *mut f32) -> Self {
        // SAFETY: the caller vouches for the addresses.
        unsafe {
            Self(_mm256_setr_ps(
                *at(0),
                *at(1),
                *at(2),
                *at(3),
                *at(4),
                *at(5),
                *at(6),
                *at(7),
            ))
        }
    }

    #[inline(always)]
    unsafe fn load_quads(at: impl Fn(usize) -> *mut f32) -> [Self; 4] {
        // SAFETY: the caller vouches for the addresses.
        unsafe {
            transpose([
                Self(_mm256_loadu2_m128(at(4), at(0))),
                Self(_mm256_loadu2_m128(at(5), at(1))),
                Self(_mm256_loadu2_m128(at(6), at(2))),
                Self(_mm256_loadu2_m128(at(7), at(3))),
            ])
        }
    }

    #[inline(always)]
    unsafe fn store_quads(fields: [Self; 4], at: impl Fn(usize) -> *mut f32) {
        // SAFETY: the caller vouches for the addresses.
        unsafe {
            let rows = transpose(fields);
            for lane in (0..4).rev() {
                _mm_storeu_ps(at(lane + 4), _mm256_extractf128_ps::<1>(rows[lane].0));
            }
            for lane in (0..4).rev() {
                _mm_storeu_ps(at(lane), _mm256_castps256_ps128(rows[lane].0));
            }
        }
    }
}
