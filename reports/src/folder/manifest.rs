//! `run.json`: the run's description, and the list of its files.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::files::{self, Flush};
use crate::compare::{Gate, Options};
use crate::error::{ReadError, WriteError};
use crate::run::{Machine, RunInfo};
use crate::table::{Extent, read_text};

pub(super) const FILE: &str = "run.json";

/// Rises only when an older reader would misread the folder. New fields and columns leave it alone.
const FORMAT: u64 = 1;

#[derive(Serialize, Deserialize)]
pub(super) struct Manifest {
    format: u64,
    #[serde(flatten)]
    pub info: RunInfo,
    pub files: Files,
}

/// Every file that physlab wrote here, by its path from the folder.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Files {
    pub tables: BTreeMap<String, Extent>,
    /// The phases that have a column in `steps.csv`.
    pub phases: Vec<String>,
    /// By scenario name.
    pub scenarios: BTreeMap<String, String>,
    /// By layout name.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub layouts: BTreeMap<String, String>,
    /// By case id.
    pub replays: BTreeMap<String, String>,
    /// The report and its plots.
    pub drawn: BTreeSet<String>,
    /// By case id, where it is not the run's.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub machines: BTreeMap<String, Machine>,
    /// What the report shows the change from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub baseline: Option<BaselineRecord>,
}

/// What `run.json` says of the baseline.
#[derive(Serialize, Deserialize)]
pub(super) struct BaselineRecord {
    /// Whether it is in [`COPY`](super::COPY), and not where `ab` saves the base build's run.
    pub copied: bool,
    /// As text, so that a later release's gate does not make the run unreadable.
    gates: Vec<String>,
    threshold: f64,
    inconclusive_fails: bool,
    accept: Vec<String>,
}

impl BaselineRecord {
    pub fn new(copied: bool, options: &Options) -> Self {
        let gates = options.gates.iter().map(|gate| gate.name().to_owned());
        Self {
            copied,
            gates: gates.collect(),
            threshold: options.threshold,
            inconclusive_fails: options.inconclusive_fails,
            accept: options.accept.clone(),
        }
    }

    pub fn options(self) -> Options {
        let is_on = |gate: &Gate| self.gates.iter().any(|name| name == gate.name());
        Options {
            gates: Gate::ALL.iter().copied().filter(is_on).collect(),
            threshold: self.threshold,
            inconclusive_fails: self.inconclusive_fails,
            accept: self.accept,
        }
    }

    pub fn write(self, folder: &Path) -> Result<(), WriteError> {
        let mut manifest = Manifest::read(folder)?;
        manifest.files.baseline = Some(self);
        manifest.write(folder, Flush::ToDisk)
    }
}

impl Files {
    pub fn names(&self) -> impl Iterator<Item = &String> {
        let copies = [&self.scenarios, &self.layouts, &self.replays];
        let copies = copies.into_iter().flat_map(BTreeMap::values);
        self.tables.keys().chain(copies).chain(&self.drawn)
    }
}

impl Manifest {
    pub fn new(info: RunInfo) -> Self {
        Self {
            format: FORMAT,
            info,
            files: Files::default(),
        }
    }

    pub fn read(folder: &Path) -> Result<Self, ReadError> {
        #[derive(Deserialize)]
        struct Version {
            format: u64,
        }

        let path = folder.join(FILE);
        if let Err(cause) = folder.metadata() {
            return Err(ReadError::Io {
                path: folder.to_owned(),
                cause,
            });
        }
        if !path.exists() {
            return Err(ReadError::NotARun {
                folder: folder.to_owned(),
            });
        }
        // The version is read alone, since a newer file may differ in everything else.
        let Version { format: found } = read_json(&path)?;
        if found > FORMAT {
            return Err(ReadError::Newer {
                path,
                found,
                known: FORMAT,
            });
        }
        read_json(&path)
    }

    pub fn write(&self, folder: &Path, flush: Flush) -> Result<(), WriteError> {
        files::replace(&folder.join(FILE), flush, |out| {
            serde_json::to_writer_pretty(&mut *out, self)?;
            writeln!(out)
        })
    }
}

pub(super) fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T, ReadError> {
    serde_json::from_str(&read_text(path)?).map_err(|error| {
        let (line, column) = (error.line() as u64, error.column());
        if error.is_eof() {
            return ReadError::cut_off(path, format!("it ends early, on line {line}"));
        }
        let cause = error
            .to_string()
            .replace(&format!(" at line {line} column {column}"), "");
        ReadError::At {
            path: path.to_owned(),
            line,
            column,
            cause,
        }
    })
}
