//! The costs of one case over the runs that can be set side by side.

use super::change_points::{self, SHORTEST_LEVEL};
use super::pace::at_usual_pace;
use super::reading::Reading;
use crate::table::Unit;
use crate::words;

/// A case's costs under one set of conditions.
#[derive(Clone, Debug, PartialEq)]
pub struct Line {
    /// The case's id.
    pub case: String,
    /// The machine and whatever else its runs share, in words.
    pub conditions: String,
    /// What the costs count.
    pub unit: Unit,
    /// Each run's place in the history, from 0, with its cost.
    pub costs: Vec<(usize, f64)>,
    /// The least change that would stand out from its noise, as a share. `None` if its runs are too few.
    pub detectable: Option<f64>,
}

impl Line {
    pub(super) fn of(series: &[(usize, &Reading)], risk: f64) -> Self {
        let first = series[0].1;
        let costs: Vec<_> = series
            .iter()
            .filter_map(|(run, it)| Some((*run, it.cost?)))
            .collect();
        let paced = at_usual_pace(series, |it| it.cost);
        let logs: Vec<_> = paced.into_iter().map(f64::ln).collect();
        Self {
            case: first.id.clone(),
            conditions: first.conditions.clone(),
            unit: first.summary.unit,
            costs,
            detectable: match first.summary.unit {
                Unit::Instructions => Some(0.0),
                _ => change_points::least_step(&logs, risk).map(f64::exp_m1),
            },
        }
    }

    /// What size of change in time these lines could have shown, in sentences. Empty if none is timed.
    pub fn sensitivity(lines: &[Self]) -> String {
        let timed = || lines.iter().filter(|line| line.unit != Unit::Instructions);
        let tested = timed().filter_map(|line| Some((line.detectable?, &line.case)));
        let noisiest = tested
            .max_by(|a, b| a.0.total_cmp(&b.0))
            .map(|(share, case)| {
                format!(
                    "Noise could hide a change of time of up to {}%, in the noisiest case, {case}.",
                    words::figure(100.0 * share)
                )
            });
        let short = timed().filter(|line| line.detectable.is_none());
        let short = words::list(short.map(|line| &line.case), 3);
        let untested = (!short.is_empty()).then(|| {
            format!(
                "No change of time could be seen in {short}: that takes {} like runs.",
                2 * SHORTEST_LEVEL
            )
        });
        Vec::from_iter(noisiest.into_iter().chain(untested)).join(" ")
    }
}
