//! The tables of a device's costs, and of the peers.

use super::accuracy::checks_cell;
use super::shared::{bytes_cell, case_cell};
use crate::document::{Cell, Section};
use crate::findings::accuracy::ErrorMeasure;
use crate::findings::gap::SIGNS;
use crate::findings::{device, peers};
use crate::run::Case;
use crate::study::sweep::{self, Slice};
use crate::words::{self, Quantity};

pub(super) fn device(slice: &Slice) -> Section {
    let mut section = Section::new("Budget");
    if !sweep::is_on_device(slice.first()) {
        return section;
    }
    let row = |case: &Case| {
        let summary = &case.summary;
        let count = |cost: Option<f64>| Cell::number(Quantity::Number.show_or_dash(cost));
        let time = |cycles| Cell::number(device::as_time(case, cycles).unwrap_or_default());
        let mut row = vec![case_cell(slice.label(case), case)];
        row.extend([count(summary.step_median), count(summary.step_max)]);
        row.extend([time(summary.step_median), time(summary.step_max)]);
        row.extend([summary.show_ram(), summary.show_flash()].map(Cell::number));
        let (world, stack) = (
            summary.bytes,
            summary.engine_stack_bytes.or(summary.stack_bytes),
        );
        row.extend([world, stack, summary.image_ram_bytes(), summary.flash_bytes].map(bytes_cell));
        row
    };
    let header = [
        "case",
        "mean step",
        "worst step",
        "mean time",
        "worst time",
        "engine's RAM",
        "engine's flash",
        "world",
        "stack",
        "RAM with the lab",
        "flash with the lab",
    ];
    let timed = || {
        slice
            .cases()
            .filter(|case| device::as_time(case, case.summary.step_median).is_some())
    };
    let mut caption = format!("Steps are in {}", slice.unit().name());
    if let Some(clock) = timed().find_map(|case| case.summary.clock_mhz) {
        caption += &format!(", and times are at {} MHz", words::exact(clock));
    }
    section.table(caption + ".", header, slice.cases().map(row));
    let (_, reason) = device::doubt(slice.lead());
    section
        .notes
        .extend((!reason.is_empty()).then(|| reason.to_owned()));
    section
}

pub(super) fn peers(slice: &Slice) -> Section {
    let mut section = Section::new("Against other engines");
    let (matches, conditions) = (peers::matches(slice), peers::conditions(slice));
    let errors = ErrorMeasure::relevant_to(slice);
    let row = |name: String, case: &Case, against: String| {
        let setting = if conditions.is_empty() {
            String::new()
        } else {
            sweep::label(case, &conditions)
        };
        let mut row = vec![
            case_cell(name, case),
            Cell::text(setting),
            Cell::number(sweep::show_cost(case)),
        ];
        row.extend([Cell::number(against), bytes_cell(case.summary.bytes)]);
        row.extend(errors.iter().map(|error| Cell::number(error.show(case))));
        row.push(checks_cell(case));
        row
    };
    let mut rows = Vec::new();
    for pairs in sweep::group(&matches, |pair| &pair.ours.id) {
        let ours = pairs[0].ours;
        rows.push(row(sweep::engine_and_design(ours), ours, String::new()));
        for peers::PeerGap { peer, gap, .. } in pairs {
            let sign = gap.standing().sign();
            rows.push(row(
                sweep::design(peer),
                peer,
                format!("{sign}{}{}", words::times(gap.0.value), gap.interval()),
            ));
        }
    }
    let header = ["engine", "setting", "step", "over physlab's", "memory"];
    let header = (header.map(str::to_owned).into_iter())
        .chain(errors.iter().map(|error| error.title()))
        .chain(["checks".to_owned()]);
    let caption = format!("Each engine against physlab's best case; {SIGNS}");
    section.table(caption, header, rows);
    section
}
