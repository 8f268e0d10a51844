//! Sorts a run's cases by scenario and target, and finds the axes on which they differ.

pub(crate) mod axes;
pub(crate) mod layouts;
pub(crate) mod passes;
pub(crate) mod sweep;

use std::collections::HashMap;

use crate::plots::palette::{self, Pen};
use crate::run::{Cache, Case, Run};
use crate::table::Unit;
use crate::words;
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

    /// The cases that are `wanted`, on whatever target.
    pub fn slice(&self, wanted: impl Fn(&Case) -> bool) -> Option<Slice<'a>> {
        let cases = self.cases.iter().copied();
        Slice::new(cases.filter(|case| wanted(case)).collect())
    }

    pub fn has_several_engines(&self) -> bool {
        let first = &self.cases[0].summary.engine;
        self.cases.iter().any(|case| case.summary.engine != *first)
    }

    /// What a legend calls the case's layout or engine.
    pub fn design(&self, case: &Case) -> String {
        match self.has_several_engines() {
            true => sweep::engine_and_design(case),
            false => sweep::design(case),
        }
    }

    /// A pen for each of these cases. Where layouts or engines are told apart, each keeps its colour.
    pub fn pens(&self, cases: &[&Case]) -> Vec<Pen> {
        let one_design = sweep::group(cases, |case| sweep::design(case)).len() == 1;
        if one_design && cases.len() > 1 && !self.has_several_engines() {
            return (0..cases.len()).map(palette::of_series).collect();
        }
        let mut seen: HashMap<String, usize> = HashMap::new();
        let pen = |case: &&Case| {
            let repeats = seen.entry(sweep::design(case)).or_default();
            *repeats += 1;
            sweep::pen(case).varied(*repeats - 1)
        };
        cases.iter().map(pen).collect()
    }

    /// The pen of physlab as a whole: that of the layout which is set against other engines.
    pub fn own_pen(&self) -> Pen {
        let lead = self.targets.first().map_or(self.cases[0], Slice::lead);
        sweep::pen(lead)
    }

    /// The caches that stand between this case and its memory: none on a device, or when flushed.
    pub fn caches(&self, case: &'a Case) -> &'a [Cache] {
        match case.summary.unit == Unit::Ns && case.summary.cache != "cold" {
            true => &self.run.machine_of(case).caches,
            false => &[],
        }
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
