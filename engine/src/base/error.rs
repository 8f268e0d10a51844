//! What can go wrong.

use crate::base::handle::Handle;
use core::fmt;

/// Why a [`Shape`](crate::Shape) cannot be made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ShapeError {
    /// A number is NaN or infinite, or the shape's area or inertia would be.
    NotFinite,
    /// A radius, side or length is not above zero.
    NotPositive,
    /// A polygon has fewer than 3 points or more than 8.
    VertexCount,
    /// A polygon's points lie on one line.
    NoArea,
    /// A polygon has a dent, crosses itself or repeats a point.
    NotConvex,
    /// A chain has fewer than 2 distinct points, or a closed one or an outline fewer than 3.
    TooFewPoints,
    /// An outline crosses or touches itself.
    NotSimple,
}

/// Why a [`Compound`](crate::Compound) cannot be made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CompoundError {
    /// The index of the part at fault.
    pub part: usize,
    /// What is wrong with it.
    pub error: ShapeError,
}

/// Why a body cannot be added or changed. The world is as it was.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum BodyError {
    /// The handle's body has been removed.
    Stale,
    /// The world's fixed capacity is used up.
    Full,
    /// A number is NaN or infinite.
    NotFinite,
    /// A friction, restitution, damping or mass is negative, a rotation is not of unit length,
    /// or the body cannot have what it was given, as a dynamic one cannot have a chain.
    OutOfRange,
    /// A dynamic body would have no mass, or no inertia.
    NoMass,
    /// The allocator refused.
    OutOfMemory,
}

/// Why a world cannot be made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SetupError {
    /// The named field of the settings or of the platform is out of its range.
    Invalid(&'static str),
    /// This CPU or this build lacks the SIMD width.
    SimdUnavailable,
    /// Threads could not be started, or the `std` feature is off.
    ThreadsUnavailable,
    /// The allocator refused.
    OutOfMemory,
}

/// Why a step failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum StepError {
    /// A pose or velocity became NaN or infinite. The step was taken; further steps give this
    /// error, and do nothing, until every such body is removed or set to finite values.
    NotFinite {
        /// The first such body in handle order.
        body: Handle,
        /// How many steps were done when it showed.
        step: u64,
    },
    /// So many bodies overlap that the step would run out of time or memory. It was not taken.
    TooCrowded,
    /// The allocator refused to grow a pool. The step was not taken.
    OutOfMemory,
}

/// Why a snapshot cannot be loaded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SnapshotError {
    /// The bytes do not start as a snapshot does.
    NotASnapshot,
    /// A later release wrote it.
    NewerVersion {
        /// The snapshot's format version.
        found: u32,
        /// The newest that this release reads.
        supported: u32,
    },
    /// It is cut short, fails its checksum, or describes no possible world.
    Damaged,
    /// The world that it describes cannot be made on this platform.
    Setup(SetupError),
    /// It holds a feature of a later release, or one whose Cargo feature is off.
    UnknownSection {
        /// The four letters that name the feature's section.
        tag: [u8; 4],
    },
}

/// Why a [`Checkpoint`](crate::Checkpoint) cannot be saved or restored. The world is as it was.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum CheckpointError {
    /// Nothing has been saved into it.
    Empty,
    /// It was saved from another world.
    OtherWorld,
    /// The allocator refused.
    OutOfMemory,
}

impl fmt::Display for CheckpointError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Empty => "the checkpoint is empty",
            Self::OtherWorld => "the checkpoint is of another world",
            Self::OutOfMemory => "out of memory",
        })
    }
}

impl core::error::Error for CheckpointError {}

/// The allocator refused.
#[derive(Clone, Copy, Debug)]
pub(crate) struct OutOfMemory;

impl From<OutOfMemory> for BodyError {
    fn from(_: OutOfMemory) -> Self {
        Self::OutOfMemory
    }
}

impl From<OutOfMemory> for SetupError {
    fn from(_: OutOfMemory) -> Self {
        Self::OutOfMemory
    }
}

impl From<OutOfMemory> for StepError {
    fn from(_: OutOfMemory) -> Self {
        Self::OutOfMemory
    }
}

impl From<OutOfMemory> for SnapshotError {
    fn from(_: OutOfMemory) -> Self {
        Self::Setup(SetupError::OutOfMemory)
    }
}

impl fmt::Display for ShapeError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::NotFinite => "the shape's size is not finite",
            Self::NotPositive => "the shape's size must be above zero",
            Self::VertexCount => "a polygon needs 3 to 8 points",
            Self::NoArea => "the polygon has no area",
            Self::NotConvex => "the polygon is not convex",
            Self::TooFewPoints => {
                "a chain needs 2 distinct points, and a closed one or an outline 3"
            }
            Self::NotSimple => "the outline crosses or touches itself",
        })
    }
}

impl fmt::Display for CompoundError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "part {}: {}", self.part, self.error)
    }
}

impl fmt::Display for BodyError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Stale => "the body has been removed",
            Self::Full => "the world's fixed capacity is used up",
            Self::NotFinite => "a value is not finite",
            Self::OutOfRange => "a value is out of its range",
            Self::NoMass => "a dynamic body needs a mass above zero",
            Self::OutOfMemory => "out of memory",
        })
    }
}

impl fmt::Display for SetupError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Invalid(field) => write!(f, "`{field}` is out of its range"),
            Self::SimdUnavailable => f.write_str("this CPU lacks that SIMD width"),
            Self::ThreadsUnavailable => f.write_str("worker threads could not be started"),
            Self::OutOfMemory => f.write_str("out of memory"),
        }
    }
}

impl fmt::Display for StepError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::NotFinite { body, step } => {
                write!(
                    f,
                    "the body in slot {} is not finite after step {step}",
                    body.slot
                )
            }
            Self::TooCrowded => {
                f.write_str("too many bodies overlap: the contact limit is reached")
            }
            Self::OutOfMemory => f.write_str("out of memory"),
        }
    }
}

impl fmt::Display for SnapshotError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::NotASnapshot => f.write_str("not a physlab snapshot"),
            Self::NewerVersion { found, supported } => write!(
                f,
                "snapshot format {found} is newer than format {supported}, which this release reads"
            ),
            Self::Damaged => f.write_str("the snapshot is damaged"),
            Self::Setup(error) => error.fmt(f),
            Self::UnknownSection { tag } => write!(
                f,
                "the snapshot has a section `{}`, which this build cannot read: it is of a later release, or uses \
                 one of the Cargo features `rounded`, `compounds`, `joints` and `continuous` that is off here",
                tag.escape_ascii()
            ),
        }
    }
}

impl core::error::Error for ShapeError {}
impl core::error::Error for BodyError {}
impl core::error::Error for SetupError {}
impl core::error::Error for StepError {}
impl core::error::Error for SnapshotError {}
impl core::error::Error for CompoundError {}
