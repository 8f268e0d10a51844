//! Tells physlab's own files from a user's that have the same names.
//!
//! A file is ours if `run.json` lists it. A kill can leave one off that list, and the list can be
//! damaged, so a file is also ours if it opens as only physlab writes it.

use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

use serde::de::IgnoredAny;

use super::manifest::{self, Files, Manifest, read_json};
use super::{JOURNAL, tables};
use crate::error::WriteError;
use crate::replay::Replay;
use crate::run::{ContactRow, RunInfo, Summary, safe_file_name};
use crate::table::Row;
use crate::{document, render};

/// Room for a page's title and what follows it.
const OPENING_BYTES: u64 = 4096;

/// Refuses a folder in which saving and drawing this run would replace something that is not
/// physlab's. It changes nothing. Only a run with `contacts` writes `contacts.csv`.
pub fn check_place(folder: &Path, info: &RunInfo, contacts: bool) -> Result<(), WriteError> {
    refuse_unless_folder(folder, folder.is_dir())?;
    let layouts = (!info.layouts.is_empty()).then_some("layouts");
    for name in ["plots", "replays", "scenarios"].into_iter().chain(layouts) {
        let path = folder.join(name);
        refuse_unless_folder(&path, path.is_dir() && !path.is_symlink())?;
    }
    let listed = Manifest::read(folder).ok().map(|manifest| manifest.files);
    let fixed = [manifest::FILE, JOURNAL, "report.md", "report.html"]
        .into_iter()
        .chain(tables::ALWAYS_WRITTEN)
        .chain(contacts.then_some(ContactRow::FILE));
    let replays = info.planned.iter().map(|id| tables::replay_name(id));
    let names = (fixed.map(str::to_owned))
        .chain(replays)
        .chain(plots_of(folder, info));
    refuse_foreign(folder, listed.as_ref(), names)
}

/// As [`check_place`], for tables that only some runs write, such as `joints.csv`.
pub fn check_tables<'a>(
    folder: &Path,
    tables: impl IntoIterator<Item = &'a str>,
) -> Result<(), WriteError> {
    let listed = Manifest::read(folder).ok().map(|manifest| manifest.files);
    refuse_foreign(folder, listed.as_ref(), tables)
}

/// Refuses the first of `names` that exists and is not ours. `listed` is from a readable `run.json`.
pub(super) fn refuse_foreign(
    folder: &Path,
    listed: Option<&Files>,
    names: impl IntoIterator<Item = impl AsRef<str>>,
) -> Result<(), WriteError> {
    for name in names {
        let (name, path) = (name.as_ref(), folder.join(name.as_ref()));
        let is_listed = |files: &Files| {
            [manifest::FILE, JOURNAL].contains(&name) || files.names().any(|own| own == name)
        };
        if exists(&path) && !listed.is_some_and(is_listed) && !looks_own(folder, name) {
            return Err(WriteError::Foreign { path });
        }
    }
    Ok(())
}

fn exists(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

fn refuse_unless_folder(path: &Path, is_folder: bool) -> Result<(), WriteError> {
    if exists(path) && !is_folder {
        return Err(WriteError::NotAFolder {
            path: path.to_owned(),
        });
    }
    Ok(())
}

fn names_in(folder: &Path) -> impl Iterator<Item = String> + use<> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.map(|entry| entry.file_name().to_string_lossy().into_owned())
}

/// The files in `plots/` whose names a report of this run might use.
fn plots_of(folder: &Path, info: &RunInfo) -> impl Iterator<Item = String> {
    let stems: Vec<_> = (info.scenarios.iter())
        .map(|copy| safe_file_name(&copy.name))
        .collect();
    names_in(&folder.join("plots"))
        .filter(move |file| stems.iter().any(|stem| document::is_plot_of(stem, file)))
        .map(|file| format!("plots/{file}"))
}

fn looks_own(folder: &Path, name: &str) -> bool {
    let path = folder.join(name);
    let text = opening(&path);
    match name {
        JOURNAL => {
            let is_entry = |entry: String| {
                entry.ends_with(".part") || looks_own(&path.join(entry), Summary::FILE)
            };
            path.is_dir() && names_in(&path).all(is_entry)
        }
        manifest::FILE => {
            let bare = text.replace(|c: char| c.is_whitespace() || c.is_ascii_digit(), "");
            let is_damaged = path.is_file() && read_json::<IgnoredAny>(&path).is_err();
            let in_a_run = || {
                [Summary::FILE, JOURNAL]
                    .iter()
                    .any(|n| looks_own(folder, n))
            };
            bare.starts_with(r#"{"format":,"version":"#) || (is_damaged && in_a_run())
        }
        "report.md" => {
            let title = text.lines().next().unwrap_or_default();
            (title == "# physlab" || title.starts_with("# physlab: "))
                && text.lines().nth(4) == Some("## Findings")
        }
        "report.html" => text.contains(render::POLICY) && text.contains("<title>physlab"),
        _ if name.starts_with("plots/") => crate::plots::is_own(&text),
        _ if name.starts_with("replays/") => path.is_file() && read_json::<Replay>(&path).is_ok(),
        _ => tables::has_own_header(name, &text),
    }
}

/// The start of a plain file, and nothing for anything else: opening a pipe could wait for ever.
fn opening(path: &Path) -> String {
    let mut bytes = Vec::new();
    if path.is_file() {
        // What cannot be read is not known to be ours.
        let _ = File::open(path).and_then(|file| file.take(OPENING_BYTES).read_to_end(&mut bytes));
    }
    // The cut may fall inside a character.
    physlab_text::decode(&bytes).unwrap_or_else(|error| error.before)
}
