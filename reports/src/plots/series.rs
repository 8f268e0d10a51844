//! What a line plot shows.

use super::palette::Pen;
use super::scale::plottable;

/// Beyond this many points in a series, markers would hide the line.
const MOST_MARKERS: usize = 30;

#[derive(Clone, Debug, Default)]
pub(crate) struct Point {
    pub x: f64,
    pub y: f64,
    /// Bounds on `y`.
    pub interval: Option<(f64, f64)>,
    /// Written beside the point, if there is room.
    pub label: String,
    pub hollow: bool,
    pub unmarked: bool,
    /// Whether the series' line passes it by.
    pub apart: bool,
}

impl Point {
    pub fn at(x: f64, y: f64) -> Self {
        Self {
            x,
            y,
            ..Self::default()
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Series {
    pub label: String,
    pub pen: Pen,
    /// In order of x.
    pub points: Vec<Point>,
}

impl Series {
    pub fn new(
        label: impl Into<String>,
        pen: Pen,
        points: impl IntoIterator<Item = Point>,
    ) -> Self {
        Self {
            label: label.into(),
            pen,
            points: points.into_iter().collect(),
        }
    }

    pub(super) fn points(&self) -> impl Iterator<Item = &Point> {
        self.points
            .iter()
            .filter(|point| plottable(point.x) && plottable(point.y))
    }

    pub(super) fn is_marked(&self) -> bool {
        let few = self.points().nth(MOST_MARKERS).is_none();
        (few || self.is_scatter()) && !self.points().all(|point| point.unmarked)
    }

    pub(super) fn is_scatter(&self) -> bool {
        self.points().all(|point| point.apart)
    }
}
