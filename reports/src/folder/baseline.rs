//! The run that a report shows the change from. It is kept in the folder, for the next redraw.

use std::path::{Path, PathBuf};

use super::manifest::{BaselineRecord, Manifest};
use super::ownership::check_place;
use super::{COPY, Existing};
use crate::compare::{Baseline, Gate, Options};
use crate::error::{ReadError, WriteError};
use crate::run::Run;

/// Where `ab` saves the base build's run.
const PAIRED: &str = "base";

impl Baseline {
    /// Where the run in `folder` keeps its baseline, if it has one.
    pub fn place(folder: &Path) -> Option<PathBuf> {
        let record = Manifest::read(folder).ok()?.files.baseline?;
        Some(folder.join(if record.copied { COPY } else { PAIRED }))
    }

    /// The baseline of the run in `folder`, if it has one.
    pub fn read(folder: &Path) -> Result<Option<Self>, ReadError> {
        let Manifest { info, files, .. } = Manifest::read(folder)?;
        let paired = folder.join(PAIRED);
        let (run, options) = match files.baseline {
            Some(record) if record.copied => (Run::read(&folder.join(COPY))?, record.options()),
            None if info.pairing.is_none() || !paired.exists() => return Ok(None),
            record => {
                let run = Run::read(&paired)?;
                if run.info.pairing != info.pairing {
                    let cause = "it is not the run that `ab` saved there";
                    return Err(ReadError::malformed(&paired, cause));
                }
                let gating_all = Options {
                    gates: Gate::ALL.iter().copied().collect(),
                    ..Options::default()
                };
                (run, record.map_or(gating_all, BaselineRecord::options))
            }
        };
        Ok(Some(Self { run, options }))
    }

    /// Records that the baseline of the run in `folder` is the one in `base` there.
    pub fn record_paired(folder: &Path, options: &Options) -> Result<(), WriteError> {
        BaselineRecord::new(false, options).write(folder)
    }

    /// Refuses a folder in which [`save`](Self::save) would replace a user's file.
    pub fn check_place(&self, folder: &Path) -> Result<(), WriteError> {
        check_place(&folder.join(COPY), &self.run.info, false)
    }

    /// Keeps a copy, without its replays and contacts, beside the run in `folder`.
    pub fn save(mut self, folder: &Path) -> Result<(), WriteError> {
        for case in &mut self.run.cases {
            (case.replay, case.contacts) = (None, Vec::new());
        }
        self.run.write(&folder.join(COPY), Existing::Replace)?;
        BaselineRecord::new(true, &self.options).write(folder)
    }
}
