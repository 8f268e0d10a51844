//! The two architectures, and all that the host does differently for them.

use probe_rs::CoreType;

use crate::error::DeviceError;

pub(crate) const RV32IMC: &str = "riscv32imc-unknown-none-elf";
pub(crate) const RV32IMAC: &str = "riscv32imac-unknown-none-elf";
pub(crate) const RV32IMAFC: &str = "riscv32imafc-unknown-none-elf";

/// Every Rust target that an image can be built for, from the fewest instructions to the most within
/// each architecture.
pub fn rust_targets() -> impl Iterator<Item = &'static str> {
    [
        "thumbv6m-none-eabi",
        "thumbv7m-none-eabi",
        "thumbv7em-none-eabi",
        "thumbv7em-none-eabihf",
        "thumbv8m.base-none-eabi",
        "thumbv8m.main-none-eabi",
        "thumbv8m.main-none-eabihf",
        RV32IMC,
        RV32IMAC,
        RV32IMAFC,
    ]
    .into_iter()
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
