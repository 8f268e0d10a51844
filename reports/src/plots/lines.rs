//! Lines and points on two axes.

use plotters::style::text_anchor::HPos;

use super::palette::{FAINT_INK, INK, Marker, Pen};
use super::readout;
use super::scale::{Measure, Scale};
use super::series::Series;
use super::sheet::{self, FOOT, Key, LINE_HEIGHT, Pixel, Sheet, WIDTH};
use super::text::{SMALL_TEXT, widest, width_of};

const HEIGHT: i32 = 400;
const RIGHT: i32 = WIDTH - 36;
/// A line keeps its highest and lowest point in each column of this width.
const COLUMN: i32 = 4;
/// A few points this many times higher than all others run off the plot.
const SPIKE: f64 = 3.0;

/// A labelled line right across a chart.
#[derive(Clone, Debug)]
pub(crate) struct Rule {
    pub label: String,
    pub at: f64,
}

#[derive(Clone, Debug)]
pub(crate) struct Lines {
    pub title: String,
    pub x: Measure,
    pub y: Measure,
    pub series: Vec<Series>,
    /// Those outside the range of the points are left out.
    pub upright_rules: Vec<Rule>,
    /// The y axis stretches to hold it.
    pub level_rule: Option<Rule>,
    /// Points above it are drawn at the top, and marked.
    ceiling: f64,
}

impl Lines {
    pub fn new(title: impl Into<String>, x: Measure, y: Measure, series: Vec<Series>) -> Self {
        Self {
            title: title.into(),
            x,
            y,
            series,
            upright_rules: Vec::new(),
            level_rule: None,
            ceiling: f64::INFINITY,
        }
    }

    /// For many readings of one thing, of which a brief spike must not flatten the rest.
    pub fn over_time(title: String, x: Measure, y: Measure, series: Vec<Series>) -> Self {
        let usual_top = |series: &Series| {
            let mut heights: Vec<f64> = series.points().map(|point| point.y).collect();
            let spikes = match heights.len() {
                ..8 => 0,
                count => count.div_ceil(100),
            };
            let rank = heights.len().checked_sub(1 + spikes)?;
            Some(*heights.select_nth_unstable_by(rank, f64::total_cmp).1)
        };
        let usual = series.iter().filter_map(usual_top).fold(0.0, f64::max);
        let points = || series.iter().flat_map(Series::points);
        let spiked = usual > 0.0 && points().any(|point| point.y > SPIKE * usual);
        Self {
            ceiling: if spiked { 1.25 * usual } else { f64::INFINITY },
            ..Self::new(title, x, y, series)
        }
    }

    pub fn svg(&self) -> String {
        let points = || self.series.iter().flat_map(Series::points);
        let x = Scale::fit(&self.x, points().map(|point| point.x));
        // One wild interval runs off the plot instead of flattening every line.
        let heights = points().flat_map(|point| match point.interval {
            Some((low, high)) => [point.y, low.max(point.y / 1.5), high.min(point.y * 1.5)],
            None => [point.y.min(self.ceiling); 3],
        });
        let y = Scale::fit(
            &self.y,
            heights.chain(self.level_rule.iter().map(|rule| rule.at)),
        );
        let left = 64 + widest(y.labels());

        let uprights: Vec<&Rule> = self
            .upright_rules
            .iter()
            .filter(|rule| x.holds(rule.at))
            .collect();
        let head = if uprights.is_empty() { 12 } else { LINE_HEIGHT };
        let mut legend: Vec<_> = (self.series.iter())
            .map(|series| {
                let key = match (series.is_scatter(), series.is_marked()) {
                    (true, _) => Key::Mark,
                    (_, true) => Key::MarkedLine,
                    _ => Key::Line,
                };
                (series.label.clone(), key(series.pen))
            })
            .collect();
        let level = self.level_rule.as_ref().filter(|rule| y.holds(rule.at));
        if let Some(rule) = level {
            let pen = Pen {
                colour: INK,
                dash: 1,
                ..super::palette::of_series(0)
            };
            legend.push((rule.label.clone(), Key::Line(pen)));
        }
        let spikes = || points().filter(|point| point.y > self.ceiling && !y.holds(point.y));
        let spike = Pen {
            colour: INK,
            marker: Marker::Up,
            dash: 0,
        };
        if let Some(highest) = spikes().map(|point| point.y).reduce(f64::max) {
            let label = format!("off the scale, up to {}", self.y.quantity.show(highest));
            legend.push((label, Key::Mark(spike)));
        }

        let mut readouts = String::new();
        let svg = sheet::draw(&self.title, &legend, head + HEIGHT + FOOT, |sheet| {
            let (top, bottom) = (sheet.top + head, sheet.top + head + HEIGHT);
            let place = sheet.axes(&x, &y, (left, top), (RIGHT, bottom));
            let mut labels = Labels {
                taken: Vec::new(),
                left,
                bottom,
            };
            for rule in uprights {
                let at = place(rule.at, 0.0).0;
                sheet.line(vec![(at, top), (at, bottom)], FAINT_INK, 2, 2);
                labels.write(
                    sheet,
                    &rule.label,
                    &[(at, top - 18, 0.5), (at, top + 16, 0.5)],
                );
            }
            if let Some(rule) = level {
                let at = place(0.0, rule.at).1;
                sheet.line(vec![(left, at), (RIGHT, at)], INK, 3, 1);
            }
            for series in &self.series {
                draw_series(sheet, series, &place);
            }
            let mut marks: Vec<Pixel> = spikes().map(|point| place(point.x, point.y)).collect();
            marks.sort_unstable();
            marks.dedup_by_key(|(x, _)| *x / COLUMN);
            (marks.into_iter()).for_each(|at| sheet.marker(at, spike, false));
            let corners = [(left, top), (RIGHT, bottom)];
            readouts = readout::shapes(&self.series, [&self.x, &self.y], &place, corners);
            let spots = points().map(|point| place(point.x, point.y));
            if points().any(|point| !point.label.is_empty()) {
                labels
                    .taken
                    .extend(spots.map(|(x, y)| ((x - 10, y - 10), (x + 10, y + 10))));
            }
            for point in points().filter(|point| !point.label.is_empty()) {
                let (x, y) = place(point.x, point.y);
                let around = [
                    (x + 12, y - 22, 0.0),
                    (x + 16, y, 0.0),
                    (x - 12, y + 24, 1.0),
                    (x, y - 28, 0.5),
                    (x - 16, y, 1.0),
                    (x - 12, y - 22, 1.0),
                    (x + 12, y + 24, 0.0),
                ];
                labels.write(sheet, &point.label, &around);
            }
        });
        readout::over(svg, &readouts)
    }
}

