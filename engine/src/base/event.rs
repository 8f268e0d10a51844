//! Touch and sensor events.

use crate::base::handle::Handle;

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
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Event {
    /// What happened.
    pub kind: EventKind,
    /// One body; in a sensor event, the sensor.
    pub a: Handle,
    /// The other.
    pub b: Handle,
}
