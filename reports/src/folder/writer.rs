//! Saves a run as its cases finish.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::slice;
use std::time::Instant;

use super::files::{self, Flush};
use super::lock::{self, Lock};
use super::manifest::{self, Manifest};
use super::ownership::{check_place, check_tables, refuse_foreign};
use super::{COPY, JOURNAL, reader, tables};
use crate::error::WriteError;
use crate::run::{Case, Run, RunInfo, safe_file_name};
use crate::table::Status;

/// What to do with a folder that has contents.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Existing {
    /// Write nothing.
    #[default]
    Refuse,
    /// Remove the files of the run that is there, and leave all others. If one of those has a
    /// name that the new run needs, write nothing.
    Replace,
    /// Keep its finished cases, if it is the same run. Cases that broke off are to be run again.
    Resume,
}

/// A run being written. If it is dropped or killed, the cases added so far can be read and resumed.
pub struct RunWriter {
    folder: PathBuf,
    manifest: Manifest,
    cases: Vec<Case>,
    ids: BTreeSet<String>,
    /// Until when the tables are not worth writing again.
    fresh_until: Instant,
    _lock: Lock,
}

fn refuse_file(folder: &Path) -> Result<(), WriteError> {
    let path = folder.to_owned();
    match folder.is_file() {
        true => Err(WriteError::NotAFolder { path }),
        false => Ok(()),
    }
}

fn refuse_contents(folder: &Path) -> Result<(), WriteError> {
    let folder = folder.to_owned();
    match is_empty(&folder)? {
        true => Ok(()),
        false => Err(WriteError::NotEmpty { folder }),
    }
}

impl RunWriter {
    /// Claims `folder`, making it if need be, and writes `run.json` and the scenarios there.
    pub fn create(folder: &Path, info: RunInfo, existing: Existing) -> Result<Self, WriteError> {
        refuse_file(folder)?;
        fs::create_dir_all(folder).map_err(WriteError::at(folder))?;
        let mut writer = Self {
            folder: folder.to_owned(),
            manifest: Manifest::new(info),
            cases: Vec::new(),
            ids: BTreeSet::new(),
            fresh_until: Instant::now(),
            _lock: Lock::take(folder)?,
        };
        match existing {
            Existing::Resume if folder.join(manifest::FILE).exists() => writer.resume()?,
            Existing::Replace => {
                check_place(folder, &writer.manifest.info, false)?;
                remove_run(folder)?;
            }
            _ => refuse_contents(folder)?,
        }
        writer.manifest.info.complete = false;
        writer.write_description()?;
        writer.open_journal()?;
        Ok(writer)
    }

    /// Refuses a folder that [`create`](Self::create) would refuse for any run, and writes nothing.
    pub fn check(folder: &Path, existing: Existing) -> Result<(), WriteError> {
        refuse_file(folder)?;
        match existing {
            Existing::Refuse if folder.exists() => refuse_contents(folder),
            Existing::Replace => check_place(folder, &RunInfo::default(), false),
            Existing::Refuse | Existing::Resume => Ok(()),
        }
    }

    /// Whether this case is saved already.
    pub fn has(&self, id: &str) -> bool {
        self.ids.contains(id)
    }

    /// The saved cases.
    pub fn cases(&self) -> &[Case] {
        &self.cases
    }

    /// The run's description, for what is learnt while it runs.
    pub fn info_mut(&mut self) -> &mut RunInfo {
        &mut self.manifest.info
    }

    /// Saves a finished case, in place of any with its id.
    pub fn add(&mut self, case: Case) -> Result<(), WriteError> {
        refuse_foreign(
            &self.folder,
            Some(&self.manifest.files),
            tables::optional_of(&case),
        )?;
        write_entry(&self.folder.join(JOURNAL), &case)?;
        if !self.ids.insert(case.id.clone()) {
            self.cases.retain(|earlier| earlier.id != case.id);
            self.manifest.files.replays.remove(&case.id);
        }
        self.cases.push(case);
        // The tables are rewritten whole, so in a wide sweep they get a small share of the time.
        let start = Instant::now();
        if start >= self.fresh_until {
            self.publish(Flush::ToSystem)?;
            self.fresh_until = Instant::now() + 20 * start.elapsed();
        }
        Ok(())
    }

    /// Writes the tables for the last time. The run is complete if every planned case was added.
    pub fn finish(mut self) -> Result<Run, WriteError> {
        let info = &mut self.manifest.info;
        info.complete = info.planned.iter().all(|id| self.ids.contains(id));
        self.close()
    }

