//! Manifolds of two polygons, by separating axes and clipping. A segment is a polygon of two edges.

use super::{Manifold, Source};
use crate::base::lanes::Lanes;
use crate::geometry::Hull;
use crate::geometry::MAX_VERTICES;
use crate::{Pose, Vec2};

/// The share of the thinner shape's thickness by which the two may shift before they are clipped
/// again.
const SLACK: f32 = 0.02;
/// By what share of the slack B's edge must be the better axis, so that rounding does not decide.
pub(super) const PREFERENCE: f32 = 0.02;

/// Edges that face each other over less than this share of the slack only graze. However large
/// the shapes, a lap of more than the second share of the contact margin bears load.
const GRAZE: (f32, f32) = (0.1, 0.25);

/// The lengths by which two polygons are clipped.
#[derive(Clone, Copy)]
pub(crate) struct Tolerances {
    pub slack: f32,
    graze: f32,
    /// How far the reference edge is taken to go on past its ends.
    pub overrun: f32,
}

impl Tolerances {
    pub fn of(a: &Hull, b: &Hull, margin: f32) -> Self {
        let slack = SLACK * a.thickness.lesser(b.thickness);
        let graze = (GRAZE.0 * slack).lesser(GRAZE.1 * margin);
        Self {
            slack,
            graze,
            overrun: 0.0,
        }
    }
}

/// The corners of a polygon and the normals of its edges, in the coordinates of shape A.
#[derive(Clone, Copy)]
pub(crate) struct Polygon<'a> {
    vertices: &'a [Vec2],
    normals: &'a [Vec2],
}

impl<'a> Polygon<'a> {
    pub fn of(hull: &'a Hull) -> Self {
        let vertices = hull.shape.vertices();
        Self {
            vertices,
            normals: &hull.normals[..vertices.len()],
        }
    }

    fn ends(&self, edge: usize) -> (Vec2, Vec2) {
        (
            self.vertices[edge],
            *self.vertices.get(edge + 1).unwrap_or(&self.vertices[0]),
        )
    }

    /// How far the other polygon lies beyond an edge.
    pub fn clearance(&self, edge: usize, other: &Self) -> f32 {
        let (normal, start) = (self.normals[edge], self.vertices[edge]);
        other.vertices.iter().fold(f32::INFINITY, |least, &vertex| {
            least.lesser(normal.dot(vertex - start))
        })
    }

    /// The edge that separates best, unless one separates by more than the margin.
    #[inline]
    pub(super) fn best_axis(&self, other: &Self, margin: f32) -> Option<(usize, f32)> {
        let mut best = (0, f32::NEG_INFINITY);
        for edge in 0..self.vertices.len() {
            let clearance = self.clearance(edge, other);
            if clearance > margin {
                return None;
            }
            if clearance > best.1 {
                best = (edge, clearance);
            }
        }
        Some(best)
    }

    /// The edge that faces most squarely against a normal, of the two at the deepest corner.
    fn facing(&self, normal: Vec2) -> usize {
        let mut deepest = (0, f32::INFINITY);
        for (corner, vertex) in self.vertices.iter().enumerate() {
            let height = normal.dot(*vertex);
            if height < deepest.1 {
                deepest = (corner, height);
            }
        }
        let (after, before) = (
            deepest.0,
            deepest.0.checked_sub(1).unwrap_or(self.vertices.len() - 1),
        );
        if normal.dot(self.normals[before]) < normal.dot(self.normals[after]) {
            before
        } else {
            after
        }
    }
}

/// A polygon carried into another shape's coordinates.
pub(crate) struct TransformedPolygon {
    vertices: [Vec2; MAX_VERTICES],
    normals: [Vec2; MAX_VERTICES],
    count: usize,
}

impl TransformedPolygon {
    #[inline(always)]
    pub fn new(hull: &Hull, pose: Pose) -> Self {
        let zeros = [Vec2::ZERO; MAX_VERTICES];
        let mut transformed = Self {
            vertices: zeros,
            normals: zeros,
            count: hull.shape.vertices().len(),
        };
        for (index, &vertex) in hull.shape.vertices().iter().enumerate() {
            transformed.vertices[index] = pose.apply(vertex);
            transformed.normals[index] = pose.rotation.apply(hull.normals[index]);
        }
        transformed
    }

