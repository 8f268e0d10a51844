//! Whether a one-sided chain begins to hold a body. Once it does, the contact is what remembers that.

use crate::base::lanes::{Lanes, Simd};
use crate::base::math::Vec2;
use crate::bodies::{Bodies, Collider};
use crate::collision::Pairs;
use crate::collision::one_sided::{FRONT, Visit, skin};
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
    let visit = Visit::new(bodies, pair);
    let (normal, depth) = contact_before(bodies, pair);
    // Only at a convex corner between two segments does a contact have another normal than theirs.
    let is_at_corner = normal != bodies.hull_of(segment).normals[FRONT];
    let depth = (visit.depth_before().filter(|_| !is_at_corner)).unwrap_or(depth);
    depth <= visit.skin() + held.unwrap_or(0.0) && (held.is_some() || !is_passing(bodies, pair))
}

/// The normal of a pair's contact, and how deep its deepest point was before the last step.
fn contact_before(bodies: &Bodies, pair @ [segment, shape]: [Collider; 2]) -> (Vec2, f32) {
    let mut pairs = Pairs::of(bodies, pair);
    pairs.collide_solids(Simd::Scalar);
    let manifold = pairs.manifold(0);
    let (normal, (point, separation)) = (Vec2::from(manifold.normal), manifold.deepest());
    let core = Vec2::from(point) + normal * bodies.hull_of(shape).shape.any_radius();
    let before = (bodies.departure(segment)).sees(bodies.departure(shape));
    (
        normal,
        normal.dot(core - before.apply(pairs.pose(0).undo(core))) - separation,
    )
}

/// Whether some shape of the body was on its way through the chain, behind this segment's line.
fn is_passing(bodies: &Bodies, [segment, own]: [Collider; 2]) -> bool {
    let (chain, bounds) = (Collider::whole(segment.place), bodies.bounds(own.place));
    !bodies.each_shape(own.place, &mut |shape| {
        // Legs that end just under a head are still to come when the head has cleared a ledge.
        let within = if shape == own {
            0.0
        } else {
            skin(bodies.hull_of(own))
        };
        bodies.is_sensor(shape)
            || !Visit::new(bodies, [segment, shape]).was_behind_line()
            || bodies.colliders_in(chain, bounds, &mut |other| {
                !(bodies.is_one_sided(other)
                    && bodies.colliders_meet(other, shape)
                    && Visit::new(bodies, [other, shape]).was_crossing(within))
            })
    })
}
