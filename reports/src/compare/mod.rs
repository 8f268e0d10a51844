//! The regression gate: what changed from one run to another, and whether that is allowed.

mod accuracy;
mod cost;
mod error;
mod events;
mod judge;
mod options;
mod outcome;
mod parting;

use std::collections::{BTreeMap, BTreeSet};

use strum::VariantArray;

pub use cost::is_clear;
pub use error::CompareError;
pub(crate) use events::fingerprint as events_fingerprint;
pub use options::{Baseline, Gate, Options};
pub use outcome::{CaseComparison, Comparison, Finding, Verdict};

use crate::run::{Case, Run};
use crate::stats;
use crate::table::{Status, Unit};
use judge::Judge;
use options::names;

/// Matches the cases of two runs by id, and judges each.
pub fn compare(base: &Run, new: &Run, options: &Options) -> Result<Comparison, CompareError> {
    let (olds, news) = (by_id(base), by_id(new));
    let common: Vec<(&Case, &Case)> = (base.cases.iter())
        .filter(|old| old.summary.status.ran())
        .filter_map(|old| Some((old, *news.get(old.id.as_str())?)))
        .collect();
    // A case that broke off in one run has its verdict whatever became of it in the other.
    let broke_off = |case: &Case| {
        let old = olds.get(case.id.as_str());
        old.is_some_and(|old| {
            [old, case]
                .iter()
                .any(|it| it.summary.status == Status::Error)
        })
    };
    if common.is_empty() && !new.cases.iter().any(broke_off) {
        let hint = format!(
            "the baseline {}; the new run {}",
            first_case(base),
            first_case(new)
        );
        return Err(CompareError::NothingInCommon { hint });
    }
    refuse_idle_gates(&common, options)?;
    let known = |name: &&String| {
        base.cases
            .iter()
            .chain(&new.cases)
            .any(|case| names(name, case))
    };
    if let Some(name) = options.accept.iter().find(|name| !known(name)) {
        return Err(CompareError::UnknownCase { name: name.clone() });
    }

    let noisy = |(old, new): &&(&Case, &Case)| {
        old.summary.unit != Unit::Instructions && new.summary.status.ran()
    };
    let confidence = stats::confidence_for(common.iter().filter(noisy).count());
    let mut judge = Judge {
        base,
        new,
        options,
        confidence,
        warnings: run_warnings(base, new),
    };
    let mut cases = Vec::new();
    for old in &base.cases {
        cases.push(judge.case(old, news.get(old.id.as_str()).copied())?);
    }
    let added = new
        .cases
        .iter()
        .filter(|case| !olds.contains_key(case.id.as_str()));
    cases.extend(added.map(judge::added));
    Ok(Comparison {
        cases,
        warnings: judge.warnings,
        confidence,
        options: options.clone(),
    })
}

fn refuse_idle_gates(common: &[(&Case, &Case)], options: &Options) -> Result<(), CompareError> {
    let watched: BTreeSet<_> = common
        .iter()
        .map(|(old, _)| Gate::of_cost(old.summary.unit))
        .collect();
    let is_of_cost = |gate| {
        Unit::VARIANTS
            .iter()
            .any(|&unit| Gate::of_cost(unit) == gate)
    };
    let is_idle = |gate: &Gate| is_of_cost(*gate) && !watched.contains(gate);
    match watched.first() {
        Some(gate) if !options.gates.is_empty() && options.gates.iter().all(is_idle) => {
            let names: Vec<_> = options.gates.iter().map(|gate| gate.name()).collect();
            Err(CompareError::NothingGated {
                gates: names.join(","),
                remedy: gate.name(),
            })
        }
        _ => Ok(()),
    }
}

fn by_id(run: &Run) -> BTreeMap<&str, &Case> {
    run.cases
        .iter()
        .map(|case| (case.id.as_str(), case))
        .collect()
}

fn first_case(run: &Run) -> String {
    match (
        run.cases.iter().find(|case| case.summary.status.ran()),
        run.cases.first(),
    ) {
        (Some(case), _) => format!("starts with `{}`", case.id),
        (None, Some(case)) => format!("has no case that ran: {}", case.summary.note),
        (None, None) => "has no cases".to_owned(),
    }
}

fn run_warnings(base: &Run, new: &Run) -> Vec<String> {
    let mut warnings = Vec::new();
    for (name, run) in [("the baseline", base), ("the new run", new)] {
        if !run.info.complete {
            warnings.push(format!(
                "{name} is unfinished: it was interrupted, or lacks shards"
            ));
        }
        if let Some(shard) = run.info.shard.filter(|_| base.info.shard != new.info.shard) {
            let (index, count) = (shard.index, shard.count);
            warnings.push(format!(
                "{name} is only shard {index}/{count}: `physlab report` merges shards"
            ));
        }
    }
    let (old, new) = (&base.info.profile, &new.info.profile);
    if old != new {
        warnings.push(format!(
            "the baseline comes from a {old} build, and the new run from a {new} build"
        ));
    }
    warnings
}
