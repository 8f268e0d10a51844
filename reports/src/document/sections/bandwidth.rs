//! Bare integration against the caches' sizes and the memory's limit.

use super::shared::{case_cell, designs};
use crate::document::{Cell, Section};
use crate::findings::bandwidth::{self, Traffic};
use crate::findings::scaling::cache_name;
use crate::plots::{Bar, Bars, Measure, palette};
use crate::study::Study;
use crate::study::sweep::{self, Slice};
use crate::words::Quantity;

pub(super) fn section(study: &Study, slice: &Slice) -> Section {
    let mut section = Section::new("Memory bandwidth");
    let Some((layouts, traffic)) = bandwidth::by_layout(study, slice) else {
        return section;
    };
    let caveat = layouts.caveat_in(slice);
    let streamed: Vec<&Traffic> = traffic.iter().filter(|it| it.cache.is_none()).collect();
    if !streamed.is_empty() {
        let caption = caveat.clone() + "The bytes that a step must move, over its time.";
        section.figure("bandwidth", plot(study, &streamed), caption);
    }
    let row = |traffic: &Traffic| {
        let share = traffic.cache.is_none().then(|| traffic.share());
        vec![
            case_cell(sweep::design(traffic.case), traffic.case),
            Cell::number(Quantity::Bytes.show(traffic.span)),
            Cell::text(traffic.cache.map_or("no cache".to_owned(), cache_name)),
            Cell::number(Quantity::BytesPerSecond.show(traffic.rate)),
            Cell::number(share.unwrap_or_default()),
        ]
    };
    section.table(
        caveat + &bandwidth::method(),
        ["layout", "a step spans", "which fits", "traffic", "runs at"],
        traffic.iter().map(row),
    );
    section
}

fn plot(study: &Study, streamed: &[&Traffic]) -> String {
    let bar = |label, rate, colour| Bar {
        label,
        parts: vec![(rate, colour)],
        part_names: Vec::new(),
        interval: None,
        figure: Quantity::BytesPerSecond.show(rate),
    };
    let mut bars = vec![bar(
        "memory".to_owned(),
        streamed[0].limit,
        palette::NEUTRAL,
    )];
    for Traffic { case, rate, .. } in streamed {
        bars.push(bar(study.design(case), *rate, sweep::pen(case).colour));
    }
    let mut legend = designs(study, streamed.iter().map(|traffic| traffic.case));
    legend.push(("one core's measured bandwidth".to_owned(), palette::NEUTRAL));
    let bars = Bars {
        title: study.title("how near the memory's limit"),
        measure: Measure::linear("necessary traffic", Quantity::BytesPerSecond),
        legend,
        bars,
    };
    bars.svg()
}
