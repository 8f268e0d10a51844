//! The runner for a chip.

use physlab_device::{DeviceError, Job, Reply, Task, Totals};
use physlab_engine::Simd;
use physlab_reports::words::count;
use physlab_reports::{BodyRow, RunInfo, Summary, Unit};
use physlab_scenarios::Feature;

use super::spare::SpareSample;
use super::station::Station;
use super::transcript::Transcript;
use crate::base::error::CaseError;
use crate::plan::{Axes, Cache, Case, Record};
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
}

impl DeviceRunner {
    pub fn new(station: Station, clock_mhz: Option<f64>) -> Self {
        Self {
            station,
            clock_mhz,
            spare: None,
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
        let layout = case.axes.layout.expect("every point has a layout");
        let job = Job {
            program: case.program(),
            layout,
            payload: case.axes.payload as u32,
        };
        let mut stop = None;
        let played = self.station.with_device(job, |device| {
            device.play(job, task, &mut |reply| match reply {
                Reply::Stopped(error) => stop = Some(error),
                reply => sink(reply),
            })
        });
        let totals = played.map_err(|error| self.case_error(case, error))?;
        stop.map_or(Ok(totals), |error| {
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

    /// Fills in what the last image was, and what room it had.
    fn describe_image(&self, summary: &mut Summary) {
        if let Some(recipe) = self.station.recipe() {
            let (memory, chip) = (recipe.memory(), self.station.board.chip());
            summary.rust_target = recipe.rust_target().to_owned();
            summary.ram_bytes = Some((memory.data.end - memory.stack.start).into());
            let flash = chip
                .flash_bytes()
                .filter(|_| memory.runs_from_ram.is_none());
            summary.flash_limit = Some(flash.map_or(memory.code.len() as u64, u64::from));
        }
        if let Some(image) = self.station.image() {
            summary.flash_bytes = Some(image.flash_bytes().into());
            summary.static_bytes = Some(image.static_bytes().into());
        }
    }

    fn case_error(&self, case: &Case, error: DeviceError) -> CaseError {
        match error {
            DeviceError::Cancelled => CaseError::Interrupted,
            DeviceError::ImageTooBig { .. }
                if (case.program().wanted_features()).contains(Feature::Continuous) =>
            {
                CaseError::Skipped(format!("{error}; `continuous: false` makes it smaller"))
            }
            DeviceError::NoSuchLayout
            | DeviceError::NoFeatures { .. }
            | DeviceError::ImageTooBig { .. } => CaseError::Skipped(error.to_string()),
            DeviceError::OutOfMemory { needed, available } => {
                // The chip knows only what it lacked when it stopped, which may be far from the peak.
                let on_host = match footprint::measure(case, available as usize * FARTHEST_EXCESS) {
                    Ok(seen) if seen.peak_bytes > needed as usize => {
                        let how = if seen.finished { "" } else { "over " };
                        format!(
                            " (the host takes {how}{} for the whole run)",
                            count(seen.peak_bytes as u64)
                        )
                    }
                    _ => String::new(),
                };
                CaseError::TooBig(format!(
                    "it needs at least {} bytes of RAM for its heap{on_host}, and the image for the {} has {}",
                    count(needed.into()),
                    self.station.board.chip().name(),
                    count(available.into()),
                ))
            }
            _ => CaseError::Broken(error.to_string()),
        }
    }
}

impl Runner for DeviceRunner {
    fn collapse(&self, axes: &mut Axes) {
        (axes.simd, axes.threads, axes.cache) = (None, 1, Cache::Warm);
    }

    fn observe(
        &mut self,
        case: &Case,
        detail: Detail,
        record: &mut Record,
        notes: &mut Notes,
    ) -> Result<(), CaseError> {
        if let Some(machine) = self.station.board.stand_in() {
            notes.remark(format!(
                "QEMU's {machine} stands in for the {}, with its instruction set and as much memory",
                self.station.board.chip().name()
            ));
        }
        let summary = &mut record.summary;
        summary.simd = Simd::Scalar.name().to_owned();
        summary.unit = if self.is_exact() {
            Unit::Instructions
        } else {
            Unit::Cycles
        };
        summary.clock_mhz = self.clock_mhz;
        summary.stock_clock = (!self.is_exact()).then_some(self.station.is_stock());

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
        if matches!(
            observed,
            Ok(_) | Err(CaseError::Diverged(_) | CaseError::OutOfMemory(_) | CaseError::Broken(_))
        ) {
            transcript.fill(record, observed.is_ok());
        }
        let observed = observed?;
        if observed.lacks_continuous {
            notes.general(NOT_CONTINUOUS);
        }

        let (costs, timed) = self.time(case, case.steps())?;
        self.spare = Some(SpareSample::new(&case.id, costs, self.is_exact()));
        let summary = &mut record.summary;
        summary.bytes = Some(observed.world_bytes.into());
        summary.heap_bytes = Some(observed.heap_bytes.max(timed.heap_bytes).into());
        summary.stack_bytes = Some(observed.stack_bytes.max(timed.stack_bytes).into());
        summary.step_allocations = Some(timed.step_allocations.into());
        Ok(())
    }

    fn sample(&mut self, case: &Case, steps: u32) -> Result<Vec<f64>, CaseError> {
        match (self.spare.as_mut()).and_then(|spare| spare.take(&case.id, steps)) {
            Some(costs) => Ok(costs),
            None => Ok(self.time(case, steps)?.0),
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
        if let Some(compiler) = self.station.image().and_then(|image| image.compiler()) {
            info.firmware_compiler = Some(compiler.to_owned());
        }
    }
}
