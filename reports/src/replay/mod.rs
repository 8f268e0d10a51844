//! A scene's motion, thinned until it is small enough to be embedded in a report.
//!
//! A [`Recorder`] watches a case and makes a [`Replay`], which is stored as JSON. The report's
//! player reads that same JSON.

mod codec;
mod recorder;

use serde::{Deserialize, Serialize};

pub(crate) use codec::{Frame, Pose, Recording};
pub(crate) use recorder::MOST_DYNAMIC_BODIES;
pub use recorder::{Recorder, Sighting};

/// The version of the stored form.
const VERSION: u32 = 1;

/// What part a body plays, which decides how it is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Role {
    /// Never moves.
    Static,
    /// Moves as it is told to.
    Kinematic,
    /// Moves as forces push it.
    Dynamic,
    /// Pushes nothing, whatever its kind.
    Sensor,
}

/// A body's shape in its own coordinates, in metres.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Outline {
    /// A circle of this radius about the origin.
    Circle(f32),
    /// The corners of a polygon, or the two ends of a segment.
    Points(Vec<[f32; 2]>),
}

impl Outline {
    /// The lower left and upper right corners of the shape once it is turned by `angle`.
    pub(crate) fn bounds(&self, angle: f64) -> [[f64; 2]; 2] {
        match self {
            Self::Circle(radius) => [[-f64::from(*radius); 2], [f64::from(*radius); 2]],
            Self::Points(points) => turned(points, angle)
                .map(|point| [point, point])
                .reduce(|[low, high], [[x, y], _]| {
                    [
                        [low[0].min(x), low[1].min(y)],
                        [high[0].max(x), high[1].max(y)],
                    ]
                })
                .unwrap_or_default(),
        }
    }
}

/// `points`, turned about the origin.
pub(crate) fn turned(points: &[[f32; 2]], angle: f64) -> impl Iterator<Item = [f64; 2]> {
    let (sin, cos) = angle.sin_cos();
    points.iter().map(move |point| {
        let [x, y] = point.map(f64::from);
        [cos * x - sin * y, sin * x + cos * y]
    })
}

/// What does not change about a body.
#[derive(Clone, Debug, PartialEq)]
pub struct Look {
    /// The name of its group; empty if it has none.
    pub name: String,
    /// Its shape.
    pub outline: Outline,
}

/// A look and a role, shared by all the bodies that have both.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Appearance {
    pub name: String,
    pub role: Role,
    pub outline: Outline,
}

/// Why a stored replay cannot be used.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ReplayError {
    /// It was written by a later release.
    Newer(u32),
    /// It contradicts itself or is cut short.
    Damaged,
}

impl std::fmt::Display for ReplayError {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Newer(version) => write!(
                f,
                "the replay has format version {version}, and this physlab reads up to {VERSION}"
            ),
            Self::Damaged => f.write_str("the replay is damaged"),
        }
    }
}

impl std::error::Error for ReplayError {}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Stored {
    version: u32,
    hz: f32,
    /// Positions are whole multiples of this many metres.
    quantum: f64,
    #[serde(rename = "costumes")]
    appearances: Vec<Appearance>,
    /// For each body that ever appears, its index in `appearances`.
    bodies: Vec<u32>,
    frames: Vec<PackedFrame>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct PackedFrame {
    step: u64,
    /// Bodies in the world, which is more than `poses` holds when the scene was thinned.
    alive: u64,
    poses: String,
}

/// The poses of a scene's bodies at some of its steps. Reading one checks all of it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Stored", into = "Stored")]
pub struct Replay(Stored);

impl Replay {
    /// The steps that have a frame, in order.
    pub fn steps(&self) -> impl Iterator<Item = u64> {
        self.0.frames.iter().map(|frame| frame.step)
    }

    pub(crate) fn unpack(&self) -> Recording {
        codec::decode(&self.0).expect("a replay is checked when it is made")
    }
}

impl TryFrom<Stored> for Replay {
    type Error = ReplayError;

    fn try_from(stored: Stored) -> Result<Self, ReplayError> {
        if stored.version > VERSION {
            return Err(ReplayError::Newer(stored.version));
        }
        codec::decode(&stored).ok_or(ReplayError::Damaged)?;
        Ok(Self(stored))
    }
}

impl From<Replay> for Stored {
    fn from(replay: Replay) -> Self {
        replay.0
    }
}
