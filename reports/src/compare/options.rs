//! What the gate is asked to hold.

use std::collections::BTreeSet;

use strum::{IntoStaticStr, VariantArray};

use crate::run::{Case, Run};
use crate::table::Unit;

/// A kind of change that can fail the gate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum Gate {
    /// The cost of a step on the host.
    Time,
    /// The cost of a step on an emulator.
    Instructions,
    /// The cost of a step on a board.
    Cycles,
    /// The world's memory, and a device's heap, stack and flash.
    Memory,
    /// Heap allocations inside steps.
    Allocations,
    /// Drift, and the error of a free fall.
    Drift,
    /// The deepest overlap.
    Penetration,
    /// Energy gained.
    Energy,
    /// The scenario's own checks.
    Checks,
    /// The bits of the state after any step.
    Hash,
    /// The events of named bodies.
    Events,
    /// The widest gap of a joint.
    JointGap,
}

impl Gate {
    /// Every gate.
    pub const ALL: &[Self] = Self::VARIANTS;

    /// The one that watches costs in this unit.
    pub(super) fn of_cost(unit: Unit) -> Self {
        match unit {
            Unit::Ns => Self::Time,
            Unit::Cycles => Self::Cycles,
            Unit::Instructions => Self::Instructions,
        }
    }

    /// Its word in `--gate`.
    pub fn name(self) -> &'static str {
        self.into()
    }
}

/// The rules of a comparison.
#[derive(Clone, Debug, PartialEq)]
pub struct Options {
    /// What may fail. By default all but [`Gate::Time`]. Other changes are still shown.
    pub gates: BTreeSet<Gate>,
    /// The growth that is let through, as a fraction. By default 0.05.
    pub threshold: f64,
    /// Whether a gated cost that is too noisy to judge fails.
    pub inconclusive_fails: bool,
    /// Ids of cases, or names of scenarios, whose changes are intended.
    pub accept: Vec<String>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            gates: Gate::ALL
                .iter()
                .copied()
                .filter(|&gate| gate != Gate::Time)
                .collect(),
            threshold: 0.05,
            inconclusive_fails: false,
            accept: Vec::new(),
        }
    }
}

/// Whether `name` is the case's id or its scenario.
pub(super) fn names(name: &str, case: &Case) -> bool {
    name == case.id || name == case.summary.scenario
}

/// A run to compare with, and the rules of that comparison.
#[derive(Clone, Debug, PartialEq)]
pub struct Baseline {
    /// The earlier run.
    pub run: Run,
    /// The rules.
    pub options: Options,
}
