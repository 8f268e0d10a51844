//! Changes in what a case computed: its checks and its measures.

use std::collections::BTreeMap;

use super::Gate;
use crate::run::{Case, CheckRow, StepRow};
use crate::table::Status;

/// Lengths that differ by less than these, in metres, are the same for the gate.
const DRIFT_FLOOR: f64 = 1e-3;
const PENETRATION_FLOOR: f64 = 5e-4;
const JOINT_GAP_FLOOR: f64 = 5e-4;
/// The floor for energy is the larger of this many joules and [`ENERGY_SHARE`] of the energy at the start.
const ENERGY_FLOOR: f64 = 1e-3;
const ENERGY_SHARE: f64 = 1e-4;

type Column = fn(&StepRow) -> Option<f64>;

/// Each check that fails in the new case, and whether it is new that it does.
pub(super) fn failed_checks(old: &Case, new: &Case) -> Vec<(String, bool)> {
    fn key(check: &CheckRow) -> (&str, &str, &str) {
        (&check.of, &check.measure, &check.when)
    }
    let mut failed_before: BTreeMap<_, usize> = BTreeMap::new();
    for check in old.checks.iter().filter(|check| !check.passed) {
        *failed_before.entry(key(check)).or_default() += 1;
    }
    let mut failures = Vec::new();
    for check in new.checks.iter().filter(|check| !check.passed) {
        let excuses = failed_before.entry(key(check)).or_default();
        let newly = *excuses == 0;
        *excuses = excuses.saturating_sub(1);
        let since = if newly {
            "now fails"
        } else {
            "fails, as in the baseline"
        };
        let mut text = format!(
            "the check of {} {since}: {}",
            subject(check),
            reading(check)
        );
        if !check.member.is_empty() {
            text += &format!(" in {}", check.member);
        }
        if let Some(step) = check.first_failed {
            text += &format!(", first failing at step {step}");
            if ![check.member.as_str(), ""].contains(&check.first_member.as_str()) {
                text += &format!(" in {}", check.first_member);
            }
        }
        failures.push((text, newly));
    }
    let status_fell = (old.summary.status, new.summary.status) == (Status::Ok, Status::Failed);
    if status_fell && failures.is_empty() {
        let text = format!("the case now fails. {}", new.summary.note);
        failures.push((text.trim_end_matches(['.', ' ']).to_owned(), true));
    }
    failures
}

fn subject(check: &CheckRow) -> String {
    match check.of.as_str() {
        "" => format!("{} ({})", check.measure, check.when),
        of => format!("{} of `{of}` ({})", check.measure, check.when),
    }
}

fn reading(check: &CheckRow) -> String {
    // The engine computes in single precision, and further digits would be noise.
    let short = |value: f64| value as f32;
    match (
        check.value.map(short),
        check.min.map(short),
        check.max.map(short),
    ) {
        (None, ..) => "there is nothing to measure".to_owned(),
        (Some(value), Some(min), _) if value < min => format!("{value} is below {min}"),
        (Some(value), _, Some(max)) if value > max => format!("{value} is above {max}"),
        (Some(value), ..) => format!("it is {value}"),
    }
}

/// Each measure whose peak, or else whose last value, grew by more than both the threshold and its floor.
pub(super) fn worse_measures(old: &Case, new: &Case, threshold: f64) -> Vec<(Gate, String)> {
    let start = old
        .steps
        .iter()
        .find_map(|row| row.energy)
        .unwrap_or_default();
    let energy_floor = ENERGY_FLOOR.max(ENERGY_SHARE * start.abs());
    let length = |name, column, floor| Measure {
        name,
        column,
        floor,
        zero: 0.0,
        unit: "m",
    };
    let gain = Measure {
        name: "energy gain",
        column: |row| row.energy,
        floor: energy_floor,
        zero: start,
        unit: "J",
    };
    let measures = [
        (Gate::Drift, length("drift", |row| row.drift, DRIFT_FLOOR)),
        (
            Gate::Drift,
            length("fall error", |row| row.fall_error, DRIFT_FLOOR),
        ),
        (
            Gate::Penetration,
            length("penetration", |row| row.penetration, PENETRATION_FLOOR),
        ),
        (Gate::Energy, gain),
        (
            Gate::JointGap,
            length("joint gap", |row| row.joint_gap, JOINT_GAP_FLOOR),
        ),
    ];
    let worse =
        |(gate, measure): (Gate, Measure)| Some((gate, measure.worsening(old, new, threshold)?));
    measures.into_iter().filter_map(worse).collect()
}

struct Measure {
    name: &'static str,
    column: Column,
    floor: f64,
    /// What the values are counted from.
    zero: f64,
    unit: &'static str,
}

impl Measure {
    /// The peak and the last value. A value that is no number is the worst there is.
    fn extremes(&self, case: &Case) -> Option<[f64; 2]> {
        let values = case.steps.iter().filter_map(self.column);
        let values = values.map(|value| {
            if value.is_finite() {
                value - self.zero
            } else {
                f64::INFINITY
            }
        });
        values
            .map(|value| [value; 2])
            .reduce(|[peak, _], [value, _]| [peak.max(value), value])
    }

    fn worsening(&self, old: &Case, new: &Case, threshold: f64) -> Option<String> {
        let Self { name, unit, .. } = self;
        let before = self.extremes(old)?;
        let Some(after) = self.extremes(new) else {
            return Some(format!("{name} is no longer measured"));
        };
        let grew =
            |&at: &usize| after[at] - before[at] > self.floor.max(threshold * before[at].abs());
        let at = (0..2).find(grew)?;
        let which = ["peak", "final"][at];
        Some(format!(
            "{which} {name} grew from {:.4} {unit} to {:.4} {unit}",
            before[at], after[at]
        ))
    }
}
