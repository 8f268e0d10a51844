//! The two counters that the architecture defines. A chip may have either, both or neither.

use core::arch::asm;
use core::sync::atomic::Ordering::{Relaxed, SeqCst};
use core::sync::atomic::{AtomicU32, compiler_fence};

use crate::chip::advances;
use crate::protocol::Counter;

const DWT_CTRL: Register = Register(0xE000_1000);
const DWT_CYCCNT: Register = Register(0xE000_1004);
const DWT_LOCK: Register = Register(0xE000_1FB0);
const SYST_CSR: Register = Register(0xE000_E010);
const SYST_RVR: Register = Register(0xE000_E014);
const SYST_CVR: Register = Register(0xE000_E018);
const ICSR: Register = Register(0xE000_ED04);
const DEMCR: Register = Register(0xE000_EDFC);

const DEMCR_TRACE_ENABLE: u32 = 1 << 24;
const DWT_COUNT_CYCLES: u32 = 1;
const DWT_UNLOCK_KEY: u32 = 0xC5AC_CE55;
const ICSR_SYSTICK_PENDING: u32 = 1 << 26;
const SYSTICK_ON_CORE_CLOCK_WITH_INTERRUPT: u32 = 0b111;
const SYSTICK_BITS: u32 = 24;
const SYSTICK_MASK: u32 = (1 << SYSTICK_BITS) - 1;

static SYSTICK_WRAPS: AtomicU32 = AtomicU32::new(0);

struct Register(usize);

impl Register {
    fn read(&self) -> u32 {
        // SAFETY: each is a system register that exists on this core, or reads as zero.
        unsafe { (self.0 as *const u32).read_volatile() }
    }

    fn write(&self, value: u32) {
        // SAFETY: as for `read`; none of them bears on memory.
        unsafe { (self.0 as *mut u32).write_volatile(value) }
    }
}

/// What counts cycles.
pub struct Timer {
    pub counter: Counter,
    /// `None` is SysTick, whose wraps are counted for it.
    wrapping: Option<fn() -> u32>,
}

impl Timer {
    /// `custom` if there is one, else the best counter that the chip has, provided that it counts.
    pub fn find(custom: Option<fn() -> u32>) -> Option<Self> {
        let (counter, wrapping) = match custom {
            Some(read) if advances(read) => (Counter::Custom, custom),
            None if enable_dwt() => (Counter::Dwt, Some(read_dwt as fn() -> u32)),
            None if systick_counts() => (Counter::SysTick, None),
            _ => return None,
        };
        Some(Self { counter, wrapping })
    }

    /// SysTick runs only while it is needed: left on across a halt, it loses count.
    pub fn start(&self) {
        if self.wrapping.is_none() {
            start_systick();
        }
    }

    pub fn stop(&self) {
        if self.wrapping.is_none() {
            stop_systick();
        }
    }

    /// The count, and a mask of the bits that it has.
    pub fn read(&self) -> (u64, u64) {
        match self.wrapping {
            Some(read) => (read().into(), u32::MAX.into()),
            None => (read_systick(), u64::MAX),
        }
    }
}

/// Turns the cycle counter on, and tells whether it counts.
fn enable_dwt() -> bool {
    // Armv6-M has no cycle counter and may fault at its registers. Nor has it compare-and-swap,
    // which stable Rust can test for. Armv8-M's baseline has the registers, and they read as zero.
    if !cfg!(target_has_atomic = "32") {
        return false;
    }
    DEMCR.write(DEMCR.read() | DEMCR_TRACE_ENABLE);
    DWT_LOCK.write(DWT_UNLOCK_KEY);
    DWT_CTRL.write(DWT_CTRL.read() | DWT_COUNT_CYCLES);
    advances(read_dwt)
}

fn read_dwt() -> u32 {
    DWT_CYCCNT.read()
}

fn systick_counts() -> bool {
    // SAFETY: no critical section is open; wraps are counted by an interrupt.
    unsafe { asm!("cpsie i", options(nostack)) };
    start_systick();
    let counts = advances(|| SYST_CVR.read());
    stop_systick();
    counts
}

/// Starts from zero, so that a count does not depend on what ran before it.
fn start_systick() {
    SYSTICK_WRAPS.store(0, Relaxed);
    SYST_RVR.write(SYSTICK_MASK);
    SYST_CVR.write(0);
    SYST_CSR.write(SYSTICK_ON_CORE_CLOCK_WITH_INTERRUPT);
}

fn stop_systick() {
    SYST_CSR.write(0);
}

/// The ticks since [`start_systick`].
fn read_systick() -> u64 {
    loop {
        let wraps = SYSTICK_WRAPS.load(Relaxed);
        compiler_fence(SeqCst);
        let remaining = SYST_CVR.read();
        let wrapping = remaining == 0 || ICSR.read() & ICSR_SYSTICK_PENDING != 0;
        compiler_fence(SeqCst);
        // Around a wrap the two halves may not belong together.
        if !wrapping && wraps == SYSTICK_WRAPS.load(Relaxed) {
            return u64::from(wraps) << SYSTICK_BITS
                | u64::from(remaining.wrapping_neg() & SYSTICK_MASK);
        }
    }
}

#[unsafe(export_name = "SysTick")]
extern "C" fn count_wrap() {
    SYSTICK_WRAPS.store(SYSTICK_WRAPS.load(Relaxed).wrapping_add(1), Relaxed);
}
