//! A session with one chip.

use std::io::Cursor;
use std::time::Duration;

use physlab_engine::Layout;
use physlab_firmware::protocol::{Reply, Request, Task, Totals};
use physlab_scenarios::Program;
use probe_rs::flashing::{BootInfo, DownloadOptions, ElfLoader, ElfOptions, FlashLoader};
use probe_rs::probe::{Probe, WireProtocol};
use probe_rs::{Permissions, RegisterId, Session};

use crate::chip::REGISTRY;
use crate::image::SOURCES_HASH;
use crate::link::{HALT_TIMEOUT, Link};
use crate::{Chip, DeviceError, Image, Machine, ProbeSelector, discovery, stream};

/// Long enough to fix the ratio to a part in a million, and too short for SysTick to wrap.
const CALIBRATION_ROUNDS: u32 = 1_000_000;
const INSTRUCTIONS_PER_ROUND: f64 = 2.0;
const XPSR: RegisterId = RegisterId(16);
const XPSR_THUMB: u32 = 1 << 24;

/// A chip, and whether it is real.
#[derive(Debug, Clone)]
pub struct Board {
    chip: Chip,
    machine: Option<Machine>,
}

impl Board {
    /// A real chip behind a probe.
    pub fn probed(chip: &str) -> Result<Self, DeviceError> {
        Ok(Self {
            chip: Chip::named(chip)?,
            machine: None,
        })
    }

    /// One of QEMU's machines.
    pub fn emulated(machine: &str) -> Result<Self, DeviceError> {
        let machine = Machine::named(machine)?;
        Ok(Self {
            chip: Chip::named(machine.chip)?,
            machine: Some(machine),
        })
    }

    /// Its chip.
    pub fn chip(&self) -> &Chip {
        &self.chip
    }

    /// Whether costs are in instructions, and not in cycles.
    pub fn is_emulated(&self) -> bool {
        self.machine.is_some()
    }
}

/// How to reach a chip.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Connection {
    /// Which probe, if there are several.
    pub probe: Option<ProbeSelector>,
    /// The speed of the debug wire.
    pub speed_khz: Option<u32>,
    /// Whether to hold the chip in reset while attaching.
    pub under_reset: bool,
    /// How long the firmware may be silent before it counts as hung.
    pub timeout: Duration,
    /// Asked while waiting for the firmware; true ends the wait.
    pub is_cancelled: fn() -> bool,
}

impl Default for Connection {
    fn default() -> Self {
        Self {
            probe: None,
            speed_khz: None,
            under_reset: false,
            timeout: Duration::from_secs(60),
            is_cancelled: || false,
        }
    }
}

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
    emulated: bool,
    loaded: Option<(Image, FlashLoader)>,
    /// Known once an emulator has been calibrated.
    ticks_per_instruction: Option<f64>,
}

impl Device {
    /// Opens the probe, or starts the emulator, and attaches. The chip's flash is not touched.
    pub fn attach(board: &Board, connection: Connection) -> Result<Self, DeviceError> {
        let probe = match board.machine {
            Some(machine) => machine.open_probe(&board.chip)?,
            None => discovery::open(connection.probe.as_ref())?,
        };
        let mut session = attach(probe, &board.chip, &connection).map_err(DeviceError::Attach)?;
        if board.is_emulated() {
            // Its idle loop would keep a host core busy while the image is built.
            session.core(0)?.halt(HALT_TIMEOUT)?;
        }
        Ok(Self {
            session,
            connection,
            emulated: board.is_emulated(),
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
        if self
            .loaded
            .as_ref()
            .is_some_and(|(loaded, _)| loaded == image)
        {
            return Ok(());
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
        if !runs_from_ram(&loader) {
            overwriting();
            commit(&loader, &mut self.session)?;
        }
        self.loaded = Some((image.clone(), loader));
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
        let layout = job.layout.name().into();
        self.request(
            &Request::Play {
                layout,
                payload: job.payload,
                task,
                program: job.program.encode(),
            },
            sink,
        )
    }

    /// The cost of a loop of two instructions that goes round `rounds` times: a check on the counter.
    pub fn spin(&mut self, rounds: u32) -> Result<u64, DeviceError> {
        let ticks = self.spin_ticks(rounds.max(1))?;
        Ok(scaled(ticks, self.ticks_per_unit()?))
    }

    fn request(
        &mut self,
        request: &Request,
        sink: &mut dyn FnMut(Reply),
    ) -> Result<Totals, DeviceError> {
        let ticks_per_unit = self.ticks_per_unit()?;
        self.transact(request, &mut |mut reply| {
            let scale = |ticks: &mut u64| *ticks = scaled(*ticks, ticks_per_unit);
            match &mut reply {
                Reply::Cost(cost) => scale(cost),
                Reply::Step { phases, .. } => phases.iter_mut().for_each(scale),
                _ => {}
            }
            sink(reply);
        })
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
        self.transact(&Request::Spin { rounds }, &mut |reply| {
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
        sink: &mut dyn FnMut(Reply),
    ) -> Result<Totals, DeviceError> {
        let (image, loader) = self.loaded.as_ref().ok_or(DeviceError::NotLoaded)?;
        self.session.core(0)?.reset_and_halt(HALT_TIMEOUT)?;
        if runs_from_ram(loader) {
            // RAM need not survive a reset, and the core does not start there by itself.
            commit(loader, &mut self.session)?;
            self.session
                .prepare_running_on_ram(image.vector_table.into(), 0)?;
            self.session.core(0)?.write_core_reg(XPSR, XPSR_THUMB)?;
        }
        let mut link = Link {
            core: self.session.core(0)?,
            image,
            connection: &self.connection,
        };
        stream::transact(&mut link, *SOURCES_HASH, request, sink)
    }
}

fn attach(
    mut probe: Probe,
    chip: &Chip,
    connection: &Connection,
) -> Result<Session, probe_rs::Error> {
    // A probe that has only JTAG stays with it.
    let _ = probe.select_protocol(WireProtocol::Swd);
    if let Some(speed) = connection.speed_khz {
        probe.set_speed(speed)?;
    }
    let (target, permissions) = (chip.target().clone(), Permissions::default());
    if connection.under_reset {
        probe.attach_under_reset_with_registry(target, permissions, &REGISTRY)
    } else {
        probe.attach_with_registry(target, permissions, &REGISTRY)
    }
}

fn runs_from_ram(loader: &FlashLoader) -> bool {
    matches!(loader.boot_info(), BootInfo::FromRam { .. })
}

fn commit(loader: &FlashLoader, session: &mut Session) -> Result<(), DeviceError> {
    let mut options = DownloadOptions::new();
    options.verify = true;
    loader
        .commit(session, options)
        .map_err(|error| DeviceError::Load(error.into()))
}

fn scaled(ticks: u64, ticks_per_unit: f64) -> u64 {
    (ticks as f64 / ticks_per_unit).round() as u64
}
