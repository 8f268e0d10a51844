//! What a contact bears.

use crate::collision::Kind;
use crate::contacts::field::{self, POINTS, Point};
use crate::contacts::{Contacts, Edge};
use crate::solver::tuning::{Softness, Tuning};

/// A ratio of masses at which the heavier body hardly feels a push.
const FAR_LIGHTER: f32 = 64.0;

/// An overlap is deep if it is pushed out faster than this, in m/s. Iteration leaves a joined body a share of that speed.
pub(super) const DEEP_PUSH: f32 = 0.2;

pub(super) fn points_and_softness(kind: Kind, tuning: &Tuning) -> (&'static [Point], Softness) {
    match kind {
        Kind::Round => (&POINTS[..1], tuning.pair),
        Kind::Pair => (&POINTS, tuning.pair),
        Kind::Anchored => (&POINTS, tuning.anchored),
        Kind::Sensor => (&[], tuning.pair),
    }
}

/// Whether the body on one side of a contact needs it in its system. Iteration settles a contact
/// with a far lighter body by itself.
pub(super) fn bears_on(contacts: &Contacts, edge: &Edge, side: usize) -> bool {
    let inverse_mass = |side| contacts.rows.get(edge.row, field::INVERSE_MASS_A + side);
    match edge.kind {
        Kind::Anchored => true,
        Kind::Pair | Kind::Round => inverse_mass(1 - side) < FAR_LIGHTER * inverse_mass(side),
        Kind::Sensor => false,
    }
}

/// The speed of the push with which a soft point bears its load.
pub(super) fn bearing_push(get: impl Fn(usize) -> f32, point: &Point, softness: Softness) -> f32 {
    get(point.impulse) * (1.0 - softness.gain) / (get(point.mass) * softness.gain)
}
