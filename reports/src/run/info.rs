//! What `run.json` says of a run.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::table::Hash;

/// Where and how a run was made.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct RunInfo {
    /// The version of physlab.
    pub version: String,
    /// The commit that it was built from.
    pub commit: String,
    /// What the user calls the run; by default, the commit of the repository that it was started in.
    pub label: String,
    /// The compiler that built it, as `rustc --version` prints it.
    pub compiler: String,
    /// The compiler that built the firmware images, if any case ran on a device.
    pub firmware_compiler: Option<String>,
    /// How each engine in C was compiled.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub c_builds: BTreeSet<CBuild>,
    /// The build's profile: `release` or `debug`.
    pub profile: String,
    /// The program and its arguments.
    pub command_line: Vec<String>,
    /// When the run began, in seconds since 1970.
    pub started: u64,
    /// The host.
    pub machine: Machine,
    /// The part of the sweep that this run is.
    pub shard: Option<Shard>,
    /// How the costs were estimated.
    pub estimate: Estimator,
    /// The same in two runs whose samples were taken in pairs, as `physlab ab` takes them.
    pub pairing: Option<Hash>,
    /// By case id, the body and field in which `ab` found that this run first differs from its pair.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub partings: BTreeMap<String, String>,
    /// The id of every case that this run, or this shard, set out to do.
    pub planned: Vec<String>,
    /// Whether every planned case is there, and every shard of a merged run. The writer sets it.
    pub complete: bool,
    /// The scenarios as they were run.
    pub scenarios: Vec<ScenarioCopy>,
    /// The files of the declared layouts that ran. Their texts are saved under `layouts/`.
    pub layouts: Vec<ScenarioCopy>,
    /// What those files declare.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub declarations: Vec<super::DeclaredLayout>,
    /// Of a run that `physlab fuzz` saved: how each engine did on each family, and on their totals.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub failure_rates: Vec<super::FailureRate>,
    /// What a reader of the results should know, such as that a peer was built without its best flags.
    pub notes: Vec<String>,
}

impl RunInfo {
    /// What to call the run: its label, or else the commit of its build.
    pub fn name(&self) -> &str {
        match self.label.as_str() {
            "" => &self.commit,
            label => label,
        }
    }

    /// The declared layout of this name.
    pub fn layout(&self, name: &str) -> Option<&ScenarioCopy> {
        self.layouts.iter().find(|copy| copy.name == name)
    }

    /// The scenario of this name.
    pub fn scenario(&self, name: &str) -> Option<&ScenarioCopy> {
        self.scenarios.iter().find(|copy| copy.name == name)
    }
}

/// How an engine in C was compiled for one instruction set.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(default)]
pub struct CBuild {
    /// The engine's name.
    pub engine: String,
    /// The `rust_target` of its cases, which is empty on the host.
    pub rust_target: String,
    /// The compiler and its version.
    pub compiler: String,
    /// Its arguments. A later one overrides an earlier.
    pub flags: Vec<String>,
}

/// How a run's `step_median` was made.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Estimator {
    /// The median of the samples' means, as in every run that does not say.
    #[default]
    MedianOfMeans,
    /// The mean, over the steps, of each step's lower quartile across the samples.
    StepByStep,
    /// Runs of both kinds were merged. A case of the second kind has [`lost`](crate::SampleRow::lost).
    Mixed,
}

/// A host computer.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Machine {
    /// The processor's model name.
    pub cpu: String,
    /// How many threads it runs at once.
    pub cores: u64,
    /// The operating system, as in `linux`.
    pub os: String,
    /// The architecture, as in `x86_64`.
    pub arch: String,
    /// The data caches that one core sees, smallest first.
    pub caches: Vec<Cache>,
    /// The measured memory bandwidth of one core, in bytes read plus bytes written a second.
    pub bandwidth: Option<f64>,
}

impl Machine {
    /// Whether times taken on the two can be set side by side. Measured figures play no part.
    pub(crate) fn is_like(&self, other: &Self) -> bool {
        (&self.cpu, self.cores, &self.os, &self.arch)
            == (&other.cpu, other.cores, &other.os, &other.arch)
    }
}

impl std::fmt::Display for Machine {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { cpu, os, arch, .. } = self;
        write!(f, "{cpu} ({} cores, {os} {arch})", self.cores)
    }
}

/// One level of cache.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cache {
    /// 1 for L1, and so on.
    pub level: u8,
    /// Its size.
    pub bytes: u64,
}

/// Part `index` of `count`, as in `--shard 2/8`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    /// From 1.
    pub index: u32,
    /// How many parts there are.
    pub count: u32,
}

/// A scenario, or a declared layout, as it was run. Its text is saved in the run's folder.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ScenarioCopy {
    /// Its name.
    pub name: String,
    /// Its `about` line.
    #[serde(default)]
    pub about: String,
    /// The hash of its text, whatever its line ends.
    pub hash: Hash,
    /// Its text; empty if the saved copy is gone.
    #[serde(skip)]
    pub text: String,
}

impl ScenarioCopy {
    /// A copy of `text`, with its hash.
    pub fn new(name: &str, about: &str, text: &str) -> Self {
        // A checkout on Windows must not count as another scenario.
        let plain = physlab_text::with_line_feeds(text);
        Self {
            name: name.to_owned(),
            about: about.to_owned(),
            hash: Hash::of_text(plain.trim_start_matches('\u{feff}').trim_end()),
            text: text.to_owned(),
        }
    }
}
