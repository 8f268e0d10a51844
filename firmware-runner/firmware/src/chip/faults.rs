//! Panics and faults: each tells the host its cause, and halts.

use core::fmt::{self, Write};
use core::panic::PanicInfo;

use super::{mailbox, stack};
use crate::protocol::Failure;

/// A stack pointer this near the end of the stack left no room for a Cortex-M to save its registers.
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

/// `frame` is the stack pointer at the fault.
pub(super) extern "C" fn report_fault(frame: usize, exception: u32, pc: u32) -> ! {
    let overflowed =
        frame < stack::bounds().start + FRAME_BYTES || stack::high_water_mark().is_none();
    mailbox::fail(if overflowed {
        Failure::StackOverflow
    } else {
        Failure::Fault { exception, pc }
    })
}
