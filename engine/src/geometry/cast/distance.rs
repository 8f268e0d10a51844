//! How far apart two convex shapes are.

use crate::base::lanes::Lanes;
use crate::base::math::{Pose, Vec2};
use crate::geometry::{Hull, MAX_VERTICES};

/// A convex shape in its place: all points within `radius` of a polygon, its core.
///
/// The core of a circle is one point. That of a segment is a box of no width, so that its ends have
/// normals too.
#[derive(Clone, Copy)]
pub(crate) struct Convex {
    vertices: [Vec2; MAX_VERTICES],
    /// Of the edge that starts at each vertex.
    normals: [Vec2; MAX_VERTICES],
    count: usize,
    pub radius: f32,
}

/// Where two shapes are nearest, or overlap least.
#[derive(Clone, Copy)]
pub(crate) struct Gap {
    /// Negative for an overlap.
    pub distance: f32,
    /// From A to B.
    pub normal: Vec2,
    /// On A's surface, unless the cores overlap.
    pub point: Vec2,
}

impl Convex {
    pub fn circle(center: Vec2, radius: f32) -> Self {
        Self {
            vertices: [center; MAX_VERTICES],
            normals: [Vec2::ZERO; MAX_VERTICES],
            count: 1,
            radius,
        }
    }

    pub fn new(hull: &Hull, pose: Pose) -> Self {
        Self::of(hull).placed(pose)
    }

    /// In the shape's own coordinates.
    #[inline]
    pub fn of(hull: &Hull) -> Self {
        let (&vertices, count) = hull.shape.padded_vertices();
        let mut convex = Self {
            vertices,
            normals: hull.normals,
            count: count.max(1),
            radius: hull.shape.any_radius(),
        };
        if convex.count == 2 {
            let ([from, to, ..], normal) = (convex.vertices, convex.normals[0]);
            convex.vertices[..4].copy_from_slice(&[from, to, to, from]);
            convex.normals[..4].copy_from_slice(&[normal, normal.left(), -normal, -normal.left()]);
            convex.count = 4;
        }
        convex
    }

    pub fn shifted(mut self, by: Vec2) -> Self {
        for vertex in &mut self.vertices[..self.count] {
            *vertex += by;
        }
        self
    }

    pub fn placed(mut self, pose: Pose) -> Self {
        let vertices = self.vertices[..self.count].iter_mut();
        for (vertex, normal) in vertices.zip(&mut self.normals) {
            (*vertex, *normal) = (pose.apply(*vertex), pose.rotation.apply(*normal));
        }
        self
    }

    /// How far its core reaches from the origin.
    pub fn core_reach(&self) -> f32 {
        let farther = |most: f32, vertex: &Vec2| most.greater(vertex.dot(*vertex));
        self.vertices().iter().fold(0.0, farther).root()
    }

    /// How far its lowest point is above the line through `point` with that normal.
    pub fn height_over(&self, point: Vec2, normal: Vec2) -> f32 {
        let lower = |least: f32, &vertex: &Vec2| least.lesser(normal.dot(vertex - point));
        self.vertices().iter().fold(f32::INFINITY, lower) - self.radius
    }

    /// Touching counts.
    pub fn overlaps(&self, other: &Self) -> bool {
        let radii = self.radius + other.radius;
        // That is enough for most of what a large circle holds.
        let apart = other.vertices[0] - self.vertices[0];
        apart.dot(apart) < radii * radii || {
            let (own, theirs) = (self.best_axis(other).1, other.best_axis(self).1);
            let farthest = own.greater(theirs);
            // Only rounded corners need their distance.
            (farthest <= 0.0 && farthest > f32::NEG_INFINITY)
                || (farthest <= radii && self.gap(other).distance <= 0.0)
        }
    }

    /// A bound on its coordinates, and so on their rounding errors.
    pub fn magnitude(&self) -> f32 {
        let farther = |most: f32, vertex: &Vec2| most.greater(vertex.x.abs() + vertex.y.abs());
        self.vertices().iter().fold(0.0, farther) + self.radius
    }

