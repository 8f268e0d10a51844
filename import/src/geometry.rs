//! Points and maps of the plane, in `f64` so that only the written numbers are rounded.

use std::f64::consts::{PI, TAU};
use std::ops::{Add, Mul, Sub};

use physlab_scenarios::engine::Vec2;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

pub const ZERO: Point = point(0.0, 0.0);

pub const fn point(x: f64, y: f64) -> Point {
    Point { x, y }
}

/// To a millionth, which hides the noise of arithmetic from the reader of the scenario.
pub fn rounded(number: f64) -> f64 {
    (number * 1e6).round() / 1e6 + 0.0
}

/// The same angle, in (−π, π].
pub fn wrapped(angle: f64) -> f64 {
    PI - (PI - angle).rem_euclid(TAU)
}

impl Point {
    pub fn dot(self, other: Self) -> f64 {
        self.x * other.x + self.y * other.y
    }

    pub fn cross(self, other: Self) -> f64 {
        self.x * other.y - self.y * other.x
    }

    pub fn length(self) -> f64 {
        self.x.hypot(self.y)
    }

    pub fn turned(self, angle: f64) -> Self {
        Affine::rotation(angle).vector(self)
    }

    pub fn rounded(self) -> Self {
        point(rounded(self.x), rounded(self.y))
    }

    /// As the engine will read it from the scenario.
    pub fn as_written(self) -> Vec2 {
        Vec2::new(rounded(self.x) as f32, rounded(self.y) as f32)
    }
}

impl Add for Point {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        point(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Point {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        point(self.x - other.x, self.y - other.y)
    }
}

impl Mul<f64> for Point {
    type Output = Self;
    fn mul(self, factor: f64) -> Self {
        point(self.x * factor, self.y * factor)
    }
}

/// Takes the unit vectors to `x` and `y`, and the origin to `origin`.
#[derive(Clone, Copy, Debug)]
pub struct Affine {
    pub x: Point,
    pub y: Point,
    pub origin: Point,
}

impl Affine {
    pub const IDENTITY: Self = Self::scale(1.0, 1.0);

    pub const fn linear(x: Point, y: Point) -> Self {
        Self { x, y, origin: ZERO }
    }

    pub const fn scale(x: f64, y: f64) -> Self {
        Self::linear(point(x, 0.0), point(0.0, y))
    }

    pub fn rotation(angle: f64) -> Self {
        let (sin, cos) = angle.sin_cos();
        Self::linear(point(cos, sin), point(-sin, cos))
    }

    pub fn shift(origin: Point) -> Self {
        Self {
            origin,
            ..Self::IDENTITY
        }
    }

    pub fn vector(&self, vector: Point) -> Point {
        self.x * vector.x + self.y * vector.y
    }

    pub fn point(&self, point: Point) -> Point {
        self.origin + self.vector(point)
    }
}

/// `a * b` does `b` first.
impl Mul for Affine {
    type Output = Self;
    fn mul(self, first: Self) -> Self {
        Self {
            x: self.vector(first.x),
            y: self.vector(first.y),
            origin: self.point(first.origin),
        }
    }
}

/// The lower left and upper right corners around the points.
pub fn bounds(points: impl IntoIterator<Item = Point>) -> Option<[Point; 2]> {
    let corners = points.into_iter().map(|point| [point, point]);
    corners.reduce(|[low, high], [next, _]| {
        [
            point(low.x.min(next.x), low.y.min(next.y)),
            point(high.x.max(next.x), high.y.max(next.y)),
        ]
    })
}

/// Each point with the next, and the last with the first.
pub fn edges(points: &[Point]) -> impl Iterator<Item = (Point, Point)> {
    (points.iter().copied()).zip(points.iter().copied().cycle().skip(1))
}

/// The convex hull, counter-clockwise, by Andrew's monotone chain.
pub fn hull(points: &[Point]) -> Vec<Point> {
    let mut sorted = points.to_vec();
    sorted.sort_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
    let mut whole = Vec::new();
    for _ in ["lower", "upper"] {
        let mut half: Vec<Point> = Vec::new();
        for &next in &sorted {
            while matches!(half[..], [.., a, b] if (b - a).cross(next - b) <= 0.0) {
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
pub fn unit_circle(count: usize) -> impl Iterator<Item = Point> {
    (0..count).map(move |index| point(1.0, 0.0).turned(TAU * index as f64 / count as f64))
}
