//! What runs before `main` and at a trap, and the breakpoint that lies beside it.

use core::arch::global_asm;

use crate::protocol::STACK_PAINT;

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
    report = sym crate::chip::faults::report_fault,
);
