//! `--target valgrind`: counts the host's own code under Callgrind. `docs/counting.md` has the method.
//!
//! A case is observed as on the host. Its steps are then played once more in another
//! process, which runs under Callgrind and does nothing else.

mod counts;
mod dumps;
mod functions;
mod marks;
mod process;

use std::collections::HashMap;
use std::time::Duration;

use physlab_reports::{BodyRow, Hash, RunInfo, Unit};

use self::dumps::Tally;
pub use self::marks::Marks;
pub use self::process::OUTCOME;
use super::worker::DEFAULT_PATIENCE;
use super::{Detail, Job, Notes, Runner, SweepArgs};
use crate::base::error::{CaseError, Error};
use crate::plan::{Axes, Case, Record, values};

/// About how many times slower code runs under Callgrind, which `--timeout` must allow for.
const SLOWDOWN: u32 = 50;

struct ValgrindRunner {
    host: Box<dyn Runner>,
    /// The value of `--engine`, if it is the path of a library.
    library: Option<String>,
    patience: Duration,
    /// The costs that observing counted, by case, which serve as its first sample.
    unsampled: HashMap<String, Vec<f64>>,
}

/// Counts what `host` plays.
pub fn runner(
    host: Box<dyn Runner>,
    engine: &str,
    sweep: &SweepArgs,
) -> Result<Box<dyn Runner>, Error> {
    if !marks::IS_SUPPORTED {
        let reason = "--target valgrind works only on x86-64 and AArch64";
        return Err(Error::Usage(reason.to_owned()));
    }
    Ok(Box::new(ValgrindRunner {
        host,
        library: values::is_library(engine).then(|| engine.to_owned()),
        patience: sweep
            .timeout
            .unwrap_or(DEFAULT_PATIENCE)
            .saturating_mul(SLOWDOWN),
        unsampled: HashMap::new(),
    }))
}

impl ValgrindRunner {
    fn count(&self, case: &Case) -> Result<(Tally, Hash), CaseError> {
        let mut job = Job::on_host(case, case.steps());
        if let Some(path) = &self.library {
            job.locate(&case.axes.engine, path);
        }
        let job = serde_json::to_string(&job).expect("a job has only plain fields");
        let patience = self.library.as_ref().map(|_| self.patience);
        let (tally, hash) = process::count(job, patience)?;
        if tally.steps.len() != case.steps() as usize {
            return Err(CaseError::Broken(format!(
                "Callgrind counted {} of {} steps",
                tally.steps.len(),
                case.steps()
            )));
        }
        Ok((tally, hash))
    }
}

fn costs(tally: &Tally) -> Vec<f64> {
    tally.steps.iter().map(|step| step.whole).collect()
}

impl Runner for ValgrindRunner {
    fn collapse(&self, axes: &mut Axes) {
        self.host.collapse(axes);
        // Valgrind runs one thread at a time, so more would only count their waiting for each other.
        axes.threads = 1;
    }

    fn observe(
        &mut self,
        case: &Case,
        detail: Detail,
        record: &mut Record,
        notes: &mut Notes,
    ) -> Result<(), CaseError> {
        let observed = self.host.observe(case, detail, record, notes);
        record.summary.unit = Unit::Instructions;
        // They are nanoseconds, and must not outlive an error.
        for row in &mut record.steps {
            (row.time, row.phases) = (None, Vec::new());
        }
        let phases = std::mem::take(&mut record.phases);
        observed?;

        let (tally, hash) = self.count(case)?;
        if record.summary.hash.replace(hash) != Some(hash) {
            notes.warn("it ends in another state under valgrind than on the host");
        }
        if !phases.is_empty() {
            record.phases = phases;
            for row in &mut record.steps {
                row.phases = tally.steps[row.step as usize - 1].phases.to_vec();
            }
        }
        record.counters = tally.rows();
        record.functions = tally.functions.rows(tally.steps.len());
        self.unsampled.insert(case.id.clone(), costs(&tally));
        Ok(())
    }

    fn sample(&mut self, case: &Case, steps: u32) -> Result<Vec<f64>, CaseError> {
        let mut costs = match self.unsampled.remove(&case.id) {
            Some(costs) => costs,
            None => costs(&self.count(case)?.0),
        };
        costs.truncate(steps as usize);
        Ok(costs)
    }

    fn bodies_at(&mut self, case: &Case, step: u32) -> Result<Vec<BodyRow>, CaseError> {
        self.host.bodies_at(case, step)
    }

    fn is_exact(&self) -> bool {
        true
    }

    fn describe(&self, info: &mut RunInfo) {
        self.host.describe(info);
    }
}
