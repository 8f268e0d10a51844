//! One case on its way from observation through samples to a finished record.

use std::time::{Duration, Instant};

use physlab_reports::stats::{self, Sample, Timings};
use physlab_reports::{Hash, Status, StepRow, Unit};

use crate::base::error::{CaseError, Exit};
use crate::plan::{Case, Record};
use crate::runner::{Detail, Notes, Runner};

pub const MAX_SAMPLES: u64 = 10_000;
pub const DEFAULT_SAMPLES: u32 = 10;
const FEWEST_SAMPLES: u32 = 3;
/// A case whose default samples would take longer than this is slow, and gets fewer.
const SAMPLING_TIME: Duration = Duration::from_secs(5);

pub struct Measurement {
    record: Record,
    pub notes: Notes,
    checks_bind: bool,
    stop: Option<CaseError>,
    timings: Timings,
    /// The reference work's time beside each of those timings, so that both are estimated alike.
    pub(super) reference: Timings,
    /// Of each sample.
    rounds: Vec<Option<Hash>>,
    /// The mean step of the profiled pass, if that was timed on the host.
    step_cost: Option<f64>,
    pub(super) last_sample_took: Duration,
}

/// A case with its status and costs.
pub struct Finished {
    pub record: Record,
    /// What is in the record's `note`, but for the reason why it stopped.
    pub notes: Notes,
    /// What it means for the exit status.
    pub exit: Exit,
}

impl Measurement {
    /// Plays the untimed pass, which also warms the case up.
    pub fn observe(runner: &mut dyn Runner, case: &Case, detail: Detail) -> Self {
        let (mut record, mut notes) = (case.record(), Notes::default());
        let stop = runner.observe(case, detail, &mut record, &mut notes).err();
        let stop = stop.or_else(|| record.steps.iter().find_map(overflow));
        Self {
            notes,
            ..Self::of(case, record, stop)
        }
    }

    /// Goes on from an observation. The record keeps any costs that it has until a sample is added.
    pub fn of(case: &Case, record: Record, stop: Option<CaseError>) -> Self {
        let times = record.steps.iter().filter_map(|row| row.time);
        let step_cost = Some(times.clone().sum::<f64>() / times.count() as f64)
            .filter(|cost| cost.is_finite() && record.summary.unit == Unit::Ns);
        Self {
            record,
            notes: Notes::default(),
            checks_bind: case.checks_bind,
            stop,
            timings: Timings::default(),
            reference: Timings::default(),
            rounds: Vec::new(),
            step_cost,
            last_sample_took: Duration::ZERO,
        }
    }

    /// For a case that is only sampled, whose step and world are known to cost about this much.
    pub fn expecting(case: &Case, step_cost: f64, bytes: u64) -> Self {
        let mut record = Record::default();
        record.summary.bytes = Some(bytes);
        Self {
            step_cost: Some(step_cost),
            ..Self::of(case, record, None)
        }
    }

    /// Its samples, or why it stopped.
    pub fn into_timings(self) -> Result<Timings, CaseError> {
        self.stop.map_or(Ok(self.timings), Err)
    }

    /// Why the case has stopped, if it has.
    pub fn stop(&self) -> Option<&CaseError> {
        self.stop.as_ref()
    }

    pub fn stop_with(&mut self, error: CaseError) {
        self.stop = Some(error);
    }

    /// Times the whole case once more, unless it has stopped.
    pub fn sample(&mut self, runner: &mut dyn Runner, case: &Case) {
        if self.stop.is_some() {
            return;
        }
        let start = Instant::now();
        match runner.sample(case, case.steps()) {
            Ok(costs) => self.add_sample(costs.into(), None),
            Err(error) => self.stop = Some(error),
        }
        self.last_sample_took = start.elapsed();
    }

    /// Adds a sample, with what names the round in which it took turns with other cases.
    pub fn add_sample(&mut self, sample: Sample, round: Option<Hash>) {
        self.timings.add(sample);
        self.rounds.push(round);
    }

    /// Roughly what a step costs on the host, before any sample has said.
    pub fn step_cost(&self) -> Option<f64> {
        self.step_cost
    }

