//! Whether a one-sided chain begins to hold a body. Once it does, the contact is what remembers that.

use crate::base::lanes::{Lanes, Simd};
use crate::base::math::Vec2;
use crate::bodies::{Bodies, Collider};
use crate::collision::one_sided::{FRONT, Visit, skin};
use crate::collision::{Pairs, is_round_a_corner};
use crate::contacts::{Graph, Links};

/// Takes a segment and a shape that touch, and have no contact yet.
#[inline(never)]
pub(super) fn holds(
    bodies: &Bodies,
    graph: &Graph,
    pair @ [segment, shape]: [Collider; 2],
) -> bool {
    // A body that the chain holds already is held as deep by its next segment.
    let (mut links, mut held) = (Links::of(bodies, bodies.tag(shape.place).slot), None);
    while let Some((id, _)) = links.next(graph) {
        let old = graph.colliders(bodies, id);
        if old[0].place == segment.place && bodies.is_one_sided(old[0]) && !bodies.is_sensor(old[0])
        {
            let depth = match old[0] == segment {
                true => f32::INFINITY,
                false => Visit::new(bodies, old).depth_held(),
            };
            held = Some(depth.greater(held.unwrap_or(0.0)));
        }
    }
    let (visit, skin) = (Visit::new(bodies, pair), skin(bodies.hull_of(shape)));
    let (is_at_corner, depth) = contact_before(bodies, pair);
    let depth = (visit.depth_before().filter(|_| !is_at_corner)).unwrap_or(depth);
    depth <= skin + held.unwrap_or(0.0) && (held.is_some() || !is_passing(bodies, pair))
}

/// Whether a contact is at a convex corner, and how deep its deepest point was before the last step.
fn contact_before(bodies: &Bodies, pair @ [segment, shape]: [Collider; 2]) -> (bool, f32) {
    let mut pairs = Pairs::of(bodies, pair);
    pairs.collide_solids(Simd::Scalar);
    let manifold = pairs.manifold(0);
    let (normal, (point, separation)) = (Vec2::from(manifold.normal), manifold.deepest());
    let core = Vec2::from(point) + normal * bodies.hull_of(shape).shape.any_radius();
    let before = (bodies.departure(segment)).sees(bodies.departure(shape));
    let then = before.apply(pairs.pose(0).undo(core));
    let is_square = normal == bodies.hull_of(segment).normals[FRONT];
    match !is_square || is_round_a_corner(bodies, segment, FRONT, then) {
        // The shortest way out of a corner need not be the way in, so the whole of that counts.
        true => (true, -(core - then).length() - separation),
        false => (false, normal.dot(core - then) - separation),
    }
}

/// Whether some shape of the body was on its way through the chain, behind this segment's line.
fn is_passing(bodies: &Bodies, [segment, own]: [Collider; 2]) -> bool {
    let (chain, bounds) = (Collider::whole(segment.place), bodies.bounds(own.place));
    let gap = skin(bodies.hull_of(own));
    !bodies.each_shape(own.place, &mut |shape| {
        // Legs that end just under a head are still to come when the head has cleared a ledge.
        let within = if shape == own { 0.0 } else { gap };
        bodies.is_sensor(shape)
            || !Visit::new(bodies, [segment, shape]).was_behind_line()
            || bodies.colliders_in(chain, bounds, &mut |other| {
                !(bodies.is_one_sided(other)
                    && bodies.colliders_meet(other, shape)
                    && (Visit::new(bodies, [other, shape]).was_crossing(within)
                        || was_around_a_corner(bodies, [other, shape])))
            })
    })
}

/// A rounded shape can lie across a convex corner with its core over neither segment.
fn was_around_a_corner(bodies: &Bodies, [segment, shape]: [Collider; 2]) -> bool {
    let (hull, ends) = (bodies.hull_of(shape), bodies.hull_of(segment).edge(FRONT));
    let before = (bodies.departure(segment)).sees(bodies.departure(shape));
    hull.shape.any_radius() > skin(hull)
        && (ends.iter()).any(|&end| hull.is_near(before.undo(end), -skin(hull)))
        && is_round_a_corner(bodies, segment, FRONT, before.apply(hull.shape.centroid()))
}
