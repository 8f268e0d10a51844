//! Plays scenarios, but rounds towards zero, brings its own counter, and panics in a long run.

#![no_std]
#![no_main]

use core::sync::atomic::{AtomicU32, Ordering::Relaxed};

use physlab_firmware::{Firmware, Layout};

include!("sources.in");

const ROUND_TOWARDS_ZERO: u32 = 0b11 << 22;
const SYST_CSR: *mut u32 = 0xE000_E010_usize as _;
const SYST_RVR: *mut u32 = 0xE000_E014_usize as _;
const SYST_CVR: *mut u32 = 0xE000_E018_usize as _;

static READS: AtomicU32 = AtomicU32::new(0);

/// SysTick's 24 bits at the top of 32, so that it wraps as the DWT's counter does, only sooner.
fn counter() -> u32 {
    assert!(READS.fetch_add(1, Relaxed) < 30_000, "worn out");
    unsafe { SYST_CVR.read_volatile() }.wrapping_neg() << 8
}

#[cortex_m_rt::entry]
fn main() -> ! {
    unsafe {
        core::arch::asm!("vmsr fpscr, {}", in(reg) ROUND_TOWARDS_ZERO);
        SYST_RVR.write_volatile(0x00FF_FFFF);
        SYST_CSR.write_volatile(0b101);
    }
    Firmware::new(SOURCES, &[Layout::AOS]).with_counter(counter).serve()
}
