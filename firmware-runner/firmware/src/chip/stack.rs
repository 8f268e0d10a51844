//! The stack, which is painted at reset.

use core::ops::Range;

use crate::protocol::STACK_PAINT;

unsafe extern "C" {
    static _stack_end: u32;
    static _stack_start: u32;
}

pub(super) fn bounds() -> Range<usize> {
    (&raw const _stack_end) as usize..(&raw const _stack_start) as usize
}

/// The most bytes that were ever in use, or `None` if that was all of them or more.
pub fn high_water_mark() -> Option<u32> {
    // SAFETY: the linker script makes these addresses aligned RAM, and a read changes nothing.
    let is_used =
        |&address: &usize| unsafe { (address as *const u32).read_volatile() } != STACK_PAINT;
    let lowest_used = bounds().step_by(4).find(is_used)?;
    (lowest_used > bounds().start).then(|| (bounds().end - lowest_used) as u32)
}

/// How far below the caller's frame the stack has ever gone.
#[inline(never)]
pub fn deepest_below_caller() -> u32 {
    let here = 0u8;
    let in_use = bounds().end - (&raw const here).addr();
    high_water_mark().map_or(0, |most| most.saturating_sub(in_use as u32))
}
