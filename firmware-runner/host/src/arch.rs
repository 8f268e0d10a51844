//! The two architectures, and all that the host does differently for them.

use probe_rs::{CoreType, RegisterId, Session};

use crate::{DeviceError, Image};

const HARD_FAULT: u32 = 3;
const XPSR: RegisterId = RegisterId(16);
const XPSR_THUMB: u32 = 1 << 24;

/// The Rust targets that an image can be built for on a Cortex-M.
pub const RUST_TARGETS: [&str; 7] = [
    "thumbv6m-none-eabi",
    "thumbv7m-none-eabi",
    "thumbv7em-none-eabi",
    "thumbv7em-none-eabihf",
    "thumbv8m.base-none-eabi",
    "thumbv8m.main-none-eabi",
    "thumbv8m.main-none-eabihf",
];

pub(crate) const RV32IMC: &str = "riscv32imc-unknown-none-elf";
pub(crate) const RV32IMAC: &str = "riscv32imac-unknown-none-elf";
pub(crate) const RV32IMAFC: &str = "riscv32imafc-unknown-none-elf";

/// Every Rust target that an image can be built for, from the fewest instructions to the most within
/// each architecture.
pub fn rust_targets() -> impl Iterator<Item = &'static str> {
    RUST_TARGETS
        .into_iter()
        .chain([RV32IMC, RV32IMAC, RV32IMAFC])
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Architecture {
    CortexM,
    RiscV,
}

impl Architecture {
    /// For any other core, the error is what to call it.
    pub fn of_core(core: CoreType) -> Result<Self, &'static str> {
        match core {
            core if core.is_cortex_m() => Ok(Self::CortexM),
            CoreType::Riscv => Ok(Self::RiscV),
            CoreType::Riscv64 => Err("a 64-bit RISC-V"),
            CoreType::Xtensa => Err("an Xtensa"),
            _ => Err("a Cortex-A or Cortex-R"),
        }
    }

    pub fn of_rust_target(rust_target: &str) -> Self {
        if rust_target.starts_with("riscv") {
            Self::RiscV
        } else {
            Self::CortexM
        }
    }

    /// The crate that starts an image, and its version.
    pub fn runtime(self) -> (&'static str, &'static str) {
        match self {
            Self::CortexM => ("cortex-m-rt", "0.7.7"),
            Self::RiscV => ("riscv-rt", "0.18"),
        }
    }

    /// The runtime's scripts. That of `cortex-m-rt` includes `memory.x` by itself.
    pub fn linker_scripts(self) -> &'static [&'static str] {
        match self {
            Self::CortexM => &["link.x"],
            Self::RiscV => &["memory.x", "link.x"],
        }
    }

    /// Makes a core that is halted at reset go on into `image`.
    pub fn enter(
        self,
        session: &mut Session,
        image: &Image,
        is_in_ram: bool,
    ) -> Result<(), probe_rs::Error> {
        match self {
            // An Armv6-M core may have no way to move its vector table, so it must boot from flash.
            Self::CortexM if !is_in_ram => Ok(()),
            Self::CortexM => {
                session.prepare_running_on_ram(image.start.into(), 0)?;
                session.core(0)?.write_core_reg(XPSR, XPSR_THUMB)
            }
            // Where a RISC-V core starts is the vendor's choice.
            Self::RiscV => {
                let mut core = session.core(0)?;
                core.write_core_reg(core.program_counter().id(), image.start)
            }
        }
    }

    /// The error for an exception that the firmware reported by its number.
    pub fn fault(self, exception: u32, pc: u32) -> DeviceError {
        match self {
            Self::CortexM => DeviceError::Fault { exception, pc },
            Self::RiscV => DeviceError::Trap {
                cause: exception,
                pc,
            },
        }
    }
}

pub(crate) fn exception_name(number: u32) -> String {
    match number {
        HARD_FAULT => "a HardFault".into(),
        _ => format!("exception {number}, which has no handler,"),
    }
}

pub(crate) fn trap_name(cause: u32) -> String {
    match cause {
        0 | 1 => "a bad jump".into(),
        2 => "an illegal instruction".into(),
        4 | 5 => "a bad load".into(),
        6 | 7 => "a bad store".into(),
        _ => format!("cause {cause:#x}"),
    }
}