    /// The world's peak memory, as far as it is known.
    pub fn bytes(&self) -> u64 {
        self.record.summary.bytes.unwrap_or(0)
    }

    /// A record of nothing but the samples so far, and their estimate.
    pub fn costs(&self) -> Record {
        let mut record = Record::default();
        record.summary.unit = self.record.summary.unit;
        record.set_timings(&self.timings);
        record
    }

    /// How many samples the case gets when the user has not said, judged by its last one.
    pub fn default_samples(&self, runner: &dyn Runner) -> u32 {
        if runner.is_exact() {
            1
        } else {
            affordable_samples(self.last_sample_took)
        }
    }

    pub fn finish(mut self) -> Finished {
        if self.stop.is_some() {
            self.notes.drop_general();
        }
        let earlier = std::mem::take(&mut self.record.summary.note);
        let stop = self
            .stop
            .as_ref()
            .map(CaseError::to_string)
            .unwrap_or_default();
        let texts = [&*stop, &*earlier].into_iter().chain(self.notes.texts());
        let texts: Vec<_> = texts.filter(|text| !text.is_empty()).collect();
        self.record.summary.note = texts.join("; ");
        let exit = self.settle();
        Finished {
            record: self.record,
            notes: self.notes,
            exit,
        }
    }

    /// Gives the record its status and its costs.
    fn settle(&mut self) -> Exit {
        let record = &mut self.record;
        if let Some(stop) = &self.stop {
            record.summary.status = match stop {
                CaseError::Skipped(_) | CaseError::TooBig(_) | CaseError::NoFlash(_) => {
                    Status::Skipped
                }
                _ => Status::Error,
            };
            return stop.exit();
        }
        if record.checks.iter().any(|check| !check.passed) {
            record.summary.status = Status::Failed;
        }
        let exit = exit_of(record.summary.status, self.checks_bind);
        if self.rounds.is_empty() {
            return exit;
        }
        let steps = record.set_timings(&self.timings);
        for (row, round) in record.samples.iter_mut().zip(&self.rounds) {
            row.round = *round;
        }
        let reference = self.reference.steps();
        record.summary.reference =
            (!reference.is_empty()).then(|| reference.iter().sum::<f64>() / reference.len() as f64);
        record.summary.step_p99 = stats::quantile(&self.timings.singles(), 0.99);
        record.summary.step_max = Some(self.timings.worst());
        for row in &mut record.steps {
            let index = row.step.checked_sub(1);
            let time = index.and_then(|index| steps.get(index as usize).copied());
            // The phases were timed in one pass, whose speed was its own. They keep their shares.
            if let (Some(profiled @ 1.0..), Some(time)) = (row.time, time) {
                let scale = |phase: &mut f64| *phase = (*phase * time / profiled).floor();
                row.phases.iter_mut().for_each(scale);
            }
            row.time = time;
        }
        exit
    }
}

/// A measure can overflow while the state is still finite, and then nothing can be gated on it.
fn overflow(row: &StepRow) -> Option<CaseError> {
    let measures = [
        ("drift", row.drift),
        ("fall error", row.fall_error),
        ("penetration", row.penetration),
        ("energy", row.energy),
        ("joint gap", row.joint_gap),
    ];
    let mut measures = measures.into_iter();
    let (name, _) = measures.find(|(_, value)| value.is_some_and(|value| !value.is_finite()))?;
    Some(CaseError::Diverged(format!(
        "the {name} is not finite in step {}",
        row.step
    )))
}

/// What a case with this status means for the exit status.
pub fn exit_of(status: Status, checks_bind: bool) -> Exit {
    match status {
        Status::Failed if checks_bind => Exit::Failed,
        Status::Error => Exit::Machine,
        _ => Exit::Held,
    }
}

fn affordable_samples(each: Duration) -> u32 {
    (SAMPLING_TIME.div_duration_f64(each) as u32).clamp(FEWEST_SAMPLES, DEFAULT_SAMPLES)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_slow_cases_get_fewer_samples() {
        let samples = |millis| affordable_samples(Duration::from_millis(millis));
        assert_eq!([0, 500, 1000, 60_000].map(samples), [10, 10, 5, 3]);
    }
}
