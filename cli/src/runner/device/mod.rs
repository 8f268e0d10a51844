//! Cases on a chip, behind a probe or emulated.

mod args;
mod fallback;
mod guests;
mod needs;
mod runner;
mod spare;
mod station;
mod transcript;

use physlab_device::{Board, DeviceError};

pub use self::args::{DeviceArgs, ImageArgs};
use self::fallback::WithFallback;
use self::runner::DeviceRunner;
use self::station::Station;
use crate::base::error::Error;
use crate::base::terminal::{self, Terminal};
use crate::plan::Target;
use crate::runner::{Runner, SweepArgs};

/// Validates the target and the flags, and touches no hardware.
pub fn runner(
    target: &Target,
    sweep: &SweepArgs,
    terminal: Terminal,
) -> Result<Box<dyn Runner>, Error> {
    let args = &sweep.device;
    let (board, device) = match target {
        Target::Qemu(device) => (
            Board::emulated_as(&device.name, args.image.rust_target())?,
            device,
        ),
        Target::Probe(device) => (Board::probed(&device.name)?, device),
        Target::Host | Target::Valgrind => unreachable!("the host has its own runner"),
    };
    let chip = board.chip().name();
    if let (Some(machine), Some(_)) = (board.stand_in(), &args.firmware) {
        return Err(Error::Usage(format!(
            "QEMU's {machine} only stands in for the {chip}, and has other addresses, so it cannot \
             run an image from `--firmware`"
        )));
    }
    let mut clock_mhz = device.clock_mhz().or(args.clock_mhz);
    if board.is_emulated() && !board.chip().is_single_issue() && clock_mhz.take().is_some() {
        terminal::warn(format!(
            "the clock of the {chip} is ignored: its core may run two instructions in a cycle, so \
             their count gives no least time"
        ));
    }
    let stand_in = board.on_stand_in(args.image.rust_target());
    let on = |board| {
        Station::new(board, sweep, terminal).map(|station| DeviceRunner::new(station, clock_mhz))
    };
    Ok(match stand_in.filter(|_| args.firmware.is_none()) {
        Some(stand_in) => Box::new(WithFallback::new(on(board)?, on(stand_in)?)),
        None => Box::new(on(board)?),
    })
}

impl From<DeviceError> for Error {
    fn from(error: DeviceError) -> Self {
        match error {
            DeviceError::UnknownChip { .. }
            | DeviceError::AmbiguousChip { .. }
            | DeviceError::UnknownMachine { .. }
            | DeviceError::UnknownFpu { .. }
            | DeviceError::WrongRustTarget { .. }
            | DeviceError::Unsupported { .. }
            | DeviceError::BadImage { .. } => Self::Usage(error.to_string()),
            _ => Self::Machine(error.to_string()),
        }
    }
}
