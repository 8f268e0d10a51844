//! What a run shows, in sentences. Each submodule answers one question, and also gives the report's
//! plots and tables the figures behind its answer.

pub(crate) mod accuracy;
mod agreement;
pub(crate) mod bandwidth;
pub(crate) mod baseline;
pub(crate) mod chips;
pub(crate) mod contest;
pub(crate) mod counts;
pub(crate) mod device;
mod finding;
pub(crate) mod gap;
pub(crate) mod health;
mod needs;
pub(crate) mod peers;
pub(crate) mod phases;
pub(crate) mod scaling;
mod warnings;
mod why;

use crate::compare::Comparison;
use crate::run::{Case, Run};
use crate::study::Study;

pub(crate) use finding::{Finding, Tone};
pub use gap::Standing;

/// Every finding of the run's report, each with its `tone`, `headline`, `detail` and `scenario`.
pub fn findings(run: &Run) -> impl serde::Serialize + use<> {
    let mut all = of_run(run, None);
    for study in Study::all(run) {
        all.extend(
            of_scenario(&study)
                .into_iter()
                .map(|it| it.about(study.name)),
        );
    }
    all
}

/// How each of these cases but the cheapest stands against that one, as the report judges it.
pub fn standings<'a>(cases: impl IntoIterator<Item = &'a Case>) -> Vec<(&'a Case, Standing)> {
    let Some(contest) = contest::Contest::among(cases) else {
        return Vec::new();
    };
    let others = contest.others.iter();
    others
        .map(|(case, gap)| (*case, contest.standing_of(case, *gap)))
        .collect()
}

/// Whether the run can be trusted, gravest first.
pub(crate) fn of_run(run: &Run, comparison: Option<&Comparison>) -> Vec<Finding> {
    let mut findings = health::findings(run);
    findings.extend(comparison.into_iter().flat_map(baseline::findings));
    findings.sort_by_key(|finding| finding.tone);
    findings
}

pub(crate) fn of_scenario(study: &Study) -> Vec<Finding> {
    let mut findings = Vec::from_iter(chips::finding(study));
    for slice in &study.targets {
        let before = findings.len();
        findings.extend(contest::findings(study, slice));
        findings.extend(peers::findings(study, slice));
        findings.extend(scaling::findings(study, slice));
        findings.extend(bandwidth::finding(study, slice));
        findings.extend(accuracy::finding(study, slice));
        findings.extend(device::finding(study, slice));
        if findings.len() == before {
            findings.push(contest::lone_cost(study, slice));
        }
    }
    findings
}
