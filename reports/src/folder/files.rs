//! Files that are whole or absent, under names that stay in their folder.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use crate::error::WriteError;

/// Writes a file, and the folders above it. If that fails or is killed, `path` is as it was.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<(), WriteError> {
    if let Some(parent) = path.parent() {
        fs::create_dir_all(parent).map_err(WriteError::at(parent))?;
    }
    replace(path, Flush::ToDisk, |out| out.write_all(bytes))
}

/// How far a file is written before it gets its name.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Flush {
    /// Enough against a kill, and no burst of disk work between samples.
    ToSystem,
    /// Enough against a power cut.
    ToDisk,
}

/// The name under which `path` is written.
pub(super) fn draft_of(path: &Path) -> PathBuf {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    path.with_file_name(format!(".{name}.part"))
}

pub(super) fn replace<T>(
    path: &Path,
    flush: Flush,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<T>,
) -> Result<T, WriteError> {
    let draft = draft_of(path);
    remove(&draft)?;
    let write = || {
        let mut out = BufWriter::new(File::create_new(&draft)?);
        let value = fill(&mut out)?;
        let file = out.into_inner()?;
        if flush == Flush::ToDisk {
            file.sync_all()?;
        }
        drop(file);
        fs::rename(&draft, path).map(|()| value)
    };
    write().map_err(|cause| {
        // The first failure is the one to report.
        let _ = fs::remove_file(&draft);
        WriteError::at(path)(cause)
    })
}

fn unless_absent(path: &Path, result: io::Result<()>) -> Result<(), WriteError> {
    match result {
        Err(cause) if cause.kind() != io::ErrorKind::NotFound => Err(WriteError::at(path)(cause)),
        _ => Ok(()),
    }
}

/// Removes a file, if it is there.
pub(super) fn remove(path: &Path) -> Result<(), WriteError> {
    unless_absent(path, fs::remove_file(path))
}

/// Removes a folder of physlab's own, if it is there, so that no part of it is left under its name.
pub(super) fn remove_folder(path: &Path) -> Result<(), WriteError> {
    let draft = draft_of(path);
    unless_absent(&draft, fs::remove_dir_all(&draft))?;
    unless_absent(path, fs::rename(path, &draft))?;
    unless_absent(&draft, fs::remove_dir_all(&draft))
}

/// The place of a file that `run.json` or a report names, if that name stays inside `folder`.
pub(super) fn inside(folder: &Path, name: &str) -> Option<PathBuf> {
    let (parent, file) = match name.split_once('/') {
        Some((sub @ ("layouts" | "plots" | "replays" | "scenarios"), file)) => {
            (folder.join(sub), file)
        }
        Some(_) => return None,
        None => (folder.to_owned(), name),
    };
    let plain =
        !file.is_empty() && !file.starts_with('.') && !file.contains(['/', '\\', ':', '\0']);
    let linked = parent != folder && parent.is_symlink();
    (plain && !linked).then(|| parent.join(file))
}

/// As [`inside`], for a file about to be written: its folder is made.
pub(super) fn make_place(folder: &Path, name: &str) -> Result<PathBuf, WriteError> {
    let in_the_way = || WriteError::NotAFolder {
        path: folder.join(name.split('/').next().unwrap_or_default()),
    };
    let path = inside(folder, name).ok_or_else(in_the_way)?;
    let parent = path.parent().unwrap_or(folder);
    if parent.is_file() {
        return Err(in_the_way());
    }
    fs::create_dir_all(parent).map_err(WriteError::at(parent))?;
    Ok(path)
}
