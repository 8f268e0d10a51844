//! Unseen shapes over a plot, each with a tooltip that gives the values under it.

use super::scale::Measure;
use super::series::{Point, Series};
use super::sheet::Pixel;
use crate::words::{self, Quantity, escape_markup};

/// A strip of a line plot is at least this wide.
const STRIP: i32 = 16;
/// How far from a lone point its tooltip reaches.
const REACH: i32 = 18;

/// A shape between two corners, with a line of its tooltip for each of the `texts`.
pub(super) fn shape((x, y): Pixel, (to_x, to_y): Pixel, texts: &[String]) -> String {
    let (width, height) = (to_x - x, to_y - y);
    let texts: Vec<String> = texts.iter().map(|text| escape_markup(text)).collect();
    format!(
        "<rect class=\"readout\" x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{height}\" \
         fill=\"none\" pointer-events=\"all\"><title>{}</title></rect>\n",
        texts.join("\n")
    )
}

/// The chart, with these shapes on top.
pub(super) fn over(mut svg: String, shapes: &str) -> String {
    svg.insert_str(svg.rfind("</svg>").expect("a chart is closed"), shapes);
    svg
}

/// Those of a line plot. `place` gives a point's pixel, and the corners are those of the axes.
pub(super) fn shapes(
    all: &[Series],
    [x_axis, y_axis]: [&Measure; 2],
    place: impl Fn(f64, f64) -> Pixel,
    corners: [Pixel; 2],
) -> String {
    let [(left, top), (right, bottom)] = corners;
    let mut svg = String::new();
    let across = |point: &Point| match x_axis.quantity {
        _ if !x_axis.names.is_empty() => words::clip(&x_axis.names[point.x as usize - 1], 60),
        Quantity::Count | Quantity::Number => format!("{} {}", x_axis.name, words::exact(point.x)),
        quantity => format!("{} {}", x_axis.name, quantity.show(point.x)),
    };
    let value = |name: &str, point: &Point| {
        let (name, value) = (words::clip(name, 60), y_axis.quantity.show(point.y));
        format!("{name}: {value}")
    };

    if all.iter().any(|series| series.is_scatter()) {
        let scattered = all.iter().filter(|series| series.is_scatter());
        for (series, point) in scattered.flat_map(|it| it.points().map(move |point| (it, point))) {
            let (x, y) = place(point.x, point.y);
            let name = format!("{} {}", series.label, point.label);
            let texts = vec![value(&name, point), across(point)];
            svg += &shape((x - REACH, y - REACH), (x + REACH, y + REACH), &texts);
        }
        return svg;
    }

    // A strip reads at its highest point, so that a spike can be read.
    let mut peaks = std::collections::BTreeMap::new();
    for point in all.iter().flat_map(|series| series.points()) {
        let x = place(point.x, point.y).0;
        let peak: &mut (i32, &Point) = peaks.entry(x / STRIP).or_insert((x, point));
        if point.y > peak.1.y {
            *peak = (x, point);
        }
    }
    let peaks: Vec<_> = peaks.into_values().collect();
    let mut from = left;
    for (index, &(x, peak)) in peaks.iter().enumerate() {
        let to = peaks.get(index + 1).map_or(right, |next| (x + next.0) / 2);
        let values = all.iter().filter_map(|series| {
            let at = series.points.partition_point(|point| point.x < peak.x);
            let point = series.points.get(at).filter(|point| point.x == peak.x)?;
            Some(value(&series.label, point))
        });
        let texts: Vec<_> = [across(peak)].into_iter().chain(values).collect();
        svg += &shape((from, top), (to, bottom), &texts);
        from = to;
    }
    svg
}
