//! Four lanes on AArch64. Its own maximum and minimum treat zeros and NaN otherwise, so they are not used.

use super::Lanes;
use core::arch::aarch64::*;

#[derive(Clone, Copy)]
pub(super) struct Neon(float32x4_t);

#[derive(Clone, Copy)]
pub(super) struct Mask(uint32x4_t);

operators!(Neon: Add add vaddq_f32, Sub sub vsubq_f32, Mul mul vmulq_f32, Div div vdivq_f32);
operators!(Mask: BitAnd bitand vandq_u32, BitOr bitor vorrq_u32);

/// Hides from the optimiser that a compared value is also a chosen one. Otherwise it turns the
/// choice into `fmaxnm` or `fminnm`, which put −0 below +0.
#[inline(always)]
fn disguised(mut value: float32x4_t) -> float32x4_t {
    // SAFETY: the assembly is empty.
    unsafe {
        core::arch::asm!("/* {0:v} */", inout(vreg) value, options(pure, nomem, nostack, preserves_flags));
    }
    value
}

/// Transposes a 4 × 4 matrix.
#[inline(always)]
fn transpose([Neon(a), Neon(b), Neon(c), Neon(d)]: [Neon; 4]) -> [Neon; 4] {
    // SAFETY: the type is used only where the CPU has its instructions.
    unsafe {
        let (ac, bd) = (vzipq_f32(a, c), vzipq_f32(b, d));
        let (low, high) = (vzipq_f32(ac.0, bd.0), vzipq_f32(ac.1, bd.1));
        [Neon(low.0), Neon(low.1), Neon(high.0), Neon(high.1)]
    }
}

impl Lanes for Neon {
    const WIDTH: usize = 4;
    type Mask = Mask;

    #[inline(always)]
    fn splat(value: f32) -> Self {
        // SAFETY: the type is used only where the CPU has its instructions.
        unsafe { Self(vdupq_n_f32(value)) }
    }

    #[inline(always)]
    fn root(self) -> Self {
        // SAFETY: the type is used only where the CPU has its instructions.
        unsafe { Self(vsqrtq_f32(self.0)) }
    }

    #[inline(always)]
    fn magnitude(self) -> Self {
        // SAFETY: the type is used only where the CPU has its instructions.
        unsafe { Self(vabsq_f32(self.0)) }
    }

    #[inline(always)]
    fn greater(self, other: Self) -> Self {
        Self::select(self.above(other), self, other)
    }

    #[inline(always)]
    fn lesser(self, other: Self) -> Self {
        Self::select(other.above(self), self, other)
    }

    #[inline(always)]
    fn above(self, other: Self) -> Mask {
        // SAFETY: the type is used only where the CPU has its instructions.
        unsafe { Mask(vcgtq_f32(self.0, disguised(other.0))) }
    }

    #[inline(always)]
    fn at_most(self, other: Self) -> Mask {
        // SAFETY: the type is used only where the CPU has its instructions.
        unsafe { Mask(vcleq_f32(self.0, disguised(other.0))) }
    }

    #[inline(always)]
    fn select(mask: Mask, yes: Self, no: Self) -> Self {
        // SAFETY: the type is used only where the CPU has its instructions.
        unsafe { Self(vbslq_f32(mask.0, yes.0, no.0)) }
    }

    #[inline(always)]
    fn bits(mask: Mask) -> u32 {
        // SAFETY: the type is used only where the CPU has its instructions.
        unsafe { vaddvq_u32(vandq_u32(mask.0, vld1q_u32([1, 2, 4, 8].as_ptr()))) }
    }

    #[inline(always)]
    unsafe fn load(from: *const f32) -> Self {
        // SAFETY: the caller vouches for the addresses.
        unsafe { Self(vld1q_f32(from)) }
    }

    #[inline(always)]
    unsafe fn store(self, to: *mut f32) {
        // SAFETY: the caller vouches for the addresses.
        unsafe { vst1q_f32(to, self.0) }
    }

    #[inline(always)]
    unsafe fn load_each(at: impl Fn(usize) -> *mut f32) -> Self {
        // SAFETY: the caller vouches for the addresses.
        unsafe { Self::load([*at(0), *at(1), *at(2), *at(3)].as_ptr()) }
    }

    quads_of_four!();
}
