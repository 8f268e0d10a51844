//! A chip whose memory is only its own, and a stand-in for the cases that the lab's image is too big for.
//!
//! The stand-in tells whether the engine alone fits. If the chip is emulated too, it takes the case over.

use std::collections::HashSet;

use physlab_reports::words::count;
use physlab_reports::{BodyRow, RunInfo};

use super::needs::Needs;
use super::runner::DeviceRunner;
use crate::base::error::CaseError;
use crate::plan::{Axes, Case, Record};
use crate::runner::{Detail, Notes, Runner};

pub struct WithFallback {
    chip: DeviceRunner,
    stand_in: DeviceRunner,
    is_real: bool,
    /// The ids of the cases that the stand-in has taken over.
    moved: HashSet<String>,
}

impl WithFallback {
    pub fn new(chip: DeviceRunner, stand_in: DeviceRunner) -> Self {
        Self {
            is_real: !chip.is_exact(),
            chip,
            stand_in,
            moved: HashSet::new(),
        }
    }

    fn run<T>(
        &mut self,
        case: &Case,
        mut work: impl FnMut(&mut DeviceRunner) -> Result<T, CaseError>,
    ) -> Result<T, CaseError> {
        if !self.moved.contains(&case.id) {
            match work(&mut self.chip) {
                Err(CaseError::TooBig(why)) if self.is_real => {
                    return Err(self.explain(case, &why, CaseError::TooBig));
                }
                Err(CaseError::NoFlash(why)) if self.is_real => {
                    return Err(self.explain(case, &why, CaseError::NoFlash));
                }
                Err(CaseError::TooBig(_) | CaseError::NoFlash(_)) => {
                    self.moved.insert(case.id.clone())
                }
                outcome => return outcome,
            };
        }
        work(&mut self.stand_in)
    }

    fn explain(&mut self, case: &Case, why: &str, error: fn(String) -> CaseError) -> CaseError {
        blame(self.stand_in.needs(case), self.chip.chip_name(), why, error)
    }
}

/// Says whose fault it is that a real board had no room, given what a stand-in for its `chip` found.
fn blame(
    alone: Result<Needs, CaseError>,
    chip: &str,
    why: &str,
    error: fn(String) -> CaseError,
) -> CaseError {
    match alone {
        Ok(needs) => error(format!(
            "the engine would fit, in {} bytes of flash and {} of RAM, but not with the lab's player; \
                 `--target qemu:{chip}` runs it ({why})",
            count(needs.flash),
            count(needs.ram),
        )),
        Err(
            error @ (CaseError::TooBig(_)
            | CaseError::NoFlash(_)
            | CaseError::OutOfMemory(_)
            | CaseError::Interrupted),
        ) => error,
        Err(other) => error(format!(
            "{why}; the emulator could not tell whether the engine alone would fit: {other}"
        )),
    }
}

impl Runner for WithFallback {
    fn collapse(&self, axes: &mut Axes) {
        self.chip.collapse(axes);
    }

    fn observe(
        &mut self,
        case: &Case,
        detail: Detail,
        record: &mut Record,
        notes: &mut Notes,
    ) -> Result<(), CaseError> {
        let earlier = notes.clone();
        let observed = self.run(case, |runner| {
            notes.clone_from(&earlier);
            runner.observe(case, detail, record, notes)
        });
        if self.is_real && observed.is_err() {
            self.stand_in.describe_needs(case, &mut record.summary);
        }
        observed
    }

    fn sample(&mut self, case: &Case, steps: u32) -> Result<Vec<f64>, CaseError> {
        self.run(case, |runner| runner.sample(case, steps))
    }

    fn bodies_at(&mut self, case: &Case, step: u32) -> Result<Vec<BodyRow>, CaseError> {
        self.run(case, |runner| runner.bodies_at(case, step))
    }

    fn is_exact(&self) -> bool {
        self.chip.is_exact()
    }

    fn clock_mhz(&self) -> Option<f64> {
        self.chip.clock_mhz()
    }

    fn describe(&self, info: &mut RunInfo) {
        self.stand_in.describe(info);
        self.chip.describe(info);
    }
}

#[cfg(test)]
mod tests {
    use super::{CaseError, Needs, blame};

    #[test]
    fn a_full_board_is_the_players_fault_only_if_the_engine_alone_fits() {
        let said = |alone| blame(alone, "RP2040", "it is full", CaseError::TooBig);
        let fits = said(Ok(Needs {
            flash: 70_000,
            ram: 9_000,
            is_bound: false,
        }));
        let words = "the engine would fit, in 70,000 bytes of flash and 9,000 of RAM, but not with the \
            lab's player; `--target qemu:RP2040` runs it (it is full)";
        assert!(matches!(fits, CaseError::TooBig(why) if why == words));

        let too_big = said(Err(CaseError::NoFlash("too little flash".into())));
        assert!(matches!(too_big, CaseError::NoFlash(why) if why == "too little flash"));

        let unknown = said(Err(CaseError::Broken("no QEMU".into())));
        assert!(matches!(unknown, CaseError::TooBig(why)
            if why.starts_with("it is full; the emulator could not tell") && why.ends_with("no QEMU")));
    }
}
