//! Charts as SVG text. They know numbers and labels, and nothing of cases.

mod bars;
mod grid;
mod lines;
mod memory;
pub(crate) mod palette;
mod readout;
pub(crate) mod replay;
mod scale;
mod series;
mod sheet;
mod text;

pub(crate) use bars::{Bar, Bars};
pub(crate) use grid::{Grid, Tile};
pub(crate) use lines::{Lines, Rule};
pub(crate) use memory::{CacheLines, Panel};
pub(crate) use scale::Measure;
pub(crate) use series::{Point, Series};
pub(crate) use sheet::{below_title, is_own};
