//! Memory, and the table that has a row for every case.

use super::shared::{MOST_BARS, bytes_cell, case_cell, designs};
use crate::document::{Cell, Section};
use crate::findings::Tone;
use crate::plots::{Bar, Bars, Measure};
use crate::run::Case;
use crate::study::Study;
use crate::study::sweep::{self, Slice};
use crate::table::Status;
use crate::words::{self, Quantity};

pub(super) fn memory(study: &Study) -> Section {
    let mut section = Section::new("Memory");
    for slice in &study.targets {
        let Some(measured) = slice.filter(|case| case.summary.bytes.is_some()) else {
            continue;
        };
        let focus = measured.focus(MOST_BARS);
        let bar = |case: &Case| {
            let bytes = case.summary.bytes.unwrap_or(0) as f64;
            let parts = vec![(bytes, sweep::pen(case).colour)];
            Bar {
                label: focus.label(case),
                parts,
                part_names: Vec::new(),
                interval: None,
                figure: Quantity::Bytes.show(bytes),
            }
        };
        let bars = Bars {
            title: study.title_on(slice, "memory"),
            measure: Measure::linear("the world's peak memory", Quantity::Bytes),
            legend: designs(study, focus.cases()),
            bars: sweep::ranked(focus.cases()).into_iter().map(bar).collect(),
        };
        let each = focus.cases().filter(|case| case.summary.bodies > 0);
        let each: Vec<u64> = each
            .filter_map(|case| Some(case.summary.bytes? / case.summary.bodies))
            .collect();
        let each = match each.iter().min().zip(each.iter().max()) {
            Some((least, most)) if least < most => format!(
                "From {} to {} bytes a body.",
                words::count(*least),
                words::count(*most)
            ),
            Some((_, all)) => format!("{} bytes a body.", words::count(*all)),
            None => String::new(),
        };
        section.figure("memory", bars.svg(), focus.caveat_in(slice) + &each);
    }
    section
}

pub(super) fn section(study: &Study) -> Section {
    let mut section = Section::new("Cases");
    let Some(all) = Slice::new(study.cases.clone()) else {
        return section;
    };
    let several_places = sweep::group(all.cases(), |case| study.place(case)).len() > 1;
    let label = |case: &Case| {
        all.label(case)
            + &if several_places {
                study.place(case)
            } else {
                String::new()
            }
    };
    let row = |case: &Case| {
        let (summary, quantity) = (&case.summary, sweep::cost_quantity(case));

        let tone = match summary.status {
            Status::Ok => Tone::Good,
            Status::Skipped => Tone::Caution,
            Status::Failed | Status::Error => Tone::Bad,
        };
        let interval = sweep::interval(case).map(|(low, high)| quantity.show_range(low, high));
        let count = |count: Option<u64>| Cell::number(count.map(words::count).unwrap_or_default());
        vec![
            case_cell(label(case), case),
            Cell::text(summary.status.name()).toned(tone),
            Cell::number(sweep::show_cost(case)),
            Cell::number(interval.unwrap_or_default()),
            count(Some(summary.samples).filter(|samples| *samples > 0)),
            Cell::number(quantity.show_or_dash(summary.step_p99)),
            Cell::number(quantity.show_or_dash(summary.step_max)),
            bytes_cell(summary.bytes),
            count(summary.step_allocations),
            Cell::number(
                summary
                    .hash
                    .map(|hash| hash.to_string())
                    .unwrap_or_default(),
            ),
        ]
    };
    let header = [
        "case",
        "status",
        "step",
        "95% interval",
        "samples",
        "99th percentile",
        "worst step",
        "memory",
        "allocations",
        "hash",
    ];
    section.table("", header, all.cases().map(row));

    // As a column, notes would leave no room for the figures, and most of them repeat.
    let noted = all.cases().filter(|case| !case.summary.note.is_empty());
    let notes = sweep::group(noted, |case| &case.summary.note);
    let row = |cases: &Vec<&Case>| {
        let whose = match cases.len() {
            2.. if cases.len() == all.len() => "all".to_owned(),
            _ => words::list(cases.iter().map(|case| label(case)), 12),
        };
        vec![
            Cell::text(whose),
            Cell::text(words::clip(&cases[0].summary.note, 1000)),
        ]
    };
    section.table("", ["cases", "note"], notes.iter().map(row));
    section
}
