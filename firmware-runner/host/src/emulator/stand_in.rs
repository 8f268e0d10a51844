//! Boards of QEMU that have one instruction set each and megabytes of RAM, to stand in for chips.

use std::ops::Range;

use probe_rs::Target;
use probe_rs::config::{MemoryRegion, NvmRegion, RamRegion};

use crate::arch::RV32IMAFC;
use crate::chip::REGISTRY;

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct StandIn {
    pub machine: &'static str,
    /// What else QEMU must be told.
    pub(super) options: &'static [&'static str],
    /// See [`Machine::time_shift`](super::Machine).
    pub(super) time_shift: u8,
    pub(super) has_fpu: bool,
    /// probe-rs's name for the bare core.
    core: &'static str,
    /// RAM that plays the part of flash: it is written once, and keeps its contents over a reset.
    pub code: Range<u32>,
    pub ram: Range<u32>,
}

/// Armv6-M code runs on it unchanged, with the same count.
const CORTEX_M3: StandIn = StandIn {
    machine: "mps2-an385",
    options: &[],
    time_shift: 8,
    has_fpu: false,
    core: "Cortex-M3",
    code: 0..0x0040_0000,
    ram: 0x2000_0000..0x2040_0000,
};

const CORTEX_M4F: StandIn = StandIn {
    machine: "mps2-an386",
    has_fpu: true,
    core: "Cortex-M4",
    ..CORTEX_M3
};

const CORTEX_M33: StandIn = StandIn {
    machine: "mps2-an505",
    has_fpu: true,
    core: "Cortex-M33",
    code: 0x1000_0000..0x1040_0000,
    ram: 0x3800_0000..0x3840_0000,
    ..CORTEX_M3
};

const RISC_V: StandIn = StandIn {
    machine: "virt",
    options: &["-bios", "none", "-cpu", "sifive-e31"],
    // `mcycle` counts nanoseconds of virtual time.
    time_shift: 0,
    has_fpu: false,
    core: "riscv",
    // Near the end of a page, so that little but the start-up code shares one with the breakpoint.
    code: 0x8000_0E00..0x8040_0000,
    ram: 0x8080_0000..0x80C0_0000,
};

const RISC_V_WITH_FPU: StandIn = StandIn {
    options: &["-bios", "none", "-cpu", "sifive-e34"],
    has_fpu: true,
    ..RISC_V
};

impl StandIn {
    pub fn for_rust_target(rust_target: &str) -> &'static Self {
        match rust_target {
            RV32IMAFC => &RISC_V_WITH_FPU,
            _ if rust_target.starts_with("riscv") => &RISC_V,
            _ if rust_target.starts_with("thumbv8m") => &CORTEX_M33,
            _ if rust_target.starts_with("thumbv7em") => &CORTEX_M4F,
            _ => &CORTEX_M3,
        }
    }

    /// The board as probe-rs needs it described.
    pub fn target(&self) -> Target {
        let mut target = REGISTRY
            .get_target_by_name(self.core)
            .expect("probe-rs knows every bare core");
        let cores = vec![target.cores[0].name.clone()];
        let wide = |range: &Range<u32>| u64::from(range.start)..u64::from(range.end);
        target.memory_map = vec![
            MemoryRegion::Nvm(NvmRegion {
                name: None,
                range: wide(&self.code),
                cores: cores.clone(),
                is_alias: false,
                access: None,
            }),
            MemoryRegion::Ram(RamRegion {
                name: None,
                range: wide(&self.ram),
                cores,
                is_alias: false,
                access: None,
            }),
        ];
        target
    }
}
