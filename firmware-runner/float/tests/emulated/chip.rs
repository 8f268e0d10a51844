//! A program for an emulated chip. It ends QEMU with 0, or with 10 plus the first digest that is wrong.

#![no_std]
#![no_main]

mod digest;
mod pairs;

use core::arch::{asm, global_asm};

use physlab_float as _;

const EXPECTED: [u32; 5] = include!(env!("EXPECTED"));

#[cfg(target_arch = "arm")]
global_asm!(".section .start, \"a\"", ".word 0x20010000, main, fault, fault");
#[cfg(target_arch = "riscv32")]
global_asm!(
    ".section .start, \"ax\"",
    "li sp, 0x80100000",
    "la t0, 1f",
    "csrw mtvec, t0",
    "j main",
    ".p2align 2",
    "1: j fault",
);

#[unsafe(no_mangle)]
extern "C" fn fault() -> ! {
    exit(3)
}

#[unsafe(no_mangle)]
extern "C" fn main() -> ! {
    let digests = digest::digests();
    let wrong = (0..digests.len()).find(|&index| digests[index] != EXPECTED[index]);
    exit(wrong.map_or(0, |index| 10 + index as u32))
}

fn exit(status: u32) -> ! {
    // Semihosting's call to exit with a status.
    #[cfg(target_arch = "arm")]
    unsafe {
        asm!("bkpt #0xAB", in("r0") 0x20, in("r1") &[0x20026, status], options(noreturn))
    }
    // The board's test device.
    #[cfg(target_arch = "riscv32")]
    unsafe {
        asm!("sw {}, 0({})", "j .", in(reg) status << 16 | 0x3333, in(reg) 0x10_0000, options(noreturn))
    }
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    exit(2)
}
