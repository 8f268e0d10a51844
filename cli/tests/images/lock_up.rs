//! Faults with its vector table where there is no memory.

#![no_std]
#![no_main]

use physlab_firmware as _;

const VTOR: *mut u32 = 0xE000_ED08_usize as _;

#[cortex_m_rt::entry]
fn main() -> ! {
    unsafe {
        VTOR.write_volatile(0x3000_0000);
        core::arch::asm!("udf #0", options(noreturn))
    }
}
