//! An SWD probe, a debug port and one memory access port, made from probe-rs's public traits.

use std::sync::Arc;

use probe_rs::architecture::arm::sequences::ArmDebugSequence;
use probe_rs::architecture::arm::{
    ArmCommunicationInterface, ArmDebugInterface, ArmError, DapProbe, RawDapAccess, RegisterAddress,
};
use probe_rs::probe::{DebugProbe, DebugProbeError, WireProtocol};

use super::debug_unit::DebugUnit;
use super::error::EmulatorError;
use super::faults::Faults;
use super::probe::probe_basics;

const DEBUG_PORT_ID: u32 = 0x2BA0_1477;
const AHB_ACCESS_PORT_ID: u32 = 0x2477_0011;
const ROM_TABLE: u32 = 0xE00F_F003;
/// Each is acknowledged in the bit above it.
const POWER_UP_REQUESTS: u32 = 0x5000_0000;
const CSW_AT_RESET: u32 = 0x2300_0052;
const CSW_DEVICE_ENABLED: u32 = 1 << 6;
/// The address counts up only within a block of 1 KiB, as it does on silicon.
const AUTO_INCREMENT_MASK: u32 = 0x3FF;
const RESET_PIN: u32 = 1 << 7;

enum Register {
    PortId,
    ControlStatus,
    Select,
    ControlStatusWord,
    TransferAddress,
    Data,
    RomTable,
    AccessPortId,
    /// Of Nordic's control access port.
    EraseAll,
    IsUnlocked,
    Absent,
}

#[derive(Debug)]
pub(super) struct SwdProbe {
    chip: DebugUnit,
    faults: Faults,
    speed_khz: u32,
    select: u32,
    power_up: u32,
    control_status_word: u32,
    transfer_address: u32,
    held_in_reset: bool,
}

impl SwdProbe {
    pub(super) fn new(chip: DebugUnit, faults: Faults) -> Self {
        Self {
            chip,
            faults,
            speed_khz: 4000,
            select: 0,
            power_up: 0,
            control_status_word: CSW_AT_RESET,
            transfer_address: 0,
            held_in_reset: false,
        }
    }

    fn decode(&self, address: RegisterAddress) -> Register {
        let (port, bank) = (self.select >> 24, self.select & 0xF0);
        match (address.is_ap().then_some((port, bank)), address.a2_and_3()) {
            (None, 0x0) => Register::PortId,
            (None, 0x4) => Register::ControlStatus,
            (None, 0x8) => Register::Select,
            (Some((0, 0x00)), 0x0) => Register::ControlStatusWord,
            (Some((0, 0x00)), 0x4) => Register::TransferAddress,
            (Some((0, 0x00)), 0xC) => Register::Data,
            (Some((0, 0xF0)), 0x8) => Register::RomTable,
            (Some((0, 0xF0)), 0xC) => Register::AccessPortId,
            (Some((1, 0x00)), 0x4) => Register::EraseAll,
            (Some((1, 0x00)), 0xC) => Register::IsUnlocked,
            _ => Register::Absent,
        }
    }

    /// Takes `count` transfers, and gives their first address and the bytes in each.
    fn take_transfers(&mut self, count: usize) -> (u32, usize) {
        std::thread::sleep(self.faults.latency);
        let (start, width) = (
            self.transfer_address,
            1 << (self.control_status_word & 3).min(2),
        );
        let end = start.wrapping_add((count * width) as u32);
        self.transfer_address = start & !AUTO_INCREMENT_MASK | end & AUTO_INCREMENT_MASK;
        (start, width)
    }

    fn hold_in_reset(&mut self, held: bool) -> Result<(), DebugProbeError> {
        let released = std::mem::replace(&mut self.held_in_reset, held) && !held;
        if released {
            self.target_reset()
        } else {
            Ok(())
        }
    }
}

/// A narrow transfer travels in the byte lanes that its address selects.
fn lane_shift(address: usize) -> usize {
    8 * (address % 4)
}

impl From<EmulatorError> for ArmError {
    fn from(error: EmulatorError) -> Self {
        Self::Probe(error.into())
    }
}

