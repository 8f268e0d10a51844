//! Panics and faults: each tells the host its cause, and halts.

use core::arch::naked_asm;
use core::fmt::{self, Write};
use core::panic::{Location, PanicInfo};

use super::{mailbox, stack};
use crate::protocol::Failure;

/// Where the core saves the interrupted instruction's address, from the start of its frame.
const SAVED_PC_OFFSET: usize = 24;
const FRAME_BYTES: usize = 32;

struct Explanation;

impl Write for Explanation {
    /// What is too long for the mailbox is cut.
    fn write_str(&mut self, text: &str) -> fmt::Result {
        text.bytes().for_each(|byte| _ = mailbox::append(byte));
        Ok(())
    }
}

/// Inlined, so that the linker sees when no message is read, and drops the code that makes them.
#[panic_handler]
#[inline(always)]
fn on_panic(panic: &PanicInfo<'_>) -> ! {
    report_panic(
        panic.location(),
        cfg!(feature = "panic-messages").then_some(panic),
    )
}

#[inline(never)]
fn report_panic(place: Option<&Location<'_>>, details: Option<&PanicInfo<'_>>) -> ! {
    if stack::high_water_mark().is_none() {
        mailbox::fail(Failure::StackOverflow);
    }
    let line = place.map_or(0, Location::line);
    mailbox::fail_with(Failure::Panic { line }, &mut || {
        let _ = Explanation.write_str(place.map_or("", Location::file));
        if let Some(panic) = details.filter(|_| cfg!(feature = "panic-messages")) {
            let _ = write!(Explanation, "\n{}", panic.message());
        }
    })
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
