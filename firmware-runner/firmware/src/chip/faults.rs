//! Panics and faults: each tells the host its cause, and halts.

use core::arch::naked_asm;
use core::fmt::{self, Write};
use core::panic::PanicInfo;

use super::{mailbox, stack};
use crate::protocol::Failure;

/// Where the core saves the interrupted instruction's address, from the start of its frame.
const SAVED_PC_OFFSET: usize = 24;
const FRAME_BYTES: usize = 32;

struct PanicWriter;

impl Write for PanicWriter {
    /// What is too long for the mailbox is cut.
    fn write_str(&mut self, text: &str) -> fmt::Result {
        text.bytes().for_each(|byte| _ = mailbox::append(byte));
        Ok(())
    }
}

/// Tiny, so that the linker sees when `panic` is not read, and drops all that describes panics.
#[panic_handler]
fn on_panic(panic: &PanicInfo<'_>) -> ! {
    if cfg!(feature = "panic-messages") {
        report_panic(&mut || {
            let _ = write!(PanicWriter, "{}", panic.message());
            if let Some(place) = panic.location() {
                let _ = write!(PanicWriter, " at {}:{}", place.file(), place.line());
            }
        })
    }
    report_panic(&mut || {})
}

#[inline(never)]
fn report_panic(explain: &mut dyn FnMut()) -> ! {
    if stack::high_water_mark().is_none() {
        mailbox::fail(Failure::StackOverflow);
    }
    mailbox::fail_with(Failure::Panic, explain)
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
        report = sym report_fault,
    )
}

#[unsafe(naked)]
#[unsafe(export_name = "DefaultHandler")]
extern "C" fn on_unexpected_exception() -> ! {
    naked_asm!("bl {}", sym on_hard_fault)
}

extern "C" fn report_fault(frame: usize, exception: u32, pc: u32) -> ! {
    let overflowed =
        frame < stack::bounds().start + FRAME_BYTES || stack::high_water_mark().is_none();
    mailbox::fail(if overflowed {
        Failure::StackOverflow
    } else {
        Failure::Fault { exception, pc }
    })
}
