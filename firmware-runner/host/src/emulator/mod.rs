//! A virtual debug probe in front of QEMU, so that an emulated board takes the same path through
//! probe-rs as a real one.
//!
//! From the outside in: [`swd`] is the probe and the access port of a Cortex-M, and [`debug_unit`]
//! its debug registers, which QEMU lacks. [`jtag`] and [`debug_module`] are the same for RISC-V.
//! [`gdb`] is the protocol that QEMU does speak, and [`process`] the emulator itself.

mod debug_module;
mod debug_unit;
mod error;
mod faults;
mod gdb;
mod halt_sites;
mod jtag;
mod probe;
mod process;
mod stand_in;
mod swd;

use std::io;
use std::process::{Command, Stdio};

use probe_rs::probe::Probe;

use self::debug_module::DebugModule;
use self::debug_unit::DebugUnit;
pub(crate) use self::faults::Faults;
pub(crate) use self::stand_in::StandIn;
use crate::arch::Architecture;
use crate::chip::Chip;
use crate::connection::Connection;
use crate::error::DeviceError;

/// A board that QEMU emulates and whose chip probe-rs knows.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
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
                known: Self::ALL.iter().map(|machine| machine.name).collect(),
            })
    }

    /// The boards that the installed QEMU has.
    pub fn installed() -> Result<Vec<Machine>, DeviceError> {
        let listing = Command::new(program(Architecture::CortexM))
            .args(["-M", "help"])
            .stdin(Stdio::null())
            .output()
            .map_err(|error| start_error(Architecture::CortexM, &error))?;
        let listing = String::from_utf8_lossy(&listing.stdout);
        let listed = |machine: &&Machine| {
            listing
                .lines()
                .any(|line| line.split_whitespace().next() == Some(machine.name))
        };
        Ok(Self::ALL.iter().filter(listed).copied().collect())
    }
}

/// What emulates a board's chip.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Emulator {
    Machine(Machine),
    StandIn(&'static StandIn),
}

impl Emulator {
    /// Starts the emulator, which lives as long as the probe does.
    pub fn open_probe(
        self,
        chip: &Chip,
        faults: Faults,
        connection: &Connection,
    ) -> Result<Probe, DeviceError> {
        let architecture = chip.architecture();
        let (machine, time_shift, options) = match self {
            Self::Machine(machine) => (machine.name, machine.time_shift, [].as_slice()),
            Self::StandIn(board) => (board.machine, board.time_shift, board.options),
        };
        let mut command = Command::new(program(architecture));
        let icount = format!("shift={time_shift},sleep=off");
        command
            .args(["-M", machine, "-icount", &icount])
            .args(options);
        let qemu =
            process::Qemu::start(command).map_err(|error| start_error(architecture, &error))?;
        let probe = gdb::Gdb::connect(qemu, connection).and_then(|gdb| {
            let unit = match self {
                Self::StandIn(stand_in) if architecture == Architecture::RiscV => {
                    let module = DebugModule::new(gdb, stand_in.has_fpu);
                    return Ok(Probe::new(jtag::JtagProbe::new(module)));
                }
                Self::StandIn(stand_in) => DebugUnit::for_stand_in(gdb, stand_in)?,
                Self::Machine(_) => DebugUnit::for_chip(gdb, chip, faults)?,
            };
            Ok(Probe::new(swd::SwdProbe::new(unit, faults)))
        });
        probe.map_err(|error| DeviceError::Emulator {
            cause: error.to_string(),
        })
    }
}

fn program(architecture: Architecture) -> &'static str {
    match architecture {
        Architecture::CortexM => "qemu-system-arm",
        Architecture::RiscV => "qemu-system-riscv32",
    }
}

fn start_error(architecture: Architecture, error: &io::Error) -> DeviceError {
    match (error.kind(), architecture) {
        (io::ErrorKind::NotFound, Architecture::CortexM) => DeviceError::NoQemu,
        (io::ErrorKind::NotFound, Architecture::RiscV) => DeviceError::NoRiscVQemu,
        _ => DeviceError::Emulator {
            cause: format!("{}: {error}", program(architecture)),
        },
    }
}
