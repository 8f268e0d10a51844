//! 32-bit RISC-V in machine mode, started by `riscv-rt`. Interrupts stay off.

use core::arch::{asm, global_asm};

use riscv_rt as _;

use super::advances;
use super::mailbox::SharedMailbox;
use crate::protocol::{Counter, STACK_PAINT};

/// Goes round a loop of exactly two instructions. Zero rounds stand for 2³².
pub fn spin(rounds: u32) {
    // SAFETY: it changes one scratch register.
    unsafe {
        asm!("2:", "addi {0}, {0}, -1", "bnez {0}, 2b", inout(reg) rounds => _, options(nomem, nostack))
    };
}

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

unsafe extern "C" {
    /// Stops until the host lets the core run again. The argument tells the compiler what may change.
    #[link_name = "physlab_halt"]
    pub(super) safe fn halt(_: &SharedMailbox);
}

global_asm!(
    // The virtual probe knows an `ebreak` by its bytes, as an aligned word. This one lies beside the
    // start-up code because QEMU is slow in a page that holds a breakpoint.
    ".section .trap.vector, \"ax\"",
    ".p2align 2",
    ".global physlab_halt",
    "physlab_halt:",
    ".word 0x00100073",
    "ret",
    // `riscv-rt` calls this before anything is on the stack.
    ".global __pre_init",
    "__pre_init:",
    "la t0, _stack_end",
    "la t1, _stack_start",
    "li t2, {paint}",
    "2:",
    "sw t2, 0(t0)",
    "addi t0, t0, 4",
    "bltu t0, t1, 2b",
    "ret",
    // Espressif's cores ignore the low 8 bits of the handler's address. The stack pointer may have
    // run off the end of RAM, so it is put back: nothing will return to the frames that are lost.
    ".p2align 8",
    ".global _start_trap",
    "_start_trap:",
    "mv a0, sp",
    "csrr a1, mcause",
    "csrr a2, mepc",
    "la sp, _stack_start",
    "tail {report}",
    paint = const STACK_PAINT,
    report = sym super::faults::report_fault,
);
