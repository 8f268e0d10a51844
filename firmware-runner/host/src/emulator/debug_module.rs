//! What QEMU's RISC-V lacks: a debug module, as version 0.13 of the debug specification has it.
//!
//! It has one hart, reaches registers by abstract commands and memory by the system bus, and has no
//! program buffer and no triggers.

use std::collections::VecDeque;
use std::time::Duration;

use super::error::Result;
use super::gdb::{Gdb, STATUS_WAIT};
use super::halt_sites::HaltSites;

const DATA0: u8 = 0x04;
const DMCONTROL: u8 = 0x10;
const DMSTATUS: u8 = 0x11;
const ABSTRACTCS: u8 = 0x16;
const COMMAND: u8 = 0x17;
const SBCS: u8 = 0x38;
const SBADDRESS0: u8 = 0x39;
const SBDATA0: u8 = 0x3C;

const ACTIVE: u32 = 1;
const SYSTEM_RESET: u32 = 1 << 1;
const ACKNOWLEDGE_RESET: u32 = 1 << 28;
const RESUME_REQUEST: u32 = 1 << 30;
const HALT_REQUEST: u32 = 1 << 31;

const VERSION_0_13_AUTHENTICATED: u32 = 2 | 1 << 7;
/// Each of these is a pair of bits, for any hart and for all.
const HALTED: u32 = 3 << 8;
const RUNNING: u32 = 3 << 10;
const RESUMED: u32 = 3 << 16;
const WAS_RESET: u32 = 3 << 18;

const ONE_DATA_REGISTER: u32 = 1;
const COMMAND_WRITES: u32 = 1 << 16;
/// The values of `cmderr`.
const EXCEPTION: u32 = 3;
const NOT_HALTED: u32 = 4;

/// Version 1, with addresses of 32 bits, and transfers of 8, 16 and 32.
const BUS_ABILITIES: u32 = 1 << 29 | 32 << 5 | 0b111;
const READ_ON_DATA: u32 = 1 << 15;
const READ_ON_ADDRESS: u32 = 1 << 20;
/// Bytes fetched at once for a run of reads, since each request to QEMU is slow.
const READ_AHEAD: usize = 256;

const MISA: u32 = 0x301;
const DCSR: u32 = 0x7B0;
const DPC: u32 = 0x7B1;
const FIRST_INTEGER_REGISTER: u32 = 0x1000;
const PC_FOR_GDB: u32 = 32;
const MISA_RV32IMAC: u32 = 0x4000_1105;
const MISA_F: u32 = 1 << 5;
const DCSR_STEP: u32 = 1 << 2;
const DCSR_CAUSE: u32 = 7 << 6;
const EBREAK: u32 = 0x0010_0073;

/// Why the hart halted, as `dcsr` gives it.
#[derive(Debug, Clone, Copy)]
enum Cause {
    Breakpoint = 1,
    Request = 3,
    Step = 4,
}

#[derive(Debug)]
pub(super) struct DebugModule {
    gdb: Gdb,
    halt_sites: HaltSites,
    halted: Option<Cause>,
    /// [`RESUMED`] and [`WAS_RESET`].
    events: u32,
    misa: u32,
    dcsr: u32,
    data0: u32,
    command_error: u32,
    bus: SystemBus,
}

/// A run of transfers to or from consecutive addresses.
#[derive(Debug, Default)]
struct SystemBus {
    control: u32,
    /// Of the next byte to fetch from QEMU, or to send to it.
    address: u32,
    data: u32,
    fetched: VecDeque<u8>,
    unsent: Vec<u8>,
}

impl SystemBus {
    fn width(&self) -> usize {
        1 << (self.control >> 17 & 7).min(2)
    }
}

impl DebugModule {
    /// The hart starts halted, since there is no program for it to run.
    pub(super) fn new(gdb: Gdb, has_fpu: bool) -> Self {
        Self {
            gdb,
            halt_sites: HaltSites::new(EBREAK),
            halted: Some(Cause::Request),
            events: 0,
            misa: MISA_RV32IMAC | if has_fpu { MISA_F } else { 0 },
            dcsr: 0,
            data0: 0,
            command_error: 0,
            bus: SystemBus::default(),
        }
    }

    pub(super) fn read(&mut self, register: u8) -> Result<u32> {
        self.send_writes()?;
        Ok(match register {
            DATA0 => self.data0,
            DMCONTROL => ACTIVE,
            DMSTATUS => {
                self.keep_running(STATUS_WAIT)?;
                let state = self.halted.map_or(RUNNING, |_| HALTED);
                VERSION_0_13_AUTHENTICATED | state | self.events
            }
            ABSTRACTCS => ONE_DATA_REGISTER | self.command_error << 8,
            SBCS => BUS_ABILITIES,
            SBDATA0 => {
                let data = self.bus.data;
                if self.bus.control & READ_ON_DATA != 0 {
                    self.load()?;
                }
                data
            }
            _ => 0,
        })
    }

