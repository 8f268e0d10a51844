//! The overlap of two shapes at their present poses.
//!
//! A peer's own separations date from before its step, or from an earlier step if the manifold was
//! recycled. physlab reports penetration after the step, so the peers are measured there too.

use physlab_scenarios::engine::{Pose, Vec2};

/// A convex shape in the world: the hull of its points, grown by a radius.
pub(crate) struct ConvexShape {
    points: [Vec2; 8],
    count: usize,
    radius: f32,
}

impl ConvexShape {
    /// Up to eight points at `pose`: one for a circle, two for a segment or a capsule.
    pub fn new(pose: Pose, local: impl IntoIterator<Item = Vec2>, radius: f32) -> Self {
        let mut shape = Self {
            points: [Vec2::ZERO; 8],
            count: 0,
            radius,
        };
        for (point, local) in shape.points.iter_mut().zip(local) {
            *point = pose.apply(local);
            shape.count += 1;
        }
        shape
    }

    pub fn area(&self) -> f32 {
        let points = &self.points[..self.count];
        let edges = points.iter().zip(points.iter().cycle().skip(1));
        let share = |(&from, &to): (&Vec2, &Vec2)| {
            0.5 * (from - points[0]).cross(to - from) + self.radius * (to - from).length()
        };
        edges.map(share).sum::<f32>() + core::f32::consts::PI * self.radius * self.radius
    }

    /// The shortest move that parts the two, or 0 if they are apart.
    pub fn overlap(&self, other: &Self) -> f32 {
        let axes = self.axes(other).chain(other.axes(self));
        let least = axes
            .filter(|axis| axis.dot(*axis) > 0.0)
            .map(|axis| self.overlap_along(other, axis))
            .reduce(f32::min);
        // Only concentric circles have no axis.
        least.unwrap_or(self.radius + other.radius).max(0.0)
    }

    /// The edge normals and, where corners are round, the directions from them to the other's.
    fn axes(&self, other: &Self) -> impl Iterator<Item = Vec2> {
        let points = &self.points[..self.count];
        let normals = (0..self.count).map(|index| {
            let edge = points[(index + 1) % points.len()] - points[index];
            Vec2::new(edge.y, -edge.x)
        });
        let round = if self.radius > 0.0 { points } else { &[] };
        let towards = |&from: &Vec2| other.points[..other.count].iter().map(move |&to| to - from);
        normals.chain(round.iter().flat_map(towards))
    }

    fn overlap_along(&self, other: &Self, axis: Vec2) -> f32 {
        // Measured from a nearby point, so that distance from the origin costs no precision.
        let span = |shape: &Self| {
            let along = shape.points[..shape.count]
                .iter()
                .map(|&point| (point - self.points[0]).dot(axis));
            along.fold((f32::INFINITY, f32::NEG_INFINITY), |(low, high), at| {
                (low.min(at), high.max(at))
            })
        };
        let ((low, high), (other_low, other_high)) = (span(self), span(other));
        (high - other_low).min(other_high - low) / axis.length() + self.radius + other.radius
    }
}

#[cfg(test)]
mod tests {
    use physlab_scenarios::engine::Rotation;

    use super::*;

    fn at(x: f32, y: f32, angle: f32) -> Pose {
        Pose {
            position: Vec2::new(x, y),
            rotation: Rotation::from_angle(angle),
        }
    }

    fn square(pose: Pose) -> ConvexShape {
        let corners = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)];
        ConvexShape::new(pose, corners.map(|(x, y)| Vec2::new(x, y)), 0.0)
    }

    fn circle(pose: Pose, radius: f32) -> ConvexShape {
        ConvexShape::new(pose, [Vec2::ZERO], radius)
    }

    fn capsule(pose: Pose, radius: f32) -> ConvexShape {
        ConvexShape::new(pose, [Vec2::new(-5.0, 0.0), Vec2::new(5.0, 0.0)], radius)
    }

    #[test]
    fn overlaps_are_those_of_geometry() {
        let origin = at(0.0, 0.0, 0.0);

        let cases = [
            (square(origin), square(at(0.3, 1.9, 0.0)), 0.1),
            (square(origin), square(at(2.5, 0.0, 0.0)), 0.0),
            (
                square(origin),
                square(at(2.0, 0.0, core::f32::consts::FRAC_PI_4)),
                2f32.sqrt() - 1.0,
            ),
            (square(origin), circle(at(1.3, 1.4, 0.0), 0.7), 0.2),
            (square(origin), circle(at(0.0, 0.9, 0.0), 0.5), 0.6),
            (circle(origin, 1.0), circle(at(0.9, 1.2, 0.0), 1.0), 0.5),
            (circle(origin, 1.0), circle(origin, 0.5), 1.5),
            (capsule(origin, 0.5), capsule(at(10.3, 0.4, 0.0), 0.2), 0.2),
            (capsule(origin, 0.0), square(at(0.0, -0.75, 0.0)), 0.25),
        ];
        for (index, (a, b, expected)) in cases.iter().enumerate() {
            for overlap in [a.overlap(b), b.overlap(a)] {
                assert!((overlap - expected).abs() < 1e-5, "case {index}: {overlap}");
            }
        }
    }
}
