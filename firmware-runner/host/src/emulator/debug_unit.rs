//! What QEMU's Cortex-M lacks: halting debug, and flash that can be erased and programmed.

use std::time::Duration;

use probe_rs::flashing::FlashAlgorithm;

use super::error::{EmulatorError, Result};
use super::faults::Faults;
use super::gdb::{Gdb, STATUS_WAIT};
use super::halt_sites::HaltSites;
use super::stand_in::StandIn;
use crate::chip::Chip;

const PERIPHERALS: u32 = 0x4000_0000;
const FP_CTRL: u32 = 0xE000_2000;
const VTOR: u32 = 0xE000_ED08;
const AIRCR: u32 = 0xE000_ED0C;
const DFSR: u32 = 0xE000_ED30;
const DHCSR: u32 = 0xE000_EDF0;
const DCRSR: u32 = 0xE000_EDF4;
const DCRDR: u32 = 0xE000_EDF8;
const DEMCR: u32 = 0xE000_EDFC;
const STM32_DBGMCU_CR: u32 = 0xE004_2004;

const AIRCR_SYSTEM_RESET: u32 = 0x05FA_0004;
const DCRSR_WRITE: u32 = 1 << 16;
const DEMCR_CATCH_RESET: u32 = 1;
const DFSR_HALT_REQUEST: u32 = 1;
const DFSR_BREAKPOINT: u32 = 1 << 1;
const DFSR_VECTOR_CATCH: u32 = 1 << 3;
const DHCSR_KEY: u32 = 0xA05F;
const C_DEBUGEN: u32 = 1;
const C_HALT: u32 = 1 << 1;
const C_STEP: u32 = 1 << 2;
const C_MASKINTS: u32 = 1 << 3;
const S_REGRDY: u32 = 1 << 16;
const S_HALT: u32 = 1 << 17;

const LR: u32 = 14;
const PC: u32 = 15;
const XPSR_FOR_THE_CORE: u32 = 16;
const XPSR_FOR_GDB: u32 = 25;

/// `bkpt #1; bx lr`, the firmware's one way to halt.
const HALT_CODE: u32 = 0x4770_BE01;
const BRANCH_TO_SELF: u32 = 0xE7FE_E7FE;
const STORE_R1_AT_R0: u16 = 0x6001;

/// The chip as its debug port sees it.
#[derive(Debug)]
pub(super) struct DebugUnit {
    gdb: Gdb,
    halted: bool,
    dhcsr: u32,
    dfsr: u32,
    dcrdr: u32,
    demcr: u32,
    halt_sites: HaltSites,
    /// The vendor's algorithm would drive a flash controller that QEMU lacks, so calls to it are
    /// answered here instead.
    algorithm: Option<FlashAlgorithm>,
    /// A word of RAM in which the core can be given an instruction.
    scratch: u32,
    faults: Faults,
    resets: u32,
}

impl DebugUnit {
    pub(super) fn for_chip(gdb: Gdb, chip: &Chip, faults: Faults) -> Result<Self> {
        let (flash, algorithm) = chip
            .flash_algorithm()
            .ok_or_else(|| EmulatorError::Unsupported("a chip without flash".into()))?;
        let scratch = algorithm.load_address as u32 + 4;
        let mut unit = Self::new(gdb, flash, algorithm.stack_top as u32, scratch)?;
        faults.watch_dwt(&mut unit.gdb)?;
        (unit.algorithm, unit.faults) = (Some(algorithm), faults);
        Ok(unit)
    }

    pub(super) fn for_stand_in(gdb: Gdb, board: &StandIn) -> Result<Self> {
        Self::new(gdb, board.code.start, board.ram.end, board.ram.start)
    }

