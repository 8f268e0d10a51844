//! The counter of cycles.

use core::arch::asm;

use crate::chip::advances;
use crate::protocol::Counter;

/// A 32-bit counter of cycles.
pub struct Timer {
    pub counter: Counter,
    read: fn() -> u32,
}

impl Timer {
    /// `custom` if there is one, else `mcycle`, provided that it counts.
    pub fn find(custom: Option<fn() -> u32>) -> Option<Self> {
        let read = custom.unwrap_or(read_mcycle);
        advances(read).then_some(Self {
            counter: Counter::Custom,
            read,
        })
    }

    pub fn start(&self) {}

    pub fn stop(&self) {}

    /// The count, and a mask of the bits that it has.
    pub fn read(&self) -> (u64, u64) {
        ((self.read)().into(), u32::MAX.into())
    }
}

fn read_mcycle() -> u32 {
    let cycles;
    // SAFETY: it only reads. A core that lacks the register traps, which is reported.
    unsafe { asm!("csrr {}, mcycle", out(reg) cycles, options(nostack)) };
    cycles
}
