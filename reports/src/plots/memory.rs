//! Cache lines, with the words that are used of each marked.

use std::collections::BTreeSet;

use plotters::style::text_anchor::HPos;

use super::palette::{Colour, FAINT_INK, GRID, INK};
use super::sheet::{self, Key, LINE_HEIGHT, WIDTH};
use super::text::{SMALL_TEXT, TEXT};

const WASTED: Colour = Colour(0x9A, 0xA1, 0xA9);
const ROW: i32 = 10;
const GUTTER: i32 = 40;

/// The memory as one reader sees it.
#[derive(Clone, Debug)]
pub(crate) struct Panel {
    pub title: String,
    /// The addresses of the words that it uses.
    pub used: BTreeSet<usize>,
    /// Written underneath.
    pub remarks: [String; 2],
}

/// The same lines several times, side by side. A row is a line.
#[derive(Clone, Debug)]
pub(crate) struct CacheLines {
    pub title: String,
    pub colour: Colour,
    pub lines: usize,
    pub words_a_line: usize,
    pub panels: Vec<Panel>,
}

impl CacheLines {
    pub fn svg(&self) -> String {
        let legend = [
            ("needed", self.colour),
            ("fetched in vain", WASTED),
            ("not fetched", GRID),
        ];
        let legend = legend.map(|(label, colour)| (label.to_owned(), Key::Block(colour)));
        let pitch = (WIDTH + GUTTER) / self.panels.len().max(1) as i32;
        let (words, depth) = (self.words_a_line, self.lines as i32 * ROW);
        let cell = (pitch - GUTTER) / words as i32;
        sheet::draw(&self.title, &legend, depth + 3 * LINE_HEIGHT, |sheet| {
            let top = sheet.top + LINE_HEIGHT;
            for (left, panel) in (0..).step_by(pitch as usize).zip(&self.panels) {
                sheet.text(&panel.title, (left, top - 22), HPos::Left, TEXT, INK);
                for (y, line) in (top..).step_by(ROW as usize).zip(0..self.lines) {
                    let paint = |from: usize, to: usize, colour| {
                        let x = |word| left + word as i32 * cell;
                        sheet.block((x(from), y), (x(to), y + ROW - 2), colour);
                    };
                    let used = panel.used.range(line * words..(line + 1) * words);
                    let used: Vec<usize> = used.map(|address| address % words).collect();
                    paint(0, words, if used.is_empty() { GRID } else { WASTED });
                    for run in used.chunk_by(|a, b| a + 1 == *b) {
                        paint(run[0], run[0] + run.len(), self.colour);
                    }
                }
                for (y, remark) in [20, 50].into_iter().zip(&panel.remarks) {
                    let at = (left, top + depth + y);
                    sheet.text(remark, at, HPos::Left, SMALL_TEXT, FAINT_INK);
                }
            }
        })
    }
}