    fn new(mut gdb: Gdb, flash: u32, stack_top: u32, scratch: u32) -> Result<Self> {
        // With blank flash the core would lock up, which ends QEMU: begin with an idle loop.
        let idle = [stack_top, (flash + 8) | 1, BRANCH_TO_SELF];
        gdb.write(flash, idle.map(u32::to_le_bytes).as_flattened())?;
        gdb.reset()?;
        Ok(Self {
            gdb,
            halted: false,
            // Attaching under reset catches the core only if debugging is on already, as probes leave it.
            dhcsr: C_DEBUGEN,
            dfsr: 0,
            dcrdr: 0,
            demcr: 0,
            halt_sites: HaltSites::new(HALT_CODE),
            algorithm: None,
            scratch,
            faults: Faults::default(),
            resets: 0,
        })
    }

    pub(super) fn reset(&mut self) -> Result<()> {
        self.resets += 1;
        if !self
            .resets
            .is_multiple_of(self.faults.tries_per_reset.max(1))
        {
            return Err(EmulatorError::ResetFailed);
        }
        self.gdb.reset()?;
        if self.faults.never_starts {
            self.store(self.scratch, &BRANCH_TO_SELF.to_le_bytes())?;
            self.gdb.set_register(PC, self.scratch)?;
        }
        self.halted = false;
        if self.demcr & DEMCR_CATCH_RESET != 0 {
            self.halt(DFSR_VECTOR_CATCH)?;
        }
        self.keep_running(Duration::ZERO)
    }

    pub(super) fn read(&mut self, address: u32, length: usize) -> Result<Vec<u8>> {
        let register = match address {
            DHCSR => {
                self.keep_running(STATUS_WAIT)?;
                self.dhcsr | S_REGRDY | if self.halted { S_HALT | C_HALT } else { 0 }
            }
            DFSR => self.dfsr,
            DCRDR => self.dcrdr,
            DEMCR => self.demcr,
            // A zero in FP_CTRL says that there are no hardware breakpoints.
            FP_CTRL | STM32_DBGMCU_CR => 0,
            _ => {
                let bytes = self.gdb.read(address, length)?;
                self.keep_running(Duration::ZERO)?;
                return Ok(bytes);
            }
        };
        Ok(register.to_le_bytes().into())
    }

    pub(super) fn write(&mut self, address: u32, bytes: &[u8]) -> Result<()> {
        let word = bytes.try_into().map_or(0, u32::from_le_bytes);
        match address {
            DHCSR if word >> 16 == DHCSR_KEY => self.control(word)?,
            DHCSR | FP_CTRL | STM32_DBGMCU_CR => {}
            DFSR => self.dfsr &= !word,
            DCRDR => self.dcrdr = word,
            DEMCR => self.demcr = word,
            DCRSR => self.transfer_register(word)?,
            AIRCR if word == AIRCR_SYSTEM_RESET => self.reset()?,
            VTOR => self.store_through_core(address, word)?,
            PERIPHERALS.. => {
                return Err(EmulatorError::Unsupported(format!(
                    "a write to {address:#x}"
                )));
            }
            _ => self.store(address, bytes)?,
        }
        self.keep_running(Duration::ZERO)
    }

    fn control(&mut self, dhcsr: u32) -> Result<()> {
        self.dhcsr = dhcsr & (C_DEBUGEN | C_STEP | C_MASKINTS);
        if dhcsr & C_DEBUGEN == 0 {
            // The debugger is leaving, and the emulator with it.
        } else if dhcsr & C_HALT != 0 {
            if !self.halted {
                self.halt(DFSR_HALT_REQUEST)?;
            }
        } else if dhcsr & C_STEP != 0 && self.halted {
            let pc = self.gdb.register(PC)?;
            if self.is_breakpoint(pc) {
                return self.halt(DFSR_BREAKPOINT);
            }
            if !self.answer_flash_call(pc)? {
                self.gdb.step()?;
            }
            self.halt(DFSR_HALT_REQUEST)?;
        } else {
            self.halted = false;
        }
        Ok(())
    }

    fn halt(&mut self, reason: u32) -> Result<()> {
        self.halted = true;
        self.dfsr |= reason;
        self.gdb.stop()
    }

