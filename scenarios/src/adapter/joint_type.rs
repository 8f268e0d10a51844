//! The kinds of joint, without their numbers.

use physlab_engine::JointKind;

use super::feature::{Feature, Features};
use crate::wire::wire_enums;

macro_rules! joint_types {
    ($($name:ident: $feature:ident,)*) => {
        /// A [`JointKind`] without its axis or its length.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum JointType {
            $(#[doc = concat!("[`JointKind::", stringify!($name), "`].")] $name,)*
        }

        impl JointType {
            /// Every type.
            pub const ALL: &[Self] = &[$(Self::$name,)*];

            /// The type of a kind.
            pub fn of(kind: JointKind) -> Self {
                match kind { $(JointKind::$name { .. } => Self::$name,)* }
            }

            /// What a file calls it.
            pub fn name(self) -> &'static str {
                match self { $(Self::$name => stringify!($name),)* }
            }

            /// What an engine must support to have such joints.
            pub fn feature(self) -> Feature {
                match self { $(Self::$name => Feature::$feature,)* }
            }
        }

        impl Features {
            /// Every kind of joint.
            pub const JOINTS: Self = Self::NONE$(.with(Feature::$feature))*;
        }

        wire_enums! { JointType { $($name),* } }
    };
}

joint_types! {
    Revolute: RevoluteJoints,
    Prismatic: PrismaticJoints,
    Wheel: WheelJoints,
    Distance: DistanceJoints,
    Rope: RopeJoints,
    Weld: WeldJoints,
    Target: TargetJoints,
    Apart: ApartJoints,
}

impl JointType {
    pub(crate) fn takes_a_motor(self) -> bool {
        match self {
            Self::Revolute | Self::Prismatic | Self::Wheel => true,
            Self::Distance | Self::Rope | Self::Weld | Self::Target | Self::Apart => false,
        }
    }
}
