//! What a comparison found.

use strum::{Display, IntoStaticStr};

use super::{Gate, Options};
use crate::run::Change;
use crate::stats::Estimate;
use crate::table::{Status, Unit};
use crate::words::{self, Quantity};

/// The gate's answer.
#[derive(Clone, Debug, PartialEq)]
pub struct Comparison {
    /// The baseline's cases in its order, and then the new ones.
    pub cases: Vec<CaseComparison>,
    /// What makes the runs unlike, and what was not gated because of that.
    pub warnings: Vec<String>,
    /// The confidence of each interval, such that all hold together 95 times in 100.
    pub confidence: f64,
    /// The rules that were applied.
    pub options: Options,
}

impl Comparison {
    /// Whether any case fails.
    pub fn fails(&self) -> bool {
        self.cases.iter().any(CaseComparison::fails)
    }

    /// The result in one sentence.
    pub fn headline(&self) -> String {
        let failing = self.cases.iter().filter(|case| case.fails()).count();
        let is_undecided = |case: &&CaseComparison| {
            case.verdict == Verdict::TooNoisy
                && self.options.gates.contains(&Gate::of_cost(case.unit))
        };
        let undecided = self.cases.iter().filter(is_undecided).count();
        let cases = words::counted(self.cases.len(), "case");
        match failing {
            0 if undecided > 0 => format!(
                "The gate passes, but the cost of {undecided} of {cases} is too noisy to tell."
            ),
            0 => format!(
                "The gate passes: no regression in {cases}.{}",
                self.sensitivity()
            ),
            _ => format!("The gate fails on {failing} of {cases}."),
        }
    }

    /// What the costs that are called unchanged could hide, as a sentence after another.
    pub fn sensitivity(&self) -> String {
        let unchanged = self
            .cases
            .iter()
            .filter(|case| case.verdict == Verdict::Unchanged);
        let reaches = unchanged.filter_map(|case| Some(case.cost?.ratio.reach()));
        match reaches.fold(0.0, f64::max) {
            0.0 => String::new(),
            reach => format!(
                " Where a cost is unchanged, a change of more than {}% could have been seen.",
                words::figure(100.0 * reach)
            ),
        }
    }

    /// The rules in one sentence.
    pub fn rules(&self) -> String {
        let Options {
            gates, threshold, ..
        } = &self.options;
        let names: Vec<&str> = gates.iter().map(|gate| gate.name()).collect();
        let time = if gates.contains(&Gate::Time) {
            ""
        } else {
            " Host time is shown but not gated."
        };
        let percent = (threshold * 1e6).round() / 1e4;
        format!(
            "Gated, with a threshold of {percent}%: {}.{time}",
            names.join(", ")
        )
    }
}

/// What became of one case.
#[derive(Clone, Debug, PartialEq)]
pub struct CaseComparison {
    /// Its id.
    pub id: String,
    /// What became of its cost.
    pub verdict: Verdict,
    /// Its cost in both runs, if the two can be compared.
    pub cost: Option<Change>,
    /// What its cost counts.
    pub unit: Unit,
    /// How it ended in the new run, if it is there.
    pub status: Option<Status>,
    /// How it ended in the baseline, if it is there.
    pub base_status: Option<Status>,
    /// Every change that is worth a sentence.
    pub findings: Vec<Finding>,
    /// Whether [`Options::accept`] let through something that would have failed.
    pub accepted: bool,
}

impl CaseComparison {
    /// Whether it fails the gate.
    pub fn fails(&self) -> bool {
        self.findings.iter().any(|finding| finding.fails)
    }

    /// Whether it ended in an error in the new run. That always fails, and cannot be accepted.
    pub fn broke_off(&self) -> bool {
        self.status == Some(Status::Error)
    }

    /// Whether it fails just because it ended in an error in the baseline, and so could not be judged.
    pub fn lacks_baseline(&self) -> bool {
        self.base_status == Some(Status::Error)
            && self.status.is_some()
            && !self.broke_off()
            && self.fails()
    }

    /// The headings of [`cells`](Self::cells).
    pub const HEADINGS: [&str; 7] = [
        "case", "base", "new", "change", "interval", "verdict", "gate",
    ];

    /// Its row in a table for people. Only the first cell holds a user's text.
    pub fn cells(&self) -> [String; 7] {
        let text = |of: &dyn Fn(&Change) -> String| self.cost.as_ref().map(of).unwrap_or_default();
        let gate = match (self.fails(), self.accepted) {
            (true, _) => "FAIL",
            (false, true) => "accepted",
            (false, false) => "pass",
        };
        [
            self.id.clone(),
            text(&|cost| Quantity::Cost(self.unit).show(cost.base)),
            text(&|cost| Quantity::Cost(self.unit).show(cost.new)),
            text(&|cost| words::change(cost.ratio.value)),
            text(&Change::interval_text),
            self.verdict.to_string(),
            gate.to_owned(),
        ]
    }
}

/// What became of a case's cost.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Verdict {
    /// Significantly cheaper, by more than the threshold.
    Faster,
    /// Significantly dearer, by more than the threshold.
    Slower,
    /// The interval holds no change, and rules out a regression.
    Unchanged,
    /// It has changed, but the interval rules out a regression.
    #[strum(serialize = "within threshold")]
    WithinThreshold,
    /// The interval allows both a regression and none.
    #[strum(serialize = "too noisy to tell")]
    TooNoisy,
    /// The two costs do not measure the same thing; a finding says why.
    #[strum(serialize = "not compared")]
    NotCompared,
    /// It ran in the baseline only.
    Missing,
    /// It ran in the new run only.
    New,
}

impl Verdict {
    /// Its words.
    pub fn name(self) -> &'static str {
        self.into()
    }
}

impl Change {
    pub(super) fn interval_text(&self) -> String {
        let Estimate { low, high, .. } = self.ratio;
        if high.is_infinite() {
            "too few samples".to_owned()
        } else if low == high {
            "exact".to_owned()
        } else {
            format!("{} to {}", words::change(low), words::change(high))
        }
    }
}

/// One change.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    /// Its kind. Without one it concerns the whole case, and no choice of gates lets it through.
    pub gate: Option<Gate>,
    /// What changed. It may hold a user's text.
    pub text: String,
    /// Whether it fails the gate.
    pub fails: bool,
    /// More about it, or how to learn more. It may hold a user's text.
    pub detail: Option<String>,
}

impl Finding {
    /// Its text and its detail, on one line.
    pub fn in_full(&self) -> String {
        match &self.detail {
            Some(detail) => format!("{}; {detail}", self.text),
            None => self.text.clone(),
        }
    }
}
