//! What the gate is asked to hold.

use std::collections::BTreeSet;

/// A kind of change that can fail the gate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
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
    pub const ALL: &[Self] = &[
        Self::Time,
        Self::Instructions,
        Self::Cycles,
        Self::Memory,
        Self::Allocations,
        Self::Drift,
        Self::Penetration,
        Self::Energy,
        Self::Checks,
        Self::Hash,
        Self::Events,
        Self::JointGap,
    ];

    /// Its word in `--gate`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Time => "time",
            Self::Instructions => "instructions",
            Self::Cycles => "cycles",
            Self::Memory => "memory",
            Self::Allocations => "allocations",
            Self::Drift => "drift",
            Self::Penetration => "penetration",
            Self::Energy => "energy",
            Self::Checks => "checks",
            Self::Hash => "hash",
            Self::Events => "events",
            Self::JointGap => "joint_gap",
        }
    }
}

/// The rules of a comparison.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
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
