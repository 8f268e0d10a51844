//! What the rows of one block have in common.
//!
//! No two joints of one colour share a dynamic body, so a colour can be solved in any order, on any
//! number of lanes and threads. Joints have colours of their own, apart from the contacts'.

use super::{JointDef, JointKind};
use crate::base::lanes::MAX_WIDTH;

pub(crate) const COLOURS: u8 = 16;
/// The colour of a joint that found no free one, or that has nothing to move.
pub(crate) const UNCOLOURED: u8 = COLOURS;

/// Which arithmetic a joint takes. A weld, a rod and a rope are limits on an angle or a distance.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Family {
    /// A point, and nothing else.
    Hinge,
    /// A point, with limits, a spring or a motor on the angle.
    DrivenHinge,
    Prismatic,
    Wheel,
    /// Limits or a spring on a distance.
    Distance,
}

impl Family {
    const ALL: [Self; 5] = [
        Self::Hinge,
        Self::DrivenHinge,
        Self::Prismatic,
        Self::Wheel,
        Self::Distance,
    ];

    pub fn of(def: &JointDef) -> Self {
        let plain = def.limits.is_none() && def.spring.is_none() && def.motor.is_none();
        match def.kind {
            JointKind::Revolute if plain => Self::Hinge,
            // It has no direction to pull in.
            JointKind::Distance { length: 0.0 } | JointKind::Rope { length: 0.0 } if plain => {
                Self::Hinge
            }
            JointKind::Revolute | JointKind::Weld => Self::DrivenHinge,
            JointKind::Prismatic { .. } => Self::Prismatic,
            JointKind::Wheel { .. } => Self::Wheel,
            JointKind::Distance { .. } | JointKind::Rope { .. } => Self::Distance,
        }
    }

    #[inline(always)]
    pub fn holds_a_point(self) -> bool {
        matches!(self, Self::Hinge | Self::DrivenHinge)
    }

    #[inline(always)]
    pub fn holds_a_line(self) -> bool {
        matches!(self, Self::Prismatic | Self::Wheel)
    }

    /// Which of the two pools has its rows: that of long rows, or that of short ones. A
    /// microcontroller would have to reserve both, so it uses only the first.
    #[inline(always)]
    pub fn pool(self) -> usize {
        usize::from(MAX_WIDTH > 1 && self == Self::Hinge)
    }
}

/// Which of a joint's two bodies are dynamic, if any is.
const SIDES: [[bool; 2]; 3] = [[true, true], [false, true], [true, false]];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Class {
    pub family: Family,
    pub dynamic: [bool; 2],
}

/// For joints whose bodies sleep, or cannot move.
pub(super) const IDLE_BUCKET: usize = 0;
pub(super) const OVERFLOW_BUCKET: usize = 1;

/// The buckets of a pool for the first so many families.
pub(super) const fn buckets(families: usize) -> usize {
    OVERFLOW_BUCKET + 1 + families * SIDES.len() * COLOURS as usize
}

pub(super) const ALL_BUCKETS: usize = buckets(Family::ALL.len());

impl Class {
    pub fn all() -> impl Iterator<Item = Self> {
        (0..Family::ALL.len() * SIDES.len()).map(|index| Self {
            family: Family::ALL[index / SIDES.len()],
            dynamic: SIDES[index % SIDES.len()],
        })
    }

    /// The bucket of an awake joint.
    pub(super) fn bucket(self, colour: u8) -> usize {
        match SIDES.iter().position(|&sides| sides == self.dynamic) {
            None => IDLE_BUCKET,
            Some(_) if colour == UNCOLOURED => OVERFLOW_BUCKET,
            Some(sides) => {
                buckets(self.family as usize) + usize::from(colour) * SIDES.len() + sides
            }
        }
    }
}