    fn close(mut self) -> Result<Run, WriteError> {
        self.publish(Flush::ToDisk)?;
        files::remove_folder(&self.folder.join(JOURNAL))?;
        Ok(Run {
            info: self.manifest.info,
            cases: self.cases,
        })
    }

    fn publish(&mut self, flush: Flush) -> Result<(), WriteError> {
        reader::sort_as_planned(&mut self.cases, &self.manifest.info.planned);
        tables::write(&self.folder, &self.cases, &mut self.manifest.files, flush)?;
        self.manifest.write(&self.folder, flush)
    }

    fn resume(&mut self) -> Result<(), WriteError> {
        let saved = Manifest::read(&self.folder)?;
        if let Some(cause) = difference(&saved.info, &self.manifest.info) {
            return Err(WriteError::OtherRun {
                folder: self.folder.clone(),
                cause,
            });
        }
        check_place(&self.folder, &self.manifest.info, false)?;
        self.cases = reader::load(&self.folder, &saved)?.cases;
        self.cases
            .retain(|case| case.summary.status != Status::Error);
        self.ids = self.cases.iter().map(|case| case.id.clone()).collect();
        let (info, earlier) = (&mut self.manifest.info, saved.info);
        info.firmware_compiler = info.firmware_compiler.take().or(earlier.firmware_compiler);
        info.c_builds.extend(earlier.c_builds);
        info.machine.bandwidth = info.machine.bandwidth.or(earlier.machine.bandwidth);
        self.manifest.files = saved.files;
        let replays = &mut self.manifest.files.replays;
        for (_, name) in replays.extract_if(.., |id, _| !self.ids.contains(id)) {
            remove_own(&self.folder, &name)?;
        }
        Ok(())
    }

    /// Writes `run.json` and then the scenarios, so that no file of ours is ever off its list.
    fn write_description(&mut self) -> Result<(), WriteError> {
        let Manifest {
            info,
            files: record,
            ..
        } = &mut self.manifest;
        let mut copies = Vec::new();
        for (place, texts, names) in [
            ("scenarios", &info.scenarios, &mut record.scenarios),
            ("layouts", &info.layouts, &mut record.layouts),
        ] {
            for copy in texts.iter().filter(|copy| !copy.text.is_empty()) {
                let name = names.entry(copy.name.clone()).or_insert_with(|| {
                    // The user's own file may be in just this place.
                    let mut stem = format!("{place}/{}", safe_file_name(&copy.name));
                    while self.folder.join(format!("{stem}.ron")).exists() {
                        stem += ".as-run";
                    }
                    stem + ".ron"
                });
                copies.push((name.clone(), copy.text.clone()));
            }
        }
        self.manifest.write(&self.folder, Flush::ToSystem)?;
        for (name, text) in copies {
            let path = files::make_place(&self.folder, &name)?;
            files::replace(&path, Flush::ToSystem, |out| out.write_all(text.as_bytes()))?;
        }
        Ok(())
    }

    fn open_journal(&self) -> Result<(), WriteError> {
        let journal = self.folder.join(JOURNAL);
        if journal.is_dir() {
            return Ok(());
        }
        files::remove_folder(&journal)?;
        let draft = files::draft_of(&journal);
        fs::create_dir(&draft).map_err(WriteError::at(&draft))?;
        self.cases
            .iter()
            .try_for_each(|case| write_entry(&draft, case))?;
        fs::rename(&draft, &journal).map_err(WriteError::at(&journal))
    }
}

impl Run {
    /// Saves a whole run, such as a merged one. [`Existing::Resume`] is taken as [`Existing::Refuse`].
    pub fn write(&self, folder: &Path, existing: Existing) -> Result<(), WriteError> {
        let existing = Some(existing).filter(|&existing| existing != Existing::Resume);
        if existing == Some(Existing::Replace) {
            let optional: BTreeSet<_> = self.cases.iter().flat_map(tables::optional_of).collect();
            check_tables(folder, optional)?;
        }
        let mut writer =
            RunWriter::create(folder, self.info.clone(), existing.unwrap_or_default())?;
        files::remove_folder(&folder.join(JOURNAL))?;
        writer.cases = self.cases.clone();
        writer.manifest.info.complete = self.info.complete;
        writer.close().map(drop)
    }
}

