//! Hints that ask for memory before it is needed.
#![allow(unsafe_code)]

use super::lanes::MAX_WIDTH;

/// Asks for the first fields of a block of rows. Blocks lie in no order that the CPU could guess.
#[inline(always)]
pub(crate) fn block(block: *mut f32, fields: usize) {
    const LINE: usize = 64 / size_of::<f32>();
    for word in (0..fields * MAX_WIDTH).step_by(LINE) {
        line(block.wrapping_add(word), false);
    }
}

/// Asks for a cache line, and if `own`, for the right to write it.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
pub(crate) fn line(address: *mut f32, own: bool) {
    use core::arch::asm;
    // SAFETY: a prefetch is a hint that never faults, and every x86-64 CPU accepts both.
    unsafe {
        if own {
            asm!("prefetchw [{}]", in(reg) address, options(readonly, nostack, preserves_flags));
        } else {
            asm!("prefetcht0 [{}]", in(reg) address, options(readonly, nostack, preserves_flags));
        }
    }
}

#[cfg(not(target_arch = "x86_64"))]
pub(crate) fn line(_: *mut f32, _: bool) {}
