//! The runner for a chip.

use physlab_device::{DeviceError, Job, Recipe, Reply, Task, Totals};
use physlab_engine::{Layout, Simd};
use physlab_reports::words::{Quantity, count};
use physlab_reports::{BodyRow, RunInfo, Summary, Unit};

use super::guests;
use super::needs::Needs;
use super::spare::SpareSample;
use super::station::Station;
use super::transcript::Transcript;
use crate::base::error::CaseError;
use crate::plan::{Axes, Cache, Case, OWN_ENGINE, Record};
use crate::runner::{Detail, Notes, Runner, footprint, rows};

/// Frames cross the debug wire, so a device's replay has fewer than the host's.
const REPLAY_FRAMES: u32 = 30;
/// To say what a case needs, it is played on the host until it takes this many times what there is.
const FARTHEST_EXCESS: usize = 16;
const NOT_CONTINUOUS: &str = "the image has no continuous collision, so fast bodies may move otherwise than \
    on the host: build it with `--features continuous`, or write `continuous: false` in the scenario";

pub struct DeviceRunner {
    station: Station,
    clock_mhz: Option<f64>,
    spare: Option<SpareSample>,
    /// The id of the case whose needs were last measured, and those needs.
    measured: Option<(String, Needs)>,
}

impl DeviceRunner {
    pub fn new(station: Station, clock_mhz: Option<f64>) -> Self {
        Self {
            station,
            clock_mhz,
            spare: None,
            measured: None,
        }
    }

    fn play(
        &mut self,
        case: &Case,
        task: Task,
        sink: &mut dyn FnMut(Reply),
    ) -> Result<Totals, CaseError> {
        if case.program().is_audited() {
            let why = "it checks a measure that is taken on the host only";
            return Err(CaseError::Skipped(why.to_owned()));
        }
        self.refuse_early(case)?;
        // A guest has no layout, and its image reads none.
        let layout = case.axes.layout.unwrap_or(Layout::AOS);
        let job = Job {
            program: case.program(),
            layout,
            payload: case.axes.payload as u32,
        };
        let (mut stop, mut words) = (None, Vec::new());
        let played = self.station.with_device(&case.axes.engine, job, |device| {
            device.play(job, task, &mut |reply| match reply {
                Reply::Reason(byte) => words.push(byte),
                Reply::Stopped(error) => stop = Some(error),
                reply => sink(reply),
            })
        });
        let totals = played.map_err(|error| self.case_error(case, error))?;
        stop.map_or(Ok(totals), |mut error| {
            guests::explain(&mut error.cause, &words);
            Err(rows::case_error(&case.scenario, error))
        })
    }

    fn time(&mut self, case: &Case, steps: u32) -> Result<(Vec<f64>, Totals), CaseError> {
        let mut costs = Vec::new();
        let totals = self.play(case, Task::Time { steps }, &mut |reply| {
            if let Reply::Cost(cost) = reply {
                costs.push(cost as f64);
            }
        })?;
        Ok((costs, totals))
    }

    pub fn chip_name(&self) -> &str {
        self.station.board.chip().name()
    }

    /// Plays the case to learn what the engine needs, and refuses it if the chip has less.
    pub fn needs(&mut self, case: &Case) -> Result<Needs, CaseError> {
        let (_, timed) = self.time(case, case.steps())?;
        self.judge(case, &timed)
    }

    /// The same for a play that is done.
    fn judge(&mut self, case: &Case, timed: &Totals) -> Result<Needs, CaseError> {
        let flash = self.station.engine_flash_bytes();
        let flash = flash.map_err(|error| self.case_error(case, error))?;
        let needs = Needs {
            flash: flash.unwrap_or(0).into(),
            ..self.with_whole_image(timed)
        };
        self.measured = Some((case.id.clone(), needs));
        self.check(case, needs).map(|()| needs)
    }

    /// The engine's RAM, and the flash of the whole image, which is more than the engine's.
    fn with_whole_image(&self, timed: &Totals) -> Needs {
        let image = self.station.image().expect("an image has played");
        Needs {
            flash: image.flash_bytes().into(),
            ram: image.engine_ram_bytes(timed),
            is_bound: false,
        }
    }

