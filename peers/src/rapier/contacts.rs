//! Reads Rapier's contacts and events. None of this is timed.

use std::sync::{Mutex, MutexGuard, PoisonError};

use physlab_scenarios::engine::Vec2;
use physlab_scenarios::{Touch, TouchPoint};
use rapier2d::prelude as rp;

use super::convert::{collider_key, owner, pose, vec2};
use crate::events::{Events, ShapePair};
use crate::overlap::ConvexShape;

/// Each manifold that pushes, with its colliders. A polyline or a compound has one for each part.
pub(super) fn touching(world: &rp::PhysicsWorld) -> impl Iterator<Item = Contact<'_>> {
    let pairs = world.narrow_phase.contact_pairs();
    // The pairs of a removed collider stay until the next step.
    let living = pairs.filter_map(|pair| {
        let colliders = [
            world.colliders.get(pair.collider1)?,
            world.colliders.get(pair.collider2)?,
        ];
        Some((pair, colliders))
    });
    living.flat_map(|(pair, colliders)| {
        let manifolds = pair.solver_manifolds().iter();
        manifolds
            .filter(|manifold| !manifold.data.solver_contacts.is_empty())
            .map(move |manifold| (colliders, manifold))
    })
}

type Contact<'a> = ([&'a rp::Collider; 2], &'a rp::ContactManifold);

pub(super) fn touch(world: &rp::PhysicsWorld, ([a, b], manifold): Contact) -> Touch {
    let margin = world.integration_parameters.prediction_distance();
    let near = || manifold.points.iter().filter(|point| point.dist <= margin);
    let pose = *a.position() * manifold.subshape_pos1().copied().unwrap_or_default();
    let mut points = near().map(|point| TouchPoint {
        position: vec2(pose * point.local_p1),
        separation: point.dist,
        impulse: point.data.impulse,
    });
    Touch {
        a: owner(a),
        b: owner(b),
        normal: vec2(manifold.data.normal),
        friction_impulse: near().map(|point| point.data.tangent_impulse[0]).sum(),
        points: [points.next(), points.next()],
    }
}

pub(super) fn overlap(([a, b], manifold): Contact) -> f32 {
    convex_shape(a, manifold.subshape1).overlap(&convex_shape(b, manifold.subshape2))
}

/// `part` picks the segment of a polyline, or the piece of a compound.
fn convex_shape(collider: &rp::Collider, part: u32) -> ConvexShape {
    let (pose, shape) = match collider.shape().as_compound() {
        Some(compound) => {
            let (within, piece) = &compound.shapes()[part as usize];
            (pose(&(*collider.position() * *within)), &**piece)
        }
        None => (pose(collider.position()), collider.shape()),
    };
    let points = |points: &[rp::Vector], radius| {
        ConvexShape::new(pose, points.iter().copied().map(vec2), radius)
    };
    let segment = |segment: &rp::Segment, radius| points(&[segment.a, segment.b], radius);
    let cuboid = |cuboid: &rp::Cuboid, radius| {
        let Vec2 { x, y } = vec2(cuboid.half_extents);
        let corners = [(-x, -y), (x, -y), (x, y), (-x, y)];
        ConvexShape::new(pose, corners.map(|(x, y)| Vec2::new(x, y)), radius)
    };
    match shape.as_typed_shape() {
        rp::TypedShape::Ball(ball) => ConvexShape::new(pose, [Vec2::ZERO], ball.radius),
        rp::TypedShape::Segment(shape) => segment(shape, 0.0),
        rp::TypedShape::Capsule(capsule) => segment(&capsule.segment, capsule.radius),
        rp::TypedShape::Polyline(polyline) => segment(&polyline.segment(part), 0.0),
        rp::TypedShape::Cuboid(shape) => cuboid(shape, 0.0),
        rp::TypedShape::RoundCuboid(round) => cuboid(&round.inner_shape, round.border_radius),
        rp::TypedShape::ConvexPolygon(polygon) => points(polygon.points(), 0.0),
        rp::TypedShape::RoundConvexPolygon(round) => {
            points(round.inner_shape.points(), round.border_radius)
        }
        _ => unreachable!("the adapter makes no other shape"),
    }
}

/// Rapier reports no such speed, but tells of a new contact before it has solved it.
fn closing_speed(
    bodies: &rp::RigidBodySet,
    colliders: &rp::ColliderSet,
    pair: &rp::ContactPair,
) -> f32 {
    let [a, b] = [pair.collider1, pair.collider2].map(|collider| &colliders[collider]);
    let of = |manifold: &rp::ContactManifold| {
        let point = manifold
            .points
            .iter()
            .min_by(|a, b| a.dist.total_cmp(&b.dist))?;
        let point =
            *a.position() * manifold.subshape_pos1().copied().unwrap_or_default() * point.local_p1;
        let [a, b] = [a.parent()?, b.parent()?].map(|body| bodies[body].velocity_at_point(point));
        Some((a - b).dot(manifold.data.normal))
    };
    let manifolds = pair
        .solver_manifolds()
        .iter()
        .filter(|it| !it.data.solver_contacts.is_empty());
    manifolds.filter_map(of).fold(0.0, f32::max)
}

pub(super) fn area(collider: &rp::Collider) -> f32 {
    let pieces = collider
        .shape()
        .as_compound()
        .map_or(1, |it| it.shapes().len());
    (0..pieces as u32)
        .map(|piece| convex_shape(collider, piece).area())
        .sum()
}

/// Collects the events of a step, from any of its threads.
#[derive(Default)]
pub(super) struct EventLog(Mutex<Events>);

impl EventLog {
    pub fn lock(&self) -> MutexGuard<'_, Events> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl rp::EventHandler for EventLog {
    fn handle_collision_event(
        &self,
        bodies: &rp::RigidBodySet,
        colliders: &rp::ColliderSet,
        event: rp::CollisionEvent,
        contact: Option<&rp::ContactPair>,
    ) {
        let mut events = self.lock();
        let (first, second) = (event.collider1(), event.collider2());
        if !event.sensor() {
            let [a, b] = [first, second].map(collider_key);
            let pair = ShapePair::Touch(a.min(b), a.max(b));
            if !event.started() {
                return events.end(pair);
            }
            let [a, b] = [first, second].map(|collider| owner(&colliders[collider]));
            events.begin(pair, [a, b]);
            let speed = contact.map_or(0.0, |contact| closing_speed(bodies, colliders, contact));
            return events.merged.add_impact(a, b, speed);
        }
        // Rapier does not say which is the sensor, and both may be.
        for (sensor, visitor) in [(first, second), (second, first)] {
            let pair = ShapePair::Sensor(collider_key(sensor), collider_key(visitor));
            if !event.started() {
                events.end(pair);
                continue;
            }
            let (sensor, visitor) = (&colliders[sensor], &colliders[visitor]);
            if sensor.is_sensor() {
                events.begin(pair, [sensor, visitor].map(owner));
            }
        }
    }

    fn handle_contact_force_event(
        &self,
        _: f32,
        _: &rp::RigidBodySet,
        _: &rp::ColliderSet,
        _: &rp::ContactPair,
        _: f32,
    ) {
    }

    fn handle_soft_body_tear_event(&self, _: &rp::SoftBodySet, _: &rp::SoftBodyTearEvent) {}
}
