//! What each layout is, in a line and in a picture.

use super::shared::case_cell;
use crate::document::{Cell, Section, Table};
use crate::plots::{CacheLines, Panel};
use crate::run::{Case, Run};
use crate::study::layouts::{self, ACCESSES, Access, BODIES, LINE, Map};
use crate::study::sweep;
use crate::words;

/// A case of each of physlab's layouts.
fn examples(run: &Run) -> Vec<&Case> {
    let own = |case: &&Case| !sweep::is_peer(case) && !case.summary.layout.is_empty();
    let groups = sweep::group(run.cases.iter().filter(own), |case| &case.summary.layout);
    groups.iter().map(|cases| cases[0]).collect()
}

/// For a reader who meets the names for the first time.
pub(in crate::document) fn glossary(run: &Run) -> Option<Table> {
    let row = |case: &Case| {
        let name = &case.summary.layout;
        let about = layouts::about(&run.info, name)?;
        Some(vec![case_cell(name, case), Cell::text(about)])
    };
    let rows: Vec<_> = examples(run).into_iter().filter_map(row).collect();
    (!rows.is_empty()).then(|| Table::new("", ["layout", "how it stores the bodies"], rows))
}

/// Only where layouts are compared on a machine that has caches.
pub(in crate::document) fn cache_lines(run: &Run) -> Section {
    let mut section = Section::new("The layouts' cache lines");
    let cases = examples(run);
    if cases.len() < 2 || run.cases.iter().all(sweep::is_on_device) {
        return section;
    }
    for case in cases {
        let name = &case.summary.layout;
        let Some(map) = Map::of(&run.info, name) else {
            continue;
        };
        let panel = |access: Access| Panel {
            title: access.phase.to_owned(),
            used: map.used(access),
            remarks: [
                format!(
                    "{} B of {}",
                    map.used_bytes(access),
                    map.fetched_bytes(access)
                ),
                words::counted(map.lines_of_one_body(access), "line") + " alone",
            ],
        };
        let picture = CacheLines {
            title: format!("{name}: the cache lines of {BODIES} bodies"),
            colour: sweep::pen(case).colour,
            lines: map.lines,
            words_a_line: LINE,
            panels: ACCESSES.map(panel).to_vec(),
        };
        let caption = match name.starts_with("heap") {
            true => "At best: the allocator may start a body in the middle of a line.",
            false => "",
        };
        section.figure("cache-lines", picture.svg(), caption.to_owned());
    }
    if !section.is_empty() {
        section.notes.push(
            "A row is a cache line of 64 bytes. Under each phase are the bytes that it uses of those that it fetches \
             for a body when it visits all of them in order, as bounds and integrate do; and the lines that it fetches for \
             one body alone, as contacts pick them in collide and solve. With contacts, integrate also uses what solve does."
                .to_owned(),
        );
    }
    section
}
