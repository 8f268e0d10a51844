//! Colours of the contact graph, and the buckets of rows that follow from them.
//!
//! No two contacts of one colour share a dynamic body, so a colour can be solved in any order, on
//! any number of lanes and threads. A contact's colour affects the bits; its bucket never does.

/// Colours for contacts of two dynamic bodies. Those against a static or kinematic body have their
/// own, solved last, so that the ground has the last word.
const PAIR_COLOURS: u8 = 16;
pub(crate) const COLOURS: u8 = 22;
/// The colour of a contact that found no free one, and of a sensor's.
pub(crate) const UNCOLOURED: u8 = COLOURS;

/// Which kernel a contact takes. It follows from the two bodies alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    /// Two dynamic circles.
    Round,
    /// Any other two dynamic bodies.
    Pair,
    /// A is static or kinematic.
    Anchored,
    /// A is a sensor.
    Sensor,
}

impl Kind {
    pub fn colours(self) -> core::ops::Range<u8> {
        match self {
            Self::Round | Self::Pair => 0..PAIR_COLOURS,
            Self::Anchored => PAIR_COLOURS..COLOURS,
            Self::Sensor => 0..0,
        }
    }

    /// The sides of the contact whose bodies are written to.
    pub fn pushed_sides(self) -> core::ops::Range<usize> {
        match self {
            Self::Round | Self::Pair => 0..2,
            Self::Anchored => 1..2,
            Self::Sensor => 0..0,
        }
    }
}

pub(crate) const SLEEPING_BUCKET: usize = 0;
pub(crate) const SENSOR_BUCKET: usize = 1;
pub(crate) const OVERFLOW_BUCKET: usize = 2;

/// Divides each colour by where its bodies lie in the table, so that threads which share a colour
/// out in order write few of the same cache lines.
#[derive(Clone, Copy)]
pub(crate) struct Zones(usize);

impl Zones {
    pub fn for_threads(threads: usize) -> Self {
        Self(if threads > 1 { 16 } else { 1 })
    }

    pub fn count(self) -> usize {
        if cfg!(feature = "std") { self.0 } else { 1 }
    }

    /// A zone has at least 512 bodies, since each one adds partly full blocks.
    pub fn of(self, row: usize, rows: usize) -> usize {
        let shift = (rows / self.count())
            .max(512)
            .next_power_of_two()
            .trailing_zeros();
        (row >> shift).min(self.count() - 1)
    }

    pub fn buckets(self) -> usize {
        self.bucket(COLOURS, 0, Kind::Anchored)
    }

    pub fn bucket(self, colour: u8, zone: usize, kind: Kind) -> usize {
        let lane = match kind {
            Kind::Round => 2 * colour,
            Kind::Pair => 2 * colour + 1,
            Kind::Anchored | Kind::Sensor => PAIR_COLOURS + colour,
        };
        OVERFLOW_BUCKET + 1 + usize::from(lane) * self.count() + zone
    }
}
