//! From a file to a program: `source` decodes, `syntax` parses, and `compile` validates.

mod actions;
mod bodies;
mod census;
mod compile;
mod diagnostic;
mod expect;
mod names;
mod patterns;
mod settings;
mod source;
mod syntax;
mod typos;
mod values;

use std::path::Path;

use physlab_engine::{BroadPhase, Solver};

pub use diagnostic::{Diagnostic, suggest};

use crate::{Label, Program};
use compile::Header;
use syntax::Node;

/// A parsed scenario file. [`resolve`](Self::resolve) validates it for one set of parameters.
#[derive(Clone, Debug)]
pub struct ScenarioFile {
    label: String,
    text: String,
    root: Node,
    header: Header,
}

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
    group_names: Vec<String>,
}

/// A check as the file states it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct CheckInfo {
    /// The group or member; empty for a measure of the world.
    pub of: String,
    /// The measure's name.
    pub measure: &'static str,
    /// `End`, `Always` or `Step(N)`.
    pub when: String,
    /// The inclusive lower bound.
    pub min: Option<f32>,
    /// The inclusive upper bound.
    pub max: Option<f32>,
    /// Whether this run makes the check.
    pub status: CheckStatus,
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

impl ScenarioFile {
    /// Reads and parses a file.
    pub fn open(path: &Path) -> Result<Self, Diagnostic> {
        let label = path.display().to_string();
        let bytes = source::read(path).map_err(|error| {
            Diagnostic::unplaced(&label, format!("cannot read the file: {error}"))
        })?;
        Self::parse(&label, &bytes)
    }

    /// Parses UTF-8, UTF-16 or UTF-32 with any line ends. `label` is the file's path: errors show
    /// it, and its stem names a scenario that has no `name`.
    pub fn parse(label: &str, bytes: &[u8]) -> Result<Self, Diagnostic> {
        let text = source::decode(label, bytes)?;
        let place = |mistake| Diagnostic::new(label, &text, mistake);
        let root = syntax::parse(&text).map_err(place)?;
        let stem = Path::new(label).file_stem().unwrap_or_default();
        let header = Header::read(&text, &root, &stem.to_string_lossy()).map_err(place)?;
        Ok(Self {
            label: label.to_owned(),
            text,
            root,
            header,
        })
    }

    /// Validates the whole file under these overrides, and compiles it.
    pub fn resolve(&self, overrides: &Overrides) -> Result<Scenario, Diagnostic> {
        compile::compile(&self.text, &self.root, &self.header, overrides)
            .map_err(|mistake| Diagnostic::new(&self.label, &self.text, mistake))
    }

    /// The scenario's `name`, or else the file's stem.
    pub fn name(&self) -> &str {
        &self.header.name
    }

    /// The scenario's `about` line.
    pub fn about(&self) -> &str {
        &self.header.about
    }

    /// The parameters with their defaults, in file order.
    pub fn params(&self) -> &[(String, f64)] {
        &self.header.params
    }

    /// The path that errors show.
    pub fn label(&self) -> &str {
        &self.label
    }

    /// The source as UTF-8, with no byte-order mark, and a line feed at the end of every line.
    pub fn text(&self) -> &str {
        &self.text
    }
}

impl Scenario {
    /// The name of a [`Label`]'s group; empty for unnamed bodies.
    pub fn group_name(&self, group: u32) -> &str {
        let name = self.group_names.get(group as usize);
        name.map_or("", String::as_str)
    }

    /// A body as the file would name it, such as `balls[3]`. An unnamed one is just `[3]`.
    pub fn describe(&self, label: Label) -> String {
        format!("{}[{}]", self.group_name(label.group), label.index)
    }
}
