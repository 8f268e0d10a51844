//! The costs of one run, for services that follow them over time.

use serde_json::{Map, Value, json};

use crate::run::{Case, Run};
use crate::stats::Estimate;
use crate::table::Unit;

/// The Bencher Metric Format. Time is the measure `latency`, in nanoseconds; a device's counts
/// are the measures `cycles` and `instructions`.
pub fn bencher(run: &Run) -> String {
    let entry = |(case, cost): (&Case, Estimate)| {
        let measure = match case.summary.unit {
            Unit::Ns => "latency",
            unit => unit.name(),
        };
        let metric =
            json!({ "value": cost.value, "lower_value": cost.low, "upper_value": cost.high });
        (case.id.clone(), json!({ measure: metric }))
    };
    format!(
        "{:#}\n",
        Value::Object(costs(run).map(entry).collect::<Map<_, _>>())
    )
}

/// The input of github-action-benchmark's tool `customSmallerIsBetter`.
pub fn github_action_benchmark(run: &Run) -> String {
    let entry = |(case, cost): (&Case, Estimate)| {
        let reach = (cost.high - cost.value).max(cost.value - cost.low);
        let unit = case.summary.unit.name();
        json!({ "name": case.id, "unit": unit, "value": cost.value, "range": format!("± {reach:.1}") })
    };
    format!("{:#}\n", Value::Array(costs(run).map(entry).collect()))
}

/// Each case that has a cost, with that cost.
fn costs(run: &Run) -> impl Iterator<Item = (&Case, Estimate)> {
    run.cases
        .iter()
        .filter(|case| case.summary.status.ran())
        .filter_map(|case| {
            let finite = |cost: Option<f64>| cost.filter(|cost| cost.is_finite());
            let value = finite(case.summary.step_median)?;
            let low = finite(case.summary.step_low).unwrap_or(value);
            let high = finite(case.summary.step_high).unwrap_or(value);
            Some((case, Estimate { value, low, high }))
        })
}
