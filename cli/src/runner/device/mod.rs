//! Cases on a Cortex-M chip, behind a probe or emulated.

mod args;
mod runner;
mod station;
mod transcript;

use physlab_device::{Board, DeviceError};

pub use self::args::{DeviceArgs, ImageArgs};
use self::runner::DeviceRunner;
use self::station::Station;
use crate::base::error::Error;
use crate::base::terminal::Terminal;
use crate::plan::Target;
use crate::runner::{Runner, SweepArgs};

/// Validates the target and the flags, and touches no hardware.
pub fn runner(
    target: &Target,
    sweep: &SweepArgs,
    terminal: Terminal,
) -> Result<Box<dyn Runner>, Error> {
    let args = &sweep.device;
    let board = match target {
        Target::Qemu(machine) => Board::emulated(machine)?,
        Target::Probe(chip) => Board::probed(chip)?,
        Target::Host | Target::Valgrind => unreachable!("the host has its own runner"),
    };
    let clock_mhz = args.clock_mhz.filter(|_| !board.is_emulated());
    Ok(Box::new(DeviceRunner::new(
        Station::new(board, sweep, terminal)?,
        clock_mhz,
    )))
}

impl From<DeviceError> for Error {
    fn from(error: DeviceError) -> Self {
        match error {
            DeviceError::UnknownChip { .. }
            | DeviceError::AmbiguousChip { .. }
            | DeviceError::UnknownMachine { .. }
            | DeviceError::Unsupported { .. }
            | DeviceError::BadImage { .. } => Self::Usage(error.to_string()),
            _ => Self::Machine(error.to_string()),
        }
    }
}
