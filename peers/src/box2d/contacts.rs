//! Reads Box2D's contacts and events. None of this is timed.

use alloc::vec::Vec;

use physlab_scenarios::engine::Handle;
use physlab_scenarios::{Touch, TouchPoint};

use super::bodies::Body;
use super::convert::{body_handle, shape_key, vec2};
use super::runtime::OwnedWorld;
use super::shapes::convex_shape;
use crate::events::{Events, ShapePair};
use crate::ffi::*;

/// The shape must live.
fn owner(shape: b2ShapeId) -> Handle {
    // SAFETY: every caller has the shape from a present contact or a begin event.
    body_handle(unsafe { b2Shape_GetBody(shape) })
}

/// Visits each touching pair of shapes of `bodies` once.
pub(super) fn each(bodies: impl Iterator<Item = Body>, mut visit: impl FnMut(&Contact)) {
    let mut found = Vec::new();
    for Body(id) in bodies {
        found.clear();
        // SAFETY: the body lives; Box2D fills `count` entries, at most the `room` that there is.
        unsafe {
            let room = b2Body_GetContactCapacity(id);
            found.reserve(room as usize);
            let count = b2Body_GetContactData(id, found.as_mut_ptr(), room);
            found.set_len(count as usize);
        }
        let own = found
            .iter()
            .filter(|data| owner(data.shapeIdA) == body_handle(id));
        own.for_each(|data| visit(&Contact(data)));
    }
}

/// A contact between two living shapes.
pub(super) struct Contact<'a>(&'a b2ContactData);

impl Contact<'_> {
    pub fn touch(&self, substeps: u8) -> Touch {
        let b2ContactData {
            shapeIdA,
            shapeIdB,
            manifold,
            ..
        } = self.0;
        // SAFETY: the shape lives.
        let center = vec2(unsafe { b2Body_GetWorldCenter(b2Shape_GetBody(*shapeIdA)) });
        let points = &manifold.points[..manifold.pointCount as usize];
        // Box2D keeps the friction of the last substep only.
        let friction: f32 = points.iter().map(|point| point.tangentImpulse).sum();
        Touch {
            a: owner(*shapeIdA),
            b: owner(*shapeIdB),
            normal: vec2(manifold.normal),
            friction_impulse: friction * f32::from(substeps),
            points: [0, 1].map(|index| {
                points.get(index).map(|point| TouchPoint {
                    position: center + vec2(point.anchorA),
                    separation: point.separation,
                    impulse: point.totalNormalImpulse,
                })
            }),
        }
    }

    pub fn overlap(&self) -> f32 {
        convex_shape(self.0.shapeIdA).overlap(&convex_shape(self.0.shapeIdB))
    }
}

/// A touch goes by its contact, which can be asked whether it still exists.
fn touch_pair(contact: b2ContactId) -> ShapePair {
    let [index, generation] = [contact.index1 as u64, contact.generation.into()];
    ShapePair::Touch(Handle::from_bits(index), Handle::from_bits(generation))
}

/// Takes the events of the step that has just ended.
pub(super) fn collect_events(world: &OwnedWorld, events: &mut Events) {
    let sensor_pair = |sensor, visitor| ShapePair::Sensor(shape_key(sensor), shape_key(visitor));
    // SAFETY: each array holds its count of events until the world changes, and it is borrowed.
    unsafe {
        let touches = b2World_GetContactEvents(world.id());
        let sensors = b2World_GetSensorEvents(world.id());
        for event in array(touches.endEvents, touches.endCount) {
            events.end(touch_pair(event.contactId));
        }
        for event in array(sensors.endEvents, sensors.endCount) {
            events.end(sensor_pair(event.sensorShapeId, event.visitorShapeId));
        }
        for event in array(touches.beginEvents, touches.beginCount) {
            let bodies = [event.shapeIdA, event.shapeIdB].map(owner);
            events.begin(touch_pair(event.contactId), bodies);
            if b2Contact_IsValid(event.contactId) {
                let manifold = b2Contact_GetData(event.contactId).manifold;
                for point in &manifold.points[..manifold.pointCount as usize] {
                    events
                        .merged
                        .add_impact(bodies[0], bodies[1], -point.normalVelocity);
                }
            }
        }
        for event in array(sensors.beginEvents, sensors.beginCount) {
            let (sensor, visitor) = (event.sensorShapeId, event.visitorShapeId);
            // Box2D also tells a static sensor of the static shapes in it.
            let moves = |shape| b2Body_GetType(b2Shape_GetBody(shape)) != b2BodyType_b2_staticBody;
            if moves(sensor) || moves(visitor) {
                events.begin(sensor_pair(sensor, visitor), [sensor, visitor].map(owner));
            }
        }
    }
    events.merged.finish_step();
}

/// Ends what a removal has ended since the last step: a snapshot does not hold those events.
pub(super) fn end_removed_pairs(world: &OwnedWorld, events: &mut Events) {
    let world0 = world.id().index1 - 1;
    for pair in events.open_pairs() {
        // SAFETY: both functions accept any id.
        let exists = unsafe {
            match pair {
                ShapePair::Touch(index, generation) => b2Contact_IsValid(b2ContactId {
                    index1: index.to_bits() as i32,
                    world0,
                    padding: 0,
                    generation: generation.to_bits() as u32,
                }),
                ShapePair::Sensor(sensor, _) => b2Shape_IsValid(b2ShapeId {
                    index1: (sensor.to_bits() >> 32) as i32,
                    world0,
                    generation: sensor.to_bits() as u16,
                }),
            }
        };
        if !exists {
            events.end(pair);
        }
    }
}

/// # Safety
///
/// `first` points to `count` values that outlive the result. It may be null if there are none.
pub(super) unsafe fn array<'a, T>(first: *const T, count: i32) -> &'a [T] {
    if count == 0 {
        return &[];
    }
    // SAFETY: the caller's promise.
    unsafe { core::slice::from_raw_parts(first, count as usize) }
}
