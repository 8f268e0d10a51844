//! Runs an undefined instruction.

#![no_std]
#![no_main]

use physlab_firmware as _;

#[cortex_m_rt::entry]
fn main() -> ! {
    unsafe { core::arch::asm!("udf #0", options(noreturn)) }
}
