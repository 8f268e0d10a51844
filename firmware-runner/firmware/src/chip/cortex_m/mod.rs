//! Cortex-M, started by `cortex-m-rt`, which also paints the stack.

mod bytes;
mod timer;

use core::arch::{asm, naked_asm};

use cortex_m_rt as _;
pub use timer::Timer;

/// Where the core saves the interrupted instruction's address, from the start of its frame.
const SAVED_PC_OFFSET: usize = 24;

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
pub(super) extern "C" fn halt(_: &super::mailbox::SharedMailbox) {
    naked_asm!(".p2align 2", "bkpt #1", "bx lr")
}

/// The stack pointer may have run off the end of RAM, so it is put back before any code uses it.
/// That overwrites the oldest frames, to which nothing will return.
#[unsafe(naked)]
#[unsafe(export_name = "HardFault")]
extern "C" fn on_hard_fault() -> ! {
    naked_asm!(
        "mov r0, sp",
        "ldr r1, =_stack_end",
        "cmp r0, r1",
        "blo 2f",
        "ldr r2, [r0, #{saved_pc}]",
        "2:",
        "ldr r1, =_stack_start",
        "mov sp, r1",
        "mrs r1, ipsr",
        "bl {report}",
        ".ltorg",
        saved_pc = const SAVED_PC_OFFSET,
        report = sym super::faults::report_fault,
    )
}

#[unsafe(naked)]
#[unsafe(export_name = "DefaultHandler")]
extern "C" fn on_unexpected_exception() -> ! {
    naked_asm!("bl {}", sym on_hard_fault)
}
