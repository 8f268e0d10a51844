//! Manifolds of two polygons, by separating axes and clipping. A segment is a polygon of two edges.

use super::{Manifold, Source};
use crate::base::lanes::{Lanes, MAX_WIDTH};
use crate::base::math::{Pose, Vec2};
use crate::geometry::{Hull, MAX_VERTICES};
use core::hint::select_unpredictable;

/// The share of the thinner shape's thickness by which the two may shift before they are clipped
/// again.
pub(super) const SLACK: f32 = 0.02;
/// By what share of the slack B's edge must be the better axis, so that rounding does not decide.
pub(super) const PREFERENCE: f32 = 0.02;

/// Edges that face each other over less than this share of the slack only graze. However large
/// the shapes, a lap of more than the second share of the contact margin bears load.
pub(super) const GRAZE: (f32, f32) = (0.1, 0.25);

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

/// The edges that are worked on together. The compiler turns arrays of this length into vectors,
/// in which each lane does what one edge alone would.
const TOGETHER: usize = if MAX_WIDTH > 1 { 4 } else { 1 };

/// The corners of a polygon and the normals of its edges, in the coordinates of shape A.
#[derive(Clone, Copy)]
pub(crate) struct Polygon<'a> {
    vertices: &'a [Vec2; MAX_VERTICES],
    normals: &'a [Vec2; MAX_VERTICES],
    count: usize,
}

impl<'a> Polygon<'a> {
    #[inline(always)]
    pub fn of(hull: &'a Hull) -> Self {
        let (vertices, count) = hull.shape.padded_vertices();
        Self {
            vertices,
            normals: &hull.normals,
            count,
        }
    }

    #[inline(always)]
    fn corners(&self) -> &'a [Vec2] {
        &self.vertices[..self.count.min(MAX_VERTICES)]
    }

    #[inline(always)]
    fn normal(&self, edge: usize) -> Vec2 {
        self.normals[edge % MAX_VERTICES]
    }

    #[inline(always)]
    fn ends(&self, edge: usize) -> (Vec2, Vec2) {
        let next = if edge + 1 < self.count { edge + 1 } else { 0 };
        (
            self.vertices[edge % MAX_VERTICES],
            self.vertices[next % MAX_VERTICES],
        )
    }

    /// How far the other polygon lies beyond an edge.
    pub fn clearance(&self, edge: usize, other: &Self) -> f32 {
        let (normal, start) = (self.normals[edge], self.vertices[edge]);
        other
            .corners()
            .iter()
            .fold(f32::INFINITY, |least, &vertex| {
                least.lesser(normal.dot(vertex - start))
            })
    }

    /// The edge that separates best, unless one separates by more than the margin.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub(super) fn best_axis(&self, other: &Self, margin: f32) -> Option<(usize, f32)> {
        let mut best = (0, f32::NEG_INFINITY);
        let runs = self
            .vertices
            .as_chunks::<TOGETHER>()
            .0
            .iter()
            .zip(self.normals.as_chunks::<TOGETHER>().0);
        for (run, (starts, normals)) in runs.enumerate().take(self.count.div_ceil(TOGETHER)) {
            let mut clearances = [f32::INFINITY; TOGETHER];
            for &vertex in other.corners() {
                for lane in 0..TOGETHER {
                    clearances[lane] =
                        clearances[lane].lesser(normals[lane].dot(vertex - starts[lane]));
                }
            }
            for (edge, clearance) in (run * TOGETHER..).zip(clearances) {
                let better = (clearance > best.1) & (edge < self.count);
                best = select_unpredictable(better, (edge, clearance), best);
            }
            if best.1 > margin {
                return None;
            }
        }
        Some(best)
    }

    /// The edge that faces most squarely against a normal, of the two at the deepest corner.
    #[inline(always)]
    fn facing(&self, normal: Vec2) -> usize {
        let mut deepest = (0, f32::INFINITY);
        for (corner, vertex) in self.corners().iter().enumerate() {
            let height = normal.dot(*vertex);
            deepest = select_unpredictable(height < deepest.1, (corner, height), deepest);
        }
        let (after, before) = (
            deepest.0,
            deepest.0.checked_sub(1).unwrap_or(self.count - 1),
        );
        select_unpredictable(
            normal.dot(self.normal(before)) < normal.dot(self.normal(after)),
            before,
            after,
        )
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
        let (local, zeros) = (Polygon::of(hull), [Vec2::ZERO; MAX_VERTICES]);
        let mut transformed = Self {
            vertices: zeros,
            normals: zeros,
            count: local.count,
        };
        for first in (0..MAX_VERTICES)
            .step_by(TOGETHER)
            .take_while(|&first| first < local.count)
        {
            for index in first..first + TOGETHER {
                transformed.vertices[index] = pose.apply(local.vertices[index]);
                transformed.normals[index] = pose.rotation.apply(local.normals[index]);
            }
        }
        transformed
    }

    #[inline(always)]
    pub fn polygon(&self) -> Polygon<'_> {
        Polygon {
            vertices: &self.vertices,
            normals: &self.normals,
            count: self.count,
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
    let normal = reference.normal(edge);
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
            room: 0.0,
            features: (facing << 4 | edge) as u8,
            grazing,
            slack,
        }
    } else {
        Manifold {
            normal,
            points: [near, far],
            source: Source::EdgeOfA(edge as u8),
            room: near_at.lesser(width - far_at),
            features: (edge << 4 | facing) as u8,
            grazing,
            slack,
        }
    })
}

/// Polygons whose edges do not face each other are nearest at two corners.
pub(super) fn corner_to_corner(a: &Polygon, b: &Polygon, fallback: Vec2, graze: f32) -> Manifold {
    let mut nearest = (Vec2::ZERO, Vec2::ZERO, f32::INFINITY);
    for &on_a in a.corners() {
        for &on_b in b.corners() {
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