impl RawDapAccess for SwdProbe {
    fn raw_read_register(&mut self, address: RegisterAddress) -> Result<u32, ArmError> {
        Ok(match self.decode(address) {
            Register::PortId => DEBUG_PORT_ID,
            Register::ControlStatus => self.power_up | self.power_up << 1,
            Register::ControlStatusWord => self.control_status_word | CSW_DEVICE_ENABLED,
            Register::TransferAddress => self.transfer_address,
            Register::Data => {
                let mut word = [0];
                self.raw_read_block(address, &mut word)?;
                word[0]
            }
            Register::RomTable => ROM_TABLE,
            Register::AccessPortId => AHB_ACCESS_PORT_ID,
            Register::IsUnlocked => (!self.faults.locked).into(),
            Register::Select | Register::EraseAll | Register::Absent => 0,
        })
    }

    fn raw_write_register(&mut self, address: RegisterAddress, value: u32) -> Result<(), ArmError> {
        match self.decode(address) {
            Register::ControlStatus => self.power_up = value & POWER_UP_REQUESTS,
            Register::Select => self.select = value,
            Register::ControlStatusWord => self.control_status_word = value,
            Register::TransferAddress => self.transfer_address = value,
            Register::Data => self.raw_write_block(address, &[value])?,
            Register::EraseAll => self.faults.locked = false,
            _ => {}
        }
        Ok(())
    }

    fn raw_read_block(&mut self, _: RegisterAddress, words: &mut [u32]) -> Result<(), ArmError> {
        let (start, width) = self.take_transfers(words.len());
        let bytes = self.chip.read(start, words.len() * width)?;
        let addresses = (start as usize..).step_by(width);
        for ((word, transfer), address) in words.iter_mut().zip(bytes.chunks(width)).zip(addresses)
        {
            let value = transfer
                .iter()
                .rfold(0, |value, &byte| value << 8 | u32::from(byte));
            *word = value << lane_shift(address);
        }
        Ok(())
    }

    fn raw_write_block(&mut self, _: RegisterAddress, words: &[u32]) -> Result<(), ArmError> {
        let (start, width) = self.take_transfers(words.len());
        let mut bytes = Vec::with_capacity(words.len() * width);
        for (word, address) in words.iter().zip((start as usize..).step_by(width)) {
            bytes.extend_from_slice(&(word >> lane_shift(address)).to_le_bytes()[..width]);
        }
        Ok(self.chip.write(start, &bytes)?)
    }

    fn swj_pins(&mut self, levels: u32, driven: u32, _: u32) -> Result<u32, DebugProbeError> {
        if driven & RESET_PIN != 0 {
            self.hold_in_reset(levels & RESET_PIN == 0)?;
        }
        Ok(if self.held_in_reset { 0 } else { RESET_PIN })
    }

    fn jtag_sequence(&mut self, _: u8, _: bool, _: u64) -> Result<(), DebugProbeError> {
        Ok(())
    }

    fn swj_sequence(&mut self, _: u8, _: u64) -> Result<(), DebugProbeError> {
        Ok(())
    }

    fn into_probe(self: Box<Self>) -> Box<dyn DebugProbe> {
        self
    }

    fn core_status_notification(&mut self, _: probe_rs::CoreStatus) -> Result<(), DebugProbeError> {
        Ok(())
    }
}

impl DapProbe for SwdProbe {}

impl DebugProbe for SwdProbe {
    probe_basics!(WireProtocol::Swd);

    fn target_reset(&mut self) -> Result<(), DebugProbeError> {
        Ok(self.chip.reset()?)
    }

    fn target_reset_assert(&mut self) -> Result<(), DebugProbeError> {
        self.hold_in_reset(true)
    }

    fn target_reset_deassert(&mut self) -> Result<(), DebugProbeError> {
        self.hold_in_reset(false)
    }

    fn has_arm_interface(&self) -> bool {
        true
    }

    fn try_as_dap_probe(&mut self) -> Option<&mut dyn DapProbe> {
        Some(self)
    }

    fn try_get_arm_debug_interface<'probe>(
        self: Box<Self>,
        sequence: Arc<dyn ArmDebugSequence>,
    ) -> Result<Box<dyn ArmDebugInterface + 'probe>, (Box<dyn DebugProbe>, ArmError)> {
        Ok(ArmCommunicationInterface::create(self, sequence, false))
    }
}
