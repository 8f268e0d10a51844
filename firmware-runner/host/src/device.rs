//! A session with one chip.

use std::io::Cursor;
use std::thread;
use std::time::Duration;

use physlab_engine::Layout;
use physlab_firmware::protocol::{Reply, Request, Task, Totals};
use physlab_scenarios::Program;
use probe_rs::flashing::{DownloadOptions, ElfLoader, ElfOptions, FlashLoader};
use probe_rs::probe::Probe;
use probe_rs::{MemoryInterface, Permissions, RegisterId, Session};

use crate::arch::Architecture;
use crate::board::Board;
use crate::chip::REGISTRY;
use crate::connection::Connection;
use crate::discovery;
use crate::error::DeviceError;
use crate::image::{Image, SOURCES_HASH};
use crate::link::{HALT_TIMEOUT, Link};
use crate::stream;

/// Long enough to fix the ratio to a part in a million, and too short for SysTick to wrap.
const CALIBRATION_ROUNDS: u32 = 1_000_000;
const INSTRUCTIONS_PER_ROUND: f64 = 2.0;
const XPSR: RegisterId = RegisterId(16);
const XPSR_THUMB: u32 = 1 << 24;
/// On some chips a reset fails now and then.
const RESET_TRIES: u32 = 4;
const RETRY_DELAY: Duration = Duration::from_millis(50);

/// A program, and the world to play it in.
#[derive(Debug, Clone, Copy)]
pub struct Job<'a> {
    /// What to play.
    pub program: &'a Program,
    /// It must be in the image.
    pub layout: Layout,
    /// Bytes of cold data on each body.
    pub payload: u32,
}

/// An attached chip. Dropping it detaches, and ends an emulator.
pub struct Device {
    session: Session,
    connection: Connection,
    architecture: Architecture,
    emulated: bool,
    /// A stand-in's code lies in RAM that a reset leaves alone.
    is_stand_in: bool,
    loaded: Option<Loaded>,
    /// Known once an emulator has been calibrated.
    pub(crate) ticks_per_instruction: Option<f64>,
}

struct Loaded {
    image: Image,
    /// The contents of an image in RAM, which need not survive a reset.
    in_ram: Option<FlashLoader>,
}

impl Device {
    /// Opens the probe, or starts the emulator, and attaches. The chip's flash is not touched.
    pub fn attach(board: &Board, connection: Connection) -> Result<Self, DeviceError> {
        let probe = match board.emulator {
            Some(emulator) => emulator.open_probe(board.chip(), board.faults, &connection)?,
            None => discovery::open(connection.probe.as_ref())?,
        };
        let mut session =
            attach(probe, board, &connection).map_err(|error| board.attach_error(error))?;
        if board.is_emulated() {
            // Its idle loop would keep a host core busy while the image is built.
            session.core(0)?.halt(HALT_TIMEOUT)?;
        }
        Ok(Self {
            session,
            connection,
            architecture: board.chip().architecture(),
            emulated: board.is_emulated(),
            is_stand_in: board.stand_in().is_some(),
            loaded: None,
            ticks_per_instruction: None,
        })
    }

    /// Asks the core whether it has a floating-point unit.
    pub fn has_fpu(&mut self) -> Result<bool, DeviceError> {
        Ok(self.session.core(0)?.fpu_support()?)
    }

    /// Loads and verifies `image`, unless it is there already. If that is to overwrite the chip's
    /// flash, `overwriting` is called first.
    pub fn load(&mut self, image: &Image, overwriting: impl FnOnce()) -> Result<(), DeviceError> {
        if (self.loaded.as_ref()).is_some_and(|loaded| loaded.image == *image) {
            return Ok(());
        }
        if image.architecture != self.architecture {
            return Err(DeviceError::BadImage {
                path: image.path().to_owned(),
                reason: "it is for another architecture than the chip's".into(),
            });
        }
        self.loaded = None;
        let mut loader = self.session.target().flash_loader();
        loader
            .load_image(
                &mut self.session,
                &mut Cursor::new(&image.elf),
                ElfLoader(ElfOptions::default()),
                None,
            )
            .map_err(|error| DeviceError::Load(error.into()))?;
        let mut regions = self.session.target().memory_map.iter();
        let is_in_ram = regions.any(|it| it.is_ram() && it.contains(image.start.into()));
        if is_in_ram {
            // It is written after each reset.
        } else if self.is_stand_in {
            write_ram(&loader, &mut self.session)?;
        } else {
            overwriting();
            // Flashing begins with a reset.
            retrying(|| write_flash(&loader, &mut self.session))?;
        }
        self.loaded = Some(Loaded {
            image: image.clone(),
            in_ram: is_in_ram.then_some(loader),
        });
        Ok(())
    }

    /// Plays `job` on a freshly reset chip, and hands each reply to `sink` as it comes. Costs are
    /// in cycles, or in instructions on an emulator.
    pub fn play(
        &mut self,
        job: Job<'_>,
        task: Task,
        sink: &mut dyn FnMut(Reply),
    ) -> Result<Totals, DeviceError> {
        let request = Request::Play {
            layout: job.layout.name().into(),
            payload: job.payload,
            task,
            program: job.program.encode(),
        };
        let ticks_per_unit = self.ticks_per_unit()?;
        self.transact(&request, Some(job.program), &mut |mut reply| {
            let scale = |ticks: &mut u64| *ticks = scaled(*ticks, ticks_per_unit);
            match &mut reply {
                Reply::Cost(cost) => scale(cost),
                Reply::Step { phases, .. } => phases.iter_mut().for_each(scale),
                _ => {}
            }
            sink(reply);
        })
    }

