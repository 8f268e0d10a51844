//! What a run shows, in sentences. Each submodule answers one question, and also gives the report's
//! plots and tables the figures behind its answer.

pub(crate) mod accuracy;
mod agreement;
pub(crate) mod bandwidth;
mod baseline;
pub(crate) mod chips;
pub(crate) mod contest;
pub(crate) mod counts;
pub(crate) mod device;
pub(crate) mod gap;
pub(crate) mod health;
pub(crate) mod peers;
pub(crate) mod phases;
pub(crate) mod scaling;
mod warnings;

use crate::compare::Comparison;
use crate::study::Study;
use crate::{Case, Run, words};

pub(crate) use baseline::{
    refused as baseline_refused, tone_of as baseline_tone, verdict_of as baseline_verdict,
};

/// How a statement bears on the reader, gravest first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Tone {
    Bad,
    Caution,
    Good,
    #[default]
    Plain,
}

#[derive(Clone, Debug)]
pub(crate) struct Finding {
    pub tone: Tone,
    /// One sentence that can stand alone.
    pub headline: String,
    pub detail: String,
    /// The scenario in which to look for more.
    pub scenario: Option<String>,
}

impl Finding {
    fn new(tone: Tone, headline: impl Into<String>, detail: impl Into<String>) -> Self {
        let detail = detail.into().trim().to_owned();
        Self {
            tone,
            headline: headline.into(),
            detail,
            scenario: None,
        }
    }

    fn about(self, scenario: &str) -> Self {
        Self {
            scenario: Some(scenario.to_owned()),
            ..self
        }
    }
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

fn ids(cases: &[&Case]) -> String {
    words::list(cases.iter().map(|case| case.id.as_str()), 2)
}
