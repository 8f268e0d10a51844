//! One lane.

use super::Lanes;

/// On AArch64, hides from the optimiser that a compared value is also a chosen one. Otherwise it
/// turns the choice into `fmaxnm` or `fminnm`, which put −0 below +0.
#[inline(always)]
fn disguised(value: f32) -> f32 {
    #[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
    let value = {
        let mut value = value;
        // SAFETY: the assembly is empty.
        unsafe {
            core::arch::asm!("/* {0:s} */", inout(vreg) value, options(pure, nomem, nostack, preserves_flags));
        }
        value
    };
    value
}

impl Lanes for f32 {
    const WIDTH: usize = 1;
    type Mask = bool;

    #[inline(always)]
    fn splat(value: f32) -> Self {
        value
    }

    #[inline(always)]
    fn root(self) -> Self {
        square_root(self)
    }

    #[inline(always)]
    fn magnitude(self) -> Self {
        self.abs()
    }

    #[cfg_attr(all(feature = "compact", target_os = "none"), inline(never))]
    #[cfg_attr(not(all(feature = "compact", target_os = "none")), inline(always))]
    fn greater(self, other: Self) -> Self {
        if self > disguised(other) { self } else { other }
    }

    #[cfg_attr(all(feature = "compact", target_os = "none"), inline(never))]
    #[cfg_attr(not(all(feature = "compact", target_os = "none")), inline(always))]
    fn lesser(self, other: Self) -> Self {
        if self < disguised(other) { self } else { other }
    }

    #[inline(always)]
    fn above(self, other: Self) -> bool {
        self > disguised(other)
    }

    #[inline(always)]
    fn at_most(self, other: Self) -> bool {
        self <= disguised(other)
    }

    #[inline(always)]
    fn select(mask: bool, yes: Self, no: Self) -> Self {
        if mask { yes } else { no }
    }

    #[inline(always)]
    fn bits(mask: bool) -> u32 {
        mask.into()
    }

    #[inline(always)]
    unsafe fn load(from: *const f32) -> Self {
        // SAFETY: the caller vouches for the address.
        unsafe { *from }
    }

    #[inline(always)]
    unsafe fn store(self, to: *mut f32) {
        // SAFETY: the caller vouches for the address.
        unsafe { *to = self }
    }

    #[inline(always)]
    unsafe fn load_each(at: impl Fn(usize) -> *mut f32) -> Self {
        // SAFETY: the caller vouches for the address.
        unsafe { *at(0) }
    }

    #[inline(always)]
    unsafe fn load_quads(at: impl Fn(usize) -> *mut f32) -> [Self; 4] {
        // SAFETY: the caller vouches for the address.
        unsafe { *at(0).cast() }
    }

    #[inline(always)]
    unsafe fn store_quads(fields: [Self; 4], at: impl Fn(usize) -> *mut f32) {
        // SAFETY: the caller vouches for the address.
        unsafe { *at(0).cast() = fields }
    }
}

/// `core` has no stable square root, and `libm` does not use a 32-bit Arm's FPU.
#[cfg(all(target_arch = "arm", target_abi = "eabihf"))]
#[inline(always)]
fn square_root(value: f32) -> f32 {
    let root: u32;
    // SAFETY: a hard-float target has these instructions, which touch only the named registers.
    // The value goes through a core register, since stable Rust has no `sreg` on these targets.
    unsafe {
        core::arch::asm!(
            "vmov s15, {0}",
            "vsqrt.f32 s15, s15",
            "vmov {0}, s15",
            inout(reg) value.to_bits() => root,
            out("s15") _,
            options(pure, nomem, nostack, preserves_flags),
        );
    }
    f32::from_bits(root)
}

#[cfg(all(feature = "std", not(all(target_arch = "arm", target_abi = "eabihf"))))]
#[inline(always)]
fn square_root(value: f32) -> f32 {
    value.sqrt()
}

#[cfg(not(any(feature = "std", all(target_arch = "arm", target_abi = "eabihf"))))]
use libm::sqrtf as square_root;
