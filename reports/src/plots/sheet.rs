//! What every chart has: a title, a legend, axes and a few kinds of mark.
//!
//! Plotters places everything on whole units, so a chart is drawn at twice its displayed size.

use plotters::coord::Shift;
use plotters::element::{Drawable, PointCollection};
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::palette::{Colour, FAINT_INK, GRID, INK, Marker, PAPER, Pen};
use super::scale::Scale;
use super::text::{TEXT, fit_text, width_of};
use crate::words;

pub(super) const WIDTH: i32 = 940;
pub(super) const LINE_HEIGHT: i32 = 36;
/// Room under a plot for its ticks and the axis's title.
pub(super) const FOOT: i32 = 84;
const TITLE_TEXT: f64 = 28.0;
/// How much wider bold letters are.
const BOLD_WIDTH: f64 = 1.15;
const TITLE_HEIGHT: i32 = 52;
/// Keeps tall letters of an upright title on the sheet.
const EDGE: i32 = 8;
const KEY_WIDTH: i32 = 58;
/// Plotters would write an element for every dash. Instead a line is drawn with one of these
/// opacities, which is then replaced by the attribute beside it.
const DASHES: [(f64, &str); 4] = [
    (1.0, ""),
    (0.9, " stroke-dasharray=\"18 9\""),
    (0.8, " stroke-dasharray=\"5 7\""),
    (0.7, " stroke-dasharray=\"34 7\""),
];
const INFALLIBLE: &str = "drawing into a string cannot fail";

pub(super) type Pixel = (i32, i32);

/// One entry of a legend.
pub(super) enum Key {
    Block(Colour),
    Line(Pen),
    MarkedLine(Pen),
    Mark(Pen),
    Whisker,
}

/// A legend that has only colours.
pub(super) fn blocks(legend: &[(String, Colour)]) -> Vec<(String, Key)> {
    let block = |(label, colour): &(String, Colour)| (label.clone(), Key::Block(*colour));
    legend.iter().map(block).collect()
}

fn font(size: f64) -> FontDesc<'static> {
    // Plotters divides by this when it writes SVG.
    ("Helvetica,Arial,sans-serif", size * 1.24).into_font()
}

/// The drawing surface of one chart.
pub(super) struct Sheet<'a> {
    area: DrawingArea<SVGBackend<'a>, Shift>,
    /// Where the room below the legend begins.
    pub top: i32,
}

/// Draws the title and legend, then lets `body` fill `height` units below them.
pub(super) fn draw(
    title: &str,
    legend: &[(String, Key)],
    height: i32,
    body: impl FnOnce(&Sheet),
) -> String {
    let mut entries = Vec::new();
    let (mut x, mut y) = (0, TITLE_HEIGHT + LINE_HEIGHT / 2);
    for (label, key) in legend {
        let label = fit_text(label, TEXT, WIDTH - KEY_WIDTH);
        let key_width = if matches!(key, Key::Block(_) | Key::Mark(_)) {
            32
        } else {
            KEY_WIDTH
        };
        let width = key_width + width_of(&label, TEXT);
        if x > 0 && x + width > WIDTH {
            (x, y) = (0, y + LINE_HEIGHT);
        }
        entries.push((label, key, key_width, (x, y)));
        x += width + 22;
    }
    let top = if legend.is_empty() {
        TITLE_HEIGHT
    } else {
        y + LINE_HEIGHT
    };
    let height = (top + height + 1) / 2 * 2;

    let mut svg = String::new();
    let area = SVGBackend::with_string(&mut svg, (WIDTH as u32, height as u32)).into_drawing_area();
    let sheet = Sheet { area, top };
    sheet.block((0, 0), (WIDTH, height), PAPER);
    let style = font(TITLE_TEXT).style(FontStyle::Bold).color(&INK);
    let heading = fit_text(&words::printable(title), TITLE_TEXT * BOLD_WIDTH, WIDTH);
    sheet.put(Text::new(heading, (0, 10), style));
    for (label, key, key_width, (x, y)) in entries {
        sheet.key(key, (x, y));
        sheet.text(&label, (x + key_width, y), HPos::Left, TEXT, INK);
    }
    body(&sheet);
    sheet.area.present().expect(INFALLIBLE);
    drop(sheet);

    let (_, marks) = svg.split_once('\n').unwrap_or_default();
    let marks = DASHES
        .iter()
        .fold(marks.to_owned(), |marks, (opacity, attribute)| {
            marks.replace(&format!(" opacity=\"{opacity}\""), attribute)
        });
    format!("{}{marks}", opening_tag(title, WIDTH, height))
}

/// The start of an SVG document, with the title that a screen reader speaks.
pub(super) fn opening_tag(title: &str, width: i32, height: i32) -> String {
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{}\" height=\"{}\" viewBox=\"0 0 {width} {height}\" \
         role=\"img\" aria-label=\"{}\" stroke-linejoin=\"round\">\n",
        width / 2,
        height / 2,
        words::escape_markup(title),
    )
}

