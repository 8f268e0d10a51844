//! Whether everything ran, held and agreed.

use super::finding::{Finding, Tone, ids};
use super::{agreement, warnings};
use crate::run::{Case, CheckRow, Run};
use crate::study::sweep::{self, is_peer};
use crate::table::Status;
use crate::words::{self, check_bounds, check_name, check_value, counted};

/// Past this many findings of one kind, the rest are only counted.
const MOST_OF_A_KIND: usize = 8;

pub(super) fn findings(run: &Run) -> Vec<Finding> {
    let mut findings = capped(unfinished(run, Status::Error), "error");
    findings.extend(capped(checks(run), "failed check"));
    findings.extend(capped(agreement::findings(run), "disagreement"));
    findings.extend(capped(
        unfinished(run, Status::Skipped),
        "reason for skipping",
    ));
    findings.extend(warnings::findings(run));
    findings
}

pub(crate) fn capped(mut findings: Vec<Finding>, kind: &str) -> Vec<Finding> {
    findings.sort_by_key(|finding| finding.tone);
    if findings.len() > MOST_OF_A_KIND + 1 {
        let rest = findings.split_off(MOST_OF_A_KIND);
        let headline = format!("And {} more like the last {kind}.", rest.len());
        findings.push(Finding::new(
            rest[0].tone,
            headline,
            "Each scenario's tables list them all.",
        ));
    }
    findings
}

/// How far the value lies beyond its bounds; negative within them.
pub(crate) fn excess(check: &CheckRow) -> f64 {
    let Some(value) = check.value.filter(|value| !value.is_nan()) else {
        return f64::INFINITY;
    };
    let beyond = [
        check.min.map(|min| min - value),
        check.max.map(|max| value - max),
    ];
    beyond
        .into_iter()
        .flatten()
        .fold(f64::NEG_INFINITY, f64::max)
}

fn checks(run: &Run) -> Vec<Finding> {
    let ran = run.cases.iter().filter(|case| case.summary.status.ran());
    let all: Vec<(&Case, &CheckRow)> = ran
        .clone()
        .flat_map(|case| case.checks.iter().map(move |check| (case, check)))
        .collect();
    let kinds = sweep::group(all.iter().copied(), |(case, check)| {
        (
            &case.summary.scenario,
            &case.summary.engine,
            check_name(check),
            &check.when,
            check_bounds(check),
        )
    });
    let mut findings: Vec<Finding> = kinds
        .iter()
        .filter_map(|results| failed_check(run, results))
        .collect();
    let unexplained = ran.filter(|case| {
        case.summary.status == Status::Failed && case.checks.iter().all(|check| check.passed)
    });
    for cases in sweep::group(unexplained, |case| {
        (&case.summary.scenario, &case.summary.note)
    }) {
        let summary = &cases[0].summary;
        let headline = format!(
            "{}: {} failed.",
            summary.scenario,
            counted(cases.len(), "case")
        );
        findings
            .push(Finding::new(Tone::Bad, headline, with_note(&cases)).about(&summary.scenario));
    }
    let own_passed = all
        .iter()
        .all(|(case, check)| check.passed || is_peer(case));
    let own = all.iter().filter(|(case, _)| !is_peer(case)).count();
    if findings.is_empty() && !all.is_empty() {
        let cases = sweep::group(&all, |(case, _)| &case.id).len();
        let detail = format!(
            "{} in {}.",
            counted(all.len(), "check"),
            counted(cases, "case")
        );
        findings.push(Finding::new(Tone::Good, "Every check passed.", detail));
    } else if own > 0 && own_passed && findings.iter().all(|finding| finding.tone != Tone::Bad) {
        findings.push(Finding::new(
            Tone::Good,
            "physlab passed every check.",
            format!("{}.", counted(own, "check")),
        ));
    }
    findings
}

fn failed_check(run: &Run, results: &[(&Case, &CheckRow)]) -> Option<Finding> {
    let failed: Vec<_> = results.iter().filter(|(_, check)| !check.passed).collect();
    let &&(case, check) = failed
        .iter()
        .rev()
        .max_by(|a, b| excess(a.1).total_cmp(&excess(b.1)))?;
    let summary = &case.summary;
    // A sweep of solvers is meant to find the settings that fail, and a peer's failure is not ours.
    let solvers_swept = results
        .iter()
        .any(|(other, _)| other.summary.solver != summary.solver);
    let guest = is_peer(case) && run.cases.iter().any(|case| !is_peer(case));
    let tone = if guest || (solvers_swept && failed.len() < results.len()) {
        Tone::Caution
    } else {
        Tone::Bad
    };

    let engine = if is_peer(case) {
        format!(" in {}", summary.engine)
    } else {
        String::new()
    };
    let headline = format!(
        "{}: the check on {} failed{engine}.",
        summary.scenario,
        check_name(check)
    );
    let step = check
        .step
        .map(|step| format!(" at step {}", words::count(step)))
        .unwrap_or_default();
    let found = match check.value {
        Some(_) if check.member.is_empty() => format!("was {}", check_value(check)),
        Some(_) => format!("was {} for {}", check_value(check), check.member),
        None => "had no living body to measure".to_owned(),
    };
    let scope = match (failed.len(), results.len()) {
        (_, 1) => format!("in {}", case.id),
        (failed, all) if failed == all => format!("in {}. It failed in all {all} cases", case.id),
        (failed, all) => format!("in {}. It failed in {failed} of {all} cases", case.id),
    };
    let mut detail = format!(
        "It must be {}, and {found}{step} {scope}.",
        check_bounds(check)
    );
    if let Some(first) = words::first_failure(check) {
        detail += &format!(" It first failed {first}.");
    }
    Some(Finding::new(tone, headline, detail).about(&summary.scenario))
}

fn with_note(cases: &[&Case]) -> String {
    match cases[0].summary.note.trim_end_matches('.') {
        "" => format!("{}.", ids(cases)),
        note => format!("{}: {}.", ids(cases), words::clip(note, 400)),
    }
}

fn unfinished(run: &Run, status: Status) -> Vec<Finding> {
    let (tone, verb) = if status == Status::Error {
        (Tone::Bad, "broke off")
    } else {
        (Tone::Caution, "could not run")
    };
    let cases = run
        .cases
        .iter()
        .filter(|case| case.summary.status == status);
    let finding = |cases: Vec<&Case>| {
        let scenario = &cases[0].summary.scenario;
        let reasons = sweep::group(cases.iter().copied(), |case| &case.summary.note);
        let mut detail = with_note(&reasons[0]);
        if reasons.len() > 1 {
            detail += " The notes under its table of cases give the other reasons.";
        }
        Finding::new(
            tone,
            format!("{scenario}: {} {verb}.", counted(cases.len(), "case")),
            detail,
        )
        .about(scenario)
    };
    sweep::group(cases, |case| &case.summary.scenario)
        .into_iter()
        .map(finding)
        .collect()
}
