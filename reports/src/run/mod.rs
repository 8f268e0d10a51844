//! What a run holds, in memory.
//!
//! The structs will grow, so they are built from `default()` by assigning fields.

mod agreement;
mod cost;
mod declaration;
mod difference;
mod failure_rate;
mod file_name;
mod info;
mod rows;

use crate::replay::Replay;

pub use agreement::EngineKind;
pub use cost::{Change, Sampling};
pub use declaration::{DeclaredArray, DeclaredLayout};
pub(crate) use difference::first_differing_step;
pub use failure_rate::FailureRate;
pub use file_name::safe_file_name;
pub use info::{CBuild, Cache, Estimator, Machine, RunInfo, ScenarioCopy, Shard};
pub use rows::{
    BodyRow, CheckRow, ContactRow, CounterRow, EventRow, FunctionRow, JointRow, SampleRow, StepRow,
    Summary,
};

/// A run: one folder, or several merged.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Run {
    /// Where and how it was made.
    pub info: RunInfo,
    /// The finished cases, in the order in which they were planned.
    pub cases: Vec<Case>,
}

/// One point of a sweep, with its rows of every table.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Case {
    /// The scenario and its axes as requested: the first column of every table.
    pub id: String,
    /// Its row of `summary.csv`.
    pub summary: Summary,
    /// Its rows of `samples.csv`.
    pub samples: Vec<SampleRow>,
    /// The names of the phases in [`StepRow::phases`]. Empty if the engine has no profiler.
    pub phases: Vec<String>,
    /// Its rows of `steps.csv`.
    pub steps: Vec<StepRow>,
    /// Its rows of `bodies.csv`.
    pub bodies: Vec<BodyRow>,
    /// Its rows of `events.csv`.
    pub events: Vec<EventRow>,
    /// Its rows of `checks.csv`.
    pub checks: Vec<CheckRow>,
    /// Its rows of `contacts.csv`, a file that exists only if some case has any.
    pub contacts: Vec<ContactRow>,
    /// Its rows of `joints.csv`, a file that exists only if some case has any.
    pub joints: Vec<JointRow>,
    /// Its rows of `counters.csv`, a file that exists only if some case has any.
    pub counters: Vec<CounterRow>,
    /// Its rows of `functions.csv`, a file that exists only if some case has any.
    pub functions: Vec<FunctionRow>,
    /// A picture of the run. Of cases with the same result, one is enough to carry it.
    pub replay: Option<Replay>,
    /// Where it ran, if merging brought it from another machine than [`RunInfo::machine`].
    pub machine: Option<Machine>,
}

impl Run {
    /// The case with this id.
    pub fn case(&self, id: &str) -> Option<&Case> {
        self.cases.iter().find(|case| case.id == id)
    }

    /// The machine that timed this case.
    pub fn machine_of<'a>(&'a self, case: &'a Case) -> &'a Machine {
        case.machine.as_ref().unwrap_or(&self.info.machine)
    }
}