/// All of a chart but its title, which is its first text.
pub(crate) fn below_title(svg: &str) -> &str {
    svg.split_once("</text>").map_or(svg, |(_, rest)| rest)
}

/// Whether `svg` starts with an [`opening_tag`].
pub(crate) fn is_own(svg: &str) -> bool {
    let tag = svg.lines().next().unwrap_or_default();
    tag.starts_with("<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"")
        && tag.contains("\" role=\"img\" aria-label=\"")
        && tag.ends_with("\" stroke-linejoin=\"round\">")
}

impl<'a> Sheet<'a> {
    fn put<E>(&self, element: E)
    where
        E: Drawable<SVGBackend<'a>>,
        for<'e> &'e E: PointCollection<'e, Pixel>,
    {
        self.area.draw(&element).expect(INFALLIBLE);
    }

    /// Draws a grid and its labelled axes between two corners, and returns where a point falls.
    pub fn axes(
        &self,
        x: &Scale,
        y: &Scale,
        (left, top): Pixel,
        (right, bottom): Pixel,
    ) -> impl Fn(f64, f64) -> Pixel + use<> {
        let below = self.area.dim_in_pixel().1 as i32 - bottom;
        let mut chart = ChartBuilder::on(&self.area)
            .margin_top(top)
            .margin_right(WIDTH - right)
            .x_label_area_size(below)
            .margin_left(EDGE)
            .y_label_area_size(left - EDGE)
            .build_cartesian_2d(x.clone(), y.clone())
            .expect(INFALLIBLE);
        let mut mesh = chart.configure_mesh();
        if !y.title.is_empty() {
            mesh.y_desc(&y.title);
        }
        mesh.bold_line_style(GRID.stroke_width(2))
            .axis_style(FAINT_INK.stroke_width(2))
            .set_all_tick_mark_size(7)
            .label_style(font(TEXT).color(&FAINT_INK))
            .axis_desc_style(font(TEXT).color(&INK))
            .x_desc(&x.title)
            .draw()
            .expect(INFALLIBLE);
        let space = chart.as_coord_spec().clone();
        move |x, y| space.translate(&(x, y))
    }

    pub fn text(&self, text: &str, at: Pixel, side: HPos, size: f64, colour: Colour) {
        let style = font(size).color(&colour).pos(Pos::new(side, VPos::Center));
        self.put(Text::new(words::printable(text), at, style));
    }

    pub fn block(&self, from: Pixel, to: Pixel, colour: Colour) {
        self.put(Rectangle::new([from, to], colour.filled()));
    }

    pub fn line(&self, points: Vec<Pixel>, colour: Colour, width: u32, dash: usize) {
        let (opacity, _) = DASHES[dash % DASHES.len()];
        self.put(PathElement::new(
            points,
            colour.mix(opacity).stroke_width(width),
        ));
    }

    /// An interval, level or upright, with a cap at each end.
    pub fn whisker(&self, from: Pixel, to: Pixel, colour: Colour) {
        let (dx, dy) = if from.0 == to.0 && from.1 != to.1 {
            (7, 0)
        } else {
            (0, 7)
        };
        let cap = |(x, y): Pixel| [(x, y), (x - dx, y - dy), (x + dx, y + dy), (x, y)];
        self.line([cap(from), cap(to)].concat(), colour, 3, 0);
    }

    pub fn marker(&self, (x, y): Pixel, pen: Pen, hollow: bool) {
        for (size, colour) in [(10, pen.colour)]
            .into_iter()
            .chain(hollow.then_some((5, PAPER)))
        {
            let (near, far) = (size * 4 / 5, size * 6 / 5);
            let corners: &[Pixel] = match pen.marker {
                Marker::Disc => {
                    self.put(Circle::new((x, y), size - 1, colour.filled()));
                    continue;
                }
                Marker::Square => &[(-near, -near), (near, -near), (near, near), (-near, near)],
                Marker::Diamond => &[(0, -far), (far, 0), (0, far), (-far, 0)],
                Marker::Up => &[(0, -far), (far, near), (-far, near)],
                Marker::Down => &[(0, far), (far, -near), (-far, -near)],
                Marker::Right => &[(far, 0), (-near, far), (-near, -far)],
            };
            let corners: Vec<Pixel> = corners.iter().map(|(dx, dy)| (x + dx, y + dy)).collect();
            self.put(Polygon::new(corners, colour.filled()));
        }
    }

    fn key(&self, key: &Key, (x, y): Pixel) {
        match *key {
            Key::Block(colour) => self.block((x, y - 11), (x + 22, y + 11), colour),
            Key::Mark(pen) => self.marker((x + 12, y), pen, false),
            Key::Whisker => self.whisker((x + 8, y), (x + 46, y), INK),
            Key::Line(pen) | Key::MarkedLine(pen) => {
                self.line(vec![(x, y), (x + 50, y)], pen.colour, 4, pen.dash);
                if matches!(key, Key::MarkedLine(_)) {
                    self.marker((x + 25, y), pen, false);
                }
            }
        }
    }
}
