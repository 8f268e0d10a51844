//! A JTAG probe and a RISC-V debug transport module, made from probe-rs's public traits.

use bitvec::vec::BitVec;
use probe_rs::architecture::riscv::JtagDtmBuilder;
use probe_rs::architecture::riscv::communication_interface::{RiscvError, RiscvInterfaceBuilder};
use probe_rs::config::ScanChainElement;
use probe_rs::probe::{DebugProbe, DebugProbeError, JtagAccess, JtagSequence, WireProtocol};

use super::debug_module::DebugModule;
use super::error::EmulatorError;
use super::probe::probe_basics;

const DTMCS: u32 = 0x10;
const DMI: u32 = 0x11;
/// Version 1, with addresses of 7 bits.
const DTMCS_VALUE: u64 = 0x71;
const READ: u64 = 1;
const WRITE: u64 = 2;

#[derive(Debug)]
pub(super) struct JtagProbe {
    module: DebugModule,
    speed_khz: u32,
    idle_cycles: u8,
    /// What the last scan of `dmi` read. It comes out with the next.
    pending: u32,
}

impl JtagProbe {
    pub(super) fn new(module: DebugModule) -> Self {
        Self {
            module,
            speed_khz: 4000,
            idle_cycles: 0,
            pending: 0,
        }
    }

    /// From the lowest bit up, `dmi` has 2 bits of operation, 32 of data and 7 of address.
    fn scan_dmi(&mut self, request: u64) -> Result<u64, EmulatorError> {
        let reply = u64::from(std::mem::take(&mut self.pending)) << 2;
        let (data, register) = ((request >> 2) as u32, (request >> 34) as u8);
        match request & 3 {
            READ => self.pending = self.module.read(register)?,
            WRITE => self.module.write(register, data)?,
            _ => {}
        }
        Ok(reply)
    }
}

fn unsupported<T>(what: &str) -> Result<T, DebugProbeError> {
    Err(EmulatorError::Unsupported(what.to_owned()).into())
}

impl JtagAccess for JtagProbe {
    fn write_register(
        &mut self,
        address: u32,
        data: &[u8],
        len: u32,
    ) -> Result<BitVec, DebugProbeError> {
        let request = (data.iter().take(8)).rfold(0, |bits, &byte| bits << 8 | u64::from(byte));
        let reply = match address {
            DTMCS => DTMCS_VALUE,
            DMI => self.scan_dmi(request)?,
            _ => return unsupported("this JTAG register"),
        };
        let words = (0..u64::BITS).step_by(usize::BITS as usize);
        let mut bits = BitVec::from_vec(words.map(|shift| (reply >> shift) as usize).collect());
        bits.truncate(len as usize);
        Ok(bits)
    }

    fn write_dr(&mut self, _: &[u8], _: u32) -> Result<BitVec, DebugProbeError> {
        unsupported("a scan without a register")
    }

    fn shift_raw_sequence(&mut self, _: JtagSequence) -> Result<BitVec, DebugProbeError> {
        unsupported("a raw JTAG sequence")
    }

    fn set_expected_scan_chain(&mut self, _: &[ScanChainElement]) -> Result<(), DebugProbeError> {
        Ok(())
    }

    fn set_scan_chain(&mut self, _: &[ScanChainElement]) -> Result<(), DebugProbeError> {
        Ok(())
    }

    fn scan_chain(&mut self) -> Result<&[ScanChainElement], DebugProbeError> {
        Ok(&[])
    }

    fn tap_reset(&mut self) -> Result<(), DebugProbeError> {
        Ok(())
    }

    fn set_idle_cycles(&mut self, idle_cycles: u8) -> Result<(), DebugProbeError> {
        self.idle_cycles = idle_cycles;
        Ok(())
    }

    fn idle_cycles(&self) -> u8 {
        self.idle_cycles
    }
}

impl DebugProbe for JtagProbe {
    probe_basics!(WireProtocol::Jtag);

    fn target_reset(&mut self) -> Result<(), DebugProbeError> {
        Ok(self.module.reset()?)
    }

    fn target_reset_assert(&mut self) -> Result<(), DebugProbeError> {
        Ok(())
    }

    fn target_reset_deassert(&mut self) -> Result<(), DebugProbeError> {
        self.target_reset()
    }

    fn has_riscv_interface(&self) -> bool {
        true
    }

    fn try_as_jtag_probe(&mut self) -> Option<&mut dyn JtagAccess> {
        Some(self)
    }

    fn try_get_riscv_interface_builder<'probe>(
        &'probe mut self,
    ) -> Result<Box<dyn RiscvInterfaceBuilder<'probe> + 'probe>, RiscvError> {
        Ok(Box::new(JtagDtmBuilder::new(self)))
    }
}
