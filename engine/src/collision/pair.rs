//! The name of a pair of shapes, its kind, and which of them is A.

use crate::bodies::{Bodies, BodyKind, Collider, Tag, flag};

/// Names a pair of collider ids, in either order.
pub(crate) fn key(a: u32, b: u32) -> u64 {
    u64::from(a.min(b)) << 32 | u64::from(a.max(b))
}

pub(crate) fn ids_of(key: u64) -> [u32; 2] {
    [(key >> 32) as u32, key as u32]
}

/// Which kernel a contact takes. It follows from the two bodies alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    /// Two dynamic circles.
    Round,
    /// Any other two dynamic bodies.
    Pair,
    /// A is static or kinematic.
    Anchored,
    /// A is a sensor. The solver passes over any span of this kind.
    Sensor,
}

impl Kind {
    /// The sides of the contact whose bodies are written to.
    pub fn pushed_sides(self) -> core::ops::Range<usize> {
        match self {
            Self::Round | Self::Pair => 0..2,
            Self::Anchored => 1..2,
            Self::Sensor => 0..0,
        }
    }
}

/// The kind of contact that two shapes would have, and which of them is A. Neither depends on
/// the order given, or on where the bodies lie in their tables.
#[cfg_attr(not(target_os = "none"), inline(always))]
pub(crate) fn roles(bodies: &Bodies, a: Collider, b: Collider) -> (Kind, [Collider; 2]) {
    let rank = |tag: &Tag, is_sensor: bool| {
        let traits =
            u64::from(!is_sensor) << 3 | (tag.kind as u64) << 1 | u64::from(tag.has(flag::ROUND));
        traits << 32 | u64::from(tag.slot)
    };
    let (of_a, of_b) = (bodies.tag(a.place), bodies.tag(b.place));
    let (sensor_a, sensor_b) = (bodies.is_sensor(a), bodies.is_sensor(b));
    let (pair, first) = match rank(of_a, sensor_a) < rank(of_b, sensor_b) {
        true => ([a, b], of_a),
        false => ([b, a], of_b),
    };
    let kind = match first.kind {
        _ if sensor_a | sensor_b => Kind::Sensor,
        BodyKind::Dynamic if first.has(flag::ROUND) => Kind::Round,
        BodyKind::Dynamic => Kind::Pair,
        _ => Kind::Anchored,
    };
    (kind, pair)
}
