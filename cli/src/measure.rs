//! One case on its way from observation through samples to a finished record.

use std::time::{Duration, Instant};

use physlab_reports::{Status, stats};

use crate::case::{Case, Record, note};
use crate::error::{CaseError, Exit};
use crate::runner::{Detail, Runner};

pub const DEFAULT_SAMPLES: u32 = 10;
const FEWEST_SAMPLES: u32 = 3;
/// A case whose default samples would take longer than this is slow, and gets fewer.
const SAMPLING_TIME: Duration = Duration::from_secs(5);
/// Samples past this many single steps still give their mean and their worst step.
const MOST_STEP_COSTS: usize = 1 << 24;

pub struct Measurement {
    record: Record,
    checks_bind: bool,
    stop: Option<CaseError>,
    means: Vec<f64>,
    step_costs: Vec<Vec<f64>>,
    worst_step: f64,
    last_sample_took: Duration,
}

impl Measurement {
    /// Plays the untimed pass, which also warms the case up.
    pub fn observe(runner: &mut dyn Runner, case: &Case, detail: Detail) -> Self {
        let mut record = case.record();
        let stop = runner.observe(case, detail, &mut record).err();
        Self::of(case, record, stop)
    }

    /// Goes on from an observation. The record keeps any costs that it has until a sample is added.
    pub fn of(case: &Case, record: Record, stop: Option<CaseError>) -> Self {
        Self {
            record,
            checks_bind: case.checks_bind,
            stop,
            means: Vec::new(),
            step_costs: Vec::new(),
            worst_step: 0.0,
            last_sample_took: Duration::ZERO,
        }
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
            Ok(costs) => self.add_sample(&costs),
            Err(error) => self.stop = Some(error),
        }
        self.last_sample_took = start.elapsed();
    }

    /// Adds a sample: the cost of each step from the first.
    pub fn add_sample(&mut self, costs: &[f64]) {
        if costs.is_empty() {
            return;
        }
        self.means
            .push(costs.iter().sum::<f64>() / costs.len() as f64);
        self.worst_step = costs.iter().copied().fold(self.worst_step, f64::max);
        if self.step_costs.len() * costs.len() < MOST_STEP_COSTS {
            self.step_costs.push(costs.to_vec());
        }
    }

    /// How many samples the case gets when the user has not said, judged by its last one.
    pub fn default_samples(&self, runner: &dyn Runner) -> u32 {
        if runner.is_exact() {
            1
        } else {
            affordable_samples(self.last_sample_took)
        }
    }

    /// The record with its status and costs, and what it means for the exit status.
    pub fn finish(mut self) -> (Record, Exit) {
        let record = &mut self.record;
        if let Some(stop) = &self.stop {
            record.summary.status = match stop {
                CaseError::Skipped(_) | CaseError::TooBig(_) => Status::Skipped,
                _ => Status::Error,
            };
            let earlier = std::mem::replace(&mut record.summary.note, stop.to_string());
            if !earlier.is_empty() {
                note(record, earlier);
            }
            return (self.record, stop.exit());
        }
        if record.checks.iter().any(|check| !check.passed) {
            record.summary.status = Status::Failed;
        }
        let exit = exit_of(record.summary.status, self.checks_bind);
        if self.means.is_empty() {
            return (self.record, exit);
        }
        record.set_samples(&self.means);
        record.summary.step_p99 = stats::quantile(&self.step_costs.concat(), 0.99);
        record.summary.step_max = Some(self.worst_step);
        for row in &mut record.steps {
            let index = row.step.checked_sub(1).map(|index| index as usize);
            let costs = self.step_costs.iter().filter_map(|costs| costs.get(index?));
            row.time = stats::median(&costs.copied().collect::<Vec<_>>());
        }
        (self.record, exit)
    }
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
