//! Geometry that `glam` lacks. It is in `f64` so that only the written numbers are rounded.

use std::f64::consts::{PI, TAU};

use glam::{DAffine2, DVec2};
use physlab_scenarios::engine::Vec2;

/// To a millionth, which hides the noise of arithmetic from the reader of the scenario.
pub fn rounded(number: f64) -> f64 {
    (number * 1e6).round() / 1e6 + 0.0
}

/// The same angle, in (−π, π].
pub fn wrapped(angle: f64) -> f64 {
    PI - (PI - angle).rem_euclid(TAU)
}

/// A length or an angle, as the engine will read it from the scenario.
pub fn measure(number: f64) -> f32 {
    rounded(number) as f32
}

/// As the engine will read it from the scenario.
pub fn as_written(point: DVec2) -> Vec2 {
    Vec2::new(measure(point.x), measure(point.y))
}

/// The same map, but that it keeps the origin where it is.
pub fn linear(map: DAffine2) -> DAffine2 {
    DAffine2::from_mat2(map.matrix2)
}

/// The lower left and upper right corners around the points.
pub fn bounds(points: impl IntoIterator<Item = DVec2>) -> Option<[DVec2; 2]> {
    let corners = points.into_iter().map(|point| [point, point]);
    corners.reduce(|[low, high], [next, _]| [low.min(next), high.max(next)])
}

/// Each point with the next, and the last with the first.
pub fn edges(points: &[DVec2]) -> impl Iterator<Item = (DVec2, DVec2)> {
    (points.iter().copied()).zip(points.iter().copied().cycle().skip(1))
}

/// The convex hull, counter-clockwise, by Andrew's monotone chain.
pub fn hull(points: &[DVec2]) -> Vec<DVec2> {
    let mut sorted = points.to_vec();
    sorted.sort_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
    let mut whole = Vec::new();
    for _ in ["lower", "upper"] {
        let mut half: Vec<DVec2> = Vec::new();
        for &next in &sorted {
            while matches!(half[..], [.., a, b] if (b - a).perp_dot(next - b) <= 0.0) {
                half.pop();
            }
            half.push(next);
        }
        half.pop();
        whole.extend(half);
        sorted.reverse();
    }
    whole
}

/// `count` points, evenly spaced on the unit circle.
pub fn unit_circle(count: usize) -> impl Iterator<Item = DVec2> {
    (0..count).map(move |index| DVec2::from_angle(TAU * index as f64 / count as f64))
}
