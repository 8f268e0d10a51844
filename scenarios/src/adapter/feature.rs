//! What a scenario may need beyond plain bodies.

macro_rules! features {
    ($($(#[$doc:meta])* $name:ident: $words:literal,)*) => {
        /// Something that a scenario can use and an engine may lack. See
        /// [`Engine::supports`](super::Engine::supports).
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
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
