//! One point of a sweep.

use std::sync::Arc;

use physlab_engine::BroadPhase;
use physlab_scenarios::{Program, Scenario, ScenarioFile};

use crate::axes::{Axes, broadphase_name, solver_name};

/// What a case showed: its rows of every table.
pub use physlab_reports::Case as Record;

/// A scenario with a value on every axis, ready to be played.
#[derive(Clone)]
pub struct Case {
    /// The scenario's name, then the parameters and axes that are not at their defaults.
    pub id: String,
    pub file: Arc<ScenarioFile>,
    /// The file with the parameters, the solver, the broad phase and `--steps` applied.
    pub scenario: Arc<Scenario>,
    pub axes: Axes,
    /// Whether a failed check sets the exit status, as it does not for a peer or under `--solver`.
    pub checks_bind: bool,
}

impl Case {
    pub fn program(&self) -> &Program {
        &self.scenario.program
    }

    pub fn steps(&self) -> u32 {
        self.program().steps()
    }

    pub fn collides(&self) -> bool {
        self.program().settings().broadphase != BroadPhase::Off
    }

    /// Whether the two are set side by side: one table, one shard, and interleaved samples.
    pub fn is_compared_with(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.file, &other.file) && self.scenario.params == other.scenario.params
    }

    /// A record with what is known before the case is played.
    pub fn record(&self) -> Record {
        let (axes, settings) = (&self.axes, self.program().settings());
        let mut record = Record::default();
        record.id = self.id.clone();
        let summary = &mut record.summary;
        summary.scenario = self.file.name().to_owned();
        summary.params = spell_params(&self.scenario.params).join(" ");
        summary.engine = axes.engine.clone();
        summary.layout = axes.layout.map_or("", |layout| layout.name()).to_owned();
        summary.simd = axes.simd.map_or("", |simd| simd.name()).to_owned();
        summary.threads = axes.threads as u64;
        summary.target = axes.target.to_string();
        summary.solver = solver_name(settings.solver);
        summary.broadphase = broadphase_name(settings.broadphase).to_owned();
        summary.payload = axes.payload as u64;
        summary.cache = axes.cache.name().to_owned();
        summary.bodies = self.program().initial_bodies().into();
        summary.steps = self.steps().into();
        record
    }
}

/// Adds to the record's `note`.
pub fn note(record: &mut Record, text: impl AsRef<str>) {
    let note = &mut record.summary.note;
    if !note.is_empty() {
        note.push_str("; ");
    }
    note.push_str(text.as_ref());
}

/// `name=value` for each parameter, sorted by name.
pub fn spell_params<'a>(params: impl IntoIterator<Item = &'a (String, f64)>) -> Vec<String> {
    let mut params: Vec<_> = params.into_iter().collect();
    params.sort_by_key(|(name, _)| name);
    let spell = |(name, value): &(String, f64)| format!("{name}={value}");
    params.into_iter().map(spell).collect()
}
