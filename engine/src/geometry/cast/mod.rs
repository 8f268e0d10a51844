//! Where a ray, or a shape that moves in a straight line, first meets a shape.
//!
//! All is in the coordinates of the shape that is met, so precision is the same far from the
//! world's origin. A cast that starts inside a shape does not meet it.

mod distance;
mod path;
mod sweep;

use super::Hull;
use crate::base::lanes::Lanes;
use crate::base::math::Vec2;
pub(crate) use distance::{Convex, Gap};
pub(crate) use path::{Arrival, Path};
pub(crate) use sweep::{Sweep, Visit};

/// Newton's method is exact on an edge, and quick on a curve unless the path only grazes it. Even
/// then each round quarters the gap.
const MOST_ROUNDS: usize = 16;

#[derive(Clone, Copy)]
pub(crate) struct Impact {
    /// Of the travel.
    pub fraction: f32,
    pub point: Vec2,
    /// Out of the shape that is met.
    pub normal: Vec2,
}

pub(crate) fn ray(hull: &Hull, from: Vec2, travel: Vec2) -> Option<Impact> {
    let (fraction, normal) = match hull.shape.radius() {
        Some(radius) => ray_into_circle(radius, from, travel)?,
        None if hull.shape.rounding() > 0.0 => {
            let target = Convex::of(hull);
            return convex(&target, &Convex::circle(from, 0.0), travel);
        }
        None => ray_into_polygon(hull, from, travel)?,
    };
    (0.0..=1.0).contains(&fraction).then(|| Impact {
        fraction,
        point: from + travel * fraction,
        normal,
    })
}

/// Works from the line's nearest point to the centre, which keeps its digits on a long ray.
fn ray_into_circle(radius: f32, from: Vec2, travel: Vec2) -> Option<(f32, Vec2)> {
    let (along, length) = travel.direction()?;
    let aside = along.cross(from);
    let squared = radius * radius - aside * aside;
    (squared >= 0.0).then(|| {
        let half_chord = squared.root();
        let outward = along.left() * aside - along * half_chord;
        let distance = -along.dot(from) - half_chord;
        (distance / length, outward * (1.0 / radius))
    })
}

/// The line enters by the edge that runs from its left to its right. Two segments that share an end
/// put that on the same side, so no ray slips between them.
fn ray_into_polygon(hull: &Hull, from: Vec2, travel: Vec2) -> Option<(f32, Vec2)> {
    let side = |vertex: Vec2| travel.cross(vertex - from);
    let mut edges = hull.shape.edges().zip(hull.normals);
    edges.find_map(|((start, end), normal)| {
        let approach = normal.dot(travel);
        let enters = side(start) >= 0.0 && side(end) <= 0.0 && approach < 0.0;
        enters.then(|| (normal.dot(start - from) / approach, normal))
    })
}

/// The gap is a convex function of the way gone, so Newton's method never overshoots its zero.
pub(crate) fn convex(target: &Convex, moving: &Convex, travel: Vec2) -> Option<Impact> {
    let close = 2.0 * f32::EPSILON * (target.magnitude() + moving.magnitude());
    let mut gap = target.gap(moving);
    if gap.distance < 0.0 {
        return None;
    }
    let (mut fraction, mut normal) = (0.0, gap.normal);
    for _ in 0..MOST_ROUNDS {
        normal = gap.normal;
        let approach = -normal.dot(travel);
        fraction += gap.distance / approach;
        if !(approach > 0.0 && fraction <= 1.0) {
            return None;
        }
        gap = target.gap(&moving.shifted(travel * fraction));
        if gap.distance <= close {
            break;
        }
    }
    // Where sharp cores touch, any of several axes may come out best. The one by which they met is
    // the one that was last apart.
    let is_round = target.radius + moving.radius > close;
    Some(Impact {
        fraction,
        point: gap.point,
        normal: if is_round { gap.normal } else { normal },
    })
}
