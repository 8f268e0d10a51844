//! Where each layout puts a body, in a picture.

use crate::document::Section;
use crate::plots::{CacheLines, Panel};
use crate::run::{Case, Run};
use crate::study::layouts::{ACCESSES, Access, BODIES, LINE, Map};
use crate::study::sweep;
use crate::words;

/// A case of each of physlab's layouts.
pub(super) fn examples(run: &Run) -> Vec<&Case> {
    let own = |case: &&Case| !sweep::is_peer(case) && !case.summary.layout.is_empty();
    let groups = sweep::group(run.cases.iter().filter(own), |case| &case.summary.layout);
    groups.iter().map(|cases| cases[0]).collect()
}

/// Only where layouts are compared on a machine that has caches.
pub(in crate::document) fn cache_lines(run: &Run) -> Section {
    let mut section = Section::new("The layouts' cache lines");
    let cases = examples(run);
    if cases.len() < 2 || run.cases.iter().all(sweep::is_on_device) {
        return section;
    }
    let maps = (cases.into_iter())
        .filter_map(|case| Some((case, Map::of(&run.info, &case.summary.layout)?)));
    // Layouts that differ only in where whole bodies lie have one picture.
    for alike in sweep::group(maps, |(_, map)| {
        (map.lines, ACCESSES.map(|it| map.used(it)))
    }) {
        let (case, map) = &alike[0];
        let names = || alike.iter().map(|(case, _)| &case.summary.layout);
        let panel = |access: Access| Panel {
            title: access.phase.to_owned(),
            used: map.used(access),
            remarks: [
                format!(
                    "needs {} of {} B",
                    map.used_bytes(access),
                    map.fetched_bytes(access)
                ),
                format!(
                    "one body: {}",
                    words::counted(map.lines_of_one_body(access), "line")
                ),
            ],
        };
        let picture = CacheLines {
            title: format!("{}: {BODIES} bodies in memory", words::list(names(), 3)),
            colour: sweep::pen(case).colour,
            lines: map.lines,
            words_a_line: LINE,
            panels: ACCESSES.map(panel).to_vec(),
        };
        let caption = match names().any(|name| name.starts_with("heap")) {
            true => {
                "A heap may do worse, since the allocator can start a body in the middle of a line."
            }
            false => "",
        };
        section.figure("cache-lines", picture.svg(), caption.to_owned());
    }
    if !section.is_empty() {
        let notes = [
            "A processor fetches memory in whole lines of 64 bytes, and each row of a picture is one line. \
             Grey bytes are fetched only because they share a line with coloured ones.",
            "“Needs 56 of 64 B” is for a pass over all the bodies in order, as in integrate: for each body \
             the phase fetches 64 bytes, and needs 56 of them.",
            "“One body: 2 lines” is for a jump to a single body, as a contact makes in collide and solve: it fetches \
             2 lines for that body. Where contacts visit neighbours in turn, they share those lines. \
             The pictures have no payload, and show integrate as in a scene without contacts or joints.",
        ];
        section.notes.extend(notes.map(str::to_owned));
    }
    section
}