fn draw_series(sheet: &Sheet, series: &Series, place: &impl Fn(f64, f64) -> Pixel) {
    let Pen { colour, dash, .. } = series.pen;
    let joined = series.points().filter(|point| !point.apart);
    let path: Vec<Pixel> = joined.map(|point| place(point.x, point.y)).collect();
    if !series.is_marked() {
        return sheet.line(decimate(&path), colour, 3, dash);
    }
    if path.len() > 1 {
        sheet.line(path, colour, 4, dash);
    }
    for point in series.points() {
        if let Some((low, high)) = point.interval.filter(|(low, high)| low < high) {
            let (from, to) = (place(point.x, low), place(point.x, high));
            if from == place(point.x, f64::MIN) || to == place(point.x, f64::MAX) {
                // It runs off the plot, so caps would mark ends that are not its own.
                sheet.line(vec![from, to], colour, 2, 0);
            } else if from.1 - to.1 > 16 {
                sheet.whisker(from, to, colour);
            }
        }
        sheet.marker(place(point.x, point.y), series.pen, point.hollow);
    }
}

/// Thins a path of any length without losing a spike.
fn decimate(path: &[Pixel]) -> Vec<Pixel> {
    let mut kept = Vec::new();
    for column in path.chunk_by(|a, b| a.0 / COLUMN == b.0 / COLUMN) {
        let heights = || column.iter().map(|point| point.1).zip(0..);
        if let Some(((_, a), (_, b))) = heights().min().zip(heights().max()) {
            kept.extend([column[usize::min(a, b)], column[usize::max(a, b)]]);
        }
    }
    kept.extend(path.last());
    kept.dedup();
    kept
}

/// Writes labels where they cover nothing that is already there.
struct Labels {
    taken: Vec<(Pixel, Pixel)>,
    left: i32,
    bottom: i32,
}

impl Labels {
    /// Each place is x, y, and how much of the text lies left of x.
    fn write(&mut self, sheet: &Sheet, text: &str, places: &[(i32, i32, f64)]) {
        let width = width_of(text, SMALL_TEXT);
        let mut boxes = places.iter().map(|&(x, y, share)| {
            let left = x - (f64::from(width) * share) as i32;
            ((left, y - 11), (left + width, y + 11))
        });
        let free = boxes.find(|&(from, to)| {
            let inside = from.0 >= self.left && to.0 <= WIDTH && to.1 <= self.bottom;
            let covers =
                |(a, b): &(Pixel, Pixel)| from.0 < b.0 && a.0 < to.0 && from.1 < b.1 && a.1 < to.1;
            inside && !self.taken.iter().any(covers)
        });
        if let Some((from, to)) = free {
            sheet.text(
                text,
                ((from.0 + to.0) / 2, from.1 + 11),
                HPos::Center,
                SMALL_TEXT,
                INK,
            );
            self.taken.push((from, to));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::plots::Point;

    #[test]
    fn the_axis_ends_at_the_tick_beyond_the_points() {
        let points = vec![Point::at(0.0, 0.0), Point::at(1.0, -95.0)];
        let series = Series::new(String::new(), crate::plots::palette::of_series(0), points);
        let measure = || Measure::linear("x", crate::words::Quantity::Number);
        let svg = Lines::new("", measure(), measure(), vec![series]).svg();
        assert!(svg.contains("−100") && !svg.contains("−150"));
    }

    #[test]
    fn thinning_keeps_a_spike_of_one_step() {
        let mut path: Vec<Pixel> = (0..100_000).map(|step| (step / 125, 50)).collect();
        path[61_234].1 = 3;
        let kept = decimate(&path);
        assert!(kept.len() <= 401);
        assert!(kept.contains(&path[61_234]));
    }
}
