//! The handlers of faults.

use core::arch::naked_asm;

/// Where the core saves the interrupted instruction's address, from the start of its frame.
const SAVED_PC_OFFSET: usize = 24;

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
        report = sym crate::chip::faults::report_fault,
    )
}

#[unsafe(naked)]
#[unsafe(export_name = "DefaultHandler")]
extern "C" fn on_unexpected_exception() -> ! {
    naked_asm!("bl {}", sym on_hard_fault)
}
