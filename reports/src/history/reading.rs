//! What a history keeps of one case in one run.

use crate::compare::events_fingerprint;
use crate::run::{Case, CheckRow, Run, StepRow, Summary};
use crate::stats;
use crate::table::{Hash, Unit};
use crate::words::Quantity;

pub(crate) struct Reading {
    pub id: String,
    pub summary: Summary,
    pub failed: Vec<CheckRow>,
    pub(super) scenario_text: Option<Hash>,
    /// Each hashed step, in order.
    pub(super) hashes: Vec<(u64, Hash)>,
    pub(super) events: u64,
    /// The run's estimate. One that was not made step by step holds stalls, so its fastest sample stands for it.
    pub cost: Option<f64>,
    /// The middle sample, which a busy machine slows more than it does the cost.
    pub(super) middle: Option<f64>,
    /// The compiler and the profile, on which the time of the reference work depends too.
    pub(super) compiled: String,
    /// All that must be equal for two costs to be set side by side, in words.
    pub conditions: String,
    pub drift: Option<f64>,
    penetration: Option<f64>,
    joint_gap: Option<f64>,
}

/// A figure that is the same in every run of one build, so that any difference is a change.
pub(crate) struct Exact {
    pub name: &'static str,
    pub quantity: Quantity,
    pub value: fn(&Reading) -> Option<f64>,
}

const fn exact(
    name: &'static str,
    quantity: Quantity,
    value: fn(&Reading) -> Option<f64>,
) -> Exact {
    Exact {
        name,
        quantity,
        value,
    }
}

pub(crate) const EXACT: [Exact; 9] = [
    exact("instructions", Quantity::Cost(Unit::Instructions), |it| {
        (it.summary.step_median).filter(|_| it.summary.unit == Unit::Instructions)
    }),
    exact("memory", Quantity::Bytes, |it| {
        Some(it.summary.bytes? as f64)
    }),
    exact("heap", Quantity::Bytes, |it| {
        Some(it.summary.heap_bytes? as f64)
    }),
    exact("stack", Quantity::Bytes, |it| {
        Some(it.summary.stack_bytes? as f64)
    }),
    exact("flash", Quantity::Bytes, |it| {
        Some(it.summary.flash_bytes? as f64)
    }),
    exact("allocations", Quantity::Count, |it| {
        Some(it.summary.step_allocations? as f64)
    }),
    exact("drift", Quantity::Length, |it| it.drift),
    exact("penetration", Quantity::Length, |it| it.penetration),
    exact("joint_gap", Quantity::Length, |it| it.joint_gap),
];

impl Reading {
    pub(super) fn of(run: &Run, case: &Case) -> Self {
        let Case {
            id, summary, steps, ..
        } = case;
        let peak =
            |column: fn(&StepRow) -> Option<f64>| steps.iter().filter_map(column).reduce(f64::max);
        // `ab` may time only the first steps of a case.
        let timed = steps.iter().rfind(|row| row.time.is_some());
        let timed = timed.map_or(summary.steps, |row| row.step);
        let place = match summary.unit {
            Unit::Ns => run.machine_of(case).to_string(),
            _ => format!("{} {}", summary.target, summary.rust_target),
        };
        let costs = case.sample_means().into_iter().filter(|cost| *cost > 0.0);
        let (cost, method) = match case.is_stepwise() || summary.unit == Unit::Instructions {
            true => (summary.step_median.filter(|cost| *cost > 0.0), ""),
            false => (costs.reduce(f64::min), ", fastest sample"),
        };
        Self {
            id: id.clone(),
            summary: summary.clone(),
            failed: Vec::from_iter(case.checks.iter().filter(|it| !it.passed).cloned()),
            scenario_text: run.info.scenario(&summary.scenario).map(|copy| copy.hash),
            hashes: case.hashes(),
            events: events_fingerprint(case),
            cost,
            middle: stats::median(&case.steady_means()),
            compiled: format!("{} {}", run.info.compiler, run.info.profile),
            conditions: format!("{}, {timed} steps{method}", place.trim_end()),
            drift: peak(|row| row.drift),
            penetration: peak(|row| row.penetration),
            joint_gap: peak(|row| row.joint_gap),
        }
    }
}
