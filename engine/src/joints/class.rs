//! What the rows of one block have in common.

use super::{JointDef, JointKind};
use crate::base::lanes::MAX_WIDTH;
use crate::graph::FIRST_ZONE_BUCKET;
use crate::graph::colour::JOINTS;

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
    /// A spring on a point, with a limit on its force.
    Target,
}

impl Family {
    const ALL: [Self; 6] = [
        Self::Hinge,
        Self::DrivenHinge,
        Self::Prismatic,
        Self::Wheel,
        Self::Distance,
        Self::Target,
    ];

    pub fn of(def: &JointDef) -> Self {
        let plain = def.limits.is_none() && def.spring.is_none() && def.motor.is_none();
        match def.kind {
            JointKind::Revolute if plain => Self::Hinge,
            // It has no direction to pull in.
            JointKind::Distance { length: 0.0 } | JointKind::Rope { length: 0.0 } if plain => {
                Self::Hinge
            }
            JointKind::Apart => Self::Hinge,
            JointKind::Target { .. } => Self::Target,
            JointKind::Revolute | JointKind::Weld => Self::DrivenHinge,
            JointKind::Prismatic { .. } => Self::Prismatic,
            JointKind::Wheel { .. } => Self::Wheel,
            JointKind::Distance { .. } | JointKind::Rope { .. } => Self::Distance,
        }
    }

    #[inline(always)]
    pub fn holds_a_point(self) -> bool {
        matches!(self, Self::Hinge | Self::DrivenHinge | Self::Target)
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

/// Which of its two bodies a joint moves, if any.
const SIDES: [[bool; 2]; 3] = [[true, true], [false, true], [true, false]];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Class {
    pub family: Family,
    /// Neither counts as dynamic if the joint holds nothing, or if one is disabled.
    pub dynamic: [bool; 2],
}

/// How many buckets a zone has in each pool.
pub(super) const ZONE_BUCKETS: [usize; 2] = [Family::ALL.len() * FAMILY_BUCKETS, FAMILY_BUCKETS];
const FAMILY_BUCKETS: usize = SIDES.len() * (JOINTS.end - JOINTS.start) as usize;

impl Class {
    pub fn all() -> impl Iterator<Item = Self> {
        (0..Family::ALL.len() * SIDES.len()).map(|index| Self {
            family: Family::ALL[index / SIDES.len()],
            dynamic: SIDES[index % SIDES.len()],
        })
    }

    /// The bucket of a joint that has a colour, and so moves a body.
    pub(super) fn bucket(self, zone: usize, colour: u8) -> usize {
        let sides = SIDES
            .iter()
            .take_while(|&&sides| sides != self.dynamic)
            .count();
        let within = self.family as usize * FAMILY_BUCKETS
            + usize::from(colour - JOINTS.start) * SIDES.len()
            + sides;
        FIRST_ZONE_BUCKET + zone * ZONE_BUCKETS[self.family.pool()] + within
    }
}
