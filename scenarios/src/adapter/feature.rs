//! What a scenario may need beyond plain bodies.

use crate::wire::{Reader, Sink, Wire};

macro_rules! features {
    ($($(#[$doc:meta])* $name:ident $(in $part:literal)?: $words:literal,)*) => {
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

            /// The cargo feature of this crate that it needs. A body's plain fields need none.
            pub fn part(self) -> Option<&'static str> {
                match self { $(Self::$name => None$(.or(Some($part)))?,)* }
            }
        }

        impl Features {
            /// Those whose [part](Feature::part) is in this build.
            pub const BUILT: Self =
                Self(0 $(| ((true $(&& cfg!(feature = $part))?) as u32) << Feature::$name as u32)*);
        }
    };
}

features! {
    /// Capsules, and boxes and polygons with a `rounding`.
    RoundedShapes in "rounded": "capsules and rounded shapes",
    /// Bodies of several shapes, or of none, and `Outline`s.
    CompoundBodies in "compounds": "bodies of several shapes",
    /// `Chain`s.
    Chains in "compounds": "chains",
    /// A body's own `center` and `inertia`.
    MassProperties in "compounds": "a given centre of mass or inertia",
    /// `fixed_rotation`.
    FixedRotation: "fixed rotation",
    /// A `gravity_scale` other than 1.
    GravityScale: "a gravity scale",
    /// A `collision_group` other than 0.
    CollisionGroups: "collision groups",
    /// Bodies that are made `asleep`.
    StartAsleep: "bodies that start asleep",
    /// `continuous`, with its bullets. Only a written `continuous: true` needs it.
    Continuous in "continuous": "continuous collision",
    /// `Cast`.
    Casts in "queries": "casts",
    /// `Overlap`.
    Overlaps in "queries": "overlap queries",
    /// `Revolute`.
    RevoluteJoints in "joints": "revolute joints",
    /// `Prismatic`.
    PrismaticJoints in "joints": "prismatic joints",
    /// `Wheel`.
    WheelJoints in "joints": "wheel joints",
    /// `Distance`.
    DistanceJoints in "joints": "distance joints",
    /// `Rope`.
    RopeJoints in "joints": "rope joints",
    /// `Weld`.
    WeldJoints in "joints": "weld joints",
    /// `Rollback`.
    Rollback in "rollback": "rollback",
    /// A `surface_speed` other than 0.
    SurfaceSpeed in "surfaces": "surface speed",
    /// A `rolling_resistance` other than 0.
    RollingResistance in "surfaces": "rolling resistance",
    /// `enabled`, of a body or in a `Set`.
    DisabledBodies in "edits": "disabled bodies",
    /// A `Set` of `shape` or `shapes`.
    ShapeEdits in "edits": "changing a body's shape",
    /// A `Set` of `kind`.
    KindEdits in "edits": "changing a body's kind",
    /// A `Set` of `awake`, `gravity_scale`, or a property of the surface.
    PropertyEdits in "edits": "changing a body's material, gravity scale or sleep",
    /// `break_force` and `break_torque`.
    BreakableJoints in "joints": "joints that break",
    /// `Target` and `Aim`.
    TargetJoints in "joints": "target joints",
    /// `Apart`.
    ApartJoints in "joints": "joints that only keep bodies from colliding",
    /// `Walk`.
    Walking in "walking": "walking",
    /// A `Cast` with `all`, and the measures `HitNormalX` and `HitNormalY`.
    CastDetails in "queries": "the normals of casts, or all their hits",
    /// The measure `ImpactSpeed`.
    Impacts in "impacts": "impact speeds",
    /// A `contact_hz`, `contact_damping`, `push_speed` or `sleep_speed` other than the default.
    Tuning in "tuning": "tuning contacts and sleep",
}

/// A set of [`Feature`]s.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Features(u32);

impl Features {
    /// The empty set.
    pub const NONE: Self = Self(0);
    /// Every feature.
    pub const ALL: Self = Self((1 << Feature::ALL.len()) - 1);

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

    /// Its features, in the order of [`Feature::ALL`].
    pub fn iter(self) -> impl Iterator<Item = Feature> {
        (Feature::ALL.iter().copied()).filter(move |&feature| self.contains(feature))
    }
}

impl Wire for Features {
    fn put(&self, sink: &mut Sink) {
        self.0.put(sink);
    }

    fn take(reader: &mut Reader) -> Self {
        Self(reader.below(Self::ALL.0 as usize + 1) as u32)
    }
}
