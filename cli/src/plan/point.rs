//! The values that a case has on each axis, and their spelling in flags, ids and files.

use std::fmt;

use physlab_engine::{BroadPhase, Layout, Simd, Solver};

use super::device::Device;

/// The name of this project's own engine on the `--engine` axis.
pub const OWN_ENGINE: &str = "physlab";

/// One point on every axis but the scenario's parameters.
#[derive(Clone, Debug, PartialEq)]
pub struct Axes {
    pub engine: String,
    pub target: Target,
    /// `None` for an engine that has no choice of layouts.
    pub layout: Option<Layout>,
    /// `None` is `auto`.
    pub simd: Option<Simd>,
    pub threads: usize,
    /// `None` is the file's.
    pub solver: Option<Solver>,
    /// `None` is the file's.
    pub broadphase: Option<BroadPhase>,
    pub payload: usize,
    pub cache: Cache,
    /// `None` is the file's.
    pub seed: Option<u64>,
}

impl Default for Axes {
    fn default() -> Self {
        Self {
            engine: OWN_ENGINE.to_owned(),
            target: Target::Host,
            layout: None,
            simd: None,
            threads: 1,
            solver: None,
            broadphase: None,
            payload: 0,
            cache: Cache::Warm,
            seed: None,
        }
    }
}

impl Axes {
    /// The broad phase, if it changes anything about a file that has `written`.
    ///
    /// Another engine has a broad phase of its own, so for it only on and off differ.
    pub fn effective_broadphase(&self, written: BroadPhase) -> Option<BroadPhase> {
        let as_understood = |broadphase| match broadphase {
            BroadPhase::Tree | BroadPhase::Rebuild if self.engine != OWN_ENGINE => BroadPhase::Auto,
            other => other,
        };
        (self.broadphase.map(as_understood)).filter(|asked| *asked != as_understood(written))
    }
}

/// Where a case runs.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Target {
    Host,
    /// The host's own code, counted by Callgrind.
    Valgrind,
    /// A machine of QEMU in lower case, or a chip in the case that probe-rs's registry gives it.
    Qemu(Device),
    /// A chip of probe-rs's registry, in upper case.
    Probe(Device),
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Host => f.write_str("host"),
            Self::Valgrind => f.write_str("valgrind"),
            Self::Qemu(machine) => write!(f, "qemu:{}", machine.name),
            Self::Probe(chip) => write!(f, "probe:{}", chip.name),
        }
    }
}

/// The state of the CPU's caches at the start of each step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cache {
    /// As the step before left them.
    Warm,
    /// Flushed, untimed, as the rest of a frame would.
    Cold,
}

impl Cache {
    pub fn name(self) -> &'static str {
        match self {
            Self::Warm => "warm",
            Self::Cold => "cold",
        }
    }
}

pub const BROADPHASES: [BroadPhase; 4] = [
    BroadPhase::Auto,
    BroadPhase::Tree,
    BroadPhase::Rebuild,
    BroadPhase::Off,
];

pub fn broadphase_name(broadphase: BroadPhase) -> &'static str {
    match broadphase {
        BroadPhase::Auto => "auto",
        BroadPhase::Tree => "tree",
        BroadPhase::Rebuild => "rebuild",
        BroadPhase::Off => "off",
    }
}

pub fn solver_name(solver: Solver) -> String {
    match solver {
        Solver::Soft { substeps } => format!("soft:{substeps}"),
        Solver::Impulse {
            velocity_iterations,
            position_iterations,
        } => format!("impulse:{velocity_iterations}:{position_iterations}"),
    }
}