    pub fn polygon(&self) -> Polygon<'_> {
        Polygon {
            vertices: &self.vertices[..self.count],
            normals: &self.normals[..self.count],
        }
    }
}

pub(crate) fn against_polygon(
    hull_a: &Hull,
    hull_b: &Hull,
    pose: Pose,
    margin: f32,
) -> Option<Manifold> {
    let transformed = TransformedPolygon::new(hull_b, pose);
    let (a, b) = (Polygon::of(hull_a), transformed.polygon());
    let (edge_a, clearance_a) = a.best_axis(&b, margin)?;
    let (edge_b, clearance_b) = b.best_axis(&a, margin)?;
    let tolerances @ Tolerances { slack, graze, .. } = Tolerances::of(hull_a, hull_b, margin);
    let prefer_b = clearance_b > clearance_a + PREFERENCE * slack;
    for on_b in [prefer_b, !prefer_b] {
        let (edge, clearance) = if on_b {
            (edge_b, clearance_b)
        } else {
            (edge_a, clearance_a)
        };
        // The second choice is taken only if it is as good an axis.
        if clearance + 2.0 * PREFERENCE * slack >= clearance_a.greater(clearance_b)
            && let Some(manifold) =
                clip(&a, &b, edge, on_b, tolerances).and_then(|clipped| clipped.within(margin))
        {
            return Some(manifold);
        }
    }
    corner_to_corner(&a, &b, a.normals[edge_a], graze).within(margin)
}

/// Cuts the facing edge of one polygon to the width of `edge`, which is B's if `on_b`.
pub(crate) fn clip(
    a: &Polygon,
    b: &Polygon,
    edge: usize,
    on_b: bool,
    Tolerances {
        slack,
        graze,
        overrun,
    }: Tolerances,
) -> Option<Manifold> {
    let (reference, incident) = if on_b { (b, a) } else { (a, b) };
    let normal = reference.normals[edge];
    let (along, (start, end)) = (normal.left(), reference.ends(edge));
    let facing = incident.facing(normal);
    // Facing edges run opposite ways.
    let (mut far, mut near) = incident.ends(facing);
    let width = along.dot(end - start) + 2.0 * overrun;
    let (near_at, far_at) = (
        along.dot(near - start) + overrun,
        along.dot(far - start) + overrun,
    );
    if far_at < 0.0 || near_at > width {
        return None;
    }
    let lap = far_at.lesser(width - near_at);
    let grazing = lap < graze && width.lesser(far_at - near_at) > 2.0 * graze;
    // B must not slide off the end of a narrow lap unseen.
    let slack = if grazing {
        graze
    } else {
        slack.lesser(lap.greater(graze))
    };
    if far_at > near_at {
        let slope = (far - near) * (1.0 / (far_at - near_at));
        near = near + slope * (0.0 - near_at).greater(0.0);
        far = far - slope * (far_at - width).greater(0.0);
    }
    let [near, far] = [near, far].map(|point| (point, normal.dot(point - start)));
    Some(if on_b {
        let points =
            [far, near].map(|(point, separation)| (point - normal * separation, separation));
        Manifold {
            normal: -normal,
            points,
            source: Source::EdgeOfB(edge as u8),
            features: (facing << 4 | edge) as u8,
            grazing,
            slack,
        }
    } else {
        Manifold {
            normal,
            points: [near, far],
            source: Source::EdgeOfA(edge as u8),
            features: (edge << 4 | facing) as u8,
            grazing,
            slack,
        }
    })
}

/// Polygons whose edges do not face each other are nearest at two corners.
pub(super) fn corner_to_corner(a: &Polygon, b: &Polygon, fallback: Vec2, graze: f32) -> Manifold {
    let mut nearest = (Vec2::ZERO, Vec2::ZERO, f32::INFINITY);
    for &on_a in a.vertices {
        for &on_b in b.vertices {
            let squared = (on_b - on_a).dot(on_b - on_a);
            if squared < nearest.2 {
                nearest = (on_b, on_b - on_a, squared);
            }
        }
    }
    let normal = nearest.1.direction().map_or(fallback, |(normal, _)| normal);
    Manifold {
        grazing: nearest.2.root() < graze,
        ..Manifold::single(normal, nearest.0, nearest.2.root(), 0.0)
    }
}