    fn vertices(&self) -> &[Vec2] {
        &self.vertices[..self.count]
    }

    /// The start and the normal of each. A point has none.
    fn edges(&self) -> impl Iterator<Item = (&Vec2, &Vec2)> {
        let edges = if self.count > 1 { self.count } else { 0 };
        self.vertices[..edges].iter().zip(&self.normals)
    }

    /// The normal of the edge beyond which the other core lies farthest, and how far.
    fn best_axis(&self, other: &Self) -> (Vec2, f32) {
        let mut best = (Vec2::new(0.0, 1.0), f32::NEG_INFINITY);
        for (&start, &normal) in self.edges() {
            let nearer = |least: f32, &vertex: &Vec2| least.lesser(normal.dot(vertex - start));
            let clearance = other.vertices().iter().fold(f32::INFINITY, nearer);
            if clearance > best.1 {
                best = (normal, clearance);
            }
        }
        best
    }

    /// The most by which another shape lies beyond one and the same edge in both of two poses.
    pub fn gap_to_both(&self, other: &Self, poses: [Pose; 2]) -> f32 {
        let mut best = f32::NEG_INFINITY;
        for (&start, &normal) in self.edges() {
            let clearance = |pose: Pose| {
                let seen = pose.rotation.undo(normal);
                let nearer = |least: f32, &vertex: &Vec2| least.lesser(seen.dot(vertex));
                normal.dot(pose.position - start)
                    + other.vertices().iter().fold(f32::INFINITY, nearer)
            };
            best = best.greater(clearance(poses[0]).lesser(clearance(poses[1])));
        }
        best - (self.radius + other.radius)
    }

    /// Of all this core's edges and the other's vertices, the nearest point of each, and the square
    /// of their distance.
    fn nearest_to_vertices(&self, other: &Self) -> ([Vec2; 2], f32) {
        let mut nearest = ([Vec2::ZERO; 2], f32::INFINITY);
        let mut start = self.vertices[self.count - 1];
        for &end in self.vertices() {
            let edge = end - start;
            let squared_length = edge.dot(edge);
            for &vertex in other.vertices() {
                let along = edge.dot(vertex - start);
                let point = match along {
                    ..=0.0 => start,
                    _ if along >= squared_length => end,
                    _ => start + edge * (along / squared_length),
                };
                let squared = (vertex - point).dot(vertex - point);
                if squared < nearest.1 {
                    nearest = ([point, vertex], squared);
                }
            }
            start = end;
        }
        nearest
    }

    /// The separating axes give the answer where the cores overlap or an edge faces the other
    /// shape. Else two corners are nearest.
    pub fn gap(&self, other: &Self) -> Gap {
        let (own, theirs) = (self.best_axis(other), other.best_axis(self));
        let (mut normal, mut distance) = if theirs.1 > own.1 {
            (-theirs.0, theirs.1)
        } else {
            own
        };
        let mut nearest = self.nearest_to_vertices(other);
        if other.count > 1 {
            let ([on_other, vertex], squared) = other.nearest_to_vertices(self);
            if squared < nearest.1 {
                nearest = ([vertex, on_other], squared);
            }
        }
        let [point, opposite] = nearest.0;
        let two_points = self.count == 1 && other.count == 1;
        if distance > 0.0 || two_points {
            // An edge's normal is exact, where the direction between two near points is noise.
            let noise = 4.0 * f32::EPSILON * (point.x.abs() + point.y.abs() + distance);
            match (opposite - point).direction() {
                Some(corners) if two_points || corners.1 > distance + noise => {
                    (normal, distance) = corners;
                }
                _ => distance = distance.greater(0.0),
            }
        }
        Gap {
            distance: distance - (self.radius + other.radius),
            normal,
            point: point + normal * self.radius,
        }
    }
}
