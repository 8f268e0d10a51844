//! What a scenario may need beyond plain bodies.

use physlab_engine::JointKind;

macro_rules! features {
    ($($(#[$doc:meta])* $name:ident: $words:literal,)*) => {
        /// Something that a scenario can use and an engine may lack. See
        /// [`Engine::supports`](super::Engine::supports).
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Feature {
            $($(#[$doc])* $name,)*
        }

        impl Feature {
            /// Every feature.
            pub const ALL: &[Self] = &[$(Self::$name,)*];

            /// What a sentence calls it, such as "casts".
            pub fn name(self) -> &'static str {
                match self { $(Self::$name => $words,)* }
            }

            /// Why a scenario that uses it is skipped on an engine without it.
            pub fn reason(self) -> &'static str {
                match self { $(Self::$name => concat!("it does not support ", $words),)* }
            }
        }
    };
}

features! {
    /// Capsules, and boxes and polygons with a `rounding`.
    RoundedShapes: "capsules and rounded shapes",
    /// Bodies of several shapes, or of none, and `Outline`s.
    CompoundBodies: "bodies of several shapes",
    /// `Chain`s.
    Chains: "chains",
    /// A body's own `center` and `inertia`.
    MassProperties: "a given centre of mass or inertia",
    /// `fixed_rotation`.
    FixedRotation: "fixed rotation",
    /// A `gravity_scale` other than 1.
    GravityScale: "a gravity scale",
    /// A `collision_group` other than 0.
    CollisionGroups: "collision groups",
    /// Bodies that are made `asleep`.
    StartAsleep: "bodies that start asleep",
    /// `continuous`, with its bullets.
    Continuous: "continuous collision",
    /// `Cast`.
    Casts: "casts",
    /// `Overlap`.
    Overlaps: "overlap queries",
    /// `Revolute`.
    RevoluteJoints: "revolute joints",
    /// `Prismatic`.
    PrismaticJoints: "prismatic joints",
    /// `Wheel`.
    WheelJoints: "wheel joints",
    /// `Distance`.
    DistanceJoints: "distance joints",
    /// `Rope`.
    RopeJoints: "rope joints",
    /// `Weld`.
    WeldJoints: "weld joints",
    /// `Rollback`.
    Rollback: "rollback",
}

impl Feature {
    /// The feature that joints of this kind are.
    pub(crate) fn of_joint(kind: JointKind) -> Self {
        match kind {
            JointKind::Revolute => Self::RevoluteJoints,
            JointKind::Prismatic { .. } => Self::PrismaticJoints,
            JointKind::Wheel { .. } => Self::WheelJoints,
            JointKind::Distance { .. } => Self::DistanceJoints,
            JointKind::Rope { .. } => Self::RopeJoints,
            _ => Self::WeldJoints,
        }
    }
}

/// A set of [`Feature`]s.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Features(u32);

impl Features {
    /// The empty set.
    pub const NONE: Self = Self(0);
    /// Every feature.
    pub const ALL: Self = Self((1 << Feature::ALL.len()) - 1);
    /// Every kind of joint.
    pub const JOINTS: Self = Self::NONE
        .with(Feature::RevoluteJoints)
        .with(Feature::PrismaticJoints)
        .with(Feature::WheelJoints)
        .with(Feature::DistanceJoints)
        .with(Feature::RopeJoints)
        .with(Feature::WeldJoints);
    pub(crate) const QUERIES: Self = Self::NONE.with(Feature::Casts).with(Feature::Overlaps);

    /// This set and one more feature.
    #[must_use]
    pub const fn with(self, feature: Feature) -> Self {
        Self(self.0 | 1 << feature as u32)
    }

    /// The features of either set.
    #[must_use]
    pub const fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// Whether the set has this feature.
    pub const fn contains(self, feature: Feature) -> bool {
        self.intersects(Self::NONE.with(feature))
    }

    /// Whether it has all of the other set.
    pub const fn includes(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }

    /// Whether it has any of the other set.
    pub const fn intersects(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    /// The set as a number, which a const generic can be. Bit `n` is `Feature::ALL[n]`.
    pub const fn bits(self) -> u32 {
        self.0
    }

    /// The reverse of [`bits`](Self::bits). Bits of no feature are dropped.
    pub const fn from_bits(bits: u32) -> Self {
        Self(bits & Self::ALL.0)
    }

    /// Its features, in the order of [`Feature::ALL`].
    pub fn iter(self) -> impl Iterator<Item = Feature> {
        (Feature::ALL.iter().copied()).filter(move |&feature| self.contains(feature))
    }
}
