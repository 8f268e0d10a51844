//! Touch and sensor events.

use crate::base::handle::Handle;
use crate::base::math::Vec2;

/// What happened to a pair. Every begin is followed, in time, by exactly one end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EventKind {
    /// Two solid bodies came within the contact margin.
    TouchBegin,
    /// They parted, or one was removed or refiltered.
    TouchEnd,
    /// A body began to overlap a sensor.
    SensorBegin,
    /// It left, or one of the two was removed or refiltered.
    SensorEnd,
}

/// A change in a pair. An end names its bodies in the order of its begin, even if one is gone.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Event {
    /// What happened.
    pub kind: EventKind,
    /// One body; in a sensor event, the sensor.
    pub a: Handle,
    /// The other.
    pub b: Handle,
    /// How they met, if it is a `TouchBegin`. Otherwise it is all zeros.
    #[cfg(feature = "impacts")]
    pub impact: Impact,
}

impl Event {
    pub(crate) fn new(kind: EventKind, [a, b]: [Handle; 2]) -> Self {
        Self {
            kind,
            a,
            b,
            #[cfg(feature = "impacts")]
            impact: Impact::default(),
        }
    }
}

/// How two bodies met, before the step that first held them apart.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Impact {
    /// In the world. Where two faces meet, it is their middle.
    pub point: Vec2,
    /// A unit vector from `a` to `b`.
    pub normal: Vec2,
    /// How fast they were closing along it, in m/s; 0 if they were not.
    pub speed: f32,
}
