//! The limits, cells and legends that several sections have.

use crate::document::Cell;
use crate::plots::palette::Colour;
use crate::run::Case;
use crate::study::Study;
use crate::study::sweep::{self, Slice};
use crate::table::Unit;
use crate::words;

/// The most bars in one plot, and the most lines.
pub const MOST_BARS: usize = 12;
pub const MOST_LINES: usize = 8;

/// A cell that names a case, in its layout's colour.
pub fn case_cell(label: impl Into<String>, case: &Case) -> Cell {
    Cell {
        swatch: Some(sweep::pen(case).colour),
        ..Cell::text(label)
    }
}

pub fn bytes_cell(bytes: Option<u64>) -> Cell {
    Cell::number(words::Quantity::Bytes.show_or_dash(bytes.map(|bytes| bytes as f64)))
}

/// The layouts and engines among these cases, for a legend.
pub fn designs<'a>(
    study: &Study,
    cases: impl IntoIterator<Item = &'a Case>,
) -> Vec<(String, Colour)> {
    let groups = sweep::group(cases, |case| sweep::design(case));
    groups
        .iter()
        .map(|cases| (study.design(cases[0]), sweep::pen(cases[0]).colour))
        .collect()
}

/// The name of an axis that shows costs: only nanoseconds are called time.
pub fn cost_name(slice: &Slice) -> &'static str {
    if slice.unit() == Unit::Ns {
        "time"
    } else {
        "cost"
    }
}
