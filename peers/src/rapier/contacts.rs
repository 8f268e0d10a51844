//! Reads Rapier's contacts and events. None of this is timed.

use std::collections::BTreeSet;
use std::sync::{Mutex, MutexGuard, PoisonError};

use physlab_scenarios::engine::{EventKind, Handle, Vec2};
use physlab_scenarios::{Touch, TouchPoint};
use rapier2d::prelude as rp;

use super::convert::{collider_handle, pose, vec2};
use crate::overlap::ConvexShape;

pub(super) fn touching(world: &rp::PhysicsWorld) -> impl Iterator<Item = &rp::ContactPair> {
    // The pairs of a removed collider stay until the next step.
    let live = |pair: &rp::ContactPair| {
        world.colliders.contains(pair.collider1) && world.colliders.contains(pair.collider2)
    };
    world
        .narrow_phase
        .contact_pairs()
        .filter(move |pair| pair.has_any_active_contact() && live(pair))
}

pub(super) fn touch(world: &rp::PhysicsWorld, pair: &rp::ContactPair) -> Option<Touch> {
    let manifold = pair
        .solver_manifolds()
        .iter()
        .find(|manifold| !manifold.data.solver_contacts.is_empty())?;
    let margin = world.integration_parameters.prediction_distance();
    let near = || manifold.points.iter().filter(|point| point.dist <= margin);
    let first = world.colliders[pair.collider1].position();
    let mut points = near().map(|point| TouchPoint {
        position: vec2(*first * point.local_p1),
        separation: point.dist,
        impulse: point.data.impulse,
    });
    Some(Touch {
        a: collider_handle(pair.collider1),
        b: collider_handle(pair.collider2),
        normal: vec2(manifold.data.normal),
        friction_impulse: near().map(|point| point.data.tangent_impulse[0]).sum(),
        points: [points.next(), points.next()],
    })
}

pub(super) fn overlap(world: &rp::PhysicsWorld, pair: &rp::ContactPair) -> f32 {
    let [a, b] =
        [pair.collider1, pair.collider2].map(|collider| convex_shape(&world.colliders[collider]));
    a.overlap(&b)
}

fn convex_shape(collider: &rp::Collider) -> ConvexShape {
    let pose = pose(collider.position());
    match collider.shape().as_typed_shape() {
        rp::TypedShape::Ball(ball) => ConvexShape::circle(pose, ball.radius),
        rp::TypedShape::Segment(segment) => {
            ConvexShape::polygon(pose, [segment.a, segment.b].map(vec2))
        }
        rp::TypedShape::ConvexPolygon(polygon) => {
            ConvexShape::polygon(pose, polygon.points().iter().copied().map(vec2))
        }
        rp::TypedShape::Cuboid(cuboid) => {
            let Vec2 { x, y } = vec2(cuboid.half_extents);
            ConvexShape::polygon(
                pose,
                [(-x, -y), (x, -y), (x, y), (-x, y)].map(|(x, y)| Vec2::new(x, y)),
            )
        }
        _ => unreachable!("the adapter makes no other shape"),
    }
}

/// Collects the events of a step, from any of its threads.
#[derive(Default)]
pub(super) struct EventLog(Mutex<Events>);

#[derive(Default)]
pub(super) struct Events {
    pub last_step: Vec<(EventKind, Handle, Handle)>,
    /// Each sensor with its visitor: Rapier's end event does not say which is which.
    overlaps: BTreeSet<(Handle, Handle)>,
}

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
        _: Option<&rp::ContactPair>,
    ) {
        let mut events = self.lock();
        let (first, second) = (event.collider1(), event.collider2());
        if !event.sensor() {
            let kind = if event.started() {
                EventKind::TouchBegin
            } else {
                EventKind::TouchEnd
            };
            return events
                .last_step
                .push((kind, collider_handle(first), collider_handle(second)));
        }
        for (sensor, visitor) in [(first, second), (second, first)] {
            let (a, b) = (collider_handle(sensor), collider_handle(visitor));
            if event.started() {
                let moves = colliders[visitor]
                    .parent()
                    .is_some_and(|body| !bodies[body].is_fixed());
                if colliders[sensor].is_sensor() && moves && events.overlaps.insert((a, b)) {
                    events.last_step.push((EventKind::SensorBegin, a, b));
                }
            } else if events.overlaps.remove(&(a, b)) {
                events.last_step.push((EventKind::SensorEnd, a, b));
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
