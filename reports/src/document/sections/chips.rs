//! The chips side by side: the frame, the RAM and the flash.

use crate::document::{Cell, Section};
use crate::findings::chips::{self, Fit};
use crate::findings::{Tone, device};
use crate::run::Case;
use crate::study::{Study, sweep};
use crate::words::{self, Quantity};

pub(super) fn section(study: &Study) -> Section {
    let mut section = Section::new("The chips side by side");
    let Some((all, scenes)) = chips::side_by_side(study) else {
        return section;
    };
    let cases = scenes.concat();
    let row = |case: &&Case| {
        let summary = &case.summary;
        let clock = summary
            .clock_mhz
            .map(|mhz| format!(" at {} MHz", words::exact(mhz)));
        let time = device::as_time(case, summary.step_max);
        let worst = summary
            .step_max
            .map(|count| sweep::cost_quantity(case).show(count));
        let share = chips::frame_share(case).map(|share| Quantity::Percent.show(share * 100.0));
        vec![
            Cell::text(summary.target.clone() + &clock.unwrap_or_default()),
            Cell::text(chips::setting(&all, case)),
            verdict(case),
            Cell::number(time.or(worst).unwrap_or_default()),
            Cell::number(share.unwrap_or_default()),
            Cell::number(summary.show_ram()),
            Cell::number(summary.show_flash()),
            Cell::text(if summary.status.ran() {
                &summary.layout
            } else {
                ""
            }),
        ]
    };
    section.table(
        "Each chip in the layout whose worst step is cheapest. RAM and flash are what a firmware needs for the engine alone, without the lab's player, of the chip's largest bank and its flash.",
        ["chip", "setting", "verdict", "worst step", "of the frame", "RAM", "flash", "layout"],
        cases.iter().map(row));
    let reasons = sweep::group(cases.iter().map(|case| device::doubt(case).1), |reason| {
        *reason
    });
    let reasons = reasons
        .iter()
        .map(|same| same[0])
        .filter(|reason| !reason.is_empty());
    section.notes.extend(reasons.map(str::to_owned));
    section.notes.extend(device::cache_caveats(cases));
    section
}

fn verdict(case: &Case) -> Cell {
    let keeps_up = |verdict: &str| match case.summary.outgrown_cache() {
        Some(cache) => {
            let cache = Quantity::Bytes.show(cache as f64);
            Cell::text(format!("{verdict}, but for misses of its {cache} cache"))
        }
        None => Cell::text(verdict).toned(Tone::Good),
    };
    match Fit::of(case) {
        Fit::Fits => keeps_up("fits"),
        Fit::Possible => keeps_up("may fit"),
        Fit::TooSlow => Cell::text("too slow").toned(Tone::Bad),
        Fit::NoClock => Cell::text("fits in memory"),
        Fit::NoRoomForLab => Cell::text("fits in memory, but not with the lab"),
        Fit::DidNotRun => {
            let note = words::clip(&case.summary.note, 200);
            Cell::text(format!("did not run: {note}")).toned(Tone::Bad)
        }
    }
}
