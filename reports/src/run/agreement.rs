//! Which cases must end in the same bits.

use std::collections::HashMap;

use super::{Case, Run, Summary};

/// Whose engine played a case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum EngineKind {
    /// physlab's, which promises the same bits however a scene is computed.
    Own,
    /// A peer or a user's engine, which may promise no such thing.
    Other,
}

/// Whether bodies met each other in a case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Collisions {
    On,
    Off,
}

/// All that may decide a case's final state. Layouts, widths, threads and targets may not.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Problem<'a> {
    engine: &'a str,
    scenario: &'a str,
    params: &'a str,
    seed: Option<u64>,
    steps: u64,
    solver: &'a str,
    collisions: Collisions,
}

impl Summary {
    /// Whose engine [`engine`](Self::engine) names.
    pub fn engine_kind(&self) -> EngineKind {
        match self.engine.as_str() {
            "physlab" => EngineKind::Own,
            _ => EngineKind::Other,
        }
    }

    /// Whether Callgrind counted the case: the host's own code, in instructions.
    pub(crate) fn is_counted(&self) -> bool {
        self.target == "valgrind"
    }

    pub(crate) fn collisions(&self) -> Collisions {
        match self.broadphase.as_str() {
            "off" => Collisions::Off,
            _ => Collisions::On,
        }
    }

    pub(crate) fn problem(&self) -> Problem<'_> {
        Problem {
            engine: &self.engine,
            scenario: &self.scenario,
            params: &self.params,
            seed: self.seed,
            steps: self.steps,
            solver: &self.solver,
            collisions: self.collisions(),
        }
    }
}

impl Run {
    /// Each case of physlab's own engine whose hash, at any step, differs from that of the first case it must
    /// agree with, after that case.
    pub fn disagreements(&self) -> Vec<(&Case, &Case)> {
        self.disagreements_of(EngineKind::Own)
    }

    /// As [`disagreements`](Self::disagreements), for the engines of this kind. A case is only
    /// ever compared with cases of the same engine.
    pub fn disagreements_of(&self, kind: EngineKind) -> Vec<(&Case, &Case)> {
        let mut firsts = HashMap::new();
        let mut pairs = Vec::new();
        for case in self.hashed_cases(kind) {
            let first: &Case = firsts.entry(case.summary.problem()).or_insert(case);
            if first.parts_from(case) {
                pairs.push((first, case));
            }
        }
        pairs
    }

    /// The cases of these engines that reached a final state.
    pub(crate) fn hashed_cases(&self, kind: EngineKind) -> impl Iterator<Item = &Case> {
        self.cases.iter().filter(move |Case { summary, .. }| {
            summary.engine_kind() == kind && summary.hash.is_some() && summary.status.ran()
        })
    }
}
