//! What a scenario costs on a microcontroller.

use super::{Finding, Tone};
use crate::run::Case;
use crate::study::Study;
use crate::study::sweep::{self, Slice};
use crate::table::Unit;
use crate::words::{self, Quantity};

const NOT_TIME: &str = "An emulator counts instructions, which are not time: a real core's cycles depend on its pipeline and its memory.";
const LEAST_TIME: &str = "An emulator counts instructions. The times take each as one cycle, which is the least; loads, branches and flash wait states add to that.";
const STOCK_CLOCK: &str = "The stock image leaves the clock, flash wait states and caches as they are at reset, so the chip at full speed may take more cycles or fewer.";

/// A count as nanoseconds, if the case has a clock.
pub(crate) fn nanoseconds(case: &Case, count: Option<f64>) -> Option<f64> {
    let summary = &case.summary;
    // A run from before `hz` was recorded kept the clock even of a core that may run two instructions a cycle.
    let is_bound = summary.unit == Unit::Cycles || summary.hz.is_some();
    let clock = summary.clock_mhz.filter(|clock| is_bound && *clock > 0.0)?;
    Some(count? * 1e3 / clock)
}

/// The words that go before a time, and the reason for them.
pub(crate) fn doubt(case: &Case) -> (&'static str, &'static str) {
    let summary = &case.summary;
    match (summary.unit, nanoseconds(case, Some(1.0))) {
        (Unit::Instructions, None) => ("", NOT_TIME),
        (Unit::Instructions, Some(_)) => ("at least ", LEAST_TIME),
        // Unless a run says that the image set up its own clock, it may not have.
        (_, Some(_)) if summary.stock_clock != Some(false) => ("about ", STOCK_CLOCK),
        _ => ("", ""),
    }
}

pub(crate) fn as_time(case: &Case, count: Option<f64>) -> Option<String> {
    let time = Quantity::Cost(Unit::Ns).show(nanoseconds(case, count)?);
    Some(format!("{}{time}", doubt(case).0))
}

/// A sentence for each size of cache that the engine outgrows in some of `cases`.
pub(crate) fn cache_caveats<'a>(cases: impl IntoIterator<Item = &'a Case>) -> Vec<String> {
    let sizes = sweep::group(cases, |case| case.summary.outgrown_cache());
    let caveat = |cases: &Vec<&Case>| {
        let cache = Quantity::Bytes.show(cases[0].summary.outgrown_cache()? as f64);
        let chips = sweep::group(cases, |case| &case.summary.target);
        let names = words::list(chips.iter().map(|same| same[0].summary.target.as_str()), 6);
        Some(format!(
            "On {names} a product runs its code from a serial flash, through a cache of {cache} that the \
             engine outgrows: unless it copies the engine to RAM, misses add time that is not counted here. \
             The flash given is the most that the chip can address, and a board may have less."
        ))
    };
    sizes.iter().filter_map(caveat).collect()
}

pub(super) fn finding(study: &Study, slice: &Slice) -> Option<Finding> {
    let case = Some(slice.lead()).filter(|case| sweep::is_on_device(case))?;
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
    if summary.heap_bytes.or(summary.flash_bytes).is_some() {
        let (ram, flash) = (summary.show_ram(), summary.show_flash());
        detail += &format!("In RAM the engine needs {ram}; in flash, {flash}. ");
    }
    if let Some((time, clock)) = as_time(case, summary.step_max).zip(summary.clock_mhz) {
        detail += &format!("At {} MHz the worst step is {time}. ", words::exact(clock));
    }
    for caveat in cache_caveats([case]) {
        detail += &format!("{caveat} ");
    }
    detail += doubt(case).1;
    Some(Finding::new(Tone::Plain, headline, detail))
}
