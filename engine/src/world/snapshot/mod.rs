//! Snapshots: all that a later step reads, and nothing of the layout or the word size.
//!
//! After an 8-byte magic, everything is a little-endian 32-bit word, in the order of `save`, and
//! the last two words are the FNV-1a 64 checksum of all bytes before them. Bodies go by slot and
//! contacts by key, so equal worlds give equal bytes. Bounds, trees and rows are rebuilt.

mod load;
mod save;

use crate::collision::Kind;
use crate::contacts::field;
use crate::{BodyKind, BroadPhase, EventKind};

const MAGIC: &[u8; 8] = b"physlab\0";
const VERSION: u32 = 1;

/// The enumerations, in the order of their numbers in a snapshot.
const BROAD_PHASES: [BroadPhase; 4] = [
    BroadPhase::Auto,
    BroadPhase::Tree,
    BroadPhase::Rebuild,
    BroadPhase::Off,
];
/// `None` is a vacant slot.
const OCCUPANTS: [Option<BodyKind>; 4] = [
    None,
    Some(BodyKind::Static),
    Some(BodyKind::Kinematic),
    Some(BodyKind::Dynamic),
];
const EVENT_KINDS: [EventKind; 4] = [
    EventKind::TouchBegin,
    EventKind::TouchEnd,
    EventKind::SensorBegin,
    EventKind::SensorEnd,
];

/// The fields of a row that outlive a step and do not follow from the bodies.
fn lasting_fields(kind: Kind) -> impl Iterator<Item = usize> {
    let (impulses, manifold, jacobian) = match kind {
        Kind::Sensor => (0, 0..0, 0),
        Kind::Round => (4, 0..0, 0),
        Kind::Anchored => (6, field::MANIFOLD..field::FEATURES + 1, 0),
        Kind::Pair => (6, field::MANIFOLD..field::FEATURES + 1, 8),
    };
    field::IMPULSES
        .into_iter()
        .take(impulses)
        .chain(manifold)
        .chain(field::JACOBIAN.into_iter().take(jacobian))
}

fn checksum(bytes: &[u8]) -> u64 {
    bytes.iter().fold(0xCBF2_9CE4_8422_2325, |sum, &byte| {
        (sum ^ u64::from(byte)).wrapping_mul(0x100_0000_01B3)
    })
}
