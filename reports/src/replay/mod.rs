//! A scene's motion, thinned until it is small enough to be embedded in a page.
//!
//! A [`Recorder`] watches a case and makes a [`Replay`], which is stored as JSON. The player in
//! the report and in `physlab view` reads that same JSON.

mod format1;
mod look;
mod recorder;
mod recording;
mod rows;
mod sample;
mod shrink;
mod state;
mod stored;
mod table;

pub(crate) use look::{Appearance, turned};
pub use look::{Look, Outline, Part, Role};
pub use recorder::Recorder;
pub(crate) use recording::{Frame, Recording};
pub use rows::Cast;
pub(crate) use rows::Pose;
pub(crate) use sample::MOST_DYNAMIC_BODIES;
pub use state::{BodyState, JointState};
pub use stored::Replay;
