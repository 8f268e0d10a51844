//! The signed distance between two convex shapes.
//!
//! It shares no code with any engine's collision, since it is what that is judged by.

use physlab_engine::{Pose, Shape, Vec2};

/// A convex shape in the world: all that is within a radius of a point, a line or a polygon.
#[derive(Clone, Copy)]
pub(super) struct Convex {
    points: [Vec2; 8],
    count: usize,
    radius: f32,
    pub bounds: Bounds,
}

#[derive(Clone, Copy)]
pub(super) struct Bounds {
    pub min: Vec2,
    pub max: Vec2,
}

impl Bounds {
    pub fn union(self, other: Self) -> Self {
        Self {
            min: Vec2::new(self.min.x.min(other.min.x), self.min.y.min(other.min.y)),
            max: Vec2::new(self.max.x.max(other.max.x), self.max.y.max(other.max.y)),
        }
    }

    pub fn is_within(&self, reach: f32, other: &Self) -> bool {
        self.min.x - reach <= other.max.x
            && other.min.x - reach <= self.max.x
            && self.min.y - reach <= other.max.y
            && other.min.y - reach <= self.max.y
    }
}

impl Convex {
    /// The shape, which lies at `on_body` on a body that lies at `body`.
    pub fn new(shape: &Shape, on_body: Pose, body: Pose) -> Self {
        let (vertices, radius) = match shape.radius() {
            Some(radius) => (&[Vec2::ZERO][..], radius),
            None => (shape.vertices(), shape.rounding()),
        };
        let mut points = [Vec2::ZERO; 8];
        for (point, &vertex) in points.iter_mut().zip(vertices) {
            *point = body.apply(on_body.apply(vertex));
        }
        let around = |point: &Vec2| Bounds {
            min: *point - Vec2::new(radius, radius),
            max: *point + Vec2::new(radius, radius),
        };
        let count = vertices.len();
        let bounds = points[..count].iter().map(around);
        Self {
            bounds: bounds.fold(around(&points[0]), Bounds::union),
            points,
            count,
            radius,
        }
    }

    pub fn points(&self) -> &[Vec2] {
        &self.points[..self.count]
    }

    /// Counter-clockwise. A line has two, and a point has one of no length.
    fn edges(&self) -> impl Iterator<Item = (Vec2, Vec2)> {
        (0..self.count).map(|index| (self.points[index], self.points[(index + 1) % self.count]))
    }

    /// How far the hindmost point is in front of the line through `origin` with this normal.
    pub fn height_over(&self, origin: Vec2, normal: Vec2) -> f32 {
        let heights = self.points().iter().map(|&at| normal.dot(at - origin));
        heights.fold(f32::INFINITY, f32::min) - self.radius
    }

    /// The distance, and the direction from `self` to `other`. If they overlap the distance is
    /// negative, and as long as the shortest move that parts them.
    pub fn distance(&self, other: &Self) -> (f32, Vec2) {
        let (ours, theirs) = (self.widest_gap(other), other.widest_gap(self));
        let widest = match (ours, theirs.map(|(gap, normal)| (gap, normal * -1.0))) {
            (Some(ours), Some(theirs)) if theirs.0 > ours.0 => Some(theirs),
            (ours, theirs) => ours.or(theirs),
        };
        let radii = self.radius + other.radius;
        // While the cores overlap, the separating axes are exact. Otherwise corners may be nearest.
        if let Some((gap, normal)) = widest.filter(|(gap, _)| gap + radii < 0.0) {
            return (gap, normal);
        }
        let (ours, theirs) = (self.offset_to(other), other.offset_to(self) * -1.0);
        let shortest = match ours.dot(ours) <= theirs.dot(theirs) {
            true => ours,
            false => theirs,
        };
        let direction = unit(shortest).or(widest.map(|(_, normal)| normal));
        (shortest.length() - radii, direction.unwrap_or_default())
    }

    /// The widest gap between one of this shape's faces and the other shape, with that face's normal.
    fn widest_gap(&self, other: &Self) -> Option<(f32, Vec2)> {
        let gaps = self.edges().filter_map(|(from, to)| {
            let normal = left_normal(to, from)?;
            Some((other.height_over(from, normal) - self.radius, normal))
        });
        gaps.max_by(|a, b| a.0.total_cmp(&b.0))
    }

    /// The shortest way from an edge of this core to a corner of the other.
    fn offset_to(&self, other: &Self) -> Vec2 {
        let mut shortest = Vec2::new(f32::INFINITY, 0.0);
        for (from, to) in self.edges() {
            let edge = to - from;
            for &point in other.points() {
                let share = (point - from).dot(edge) / edge.dot(edge).max(f32::MIN_POSITIVE);
                let offset = point - from - edge * share.clamp(0.0, 1.0);
                if offset.dot(offset) < shortest.dot(shortest) {
                    shortest = offset;
                }
            }
        }
        shortest
    }
}

fn unit(vector: Vec2) -> Option<Vec2> {
    let length = vector.length();
    (length > 0.0).then(|| vector * (1.0 / length))
}

pub(super) fn left_normal(from: Vec2, to: Vec2) -> Option<Vec2> {
    unit(Vec2::new(from.y - to.y, to.x - from.x))
}
