//! Which cases must end in the same bits.

use std::collections::HashMap;

use super::{Case, Run, Summary};

/// Whose engine played a case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum EngineKind {
    /// physlab's, which promises the same bits however a scene is computed.
    Own,
    /// A peer or a user's engine, which may promise no such thing.
    Other,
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
    collides: bool,
}

impl Summary {
    /// Whose engine [`engine`](Self::engine) names.
    pub(crate) fn engine_kind(&self) -> EngineKind {
        match self.engine.as_str() {
            "physlab" => EngineKind::Own,
            _ => EngineKind::Other,
        }
    }

    /// Whether Callgrind counted the case: the host's own code, in instructions.
    pub(crate) fn is_counted(&self) -> bool {
        self.target == "valgrind"
    }

    /// Whether bodies met each other.
    pub(crate) fn collides(&self) -> bool {
        self.broadphase != "off"
    }

    pub(crate) fn problem(&self) -> Problem<'_> {
        Problem {
            engine: &self.engine,
            scenario: &self.scenario,
            params: &self.params,
            seed: self.seed,
            steps: self.steps,
            solver: &self.solver,
            collides: self.collides(),
        }
    }
}

impl Run {
    /// Each case of an engine of this kind whose hash, at any step, differs from that of the first
    /// case it must agree with, after that case. Only cases of one engine are ever compared.
    pub fn disagreements(&self, kind: EngineKind) -> Vec<(&Case, &Case)> {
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
