//! What real Cortex-M boards do and QEMU does not. The virtual probe acts these out for the tests.

use std::time::Duration;

use super::error::Result;
use super::gdb::Gdb;

const DWT_CYCCNT: u32 = 0xE000_1004;
/// On the emulated STM32F405 this timer counts virtual time, even while it is off.
const STM32_TIM2_CNT: u32 = 0x4000_0024;
const PC: u32 = 15;

#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Faults {
    /// The chip is locked as a Nordic one is, until all of it is erased.
    pub locked: bool,
    /// After a reset the core idles in a boot loader, and never enters the image.
    pub never_starts: bool,
    /// Only one reset in this many works. Zero is as one.
    pub tries_per_reset: u32,
    /// The core has a DWT, whose cycle counter reads this at power-up.
    pub dwt_start: Option<u32>,
    /// Each transfer takes this much longer.
    pub latency: Duration,
}

impl Faults {
    /// Makes the core stop before each read of the cycle counter.
    pub(super) fn watch_dwt(&self, gdb: &mut Gdb) -> Result<()> {
        match self.dwt_start {
            Some(_) => gdb.watch_reads(DWT_CYCCNT),
            None => Ok(()),
        }
    }

    /// If the core stopped at such a read, carries it out.
    pub(super) fn answer_dwt_read(&self, gdb: &mut Gdb, pc: u32) -> Result<()> {
        let Some(start) = self.dwt_start.filter(|_| gdb.take_watchpoint_hit()) else {
            return Ok(());
        };
        let load = gdb.read_word(pc)?;
        let is_wide = load as u16 >> 11 >= 0b11101;
        let (register, length) = if is_wide {
            (load >> 28, 4)
        } else {
            (load & 7, 2)
        };
        let cycles = start.wrapping_add(gdb.read_word(STM32_TIM2_CNT)?);
        gdb.set_register(register, cycles)?;
        gdb.set_register(PC, pc + length)
    }
}
