//! Turns the shapes of a one-way platform into the lines that a body can land on.

use glam::DVec2;

use crate::geometry::edges;
use crate::level::Part;
use crate::losses::Losses;
use crate::shapes::Shape;

/// An edge that rises by more than this over its width is a side, and no part of the top.
const STEEPEST: f64 = 4.0;

pub fn tops(parts: Vec<Part>, dynamic: bool, losses: &mut Losses) -> Vec<Part> {
    if dynamic {
        losses.approximated(1, "one-way platforms that are dynamic, by solid ones");
        return parts;
    }
    let mut tops = Vec::new();
    for part in parts {
        if part.material.sensor {
            tops.push(part);
            continue;
        }
        let (mut points, closed) = part.shape.boundary();
        points
            .iter_mut()
            .for_each(|point| *point = point.rotate_angle(part.angle));
        let lines = if closed {
            upper_edges(points)
        } else {
            vec![rightwards(points)]
        };
        losses.dropped(
            usize::from(lines.is_empty()),
            "one-way platforms that have no top",
        );
        let top = |line| Part::new(Shape::OneWay(line), part.position, part.material);
        tops.extend(lines.into_iter().map(top));
    }
    tops
}

fn rightwards(mut points: Vec<DVec2>) -> Vec<DVec2> {
    if matches!(points[..], [first, .., last] if last.x < first.x) {
        points.reverse();
    }
    points
}

/// Each run of edges that face upwards, from left to right.
fn upper_edges(mut points: Vec<DVec2>) -> Vec<Vec<DVec2>> {
    // Clockwise, the top runs to the right.
    if edges(&points)
        .map(|(from, to)| from.perp_dot(to))
        .sum::<f64>()
        > 0.0
    {
        points.reverse();
    }
    let is_top = |(from, to): (DVec2, DVec2)| (to.x - from.x) * STEEPEST > (to.y - from.y).abs();
    let side = edges(&points).position(|edge| !is_top(edge));
    points.rotate_left(side.unwrap_or(0));
    let mut lines: Vec<Vec<DVec2>> = Vec::new();
    for (from, to) in edges(&points).filter(|edge| is_top(*edge)) {
        match lines.last_mut() {
            Some(line) if line.last() == Some(&from) => line.push(to),
            _ => lines.push(vec![from, to]),
        }
    }
    lines
}
