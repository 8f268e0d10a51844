//! What can go wrong with a joint.

use crate::base::error::OutOfMemory;
use core::fmt;

/// Why a joint cannot be added or changed. The world is as it was.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum JointError {
    /// The handle's joint has been removed.
    Stale,
    /// One of the bodies has been removed.
    StaleBody,
    /// Both ends are on one body.
    SameBody,
    /// The world's fixed capacity is used up.
    Full,
    /// A number is NaN or infinite.
    NotFinite,
    /// The axis has no direction.
    ZeroAxis,
    /// The lower limit is above the upper one.
    LimitOrder,
    /// A length, frequency, damping ratio or most force is negative, or the reference is
    /// not of unit length.
    OutOfRange,
    /// It has limits, a spring or a motor that its kind does not take, or is a `Target` without a spring.
    Unsupported,
    /// The allocator refused.
    OutOfMemory,
}

impl From<OutOfMemory> for JointError {
    fn from(_: OutOfMemory) -> Self {
        Self::OutOfMemory
    }
}

impl fmt::Display for JointError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Stale => "the joint has been removed",
            Self::StaleBody => "the joint's body has been removed",
            Self::SameBody => "a joint needs two different bodies",
            Self::Full => "the world's fixed capacity for joints is used up",
            Self::NotFinite => "a value is not finite",
            Self::ZeroAxis => "the axis has no direction",
            Self::LimitOrder => "the lower limit is above the upper one",
            Self::OutOfRange => "a value is out of its range",
            Self::Unsupported => "this kind of joint does not take those limits, spring or motor",
            Self::OutOfMemory => "out of memory",
        })
    }
}

impl core::error::Error for JointError {}
