//! How the surface goes on at each end of a shape's edges.
//!
//! Turning outwards about an end, from the edge itself, the first vertex of a neighbour that one meets
//! is the end's *ghost vertex*: where a chain would have its next point.

use super::neighbours::Neighbours;
use crate::base::math::Vec2;
use crate::bodies::{Bodies, Collider, SeamCell};
use crate::geometry::Hull;
use core::sync::atomic::Ordering::Relaxed;

/// A corner with more neighbours than this is left open, so that a heap costs no more than a floor.
const CROWD: usize = 256;

/// The [`turn`] of a wall at a right angle, less what rounding may tilt it by.
pub(super) const UPRIGHT: f32 = 0.99;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Seam {
    /// No neighbour is there.
    Open,
    /// The surface turns away from what touches the edge.
    Convex,
    Flat,
    /// It turns towards it, by no more than [`UPRIGHT`].
    Concave,
    /// It leans over the edge, or how it turns depends on the visitor.
    Overhung,
    /// One neighbour covers the whole edge.
    Covered,
}

impl Seam {
    pub fn rises(self) -> bool {
        matches!(self, Self::Concave | Self::Overhung)
    }

    #[inline(always)]
    fn from_bits(bits: u8) -> Self {
        match bits & 7 {
            0 => Self::Open,
            1 => Self::Convex,
            2 => Self::Flat,
            3 => Self::Concave,
            4 => Self::Overhung,
            _ => Self::Covered,
        }
    }
}

/// One end of an edge, with coordinates of its own: x runs into the edge, and y out of the shape.
#[derive(Clone, Copy)]
pub(super) struct End {
    pub corner: Vec2,
    along: Vec2,
    pub normal: Vec2,
}

impl End {
    /// `side` is 0 at the edge's start, and 1 at its end.
    pub fn new(hull: &Hull, edge: usize, side: usize) -> Self {
        let (normal, left) = (hull.normals[edge], hull.normals[edge].left());
        Self {
            corner: hull.edge(edge)[side],
            along: if side == 0 { left } else { -left },
            normal,
        }
    }

    pub fn sees(&self, point: Vec2) -> Vec2 {
        let way = point - self.corner;
        Vec2::new(self.along.dot(way), self.normal.dot(way))
    }

    /// The outward normal of the surface that leads to a ghost vertex.
    pub fn normal_towards(&self, ghost: Vec2) -> Vec2 {
        let normal = self.along * ghost.y - self.normal * ghost.x;
        normal * (1.0 / normal.length())
    }

    /// Its ghost vertex, and whether that may depend on the visitor. One that is flush with the edge
    /// lies exactly on its line.
    pub fn ghost(&self, neighbours: Neighbours) -> (Option<Vec2>, bool) {
        let (flush, mut first, mut is_choosy, mut seen) =
            (neighbours.bodies.flush, None::<Vec2>, false, 0);
        let crowded = neighbours.any_at(self.corner, &mut |neighbour| {
            for &vertex in neighbour.hull.shape.vertices() {
                let mut ghost = self.sees(neighbour.pose.apply(vertex));
                if ghost.y.abs() <= flush {
                    // A surface that coincides with the edge hides nothing, or each would hide the other.
                    if ghost.x >= -flush {
                        continue;
                    }
                    ghost.y = 0.0;
                }
                // Of two in line, the farther.
                let order = |point: Vec2| (turn(point), -point.x.abs(), -point.y.abs());
                if first.is_none_or(|first| order(ghost) < order(first)) {
                    first = Some(ghost);
                }
            }
            is_choosy |= neighbours.is_choosy(neighbour.collider);
            seen += 1;
            seen > CROWD
        });
        (first.filter(|_| !crowded), is_choosy && !crowded)
    }
}

/// Grows with a point's angle from the x axis, from 0 to 4.
pub(super) fn turn(point: Vec2) -> f32 {
    let cosine = point.x / (point.x.abs() + point.y.abs());
    if point.y >= 0.0 {
        1.0 - cosine
    } else {
        3.0 + cosine
    }
}

/// The seams at the start and at the end of an edge, which are remembered until the neighbours change.
#[cfg_attr(not(target_os = "none"), inline(always))]
pub(super) fn of(neighbours: Neighbours, edge: usize) -> [Seam; 2] {
    let Some(cell) = neighbours.bodies.seam_cell(neighbours.own) else {
        return [Seam::Open; 2];
    };
    let all = Neighbours::all(neighbours.bodies, neighbours.own);
    known(cell, edge).unwrap_or_else(|| find(all, edge, cell))
}

#[inline(always)]
pub(super) fn known(cell: &SeamCell, edge: usize) -> Option<[Seam; 2]> {
    (cell.get(edge)).map(|byte| [Seam::from_bits(byte), Seam::from_bits(byte >> 3)])
}

/// Whether a point lies in the open beyond a convex end of an edge.
pub(crate) fn is_round_a_corner(bodies: &Bodies, own: Collider, edge: usize, point: Vec2) -> bool {
    let neighbours = Neighbours::all(bodies, own);
    (0..2).any(|side| {
        let end = End::new(bodies.hull_of(own), edge, side);
        (end.sees(point).x < 0.0 && of(neighbours, edge)[side] == Seam::Convex)
            && (end.ghost(neighbours).0).is_some_and(|ghost| turn(end.sees(point)) < turn(ghost))
    })
}

#[cold]
#[inline(never)]
fn find(neighbours: Neighbours, edge: usize, cell: &SeamCell) -> [Seam; 2] {
    let hull = neighbours.bodies.hull_of(neighbours.own);
    let [start, end] = hull.edge(edge);
    let outside = (start + end) * 0.5 + hull.normals[edge] * (2.5 * neighbours.bodies.flush);
    let is_covered = neighbours.any_at(outside, &mut |neighbour| {
        !neighbours.is_choosy(neighbour.collider)
            && neighbour.touches(start)
            && neighbour.touches(end)
    });
    let seams = [0, 1].map(|side| match is_covered {
        true => Seam::Covered,
        false => match End::new(hull, edge, side).ghost(neighbours) {
            (None, _) => Seam::Open,
            (Some(ghost), false) if ghost.y < 0.0 => Seam::Convex,
            (Some(ghost), false) if ghost.y == 0.0 => Seam::Flat,
            (Some(ghost), false) if turn(ghost) >= UPRIGHT => Seam::Concave,
            _ => Seam::Overhung,
        },
    });
    cell.set(edge, seams[0] as u8 | (seams[1] as u8) << 3);
    neighbours.bodies.statics.seams_known.store(true, Relaxed);
    seams
}
