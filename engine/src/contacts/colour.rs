//! Colours of the contact graph, and the buckets of rows that follow from them.
//!
//! No two contacts of one colour share a dynamic body, so a colour can be solved in any order, on
//! any number of lanes. A contact's colour affects the bits; its bucket never does.

use crate::collision::Kind;

/// Colours for contacts of two dynamic bodies. Those against a static or kinematic body have their
/// own, solved last, so that the ground has the last word.
const PAIR_COLOURS: u8 = 16;
pub(crate) const COLOURS: u8 = 22;
/// The colour of a contact that found no free one, and of a sensor's.
pub(crate) const UNCOLOURED: u8 = COLOURS;

impl Kind {
    pub fn of_colour(colour: u8) -> &'static [Self] {
        if colour < PAIR_COLOURS {
            &[Self::Round, Self::Pair]
        } else {
            &[Self::Anchored]
        }
    }

    pub fn colours(self) -> core::ops::Range<u8> {
        match self {
            Self::Round | Self::Pair => 0..PAIR_COLOURS,
            Self::Anchored => PAIR_COLOURS..COLOURS,
            Self::Sensor => 0..0,
        }
    }
}

pub(crate) const SLEEPING_BUCKET: usize = 0;
pub(crate) const SENSOR_BUCKET: usize = 1;
pub(crate) const OVERFLOW_BUCKET: usize = 2;

/// A zone has a bucket for each colour and each kind that may have it.
const ZONE_BUCKETS: usize = (PAIR_COLOURS + COLOURS) as usize;

pub(super) fn buckets(zones: usize) -> usize {
    OVERFLOW_BUCKET + 1 + zones * ZONE_BUCKETS
}

pub(super) fn bucket(zone: usize, colour: u8, kind: Kind) -> usize {
    let within = match kind {
        Kind::Round => 2 * colour,
        Kind::Pair => 2 * colour + 1,
        Kind::Anchored | Kind::Sensor => PAIR_COLOURS + colour,
    };
    buckets(zone) + usize::from(within)
}
