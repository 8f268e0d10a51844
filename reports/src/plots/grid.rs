//! A map over two parameters: one coloured tile for each pair of values.

use plotters::style::text_anchor::HPos;

use super::palette::{Colour, FAINT_INK, INK, ink_on};
use super::readout;
use super::sheet::{self, FOOT, LINE_HEIGHT, WIDTH};
use super::text::{SMALL_TEXT, TEXT, fit_text, widest, width_of};

const TALLEST: i32 = 900;

#[derive(Clone, Debug)]
pub(crate) struct Tile {
    pub column: usize,
    /// From the bottom.
    pub row: usize,
    pub colour: Colour,
    pub text: String,
}

#[derive(Clone, Debug)]
pub(crate) struct Grid {
    pub title: String,
    pub legend: Vec<(String, Colour)>,
    pub column_name: String,
    pub columns: Vec<String>,
    pub row_name: String,
    pub rows: Vec<String>,
    pub tiles: Vec<Tile>,
}

impl Grid {
    pub fn svg(&self) -> String {
        let (columns, rows) = (
            self.columns.len().max(1) as i32,
            self.rows.len().max(1) as i32,
        );
        let left = widest(&self.rows).min(300) + 18;
        let (width, height) = (WIDTH - 10 - left, (rows * 56).min(TALLEST));
        // Text is in every tile or in none.
        let roomy = height / rows >= 30
            && self
                .tiles
                .iter()
                .all(|tile| width_of(&tile.text, SMALL_TEXT) < width / columns - 4);
        let legend = sheet::blocks(&self.legend);

        let mut readouts = String::new();
        let svg = sheet::draw(&self.title, &legend, LINE_HEIGHT + height + FOOT, |sheet| {
            let bottom = sheet.top + LINE_HEIGHT + height;
            let x = |column: usize| left + column as i32 * width / columns;
            let y = |row: usize| bottom - row as i32 * height / rows;
            let gap = if width / columns > 12 && height / rows > 12 {
                2
            } else {
                0
            };
            for &Tile {
                column,
                row,
                colour,
                ref text,
            } in &self.tiles
            {
                sheet.block(
                    (x(column), y(row + 1)),
                    (x(column + 1) - gap, y(row) - gap),
                    colour,
                );
                let values = [
                    format!("{}={}", self.column_name, self.columns[column]),
                    format!("{}={}", self.row_name, self.rows[row]),
                    text.clone(),
                ];
                let (from, to) = ((x(column), y(row + 1)), (x(column + 1), y(row)));
                readouts += &readout::shape(from, to, &values);
                if roomy {
                    let middle = ((x(column) + x(column + 1)) / 2, (y(row) + y(row + 1)) / 2);
                    sheet.text(text, middle, HPos::Center, SMALL_TEXT, ink_on(colour));
                }
            }
            let stride = 1 + (widest(&self.columns) + 12) * columns / width;
            for (column, label) in self.columns.iter().enumerate().step_by(stride as usize) {
                let at = ((x(column) + x(column + 1)) / 2, bottom + 22);
                sheet.text(label, at, HPos::Center, TEXT, FAINT_INK);
            }
            for (row, label) in self
                .rows
                .iter()
                .enumerate()
                .step_by((1 + 29 * rows / height) as usize)
            {
                sheet.text(
                    label,
                    (left - 12, (y(row) + y(row + 1)) / 2),
                    HPos::Right,
                    TEXT,
                    FAINT_INK,
                );
            }
            let name = |name| fit_text(name, TEXT, width);
            sheet.text(
                &name(&self.row_name),
                (0, sheet.top + 14),
                HPos::Left,
                TEXT,
                INK,
            );
            sheet.text(
                &name(&self.column_name),
                (left + width / 2, bottom + 62),
                HPos::Center,
                TEXT,
                INK,
            );
        });
        readout::over(svg, &readouts)
    }
}