    /// The cost of a loop of two instructions that goes round `rounds` times: a check on the counter.
    pub fn spin(&mut self, rounds: u32) -> Result<u64, DeviceError> {
        let ticks = self.spin_ticks(rounds.max(1))?;
        Ok(scaled(ticks, self.ticks_per_unit()?))
    }

    /// An emulator's counter follows virtual time, of which every instruction takes the same.
    fn ticks_per_unit(&mut self) -> Result<f64, DeviceError> {
        if self.emulated && self.ticks_per_instruction.is_none() {
            let ticks = self
                .spin_ticks(CALIBRATION_ROUNDS + 1)?
                .saturating_sub(self.spin_ticks(1)?);
            if ticks == 0 {
                return Err(DeviceError::NoCounter);
            }
            let instructions = INSTRUCTIONS_PER_ROUND * f64::from(CALIBRATION_ROUNDS);
            self.ticks_per_instruction = Some(ticks as f64 / instructions);
        }
        Ok(self.ticks_per_instruction.unwrap_or(1.0))
    }

    fn spin_ticks(&mut self, rounds: u32) -> Result<u64, DeviceError> {
        let mut ticks = None;
        self.transact(&Request::Spin { rounds }, None, &mut |reply| {
            if let Reply::Cost(cost) = reply {
                ticks = Some(cost);
            }
        })?;
        ticks.ok_or(DeviceError::Protocol("it did not time the loop"))
    }

    /// Every request starts from a reset, so that none depends on the one before or on its fate.
    fn transact(
        &mut self,
        request: &Request,
        program: Option<&Program>,
        sink: &mut dyn FnMut(Reply),
    ) -> Result<Totals, DeviceError> {
        let Loaded { image, in_ram } = self.loaded.as_ref().ok_or(DeviceError::NotLoaded)?;
        let session = &mut self.session;
        retrying(|| session.core(0)?.reset_and_halt(HALT_TIMEOUT))?;
        if let Some(loader) = in_ram {
            write_ram(loader, session)?;
        }
        enter(session, image, in_ram.is_some())?;
        let mut link = Link::new(session.core(0)?, image, &self.connection)?;
        stream::transact(&mut link, *SOURCES_HASH, request, program, sink)
    }
}

fn attach(
    mut probe: Probe,
    board: &Board,
    connection: &Connection,
) -> Result<Session, probe_rs::Error> {
    // A probe that has only the other protocol stays with it.
    let _ = probe.select_protocol(board.chip().wire_protocol());
    if let Some(speed) = connection.speed_khz {
        probe.set_speed(speed)?;
    }
    let (target, mut permissions) = (board.target.clone(), Permissions::default());
    if connection.allow_erase_all {
        permissions = permissions.allow_erase_all();
    }
    if connection.under_reset {
        probe.attach_under_reset_with_registry(target, permissions, &REGISTRY)
    } else {
        probe.attach_with_registry(target, permissions, &REGISTRY)
    }
}

/// Makes a core that is halted at reset go on into `image`.
fn enter(session: &mut Session, image: &Image, is_in_ram: bool) -> Result<(), probe_rs::Error> {
    match image.architecture {
        // An Armv6-M core may have no way to move its vector table, so it must boot from flash.
        Architecture::CortexM if !is_in_ram => Ok(()),
        Architecture::CortexM => {
            session.prepare_running_on_ram(image.start.into(), 0)?;
            session.core(0)?.write_core_reg(XPSR, XPSR_THUMB)
        }
        // Where a RISC-V core starts is the vendor's choice.
        Architecture::RiscV => {
            let mut core = session.core(0)?;
            core.write_core_reg(core.program_counter().id(), image.start)
        }
    }
}

/// If every try fails, the error is the first, since the others may only follow from it.
fn retrying<T, E>(mut work: impl FnMut() -> Result<T, E>) -> Result<T, E> {
    work().or_else(|first| {
        let again = |_| {
            thread::sleep(RETRY_DELAY);
            work().ok()
        };
        (1..RESET_TRIES).find_map(again).ok_or(first)
    })
}

/// Writes and verifies. probe-rs's own way would reset the chip once more.
fn write_ram(loader: &FlashLoader, session: &mut Session) -> Result<(), DeviceError> {
    let mut core = session.core(0)?;
    for (address, bytes) in loader.data() {
        core.write(address, bytes)?;
        let mut stored = vec![0; bytes.len()];
        core.read(address, &mut stored)?;
        if stored != bytes {
            let cause = format!("the RAM at {address:#010x} did not keep what was written");
            return Err(DeviceError::Load(cause.into()));
        }
    }
    Ok(())
}

fn write_flash(loader: &FlashLoader, session: &mut Session) -> Result<(), DeviceError> {
    let mut options = DownloadOptions::new();
    options.verify = true;
    loader
        .commit(session, options)
        .map_err(|error| DeviceError::Load(error.into()))
}

fn scaled(ticks: u64, ticks_per_unit: f64) -> u64 {
    (ticks as f64 / ticks_per_unit).round() as u64
}
