//! Cortex-M, started by `cortex-m-rt`, which also paints the stack.

mod bytes;
mod timer;
mod traps;

use core::arch::{asm, naked_asm};

use cortex_m_rt as _;
pub use timer::Timer;

/// Goes round a loop of exactly two instructions. Zero rounds stand for 2³².
pub fn spin(rounds: u32) {
    // SAFETY: it changes one scratch register and the flags.
    unsafe {
        asm!("2:", "subs {0}, #1", "bne 2b", inout(reg) rounds => _, options(nomem, nostack))
    };
}

/// Stops until the host lets the core run again. The argument tells the compiler what may change.
///
/// The virtual probe knows this function by its bytes. It lies beside the start-up code because
/// QEMU is slow in a page that holds a breakpoint.
#[unsafe(naked)]
#[unsafe(link_section = ".Reset")]
pub(super) extern "C" fn halt(_: *const ()) {
    naked_asm!(".p2align 2", "bkpt #1", "bx lr")
}
