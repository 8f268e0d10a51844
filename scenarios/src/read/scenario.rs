//! What goes into the compiler beside the file, and what comes out.

use std::fmt;

use physlab_engine::{BroadPhase, Solver};

use crate::observe::checks::Member;
use crate::play::roster::Label;
use crate::program::Program;

/// What a command line changes about a scenario.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Overrides {
    /// New values of `params`. A name that the file lacks is ignored, as it may be another file's.
    pub params: Vec<(String, f64)>,
    /// A new length. The `End` checks, and whatever lies past the new end, are skipped.
    pub steps: Option<u32>,
    /// In place of the file's solver.
    pub solver: Option<Solver>,
    /// In place of the file's broad phase.
    pub broadphase: Option<BroadPhase>,
    /// In place of the file's seed.
    pub seed: Option<u64>,
}

/// A valid scenario: its program, and the words that the program leaves out.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Scenario {
    /// What to play.
    pub program: Program,
    /// Every parameter with the value that it took, in file order.
    pub params: Vec<(String, f64)>,
    /// Every check, in file order.
    pub checks: Vec<CheckInfo>,
    /// What will not run, and why.
    pub warnings: Vec<String>,
    /// The seed that it took.
    pub seed: u64,
    pub(super) group_names: Vec<String>,
    pub(super) query_names: Vec<String>,
}

/// A check as the file states it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct CheckInfo {
    /// The group, member, range or query; empty for a measure of the world.
    pub of: String,
    /// The measure's name.
    pub measure: &'static str,
    /// When the check is made.
    pub when: When,
    /// The inclusive lower bound.
    pub min: Option<f32>,
    /// The inclusive upper bound.
    pub max: Option<f32>,
    /// Whether this run makes the check.
    pub status: CheckStatus,
}

/// When a check is made. It displays as a file writes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum When {
    /// After the last step.
    End,
    /// After every step.
    Always,
    /// After this many steps.
    Step(u32),
}

impl fmt::Display for When {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::End => f.write_str("End"),
            Self::Always => f.write_str("Always"),
            Self::Step(step) => write!(f, "Step({step})"),
        }
    }
}

/// Whether a run makes a check.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CheckStatus {
    /// It does, and this is its place in [`Observer::outcomes`](crate::Observer::outcomes).
    Active(usize),
    /// Its `only_if` asks for other parameters.
    OtherParams,
    /// [`Overrides::steps`] moved the end, or put it before the check's step.
    CutBySteps,
}

impl Scenario {
    /// The name of a [`Label`]'s group; empty for unnamed bodies.
    pub fn group_name(&self, group: u32) -> &str {
        let name = self.group_names.get(group as usize);
        name.map_or("", String::as_str)
    }

    /// A body or a joint as the file would name it, such as `balls[3]`. An unnamed one is just `[3]`.
    pub fn describe(&self, label: Label) -> String {
        format!("{}[{}]", self.group_name(label.group), label.index)
    }

    /// What a check's value was measured on, such as `balls[3]` or `floor[0] & balls[3]`.
    pub fn describe_member(&self, member: Member) -> String {
        match member {
            Member::Body(label) | Member::Joint(label) => self.describe(label),
            Member::Pair(a, b) => format!("{} & {}", self.describe(a), self.describe(b)),
        }
    }

    /// The name of a [`CastRecord`](crate::CastRecord)'s query.
    pub fn query_name(&self, query: u32) -> &str {
        self.query_names
            .get(query as usize)
            .map_or("", String::as_str)
    }
}
