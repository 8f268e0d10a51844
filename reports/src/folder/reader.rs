//! Loads a run from its folder.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use super::manifest::Manifest;
use super::{JOURNAL, files, tables};
use crate::error::ReadError;
use crate::run::{Case, Run, ScenarioCopy};
use crate::table::read_text;

impl Run {
    /// Loads the run in `folder`. An interrupted one gives its finished cases, and is not
    /// [`complete`](crate::RunInfo::complete).
    pub fn read(folder: &Path) -> Result<Self, ReadError> {
        load(folder, &Manifest::read(folder)?)
    }
}

pub(super) fn load(folder: &Path, manifest: &Manifest) -> Result<Run, ReadError> {
    let mut info = manifest.info.clone();
    let journal = folder.join(JOURNAL);
    let mut cases = if journal.is_dir() {
        read_journal(&journal)?
    } else if manifest.files.tables.is_empty() && !info.complete {
        Vec::new()
    } else {
        tables::read(folder, &manifest.files)?
    };
    sort_as_planned(&mut cases, &info.planned);
    read_copies(folder, &mut info.scenarios, &manifest.files.scenarios)?;
    read_copies(folder, &mut info.layouts, &manifest.files.layouts)?;
    Ok(Run { info, cases })
}

fn read_copies(
    folder: &Path,
    copies: &mut [ScenarioCopy],
    names: &BTreeMap<String, String>,
) -> Result<(), ReadError> {
    for copy in copies {
        let path = names
            .get(&copy.name)
            .and_then(|name| files::inside(folder, name));
        if let Some(path) = path.filter(|path| path.exists()) {
            copy.text = read_text(&path)?;
        }
    }
    Ok(())
}

fn read_journal(journal: &Path) -> Result<Vec<Case>, ReadError> {
    let list = || {
        fs::read_dir(journal)?
            .map(|entry| Ok(entry?.path()))
            .collect()
    };
    let entries: std::io::Result<Vec<PathBuf>> = list();
    let mut entries = entries.map_err(|cause| ReadError::Io {
        path: journal.to_owned(),
        cause,
    })?;
    // Drafts start with a dot.
    entries.retain(|path| {
        !path
            .file_name()
            .unwrap_or_default()
            .as_encoded_bytes()
            .starts_with(b".")
    });
    entries.sort();
    entries
        .iter()
        .map(|entry| Case::read_alone(entry))
        .collect()
}

impl Case {
    /// Loads what [`write_alone`](Self::write_alone) saved.
    pub fn read_alone(folder: &Path) -> Result<Self, ReadError> {
        let case = tables::read(folder, &Manifest::read(folder)?.files)?.pop();
        case.ok_or_else(|| ReadError::malformed(folder, "it holds no case"))
    }
}

pub(super) fn sort_as_planned(cases: &mut [Case], planned: &[String]) {
    let places: BTreeMap<&String, usize> = planned.iter().zip(0..).collect();
    cases.sort_by_cached_key(|case| places.get(&case.id).copied().unwrap_or(usize::MAX));
}
