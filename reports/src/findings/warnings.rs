//! What a reader should know before trusting a run's figures.

use std::collections::HashSet;

use super::{Finding, Tone};
use crate::run::{Case, Run};
use crate::stats;
use crate::study::sweep;
use crate::table::Unit;
use crate::words::{self, counted};

/// A [`typical_interval`] beyond this is worth a warning.
const NOISY: f64 = 0.3;

/// The median, over those on the host, of the interval's width as a share of the time.
fn typical_interval(cases: &[&Case]) -> Option<f64> {
    let on_host = cases
        .iter()
        .copied()
        .filter(|case| case.summary.unit == Unit::Ns);
    let width = |case| {
        let (low, high) = sweep::interval(case)?;
        Some((high - low) / sweep::cost(case)?)
    };
    stats::median(&on_host.filter_map(width).collect::<Vec<_>>())
}

pub(super) fn findings(run: &Run) -> Vec<Finding> {
    let info = &run.info;
    let mut warnings = Vec::new();
    let mut warn = |headline: &str, detail: String| {
        warnings.push(Finding::new(Tone::Caution, headline, detail))
    };
    let present: HashSet<&String> = run.cases.iter().map(|case| &case.id).collect();
    let missing = info
        .planned
        .iter()
        .filter(|id| !present.contains(id))
        .count();
    if run.cases.is_empty() {
        warn("This run has no cases.", String::new());
    } else if missing > 0 {
        warn(
            "This run is not finished.",
            format!(
                "It lacks {missing} of its {}.",
                counted(info.planned.len(), "case")
            ),
        );
    } else if let Some(shard) = info.shard {
        warn(
            "This is only part of a sweep.",
            format!("It is shard {} of {}.", shard.index, shard.count),
        );
    } else if !info.complete {
        warn(
            "This run is not finished.",
            "It was interrupted, or a shard is missing.".to_owned(),
        );
    }
    let timed_on_host = run
        .cases
        .iter()
        .any(|case| case.summary.unit == Unit::Ns && sweep::cost(case).is_some());
    let counted_on_host = run.cases.iter().any(|case| case.summary.is_counted());
    if info.profile == "debug" && (timed_on_host || counted_on_host) {
        warn(
            match timed_on_host {
                true => "These times come from a debug build.",
                false => "These counts come from a debug build.",
            },
            "Build with --release before trusting any of them.".to_owned(),
        );
    }
    let scenarios = sweep::group(&run.cases, |case| &case.summary.scenario);
    let noisy = scenarios.iter().filter_map(|cases| {
        let width = typical_interval(cases).filter(|width| *width > NOISY)?;
        Some(format!(
            "{}% in {}",
            words::figure(width * 100.0),
            cases[0].summary.scenario
        ))
    });
    let noisy = words::list(noisy, 6);
    if !noisy.is_empty() {
        let detail = format!(
            "The width of a typical 95% interval, as a share of its time, is {noisy}. A quieter machine, or more samples, would narrow it."
        );
        warn("The times are noisy.", detail);
    }
    if run.cases.iter().any(|case| case.machine.is_some()) {
        warn(
            "The cases come from several machines.",
            "Times are compared only within each.".to_owned(),
        );
    }
    let burdened = info
        .declarations
        .iter()
        .filter(|layout| layout.has_overhead);
    let burdened = words::list(burdened.map(|layout| &layout.name), 6);
    if !burdened.is_empty() {
        warn(
            &format!("The cost of {burdened} is partly that of being declared."),
            "Its groups lie in several ways, so each step works out how as it runs. That may add more than 10%: \
             a win stands, but a loss may not be the layout's."
                .to_owned(),
        );
    }
    for note in &info.notes {
        warn("Note:", note.clone());
    }
    warnings
}