/// Saves a report into the folder of its run, in place of the last one. Each file is its path
/// (a plain name, or one under `plots/`) and its text.
pub fn write_report<P: AsRef<str>, T: AsRef<str>>(
    folder: &Path,
    drawn: impl IntoIterator<Item = (P, T)>,
) -> Result<(), WriteError> {
    let drawn: Vec<(P, T)> = drawn.into_iter().collect();
    let names: BTreeSet<String> = drawn
        .iter()
        .map(|(name, _)| name.as_ref().to_owned())
        .collect();
    let mut manifest = Manifest::read(folder)?;
    refuse_foreign(folder, Some(&manifest.files), &names)?;
    for stale in manifest.files.drawn.difference(&names) {
        remove_own(folder, stale)?;
    }
    manifest.files.drawn = names;
    manifest.write(folder, Flush::ToDisk)?;
    drawn.iter().try_for_each(|(name, text)| {
        let path = files::make_place(folder, name.as_ref())?;
        files::replace(&path, Flush::ToSystem, |out| {
            out.write_all(text.as_ref().as_bytes())
        })
    })
}

fn is_empty(folder: &Path) -> Result<bool, WriteError> {
    // A run that was killed in its first instant leaves only these.
    let ours = [
        files::draft_of(&folder.join(manifest::FILE)),
        folder.join(lock::FILE),
    ];
    let mut entries = fs::read_dir(folder).map_err(WriteError::at(folder))?;
    Ok(entries.all(|entry| entry.is_ok_and(|entry| ours.contains(&entry.path()))))
}

fn remove_own(folder: &Path, name: &str) -> Result<(), WriteError> {
    let Some(path) = files::inside(folder, name) else {
        return Ok(());
    };
    files::remove(&files::draft_of(&path))?;
    files::remove(&path)
}

/// Removes the files that `run.json` lists. Without one that can be read, they are only overwritten.
fn remove_run(folder: &Path) -> Result<(), WriteError> {
    if let Ok(old) = Manifest::read(folder) {
        old.files
            .names()
            .try_for_each(|name| remove_own(folder, name))?;
        if old.files.baseline.is_some_and(|record| record.copied) {
            remove_copy(&folder.join(COPY))?;
        }
    }
    files::remove_folder(&folder.join(JOURNAL))
}

/// Removes a run that physlab copied, and its folders if that empties them.
fn remove_copy(folder: &Path) -> Result<(), WriteError> {
    if folder.is_symlink() || Manifest::read(folder).is_err() {
        return Ok(());
    }
    remove_run(folder)?;
    remove_own(folder, manifest::FILE)?;
    for emptied in [&folder.join("scenarios"), &folder.join("layouts"), folder] {
        // This fails on a folder that has a user's files, which is to stay.
        let _ = fs::remove_dir(emptied);
    }
    Ok(())
}

impl Case {
    /// Saves just this case in an empty folder, for [`read_alone`](Self::read_alone).
    pub fn write_alone(&self, folder: &Path) -> Result<(), WriteError> {
        let mut manifest = Manifest::new(RunInfo::default());
        tables::write(
            folder,
            slice::from_ref(self),
            &mut manifest.files,
            Flush::ToSystem,
        )?;
        manifest.write(folder, Flush::ToSystem)
    }
}

fn write_entry(journal: &Path, case: &Case) -> Result<(), WriteError> {
    let entry = journal.join(safe_file_name(&case.id));
    files::remove_folder(&entry)?;
    let draft = files::draft_of(&entry);
    fs::create_dir(&draft).map_err(WriteError::at(&draft))?;
    let written = case
        .write_alone(&draft)
        .and_then(|()| fs::rename(&draft, &entry).map_err(WriteError::at(&entry)));
    if written.is_err() {
        // Gives a full disk its room back; the first failure is the one to report.
        let _ = fs::remove_dir_all(&draft);
    }
    written
}

/// Why cases of `saved` cannot stand beside those of `wanted`.
fn difference(saved: &RunInfo, wanted: &RunInfo) -> Option<String> {
    let build = |info: &RunInfo| {
        format!(
            "{} {} ({}, {})",
            info.version, info.commit, info.profile, info.compiler
        )
    };
    let scenarios =
        (wanted.scenarios.iter()).map(|copy| ("scenario", copy, saved.scenario(&copy.name)));
    let layouts = (wanted.layouts.iter()).map(|copy| ("layout", copy, saved.layout(&copy.name)));
    let mut copies = scenarios.chain(layouts);
    let edited = copies.find(|(_, copy, saved)| saved.is_some_and(|saved| saved.hash != copy.hash));
    if saved.planned != wanted.planned {
        Some("it planned other cases".to_owned())
    } else if let Some((kind, copy, _)) = edited {
        Some(format!("the {kind} `{}` has changed since", copy.name))
    } else if build(saved) != build(wanted) {
        Some(format!("another build began it, {}", build(saved)))
    } else if !saved.machine.is_like(&wanted.machine) {
        Some(format!("another machine began it, {}", saved.machine))
    } else {
        None
    }
}
