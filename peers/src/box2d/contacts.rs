//! Reads Box2D's contacts and events. None of this is timed.

use boxdd_sys::ffi::*;
use physlab_scenarios::engine::{EventKind, Handle};
use physlab_scenarios::{Touch, TouchPoint};

use super::bodies::Body;
use super::convert::{pose, shape_handle, vec2};
use super::runtime::OwnedWorld;
use crate::overlap::ConvexShape;

/// Visits each touching pair of `bodies` once.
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
            .filter(|data| data.shapeIdA.index1 == id.index1);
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
            a: shape_handle(*shapeIdA),
            b: shape_handle(*shapeIdB),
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
        let [a, b] = [self.0.shapeIdA, self.0.shapeIdB].map(|shape| {
            // SAFETY: the shape lives, and is read as the type that it has.
            unsafe {
                let (pose, kind) = (
                    pose(b2Body_GetTransform(b2Shape_GetBody(shape))),
                    b2Shape_GetType(shape),
                );
                if kind == b2ShapeType_b2_circleShape {
                    ConvexShape::circle(pose, b2Shape_GetCircle(shape).radius)
                } else if kind == b2ShapeType_b2_segmentShape {
                    let segment = b2Shape_GetSegment(shape);
                    ConvexShape::polygon(pose, [segment.point1, segment.point2].map(vec2))
                } else {
                    let polygon = b2Shape_GetPolygon(shape);
                    ConvexShape::polygon(
                        pose,
                        polygon
                            .vertices
                            .into_iter()
                            .take(polygon.count as usize)
                            .map(vec2),
                    )
                }
            }
        });
        a.overlap(&b)
    }
}

/// Visits the last step's events, the ends first.
pub(super) fn events(world: &OwnedWorld, visit: &mut dyn FnMut(EventKind, Handle, Handle)) {
    let mut visit = |kind, a, b| visit(kind, shape_handle(a), shape_handle(b));
    // SAFETY: each array holds its count of events until the world changes, and it is borrowed.
    unsafe {
        let touches = b2World_GetContactEvents(world.id());
        let sensors = b2World_GetSensorEvents(world.id());
        for event in array(touches.endEvents, touches.endCount) {
            visit(EventKind::TouchEnd, event.shapeIdA, event.shapeIdB);
        }
        for event in array(sensors.endEvents, sensors.endCount) {
            visit(
                EventKind::SensorEnd,
                event.sensorShapeId,
                event.visitorShapeId,
            );
        }
        for event in array(touches.beginEvents, touches.beginCount) {
            visit(EventKind::TouchBegin, event.shapeIdA, event.shapeIdB);
        }
        for event in array(sensors.beginEvents, sensors.beginCount) {
            visit(
                EventKind::SensorBegin,
                event.sensorShapeId,
                event.visitorShapeId,
            );
        }
    }
}

/// # Safety
///
/// `first` points to `count` values that outlive the result. It may be null if there are none.
unsafe fn array<'a, T>(first: *const T, count: i32) -> &'a [T] {
    if count == 0 {
        return &[];
    }
    // SAFETY: the caller's promise.
    unsafe { std::slice::from_raw_parts(first, count as usize) }
}
