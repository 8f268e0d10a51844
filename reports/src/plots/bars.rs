//! Level bars from zero, plain or stacked, with intervals.

use plotters::style::text_anchor::HPos;

use super::palette::{Colour, INK, PAPER};
use super::readout;
use super::scale::{Measure, Scale, plottable};
use super::sheet::{self, FOOT, Key, WIDTH};
use super::text::{TEXT, fit_text, widest};
use crate::words;

/// Labels wider than this go above their bars instead of beside them.
const WIDEST_SIDE_LABEL: i32 = 340;
const THICKNESS: i32 = 32;

#[derive(Clone, Debug)]
pub(crate) struct Bar {
    pub label: String,
    /// Laid end to end.
    pub parts: Vec<(f64, Colour)>,
    /// One for each part, or none for a plain bar.
    pub part_names: Vec<String>,
    pub interval: Option<(f64, f64)>,
    /// Written at the right.
    pub figure: String,
}

impl Bar {
    fn parts(&self) -> impl Iterator<Item = &(f64, Colour)> {
        self.parts.iter().filter(|(length, _)| plottable(*length))
    }

    fn interval(&self) -> Option<(f64, f64)> {
        self.interval
            .filter(|&(low, high)| plottable(low) && plottable(high) && low < high)
    }

    fn values(&self, measure: &Measure) -> Vec<String> {
        let mut texts = vec![format!("{}: {}", words::clip(&self.label, 60), self.figure)];
        texts.extend((self.interval()).map(|(low, high)| {
            format!("95% interval: {}", measure.quantity.show_range(low, high))
        }));
        let total: f64 = self.parts().map(|(length, _)| length).sum();
        let parts = self.part_names.iter().zip(&self.parts);
        texts.extend(
            parts
                .filter(|(_, part)| part.0 > 0.0)
                .map(|(name, (length, _))| {
                    let (name, value) = (words::clip(name, 60), measure.quantity.show(*length));
                    format!("{name}: {value} ({:.0}%)", 100.0 * length / total)
                }),
        );
        texts
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Bars {
    pub title: String,
    pub measure: Measure,
    pub legend: Vec<(String, Colour)>,
    pub bars: Vec<Bar>,
}

impl Bars {
    pub fn svg(&self) -> String {
        let ends = self.bars.iter().flat_map(|bar| {
            let (low, high) = bar.interval().unwrap_or_default();
            [bar.parts().map(|(length, _)| length).sum(), low, high]
        });
        let scale = Scale::fit(&self.measure, ends);
        let labels = widest(self.bars.iter().map(|bar| &bar.label));
        let beside = labels <= WIDEST_SIDE_LABEL;
        let (left, pitch) = if beside { (labels + 24, 50) } else { (24, 78) };
        let right = WIDTH - widest(self.bars.iter().map(|bar| &bar.figure)).min(300) - 24;
        let height = pitch * self.bars.len().max(1) as i32 + 12;

        let mut legend = sheet::blocks(&self.legend);
        if self.bars.iter().any(|bar| bar.interval().is_some()) {
            legend.push(("95% interval".to_owned(), Key::Whisker));
        }
        let mut readouts = String::new();
        let svg = sheet::draw(&self.title, &legend, height + FOOT, |sheet| {
            let corners = ((left, sheet.top), (right, sheet.top + height));
            let place = sheet.axes(&scale, &Scale::blank(), corners.0, corners.1);
            let x = |value| place(value, 0.0).0;
            for (row, bar) in (1..).zip(&self.bars) {
                let middle = sheet.top + row * pitch - 19;
                if beside {
                    sheet.text(&bar.label, (left - 14, middle), HPos::Right, TEXT, INK);
                } else {
                    let label = fit_text(&bar.label, TEXT, WIDTH - left - 10);
                    sheet.text(&label, (left + 10, middle - 34), HPos::Left, TEXT, INK);
                }
                let mut end = 0.0;
                for &(length, colour) in bar.parts() {
                    let (from, to) = (x(end), x(end + length));
                    end += length;
                    if from != to {
                        sheet.block(
                            (from, middle - THICKNESS / 2),
                            (to, middle + THICKNESS / 2),
                            colour,
                        );
                    }
                }
                if let Some((low, high)) = bar.interval() {
                    // A pale edge keeps the whisker visible on a dark bar.
                    sheet.line(vec![(x(low), middle), (x(high), middle)], PAPER, 7, 0);
                    sheet.whisker((x(low), middle), (x(high), middle), INK);
                }
                sheet.text(&bar.figure, (WIDTH - 2, middle), HPos::Right, TEXT, INK);
                let (from, to) = ((0, middle + 25 - pitch), (WIDTH, middle + 25));
                readouts += &readout::shape(from, to, &bar.values(&self.measure));
            }
        });
        readout::over(svg, &readouts)
    }
}
