//! Sorts a run's cases by scenario and target, and finds the axes on which they differ.

pub(crate) mod axes;
pub(crate) mod sweep;

use crate::{Case, Run, words};
use sweep::Slice;

/// The cases of one scenario.
pub(crate) struct Study<'a> {
    pub run: &'a Run,
    pub name: &'a str,
    /// Never empty; those that did not run included.
    pub cases: Vec<&'a Case>,
    /// The timed cases, a slice for each target.
    pub targets: Vec<Slice<'a>>,
}

impl<'a> Study<'a> {
    /// One for each scenario of the run.
    pub fn all(run: &'a Run) -> Vec<Self> {
        let study = |cases: Vec<&'a Case>| Self {
            run,
            name: &cases[0].summary.scenario,
            targets: Slice::by_target(&cases),
            cases,
        };
        let scenarios = sweep::group(&run.cases, |case| &case.summary.scenario);
        scenarios.into_iter().map(study).collect()
    }

    /// A plot's title, which has to make sense in a file of its own.
    pub fn title(&self, subject: &str) -> String {
        format!("{}: {subject}", words::clip(self.name, 24))
    }

    /// As [`title`](Self::title), with the target if that needs saying.
    pub fn title_on(&self, slice: &Slice, subject: &str) -> String {
        self.title(subject) + &self.place(slice.first())
    }

    /// ` on qemu:microbit`, or nothing where this machine is the only target.
    pub fn place(&self, case: &Case) -> String {
        match (&case.machine, case.summary.target.as_str()) {
            (Some(machine), "host") => format!(" on {}", machine.cpu),
            (None, "host") if self.targets.len() < 2 => String::new(),
            (None, "host") => " on the host".to_owned(),
            (_, target) => format!(" on {target}"),
        }
    }
}
