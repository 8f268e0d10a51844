//! Joins segments into chains, which are shorter to read and have no corners for a peer to catch on.

use physlab_scenarios::engine::{Figure, Part, Shape, Vec2};

/// The points of an open line, and whether it is solid from both sides.
fn line(figure: &Figure) -> Option<(&[Vec2], bool)> {
    let is_segment = |shape: &Shape| shape.vertices().len() == 2 && shape.rounding() == 0.0;
    match figure {
        Figure::Chain {
            points,
            closed: false,
            two_sided,
        } => Some((points, *two_sided)),
        Figure::Convex(shape) if is_segment(shape) => Some((shape.vertices(), true)),
        _ => None,
    }
}

/// Makes one chain of each run of like segments that follow on. The pieces and their order stay.
pub fn join(parts: Vec<Part>) -> Vec<Part> {
    let rest = |it: &Part| {
        let material = [
            it.friction,
            it.restitution,
            it.surface_speed,
            it.rolling_resistance,
        ];
        (it.pose, material, it.filter, it.sensor)
    };
    let follows = |first: &Part, second: &Part| {
        let lines = line(&first.figure).zip(line(&second.figure));
        rest(first) == rest(second)
            && lines.is_some_and(|(a, b)| a.1 == b.1 && a.0.last() == b.0.first())
    };
    let one = |run: &[Part]| {
        let mut part = run[0].clone();
        if let Some((first, two_sided)) = line(&part.figure).filter(|_| run.len() > 1) {
            let lines = run.iter().filter_map(|part| line(&part.figure));
            let mut points = vec![first[0]];
            points.extend(lines.flat_map(|(points, _)| &points[1..]));
            let closed = points.len() > 3 && points.first() == points.last();
            points.truncate(points.len() - usize::from(closed));
            part.figure = Figure::Chain {
                points,
                closed,
                two_sided,
            };
        }
        part
    };
    parts.chunk_by(follows).map(one).collect()
}
