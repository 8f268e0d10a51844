//! Manifolds in which B is a circle.

use super::{Manifold, Source};
use crate::base::lanes::Lanes;
use crate::base::math::Vec2;
use crate::geometry::Hull;

/// The least cosine between the normals of two edges that may lie on one line.
pub(super) const PARALLEL: f32 = 0.999_999;

pub(crate) fn against_circle(radius_a: f32, center: Vec2, radius_b: f32) -> Manifold {
    against_point(Vec2::ZERO, radius_a, center, radius_b, Vec2::new(0.0, 1.0))
}

pub(crate) fn against_polygon(
    hull: &Hull,
    center: Vec2,
    radius: f32,
    margin: f32,
) -> Option<Manifold> {
    let vertices = hull.shape.vertices();
    let (mut edge, mut height) = (0, f32::NEG_INFINITY);
    for (index, (&vertex, normal)) in vertices.iter().zip(&hull.normals).enumerate() {
        let above = normal.dot(center - vertex);
        if above > height {
            (edge, height) = (index, above);
        }
    }
    if height - radius > margin {
        return None;
    }
    let (to_start, to_end) = room_along(hull, edge, center);
    let inside = height < 0.0 && vertices.len() > 2;
    let manifold = if inside || to_start.lesser(to_end) >= 0.0 {
        against_edge(hull, edge, center, radius)
    } else {
        against_point(
            nearest_vertex(vertices, center),
            0.0,
            center,
            radius,
            hull.normals[edge],
        )
    };
    // Where two edges lie on one line, the centre may be over the other one.
    let over_twin = || {
        let twin = (0..vertices.len()).find(|&other| {
            let (to_start, to_end) = room_along(hull, other, center);
            hull.normals[other].dot(hull.normals[edge]) > PARALLEL && to_start.lesser(to_end) >= 0.0
        });
        twin.map(|twin| against_edge(hull, twin, center, radius))
    };
    (manifold.slack == 0.0)
        .then(over_twin)
        .flatten()
        .unwrap_or(manifold)
        .within(margin)
}

/// Exact for as long as the centre stays over the edge.
pub(crate) fn against_edge(hull: &Hull, edge: usize, center: Vec2, radius: f32) -> Manifold {
    let normal = hull.normals[edge];
    let separation = normal.dot(center - hull.shape.vertices()[edge]) - radius;
    let (to_start, to_end) = room_along(hull, edge, center);
    let slack = to_start.lesser(to_end).lesser(0.5 * radius).greater(0.0);
    Manifold {
        source: Source::EdgeOfA(edge as u8),
        room: to_start.lesser(to_end),
        ..Manifold::single(normal, center - normal * radius, separation, slack)
    }
}

/// How far a point is, along an edge, inside its start and inside its end.
pub(crate) fn room_along(hull: &Hull, edge: usize, point: Vec2) -> (f32, f32) {
    let vertices = hull.shape.vertices();
    let (along, end) = (
        hull.normals[edge].left(),
        *vertices.get(edge + 1).unwrap_or(&vertices[0]),
    );
    (along.dot(point - vertices[edge]), along.dot(end - point))
}

fn nearest_vertex(vertices: &[Vec2], point: Vec2) -> Vec2 {
    let distance = |vertex: Vec2| (vertex - point).dot(vertex - point);
    let nearer = |best: Vec2, &vertex: &Vec2| {
        if distance(vertex) < distance(best) {
            vertex
        } else {
            best
        }
    };
    vertices[1..].iter().fold(vertices[0], nearer)
}

fn against_point(
    point: Vec2,
    thickness: f32,
    center: Vec2,
    radius: f32,
    fallback: Vec2,
) -> Manifold {
    let (normal, distance) = (center - point).direction().unwrap_or((fallback, 0.0));
    Manifold::single(
        normal,
        center - normal * radius,
        distance - (thickness + radius),
        0.0,
    )
}
