//! Whether the cases that solve one problem end in the same bits.

use super::finding::{Finding, Tone, ids};
use crate::run::{Case, EngineKind, Run};
use crate::study::axes::{AXES, Effect};
use crate::study::sweep;
use crate::words::{self, counted, list};

pub(super) fn findings(run: &Run) -> Vec<Finding> {
    let mut findings = disagreements(run, EngineKind::Own);
    findings.extend(disagreements(run, EngineKind::Other));
    if findings.is_empty() {
        findings.extend(all_agree(run));
    }
    findings
}

fn disagreements(run: &Run, kind: EngineKind) -> Vec<Finding> {
    let finding = |pairs: Vec<(&Case, &Case)>| {
        let first = pairs[0].0;
        let (scenario, engine) = (&first.summary.scenario, &first.summary.engine);
        let others: Vec<&Case> = pairs.iter().map(|(_, other)| *other).collect();
        let steps = others
            .iter()
            .filter_map(|other| first.first_differing_step(other));
        let mut detail = format!("The hash of {} is not that of {}.", first.id, ids(&others));
        if let Some(step) = steps.min() {
            detail += &format!(" They first part at step {}.", words::count(step));
        }
        let (tone, what) = match kind {
            EngineKind::Own => (Tone::Bad, "cases that must agree do not".to_owned()),
            EngineKind::Other => (
                Tone::Caution,
                format!("{engine} ends the same scene in different states"),
            ),
        };
        Finding::new(tone, format!("{scenario}: {what}."), detail).about(scenario)
    };
    let groups = sweep::group(run.disagreements(kind), |(first, _)| &first.id);
    groups.into_iter().map(finding).collect()
}

fn all_agree(run: &Run) -> Option<Finding> {
    let hashed = [EngineKind::Own, EngineKind::Other].map(|kind| run.hashed_cases(kind));
    let mut scenes = sweep::group(hashed.into_iter().flatten(), |case| case.summary.problem());
    scenes.retain(|cases| cases.len() > 1);
    let pairs = || {
        let scenes = scenes.iter();
        scenes.flat_map(|cases| cases.iter().map(|case| (cases[0], *case)))
    };
    let mut tried: Vec<String> = AXES
        .iter()
        .filter(|row| row.effect != Effect::Result)
        .filter(|row| pairs().any(|(a, b)| !row.axis.matches(a, b)))
        .map(|row| format!("{}s", row.noun))
        .collect();
    if pairs().any(|(a, b)| a.summary.target != b.summary.target) {
        tried.push("targets".to_owned());
    }
    let across = match list(tried, AXES.len()) {
        ways if ways.is_empty() => ways,
        ways => format!(" across {ways}"),
    };
    let detail = format!(
        "Each scene ends in the same bits{across}: {} of {}.",
        counted(scenes.iter().map(Vec::len).sum(), "case"),
        counted(scenes.len(), "scene")
    );
    (!scenes.is_empty()).then(|| Finding::new(Tone::Good, "All cases agree.", detail))
}
