//! How the lab talks to a worker. `docs/ci.md` states for users the part that `ab` needs.
//!
//! A build is started as `EXE ab-worker FOLDER`. It greets, and then answers each request on its
//! standard input with one reply on its standard output, until its input ends. Any release may meet
//! any other here, so a version's messages never change: they can only gain optional fields.
//! `describe` and `record` go only to the lab's own build.

use std::path::PathBuf;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::base::error::CaseError;
use crate::runner::{Detail, Job, Notes};

pub const VERSION: u32 = 1;

/// Starts every message. Whatever else an engine prints is passed over.
const MARK: &str = "physlab-ab ";

/// Tells a long case from a hung one. It is no message, so a release that does not know it ignores it.
pub const PULSE: &str = "physlab-pulse\n";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "do", rename_all = "snake_case")]
pub enum Request {
    /// Chooses the case.
    Load {
        version: u32,
        #[serde(flatten)]
        job: Job,
    },
    /// Measures the case as `run` does, and saves it as a run in the worker's folder.
    Observe {
        replay: bool,
        /// Asks for a line of [`PULSE`] every so many milliseconds, for as long as steps are done.
        #[serde(default)]
        pulse_ms: Option<u64>,
    },
    /// Begins a sample of this many steps, on a fresh world.
    Begin {
        steps: u32,
        /// How many steps are timed as one. Each is given their mean.
        #[serde(default)]
        stretch: Option<u32>,
    },
    /// Times the sample's next steps.
    Advance { steps: u32 },
    /// Loads a library, and asks for its engine's name.
    Describe { library: String },
    /// Plays the case's untimed passes, and saves what they show in this folder.
    Record { detail: Detail, folder: PathBuf },
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "is", rename_all = "snake_case")]
pub enum Reply {
    /// The greeting, with every version that the build speaks.
    Hello {
        versions: Vec<u32>,
    },
    Done,
    /// The nanoseconds of each step of an `advance`.
    Costs {
        ns: Vec<f64>,
    },
    /// The answer to `describe`.
    Engine(Description),
    /// The answer to `record`: what the saved case does not hold.
    Recorded {
        notes: Notes,
        stop: Option<CaseError>,
    },
    /// This build cannot play the case.
    Skipped {
        why: String,
    },
    /// A value was not finite.
    Diverged {
        why: String,
    },
    /// The machine failed, or a limit was reached.
    Broken {
        why: String,
    },
}

/// What a library says of itself.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Description {
    pub name: String,
    pub simd: String,
    pub warning: Option<String>,
}

/// A message as one line, with its line break.
pub fn encode(message: &impl Serialize) -> String {
    let json = serde_json::to_string(message).expect("the messages have only plain fields");
    format!("{MARK}{json}\n")
}

/// The message in a line, if it holds one.
pub fn decode<T: DeserializeOwned>(line: &str) -> Option<Result<T, serde_json::Error>> {
    line.split_once(MARK)
        .map(|(_, json)| serde_json::from_str(json))
}
