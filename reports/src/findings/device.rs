//! What a scenario costs on a microcontroller.

use super::{Finding, Tone};
use crate::study::Study;
use crate::study::sweep::{self, Slice};
use crate::words::{self, Quantity};
use crate::{Case, Unit};

pub(crate) const NOT_TIME: &str = "An emulator counts instructions, which are not time: a real core's cycles depend on its pipeline and its memory.";
pub(crate) const LOWER_BOUND: &str = "Times are lower bounds: the stock image runs at the reset clock, without the flash wait states that a faster clock needs.";

/// Unless a run says that the image set up its own clock, it may not have.
pub(crate) fn is_lower_bound(case: &Case) -> bool {
    case.summary.stock_clock != Some(false)
}

/// A board's cycles as time. An emulator's instructions never are, whatever clock is given.
pub(crate) fn as_time(case: &Case, cycles: Option<f64>) -> Option<String> {
    let clock = case
        .summary
        .clock_mhz
        .filter(|clock| case.summary.unit == Unit::Cycles && *clock > 0.0)?;
    let time = Quantity::Cost(Unit::Ns).show(cycles? * 1e3 / clock);
    Some(if is_lower_bound(case) {
        format!("at least {time}")
    } else {
        time
    })
}

pub(super) fn finding(study: &Study, slice: &Slice) -> Option<Finding> {
    let case = Some(slice.lead()).filter(|case| case.summary.unit != Unit::Ns)?;
    let summary = &case.summary;
    let (quantity, place) = (sweep::cost_quantity(case), study.place(case));
    let headline = match summary.step_max {
        Some(worst) => format!("The worst step{place} takes {}.", quantity.show(worst)),
        None => format!("A step{place} takes {}.", sweep::show_cost(case)),
    };
    let mut detail = format!(
        "That is with {}, whose mean step takes {}. ",
        slice.label(case),
        sweep::show_cost(case)
    );
    let sizes = [
        (summary.bytes, "for the world"),
        (summary.stack_bytes, "of stack"),
        (summary.flash_bytes, "of flash"),
    ];
    let bytes = |bytes: u64| Quantity::Bytes.show(bytes as f64);
    let needs = words::list(
        sizes
            .into_iter()
            .filter_map(|(size, what)| Some(format!("{} {what}", bytes(size?)))),
        3,
    );
    if !needs.is_empty() {
        let ram = summary
            .ram_bytes
            .map(|ram| format!("; the chip has {} of RAM", bytes(ram)));
        detail += &format!("It needs {needs}{}. ", ram.unwrap_or_default());
    }
    if let Some((time, clock)) = as_time(case, summary.step_max).zip(summary.clock_mhz) {
        detail += &format!("At {} MHz the worst step is {time}. ", words::exact(clock));
        detail += if is_lower_bound(case) {
            LOWER_BOUND
        } else {
            ""
        };
    }
    detail += if summary.unit == Unit::Instructions {
        NOT_TIME
    } else {
        ""
    };
    Some(Finding::new(Tone::Plain, headline, detail))
}