    /// Only a stand-in can play what its chip has no room for.
    fn check(&self, case: &Case, needs: Needs) -> Result<(), CaseError> {
        match self.station.board.stand_in() {
            Some(_) => needs.check(&self.station.board, case),
            None => Ok(()),
        }
    }

    /// Fills in what the engine needs, if this is the case that was last measured.
    pub fn describe_needs(&self, case: &Case, summary: &mut Summary) {
        if let Some((_, needs)) = self.measured.as_ref().filter(|(id, _)| *id == case.id) {
            summary.engine_flash_bytes = self.station.is_stock().then_some(needs.flash);
            summary.engine_ram_bytes = Some(needs.ram);
        }
    }

    /// Refuses a case that clearly cannot fit, before anything is built.
    fn refuse_early(&mut self, case: &Case) -> Result<(), CaseError> {
        if !self.station.is_stock() {
            return Ok(());
        }
        let of_guest = self.station.least_of_guest(&case.axes.engine);
        (of_guest.map_err(|error| self.case_error(case, error))?)
            .unwrap_or_else(|| Needs::least(case.program(), case.axes.payload))
            .check(&self.station.board, case)
    }

    /// Times a case that has been observed, and fills in its memory.
    fn measure(
        &mut self,
        case: &Case,
        observed: &Totals,
        summary: &mut Summary,
    ) -> Result<(), CaseError> {
        let (costs, timed) = self.time(case, case.steps())?;
        summary.bytes = Some(observed.world_bytes.into());
        summary.heap_bytes = Some(observed.heap_bytes.max(timed.heap_bytes).into());
        summary.stack_bytes = Some(observed.stack_bytes.max(timed.stack_bytes).into());
        summary.engine_stack_bytes = Some(timed.engine_stack_bytes.into());
        summary.step_allocations = Some(timed.step_allocations.into());
        let judged = self.judge(case, &timed);
        self.describe_needs(case, summary);
        judged?;
        self.spare = Some(SpareSample::new(&case.id, costs, self.is_exact()));
        Ok(())
    }

    fn describe_chip(&self, summary: &mut Summary) {
        let board = &self.station.board;
        summary.ram_bytes = Some(board.ram_bytes().into());
        summary.flash_limit = board.chip().flash_bytes().map(u64::from);
        summary.flash_cache_bytes = board.chip().flash_cache_bytes().map(u64::from);
    }

    /// Fills in what the last image was.
    fn describe_image(&self, summary: &mut Summary) {
        if let Some(recipe) = self.station.recipe() {
            summary.rust_target = recipe.rust_target().to_owned();
        }
        if let Some(image) = self.station.image() {
            summary.flash_bytes = Some(image.flash_bytes().into());
            summary.engine_flash_bytes = image.guest_flash_bytes().map(u64::from);
            summary.static_bytes = Some(image.static_bytes().into());
        }
    }

    fn case_error(&self, case: &Case, error: DeviceError) -> CaseError {
        if case.axes.engine != OWN_ENGINE
            && let Some(failure) =
                guests::failure(&error, &self.station.board, self.station.image())
        {
            return failure;
        }
        match error {
            DeviceError::Cancelled => CaseError::Interrupted,
            DeviceError::ImageTooBig { .. } => CaseError::NoFlash(error.to_string()),
            DeviceError::NoSuchLayout | DeviceError::NoFeatures { .. } => {
                CaseError::Skipped(error.to_string())
            }
            DeviceError::OutOfMemory { needed, available } => {
                // The chip knows only what it lacked when it stopped, which may be far from the peak.
                let seen = (case.axes.engine == OWN_ENGINE)
                    .then(|| footprint::measure(case, available as usize * FARTHEST_EXCESS));
                let on_host = match seen {
                    Some(Ok(seen)) if seen.peak_bytes > needed as usize => {
                        let how = if seen.finished { "" } else { "over " };
                        format!(
                            " (the host takes {how}{} for the whole run)",
                            count(seen.peak_bytes as u64)
                        )
                    }
                    _ => String::new(),
                };
                let (chip, ram) = (self.chip_name(), self.station.board.ram_bytes());
                let there = match self.station.board.stand_in() {
                    Some(_) => format!("the {chip} has {}", count(ram.into())),
                    None => format!("the image for the {chip} has {}", count(available.into())),
                };
                CaseError::TooBig(format!(
                    "with the lab's player it needs at least {} bytes of RAM for its heap{on_host}, and {there}",
                    count(needed.into()),
                ))
            }
            _ => CaseError::Broken(error.to_string()),
        }
    }
}

