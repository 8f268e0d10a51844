//! How a shape's neighbours cover its edges and corners, in two bits for each.

use super::neighbours::Neighbours;
use crate::base::math::Vec2;
use crate::bodies::{Bodies, Collider, SeamCell};
use core::sync::atomic::Ordering::Relaxed;

/// A corner at which the outside turns by less than this, in radians, is flat.
pub(super) const FLAT_TURN: f32 = 0.01;
/// A corner with more neighbours than this is left open, so that a heap costs no more than a floor.
const CROWD: usize = 256;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Cover {
    /// Every contact on it is real.
    Open,
    /// It depends on the contact.
    Partly,
    /// None is.
    Covered,
}

/// For each vertex four bits: its own cover, then that of the edge that starts at it.
#[derive(Clone, Copy)]
pub(super) struct Seams(u32);

impl Seams {
    /// Unless the shape is a moving body by itself, which has no neighbours.
    #[inline]
    pub fn of(bodies: &Bodies, own: Collider) -> Option<Self> {
        let cell = bodies.seam_cell(own)?;
        Some(
            cell.get()
                .map_or_else(|| Self::find(bodies, own, cell), Self),
        )
    }

    pub fn are_none(self) -> bool {
        self.0 == 0
    }

    pub fn corner(self, corner: usize) -> Cover {
        self.at(4 * corner)
    }

    pub fn edge(self, edge: usize) -> Cover {
        self.at(4 * edge + 2)
    }

    fn at(self, bit: usize) -> Cover {
        match self.0 >> bit & 3 {
            0 => Cover::Open,
            1 => Cover::Partly,
            _ => Cover::Covered,
        }
    }

    /// Only the corners need asking. In the middle of an edge the shape's own surface is there
    /// whatever covers it, so a contact on it stops nothing that could otherwise go on.
    #[cold]
    #[inline(never)]
    fn find(bodies: &Bodies, own: Collider, cell: &SeamCell) -> Self {
        let shape = &bodies.hull_of(own).shape;
        // A curved surface has no seam to hide: it is a bump, however it is placed.
        let count = if shape.rounding() > 0.0 {
            0
        } else {
            shape.vertices().len()
        };
        let (mut word, mut edges) = (0, [0; 8]);
        for corner in 0..count {
            let before = (corner + count - 1) % count;
            let [at_corner, of_before, of_after] =
                around(bodies, own, [before, corner, (corner + 1) % count]);
            word |= (at_corner as u32) << (4 * corner);
            edges[before] = edges[before].max(of_before as u32);
            edges[corner] = edges[corner].max(of_after as u32);
        }
        let word = (0..count).fold(word, |word, edge| word | edges[edge] << (4 * edge + 2));
        cell.set(word);
        bodies.statics.seams_known.store(true, Relaxed);
        Self(word)
    }
}

/// What the neighbours at a corner say of it, of the edge before it, and of the edge after it.
fn around(bodies: &Bodies, own: Collider, [before, corner, after]: [usize; 3]) -> [Cover; 3] {
    let hull = bodies.hull_of(own);
    let (point, next) = (hull.shape.vertices()[corner], hull.shape.vertices()[after]);
    let normals = [hull.normals[before], hull.normals[corner]];
    // The corner's normals lie between those of its edges. These are just inside that range.
    let inner: [Vec2; 2] = [
        normals[0] + normals[0].left() * FLAT_TURN,
        normals[1] - normals[1].left() * FLAT_TURN,
    ];
    let outside = (point + next) * 0.5 + normals[1] * (2.5 * bodies.flush());
    let (mut shared, mut closed, mut overhung, mut covered) =
        (false, [false; 2], [false; 2], false);
    let mut seen = 0;
    let crowded = Neighbours::of(bodies, own).any(&[point], &mut |neighbour| {
        if neighbour.touches(point) {
            let surely = is_met_alike(bodies, own, neighbour.collider);
            shared = true;
            for side in 0..2 {
                closed[side] |= surely && neighbour.overhangs(point, inner[side]);
                overhung[side] |= neighbour.overhangs(point, normals[side]);
            }
            covered = covered
                || surely && overhung[1] && neighbour.touches(next) && neighbour.touches(outside);
        }
        seen += 1;
        seen > CROWD
    });
    let cover = |wholly: bool, partly: bool| match (wholly, partly) {
        _ if crowded => Cover::Open,
        (true, _) => Cover::Covered,
        (_, true) => Cover::Partly,
        _ => Cover::Open,
    };
    [
        cover(closed[0] && closed[1], shared),
        cover(false, overhung[0]),
        cover(covered, overhung[1]),
    ]
}

/// Whether every body that meets the first shape meets the second too.
fn is_met_alike(bodies: &Bodies, own: Collider, other: Collider) -> bool {
    let same_chain = bodies.is_one_sided(own) && own.place == other.place;
    bodies.filter_of(own) == bodies.filter_of(other)
        && bodies.collision_group(own.place) == bodies.collision_group(other.place)
        && (same_chain || !bodies.is_one_sided(other))
}
