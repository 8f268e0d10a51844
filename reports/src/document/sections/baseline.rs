//! The change from a baseline.

use std::collections::HashMap;

use super::shared::{MOST_BARS, case_cell, designs};
use crate::compare::{CaseComparison, Comparison};
use crate::document::{Cell, Section};
use crate::findings::baseline::{tone_of, verdict_of};
use crate::plots::{Bar, Bars, Measure};
use crate::run::Case;
use crate::run::Change;
use crate::study::Study;
use crate::study::sweep::{self, Slice};
use crate::words::{self, Quantity};

pub(super) fn section(study: &Study, comparison: &Comparison) -> Section {
    let mut section = Section::new("Change from the baseline");
    let Some(all) = Slice::new(study.cases.clone()) else {
        return section;
    };
    let by_id: HashMap<&String, &CaseComparison> = comparison
        .cases
        .iter()
        .map(|case| (&case.id, case))
        .collect();
    let pairs: Vec<(&Case, &CaseComparison)> = all
        .cases()
        .filter_map(|case| Some((case, *by_id.get(&case.id)?)))
        .collect();
    let label = |case: &Case| all.label(case) + &study.place(case);

    let mut changes: Vec<(&Case, Change)> = pairs
        .iter()
        .filter_map(|(case, outcome)| Some((*case, outcome.cost?)))
        .collect();
    let compared = changes.len();
    changes.sort_by(|a, b| {
        b.1.ratio
            .value
            .ln()
            .abs()
            .total_cmp(&a.1.ratio.value.ln().abs())
    });
    changes.truncate(MOST_BARS);
    changes.sort_by(|a, b| b.1.ratio.value.total_cmp(&a.1.ratio.value));
    let percent = |ratio: f64| (ratio - 1.0) * 100.0;
    let bar = |&(case, Change { ratio, .. }): &(&Case, Change)| Bar {
        label: label(case),
        parts: vec![(percent(ratio.value), sweep::pen(case).colour)],
        part_names: Vec::new(),
        interval: Some((percent(ratio.low), percent(ratio.high))),
        figure: words::change(ratio.value),
    };
    if compared > 0 {
        let bars = Bars {
            title: study.title("change from the baseline"),
            measure: Measure::linear("change in a step's cost", Quantity::Percent),
            legend: designs(study, changes.iter().map(|(case, _)| *case)),
            bars: changes.iter().map(bar).collect(),
        };
        let part = if compared > MOST_BARS {
            format!("The {MOST_BARS} largest changes of {compared}. ")
        } else {
            String::new()
        };
        section.figure("baseline", bars.svg(), part + "Right is worse. The intervals are widened so that all hold together 95 times in 100.");
    }

    let row = |&(case, outcome): &(&Case, &CaseComparison)| {
        let [_, base, new, change, interval, ..] = outcome.cells();
        let remarks: Vec<String> = outcome
            .findings
            .iter()
            .map(|finding| finding.in_full())
            .collect();
        let verdict =
            verdict_of(outcome).to_owned() + if outcome.fails() { "; regressed" } else { "" };
        let mut row = vec![case_cell(label(case), case)];
        row.extend([base, new, change, interval].map(Cell::number));
        row.extend([
            Cell::text(verdict).toned(tone_of(outcome)),
            Cell::text(remarks.join("; ")),
        ]);
        row
    };
    let header = [
        "case",
        "baseline",
        "now",
        "change",
        "interval",
        "verdict",
        "what changed",
    ];
    section.table("", header, pairs.iter().map(row));
    section
}
