//! Makes shapes that every engine accepts out of what people draw.

use glam::{DVec2, dvec2};
use physlab_scenarios::engine::{self, Compound, Figure, Vec2};

use crate::geometry::{self, as_written, measure, rounded};
use crate::losses::Losses;

/// Box2D takes no edge shorter than 5 mm, and no corner that stands out by less.
const SHORTEST_EDGE: f64 = 0.0051;
/// Points nearer than this are one point that was written twice.
const SAME_POINT: f64 = 1e-5;
const TOO_SMALL: &str = "shapes of no size";

/// A shape as a scenario spells it. The engine's own no longer knows that it was a box, and is too
/// coarse to tell whether two tiles meet.
#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    Circle {
        radius: f64,
    },
    Box {
        size: DVec2,
    },
    Capsule {
        ends: [DVec2; 2],
        radius: f64,
    },
    Segment {
        ends: [DVec2; 2],
    },
    /// Convex, of 8 points at most.
    Polygon(Vec<DVec2>),
    Outline(Vec<DVec2>),
    /// Solid from both sides.
    Chain {
        points: Vec<DVec2>,
        closed: bool,
    },
    /// A chain from left to right, which is solid only from above.
    OneWay(Vec<DVec2>),
}

impl Shape {
    /// The engine's form of a convex shape without round ends.
    pub fn convex(&self) -> Option<engine::Shape> {
        match self {
            Self::Circle { radius } => engine::Shape::circle(measure(*radius)).ok(),
            Self::Box { size } => {
                let Vec2 { x, y } = as_written(*size);
                engine::Shape::rectangle(x, y).ok()
            }
            Self::Polygon(points) => engine::Shape::polygon(&all_as_written(points)).ok(),
            Self::Capsule { .. }
            | Self::Segment { .. }
            | Self::Outline(_)
            | Self::Chain { .. }
            | Self::OneWay(_) => None,
        }
    }

    pub fn has_area(&self) -> bool {
        !matches!(
            self,
            Self::Segment { .. } | Self::Chain { .. } | Self::OneWay(_)
        )
    }

    pub fn point_count(&self) -> usize {
        match self {
            Self::Polygon(points)
            | Self::Outline(points)
            | Self::Chain { points, .. }
            | Self::OneWay(points) => points.len(),
            Self::Circle { .. }
            | Self::Box { .. }
            | Self::Capsule { .. }
            | Self::Segment { .. } => 1,
        }
    }

    /// Points along its boundary, and whether the last joins the first.
    pub fn boundary(&self) -> (Vec<DVec2>, bool) {
        let around = |centres: &[DVec2], radius: f64| -> Vec<DVec2> {
            let ring = |&centre| geometry::unit_circle(16).map(move |unit| centre + unit * radius);
            geometry::hull(&centres.iter().flat_map(ring).collect::<Vec<_>>())
        };
        match self {
            Self::Circle { radius } => (around(&[DVec2::ZERO], *radius), true),
            Self::Box { size } => (corners(*size).to_vec(), true),
            Self::Capsule { ends, radius } => (around(ends, *radius), true),
            Self::Segment { ends } => (ends.to_vec(), false),
            Self::Polygon(points) | Self::Outline(points) => (points.clone(), true),
            Self::Chain { points, closed } => (points.clone(), *closed),
            Self::OneWay(points) => (points.clone(), false),
        }
    }
}

/// Of a box around the origin, counter-clockwise.
pub fn corners(size: DVec2) -> [DVec2; 4] {
    [(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)].map(|(x, y)| dvec2(x, y) * size)
}

/// A circle or a box, unless it has no size.
pub fn sized(shape: Shape, losses: &mut Losses) -> Option<Shape> {
    let valid = shape.convex().is_some();
    losses.dropped(usize::from(!valid), TOO_SMALL);
    valid.then_some(shape)
}

