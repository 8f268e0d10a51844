//! Callgrind's counts, for each case and for each function.

use super::shared::{MOST_BARS, case_cell};
use crate::document::{Cell, Section};
use crate::findings::counts::{NO_PREFETCHER, of_step, used_share};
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
    let names = ["instructions", "lines fetched", "from memory"];

    let wholes = counted.cases().filter_map(|case| {
        let whole = of_step(case)?;
        let mut row = vec![case_cell(counted.label(case), case)];
        row.extend(counts(whole));
        row.push(Cell::number(used_share(case, whole).unwrap_or_default()));
        Some(row)
    });
    section.table(
        "The means for a step. Lines are fetched when data misses the first cache, and come from memory when it misses the last too. \
         Both are simulated, at this machine's sizes.",
        ["case"]
            .into_iter()
            .chain(names)
            .chain(["bytes used"]),
        wholes,
    );

    let focus = counted.focus(MOST_BARS);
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
        focus.caveat_in(&counted) + "The functions with the most instructions, without what they call. functions.csv has all.",
        ["case", "function"].into_iter().chain(names),
        functions,
    );
    section.notes.push(NO_PREFETCHER.to_owned());
    section
}
