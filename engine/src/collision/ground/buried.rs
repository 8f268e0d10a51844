//! The way out for a body whose centre is inside the ground.

use super::neighbours::Neighbours;
use crate::base::lanes::Lanes;
use crate::base::math::Vec2;
use core::f32::consts::FRAC_1_SQRT_2;

/// A way that leads through more neighbours than this is no way out.
const MOST_CROSSED: usize = 64;

/// The edge of A beyond which a point inside it comes into the open soonest: straight out, or aslant
/// as from under the foot of a wall. The nearest edge may only lead into a neighbour, which would
/// hand the body back.
#[cold]
pub(super) fn way_out(neighbours: Neighbours, center: Vec2) -> Option<usize> {
    let hull = neighbours.bodies.hull_of(neighbours.own);
    let (mut shortest, mut best) = (f32::INFINITY, None);
    for edge in 0..hull.shape.vertices().len() {
        let normal = hull.normals[edge];
        for (out, aside) in [
            (1.0, 0.0),
            (FRAC_1_SQRT_2, -FRAC_1_SQRT_2),
            (FRAC_1_SQRT_2, FRAC_1_SQRT_2),
        ] {
            let direction = normal * out + normal.left() * aside;
            let to_edge = -hull.height(edge, center) / out;
            let distance = distance_to_open(neighbours, center, direction, to_edge, shortest);
            if distance < shortest {
                (shortest, best) = (distance, Some(edge));
            }
        }
    }
    best
}

/// Follows a ray, which has left A after `distance`, until it is past `limit`.
fn distance_to_open(
    neighbours: Neighbours,
    from: Vec2,
    direction: Vec2,
    mut distance: f32,
    limit: f32,
) -> f32 {
    let step = 2.0 * neighbours.bodies.flush;
    for _ in 0..MOST_CROSSED {
        let (point, mut deepest) = (from + direction * (distance + step), None);
        neighbours.any_at(point, &mut |neighbour| {
            if let Some(depth) = neighbour.depth_along(point, direction) {
                deepest = Some(depth.greater(deepest.unwrap_or(0.0)));
            }
            false
        });
        match deepest {
            Some(depth) if distance < limit => distance += step + depth,
            _ => return distance,
        }
    }
    f32::INFINITY
}
