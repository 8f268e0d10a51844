//! One point of a sweep.

use std::sync::Arc;

use physlab_engine::BroadPhase;
use physlab_scenarios::{Program, Scenario, ScenarioFile};

use super::point::Axes;

/// What a case showed: its rows of every table.
pub use physlab_reports::Case as Record;

/// A scenario with a value on every axis, ready to be played.
#[derive(Clone)]
pub struct Case {
    /// The scenario's name, then the parameters and axes that are not at their defaults.
    pub id: String,
    pub file: Arc<ScenarioFile>,
    /// The file with the parameters, the seed, the solver, the broad phase and `--steps` applied.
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
        Arc::ptr_eq(&self.file, &other.file)
            && self.scenario.params == other.scenario.params
            && self.scenario.seed == other.scenario.seed
    }
}

/// `name=value` for each parameter, sorted by name.
pub fn spell_params<'a>(params: impl IntoIterator<Item = &'a (String, f64)>) -> Vec<String> {
    let mut params: Vec<_> = params.into_iter().collect();
    params.sort_by_key(|(name, _)| name);
    let spell = |(name, value): &(String, f64)| format!("{name}={value}");
    params.into_iter().map(spell).collect()
}