/// A filled polygon. Only a body that is not dynamic can have a chain.
pub fn polygon(points: &[DVec2], dynamic: bool, losses: &mut Losses) -> Vec<Shape> {
    let points = straightened(welded(points, true, losses), losses);
    if let Some(shape) = filled(&points) {
        return vec![shape];
    }
    let hull = geometry::hull(&points);
    match filled(&hull) {
        Some(hull) if dynamic => {
            losses.approximated(1, "polygons that cross themselves, by their convex hulls");
            vec![hull]
        }
        Some(_) => {
            losses.approximated(1, "polygons that cross themselves, by their edges");
            vec![Shape::Chain {
                points,
                closed: true,
            }]
        }
        // All its points lie on one line.
        None => line(&hull, false, dynamic, losses),
    }
}

/// A line through the points. It is closed, too, if it ends where it starts.
pub fn line(points: &[DVec2], closed: bool, dynamic: bool, losses: &mut Losses) -> Vec<Shape> {
    let returns =
        matches!(points, [first, _, _, .., last] if (*first - *last).length() < SHORTEST_EDGE);
    let closed = closed || returns;
    let points = welded(points, closed, losses);
    match points[..] {
        [] | [_] => {
            losses.dropped(1, TOO_SMALL);
            Vec::new()
        }
        [from, to] => vec![Shape::Segment { ends: [from, to] }],
        _ if dynamic => {
            let edges = geometry::edges(&points).take(points.len() - usize::from(!closed));
            edges
                .map(|(from, to)| Shape::Segment { ends: [from, to] })
                .collect()
        }
        _ => vec![Shape::Chain { points, closed }],
    }
}

/// The simplest shape that fills a polygon which does not cross itself.
fn filled(points: &[DVec2]) -> Option<Shape> {
    let [low, high] = geometry::bounds(points.iter().copied())?;
    let convex = Shape::Polygon(points.to_vec());
    if convex.convex().is_some() {
        let size = high - low;
        let has = |corner: &DVec2| {
            points
                .iter()
                .any(|point| (*point - *corner).length() < SAME_POINT)
        };
        let is_box = points.len() == 4 && corners(size).iter().all(has);
        return Some(if is_box { Shape::Box { size } } else { convex });
    }
    let outline = engine::Part::new(Figure::Outline(all_as_written(points)));
    Compound::new(vec![outline]).ok()?;
    Some(Shape::Outline(points.to_vec()))
}

/// Without the points that are too near the one before.
fn welded(points: &[DVec2], closed: bool, losses: &mut Losses) -> Vec<DVec2> {
    let mut moved = false;
    let mut merges = |a: DVec2, b: DVec2| {
        let gap = (a - b).length();
        moved |= (SAME_POINT..SHORTEST_EDGE).contains(&gap);
        gap < SHORTEST_EDGE
    };
    let mut points: Vec<DVec2> = points.iter().map(|point| point.map(rounded)).collect();
    points.dedup_by(|next, kept| merges(*next, *kept));
    while closed && matches!(points[..], [first, .., last] if merges(first, last)) {
        points.pop();
    }
    losses.approximated(
        usize::from(moved),
        "shapes with points under 5 mm apart, which were merged",
    );
    points
}

/// Without the corners that are nearly straight.
fn straightened(mut points: Vec<DVec2>, losses: &mut Losses) -> Vec<DVec2> {
    let mut moved = false;
    loop {
        let count = points.len();
        let mut keep = vec![true; count];
        let mut left = count;
        for index in 0..count {
            let (before, after) = ((index + count - 1) % count, (index + 1) % count);
            let (chord, corner) = (
                points[after] - points[before],
                points[index] - points[before],
            );
            let height = chord.perp_dot(corner).abs() / chord.length();
            let is_between = (0.0..=chord.dot(chord)).contains(&chord.dot(corner));
            // Neighbours never go in one pass, so that a fine curve is thinned evenly.
            if height < SHORTEST_EDGE && is_between && keep[before] && keep[after] && left > 2 {
                (keep[index], left) = (false, left - 1);
                moved |= height > SAME_POINT;
            }
        }
        if left == count {
            losses.approximated(
                usize::from(moved),
                "polygons with corners under 5 mm deep, which were straightened",
            );
            return points;
        }
        let mut keep = keep.into_iter();
        points.retain(|_| keep.next() == Some(true));
    }
}

fn all_as_written(points: &[DVec2]) -> Vec<Vec2> {
    points.iter().copied().map(as_written).collect()
}
