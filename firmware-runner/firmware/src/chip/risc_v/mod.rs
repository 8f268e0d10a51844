//! 32-bit RISC-V in machine mode, started by `riscv-rt`. Interrupts stay off.

mod timer;
mod traps;

use core::arch::asm;

use riscv_rt as _;
pub use timer::Timer;

/// Goes round a loop of exactly two instructions. Zero rounds stand for 2³².
pub fn spin(rounds: u32) {
    // SAFETY: it changes one scratch register.
    unsafe {
        asm!("2:", "addi {0}, {0}, -1", "bnez {0}, 2b", inout(reg) rounds => _, options(nomem, nostack))
    };
}

unsafe extern "C" {
    /// Stops until the host lets the core run again. The argument tells the compiler what may change.
    #[link_name = "physlab_halt"]
    pub(super) safe fn halt(_: *const ());
}