    pub(super) fn write(&mut self, register: u8, value: u32) -> Result<()> {
        if register == SBDATA0 {
            let width = self.bus.width();
            self.bus.unsent.extend(&value.to_le_bytes()[..width]);
            return Ok(());
        }
        self.send_writes()?;
        match register {
            DATA0 => self.data0 = value,
            DMCONTROL => self.control(value)?,
            ABSTRACTCS => self.command_error &= !(value >> 8),
            COMMAND if self.halted.is_none() => self.command_error = NOT_HALTED,
            COMMAND => self.access_register(value & 0xFFFF, value & COMMAND_WRITES != 0)?,
            SBCS => self.bus.control = value,
            SBADDRESS0 => {
                self.bus.address = value;
                self.bus.fetched.clear();
                if self.bus.control & READ_ON_ADDRESS != 0 {
                    self.load()?;
                }
            }
            _ => {}
        }
        Ok(())
    }

    pub(super) fn reset(&mut self) -> Result<()> {
        self.gdb.reset()?;
        (self.halted, self.dcsr) = (Some(Cause::Request), 0);
        self.events |= WAS_RESET;
        Ok(())
    }

    fn control(&mut self, dmcontrol: u32) -> Result<()> {
        if dmcontrol & ACKNOWLEDGE_RESET != 0 {
            self.events &= !WAS_RESET;
        }
        if dmcontrol & SYSTEM_RESET != 0 {
            self.reset()?;
        } else if dmcontrol & HALT_REQUEST != 0 {
            self.gdb.stop()?;
            self.halted.get_or_insert(Cause::Request);
        } else if dmcontrol & RESUME_REQUEST != 0 && self.halted.take().is_some() {
            self.events |= RESUMED;
            if self.dcsr & DCSR_STEP != 0 {
                self.gdb.step()?;
                self.halted = Some(Cause::Step);
            }
            self.keep_running(Duration::ZERO)?;
        }
        Ok(())
    }

    /// QEMU stops for a breakpoint, but also for every access. Tells the two apart.
    fn keep_running(&mut self, timeout: Duration) -> Result<()> {
        if self.halted.is_some() || !self.gdb.stops_within(timeout)? {
            return Ok(());
        }
        if self.halt_sites.contains(self.gdb.register(PC_FOR_GDB)?) {
            self.halted = Some(Cause::Breakpoint);
            return Ok(());
        }
        self.gdb.resume()
    }

    fn access_register(&mut self, number: u32, writes: bool) -> Result<()> {
        let in_qemu = match number {
            DPC => Some(PC_FOR_GDB),
            _ => (number.checked_sub(FIRST_INTEGER_REGISTER)).filter(|&index| index < 32),
        };
        let cause = self.halted.map_or(0, |cause| cause as u32);
        match (number, in_qemu, writes) {
            (_, Some(index), false) => self.data0 = self.gdb.register(index)?,
            (_, Some(index), true) => self.gdb.set_register(index, self.data0)?,
            (DCSR, _, false) => self.data0 = self.dcsr | cause << 6,
            (DCSR, _, true) => self.dcsr = self.data0 & !DCSR_CAUSE,
            (MISA, _, false) => self.data0 = self.misa,
            // For `tselect`, this says that there are no triggers.
            _ => self.command_error = EXCEPTION,
        }
        Ok(())
    }

    /// Reads the next transfer of a run into `sbdata0`.
    fn load(&mut self) -> Result<()> {
        let width = self.bus.width();
        if self.bus.fetched.is_empty() {
            let is_run = self.bus.control & READ_ON_DATA != 0;
            let length = if is_run { READ_AHEAD } else { width };
            self.bus.fetched = self.gdb.read(self.bus.address, length)?.into();
            self.bus.address += length as u32;
            self.keep_running(Duration::ZERO)?;
        }
        let bytes = self.bus.fetched.drain(..width);
        self.bus.data = bytes.rfold(0, |value, byte| value << 8 | u32::from(byte));
        Ok(())
    }

    fn send_writes(&mut self) -> Result<()> {
        if self.bus.unsent.is_empty() {
            return Ok(());
        }
        let bytes = std::mem::take(&mut self.bus.unsent);
        self.halt_sites
            .store(&mut self.gdb, self.bus.address, &bytes)?;
        self.bus.address += bytes.len() as u32;
        self.keep_running(Duration::ZERO)
    }
}