impl Runner for DeviceRunner {
    fn collapse(&self, axes: &mut Axes) {
        (axes.simd, axes.threads, axes.cache) = (None, 1, Cache::Warm);
        if axes.engine != OWN_ENGINE {
            (axes.layout, axes.payload) = (None, 0);
        }
    }

    fn observe(
        &mut self,
        case: &Case,
        detail: Detail,
        record: &mut Record,
        notes: &mut Notes,
    ) -> Result<(), CaseError> {
        let summary = &mut record.summary;
        summary.simd = Simd::Scalar.name().to_owned();
        summary.unit = if self.is_exact() {
            Unit::Instructions
        } else {
            Unit::Cycles
        };
        summary.clock_mhz = self.clock_mhz;
        summary.stock_clock = (!self.is_exact()).then_some(self.station.is_stock());
        self.describe_chip(summary);
        self.refuse_early(case)?;
        if let Some(machine) = self.station.board.stand_in() {
            notes.remark(format!(
                "QEMU's {machine} stands in for the {}, with its instruction set",
                self.chip_name()
            ));
        }

        let frame_every = if detail.replay {
            case.steps().div_ceil(REPLAY_FRAMES)
        } else {
            0
        };
        let task = Task::Observe {
            frame_every,
            contacts: detail.contacts,
        };
        let mut transcript = Transcript::new(case, detail);
        let observed = self.play(case, task, &mut |reply| transcript.add(reply));
        rows::note_refusals(notes, transcript.refusals);
        self.describe_image(&mut record.summary);
        if self.station.recipe().is_some_and(Recipe::is_compact) {
            notes.general(format!(
                "the engine has its feature `compact` on the {}, which saves flash and costs instructions",
                self.chip_name()
            ));
        }
        let is_finished = observed.is_ok();
        let outcome = observed.and_then(|observed| {
            if observed.lacks_continuous {
                notes.general(match case.axes.engine.as_str() {
                    OWN_ENGINE => NOT_CONTINUOUS.to_owned(),
                    guest => rows::not_continuous(guest),
                });
            }
            self.measure(case, &observed, &mut record.summary)
        });
        if matches!(
            outcome,
            Ok(()) | Err(CaseError::Diverged(_) | CaseError::OutOfMemory(_) | CaseError::Broken(_))
        ) {
            transcript.fill(record, is_finished);
        }
        if let Some(cache) = record.summary.outgrown_cache() {
            notes.general(format!(
                "a product on the {} runs the engine through a cache of {}, whose misses are not counted",
                self.chip_name(),
                Quantity::Bytes.show(cache as f64),
            ));
        }
        outcome
    }

    fn sample(&mut self, case: &Case, steps: u32) -> Result<Vec<f64>, CaseError> {
        match (self.spare.as_mut()).and_then(|spare| spare.take(&case.id, steps)) {
            Some(costs) => Ok(costs),
            None => {
                let (costs, timed) = self.time(case, steps)?;
                // The engine alone is linked only where that could change the answer.
                if self.check(case, self.with_whole_image(&timed)).is_err() {
                    self.judge(case, &timed)?;
                }
                Ok(costs)
            }
        }
    }

    fn bodies_at(&mut self, case: &Case, step: u32) -> Result<Vec<BodyRow>, CaseError> {
        let mut bodies = Vec::new();
        self.play(case, Task::Bodies { step }, &mut |reply| {
            if let Reply::Body(body) = reply {
                bodies.push(rows::body(&case.scenario, body.label, &body.motion));
            }
        })?;
        Ok(bodies)
    }

    fn is_exact(&self) -> bool {
        self.station.board.is_emulated()
    }

    fn clock_mhz(&self) -> Option<f64> {
        self.clock_mhz
    }

    fn describe(&self, info: &mut RunInfo) {
        self.station.guests.describe(info);
        if let Some(compiler) = self.station.image().and_then(|image| image.compiler()) {
            info.firmware_compiler = Some(compiler.to_owned());
        }
    }
}