    /// QEMU stops for a breakpoint, but also for every access. Tells the two apart.
    fn keep_running(&mut self, timeout: Duration) -> Result<()> {
        if self.halted || !self.gdb.stops_within(timeout)? {
            return Ok(());
        }
        let pc = self.gdb.register(PC)?;
        if self.is_breakpoint(pc) || self.answer_flash_call(pc)? {
            self.halt(DFSR_BREAKPOINT)
        } else {
            self.faults.answer_dwt_read(&mut self.gdb, pc)?;
            self.gdb.resume()
        }
    }

    fn is_breakpoint(&self, pc: u32) -> bool {
        self.halt_sites.contains(pc) || self.algorithm.as_ref().map(return_address) == Some(pc)
    }

    /// If `pc` is at a routine of the flash algorithm, does its work and returns from it.
    fn answer_flash_call(&mut self, pc: u32) -> Result<bool> {
        let Some(algorithm) = &self.algorithm else {
            return Ok(false);
        };
        let is_at = |entry: u64| entry & !1 == u64::from(pc);
        let erases = is_at(algorithm.pc_erase_sector);
        let programs = is_at(algorithm.pc_program_page);
        let idles = [algorithm.pc_init, algorithm.pc_uninit]
            .into_iter()
            .flatten()
            .any(is_at);
        let back = return_address(algorithm);
        if !(erases || programs || idles) || self.gdb.register(LR)? != back | 1 {
            return Ok(false);
        }
        let address = self.gdb.register(0)?;
        if erases {
            let sector = algorithm
                .sector_info(address.into())
                .ok_or_else(|| EmulatorError::Unsupported(format!("flash at {address:#x}")))?;
            self.store(address, &vec![0xFF; sector.size as usize])?;
        } else if programs {
            let (length, buffer) = (self.gdb.register(1)? as usize, self.gdb.register(2)?);
            // As in real flash, programming only clears bits, so a missing erase shows.
            let mut page = self.gdb.read(address, length)?;
            page.iter_mut()
                .zip(self.gdb.read(buffer, length)?)
                .for_each(|(old, new)| *old &= new);
            self.store(address, &page)?;
        }
        self.gdb.set_register(0, 0)?;
        self.gdb.set_register(PC, back)?;
        Ok(true)
    }

    fn transfer_register(&mut self, dcrsr: u32) -> Result<()> {
        let number = match dcrsr & 0x7F {
            number @ ..=PC => number,
            XPSR_FOR_THE_CORE => XPSR_FOR_GDB,
            other => return Err(EmulatorError::Unsupported(format!("core register {other}"))),
        };
        if dcrsr & DCRSR_WRITE == 0 {
            self.dcrdr = self.gdb.register(number)?;
            return Ok(());
        }
        let thumb_bit = u32::from(number == PC);
        self.gdb.set_register(number, self.dcrdr & !thumb_bit)
    }

    fn store(&mut self, address: u32, bytes: &[u8]) -> Result<()> {
        self.halt_sites.store(&mut self.gdb, address, bytes)
    }

    /// The stub accepts a write to a device and drops it, so the core is made to do the store.
    fn store_through_core(&mut self, address: u32, value: u32) -> Result<()> {
        let (gdb, scratch) = (&mut self.gdb, self.scratch);
        let saved_code = gdb.read(scratch, 2)?;
        gdb.write(scratch, &STORE_R1_AT_R0.to_le_bytes())?;
        let mut saved_registers = Vec::new();
        for (number, value) in [(0, address), (1, value), (PC, scratch)] {
            saved_registers.push((number, gdb.register(number)?));
            gdb.set_register(number, value)?;
        }
        gdb.step()?;
        for (number, value) in saved_registers {
            gdb.set_register(number, value)?;
        }
        gdb.write(scratch, &saved_code)
    }
}

/// probe-rs puts a `bkpt` here, and has every routine of the algorithm return to it.
fn return_address(algorithm: &FlashAlgorithm) -> u32 {
    algorithm.load_address as u32
}
