//! The table of a run of random scenes.

use crate::document::content::{Cell, Table};
use crate::findings::Tone;
use crate::run::{FailureRate, Run};

/// Families by engines.
pub(in crate::document) fn failure_rates(run: &Run) -> Option<Table> {
    let families: Vec<_> = (run.info.failure_rates.chunk_by(|a, b| a.family == b.family)).collect();
    let engines: Vec<_> = families.first()?.iter().map(|it| &*it.engine).collect();
    let cell = |rate: &FailureRate| match rate.failed {
        0 => Cell::text(rate.describe()),
        _ => Cell::text(rate.describe()).toned(Tone::Bad),
    };
    let row = |rates: &&[FailureRate]| {
        let of = |engine: &&str| rates.iter().find(|rate| rate.engine == *engine);
        let cells = engines
            .iter()
            .map(|it| of(it).map(cell).unwrap_or_default());
        [Cell::text(&rates[0].family)]
            .into_iter()
            .chain(cells)
            .collect()
    };
    Some(Table::new(
        "Random scenes that broke a rule of physics, with the 95% interval of their share",
        ["Family"].into_iter().chain(engines.iter().copied()),
        families.iter().map(row).collect(),
    ))
}
