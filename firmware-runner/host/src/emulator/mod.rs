//! A virtual debug probe in front of QEMU, so that an emulated board takes the same path through
//! probe-rs as a real one.
//!
//! From the outside in: [`swd`] is the probe and the chip's access port, [`debug_unit`] the
//! Cortex-M debug registers that QEMU lacks, [`gdb`] the protocol that QEMU does speak, and
//! [`process`] the emulator itself.

mod debug_unit;
mod gdb;
mod process;
mod swd;

use std::io;
use std::process::{Command, Stdio};

use probe_rs::probe::Probe;

use crate::{Chip, DeviceError};

const QEMU: &str = "qemu-system-arm";

/// A board that QEMU emulates and whose chip probe-rs knows.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Machine {
    /// QEMU's name for it, as in `qemu:NAME`.
    pub name: &'static str,
    /// Its chip, by probe-rs's name.
    pub chip: &'static str,
    /// Its core.
    pub core: &'static str,
    /// An instruction takes 2 to this power nanoseconds of virtual time. It is chosen so that
    /// SysTick ticks about four times an instruction, which makes a rounded count exact.
    time_shift: u8,
}

impl Machine {
    /// Every board that can be emulated.
    pub const ALL: &[Machine] = &[
        Machine {
            name: "netduinoplus2",
            chip: "STM32F405RG",
            core: "Cortex-M4F",
            time_shift: 5,
        },
        Machine {
            name: "netduino2",
            chip: "STM32F205RF",
            core: "Cortex-M3",
            time_shift: 5,
        },
        Machine {
            name: "microbit",
            chip: "nRF51822_xxAA",
            core: "Cortex-M0",
            time_shift: 8,
        },
    ];

    /// Looks a board up, whatever the case of `name`.
    pub fn named(name: &str) -> Result<Machine, DeviceError> {
        Self::ALL
            .iter()
            .find(|machine| machine.name.eq_ignore_ascii_case(name))
            .copied()
            .ok_or_else(|| DeviceError::UnknownMachine {
                name: name.to_owned(),
            })
    }

    /// The boards that the installed QEMU has.
    pub fn installed() -> Result<Vec<Machine>, DeviceError> {
        let listing = Command::new(QEMU)
            .args(["-M", "help"])
            .stdin(Stdio::null())
            .output()
            .map_err(start_error)?;
        let listing = String::from_utf8_lossy(&listing.stdout);
        let listed = |machine: &&Machine| {
            listing
                .lines()
                .any(|line| line.split_whitespace().next() == Some(machine.name))
        };
        Ok(Self::ALL.iter().filter(listed).copied().collect())
    }

    /// Starts the emulator, which lives as long as the probe does.
    pub(crate) fn open_probe(&self, chip: &Chip) -> Result<Probe, DeviceError> {
        let qemu = process::Qemu::start(self).map_err(start_error)?;
        let unit = gdb::Gdb::connect(qemu)
            .and_then(|gdb| debug_unit::DebugUnit::new(gdb, chip))
            .map_err(|error| DeviceError::Emulator {
                cause: error.to_string(),
            })?;
        Ok(Probe::new(swd::VirtualProbe::new(unit)))
    }
}

fn start_error(error: io::Error) -> DeviceError {
    match error.kind() {
        io::ErrorKind::NotFound => DeviceError::NoQemu,
        _ => DeviceError::Emulator {
            cause: format!("{QEMU}: {error}"),
        },
    }
}

/// Why the virtual probe could not do what probe-rs asked. It reaches the caller as a probe error.
#[derive(Debug, thiserror::Error)]
enum EmulatorError {
    #[error("the emulated core locked up: it faulted while handling a fault")]
    LockedUp,
    #[error("the emulator exited ({0})")]
    Exited(String),
    #[error("the emulator stopped answering")]
    Timeout,
    #[error("the emulator answered {reply:?} to {request:?}")]
    Refused { request: String, reply: String },
    #[error("{0} is not emulated")]
    Unsupported(String),
}
