//! Callgrind's counts, for each case and for each phase.

use super::shared::{MOST_BARS, case_cell};
use crate::document::{Cell, Section};
use crate::findings::counts::{NO_PREFETCHER, TOUCHED, of_step, used_share};
use crate::run::CounterRow;
use crate::study::sweep::Slice;
use crate::words;

const MOST_FUNCTIONS: usize = 8;

pub(super) fn section(slice: &Slice) -> Section {
    let mut section = Section::new("Instructions and misses");
    let Some(counted) = slice.filter(|case| of_step(case).is_some()) else {
        return section;
    };
    let counts = |row: &CounterRow| {
        let means = [row.instructions, row.l1_misses, row.last_misses];
        means.map(|mean| Cell::number(words::count(mean.round() as u64)))
    };
    let names = ["instructions", "first-cache misses", "last-cache misses"];

    let wholes = counted.cases().filter_map(|case| {
        let whole = of_step(case)?;
        let mut row = vec![case_cell(counted.label(case), case)];
        row.extend(counts(whole));
        row.push(Cell::number(used_share(whole).unwrap_or_default()));
        Some(row)
    });
    section.table(
        "The means for a step. Misses are of data, in simulated caches of this machine's sizes.",
        ["case"]
            .into_iter()
            .chain(names)
            .chain(["fetched bytes touched"]),
        wholes,
    );

    let focus = counted.focus(MOST_BARS);
    let mut phases = Vec::new();
    for case in focus.cases() {
        let is_phase = |row: &&CounterRow| row.phase != CounterRow::STEP && row.instructions > 0.0;
        for phase in case.counters.iter().filter(is_phase) {
            let mut row = vec![case_cell(focus.label(case), case), Cell::text(&phase.phase)];
            row.extend(counts(phase));
            phases.push(row);
        }
    }
    phases.sort_by(|a, b| a[1].text.cmp(&b[1].text));
    section.table(
        focus.caveat_in(&counted) + "The same by phase.",
        ["case", "phase"].into_iter().chain(names),
        phases,
    );

    let functions = focus.cases().flat_map(|case| {
        let dearest = case.functions.iter().take(MOST_FUNCTIONS);
        dearest.map(|it| {
            let mut row = vec![case_cell(focus.label(case), case), Cell::text(&it.function)];
            let means = [it.instructions, it.l1_misses, it.last_misses];
            row.extend(means.map(|mean| Cell::number(words::count(mean.round() as u64))));
            row
        })
    });
    section.table(
        "The functions with the most instructions, without what they call. functions.csv has all.",
        ["case", "function"].into_iter().chain(names),
        functions,
    );
    (section.notes).extend([NO_PREFETCHER, TOUCHED].map(str::to_owned));
    section
}
