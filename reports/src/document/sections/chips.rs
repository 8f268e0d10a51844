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
            part_of(chips::ram_needed(case), summary.ram_bytes),
            part_of(summary.flash_bytes, summary.flash_limit),
            Cell::text(if summary.status.ran() {
                &summary.layout
            } else {
                ""
            }),
        ]
    };
    section.table(
        "Each chip in the layout whose worst step is cheapest. RAM is the heap, the stack and the statics, of the bank that the image has.",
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
    section
}

fn verdict(case: &Case) -> Cell {
    match Fit::of(case) {
        Fit::Fits => Cell::text("fits").toned(Tone::Good),
        Fit::Possible => Cell::text("may fit").toned(Tone::Good),
        Fit::TooSlow => Cell::text("too slow").toned(Tone::Bad),
        Fit::NoClock => Cell::text("fits in memory"),
        Fit::DidNotRun => {
            let note = words::clip(&case.summary.note, 200);
            Cell::text(format!("did not run: {note}")).toned(Tone::Bad)
        }
    }
}

/// `41.0 KiB of 128 KiB`
fn part_of(needed: Option<u64>, room: Option<u64>) -> Cell {
    let show = |bytes: Option<u64>| Quantity::Bytes.show_or_dash(bytes.map(|bytes| bytes as f64));
    Cell::number(match room {
        Some(_) => format!("{} of {}", show(needed), show(room)),
        None => show(needed),
    })
}
