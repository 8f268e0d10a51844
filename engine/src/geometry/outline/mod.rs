//! Cuts a simple polygon into convex pieces, in n log n time. A sweep line cuts it into triangles,
//! flips make those fat, and neighbours are joined while they stay convex.

mod mesh;
mod sweep;

use super::Shape;
use crate::base::error::ShapeError;
use crate::base::math::Vec2;
use alloc::vec::Vec;
use mesh::turn;

/// The points without those that repeat the one before; in a loop, the first follows the last.
pub(super) fn distinct(points: &[Vec2], closed: bool) -> Result<Vec<Vec2>, ShapeError> {
    if !points.iter().all(|point| point.dot(*point).is_finite()) {
        return Err(ShapeError::NotFinite);
    }
    let same = |a: Vec2, b: Vec2| (a - b).direction().is_none();
    let mut points = points.to_vec();
    points.dedup_by(|a, b| same(*a, *b));
    if closed && points.len() > 1 && same(points[0], points[points.len() - 1]) {
        points.pop();
    }
    let enough = points.len() >= 2 + usize::from(closed);
    enough.then_some(points).ok_or(ShapeError::TooFewPoints)
}

pub(super) fn convex_pieces(points: &[Vec2]) -> Result<Vec<Shape>, ShapeError> {
    let points = corners(&distinct(points, true)?);
    if points.len() < 3 {
        return Err(ShapeError::NoArea);
    }
    let mut mesh = sweep::triangulate(points).ok_or(ShapeError::NotSimple)?;
    mesh.flip_to_delaunay();
    mesh.join_faces();
    let mut pieces = Vec::new();
    // A sliver too thin to have an area gives no piece.
    mesh.visit_faces(|face| {
        pieces.extend(distinct(&corners(face), true).and_then(|face| Shape::polygon(&face)))
    });
    let has_area = !pieces.is_empty();
    has_area.then_some(pieces).ok_or(ShapeError::NoArea)
}

/// The points of a loop without those at which it runs straight on.
fn corners(points: &[Vec2]) -> Vec<Vec2> {
    let at = |index: usize| points[index % points.len()];
    let is_corner = |&index: &usize| {
        let (before, point, after) = (at(index - 1), at(index), at(index + 1));
        turn(before, point, after) != 0.0 || (point - before).dot(after - point) < 0.0
    };
    let indices = points.len()..2 * points.len();
    indices.filter(is_corner).map(at).collect()
}
