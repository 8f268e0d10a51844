//! The files of an engine in C, and its own flags.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::CompileError;

/// As clangd reads it: an argument on each line, with paths from the file's own folder.
const FLAGS_FILE: &str = "compile_flags.txt";

/// The C files of one engine.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Sources {
    /// Where the compiler runs. It is absolute, as the files are.
    pub folder: PathBuf,
    /// In order of their paths.
    pub files: BTreeSet<PathBuf>,
    /// They follow the lab's own, and so override them.
    pub flags: Vec<String>,
}

fn is_c(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending == "c")
}

impl Sources {
    /// Whether `path` names sources: it ends in `.c`, or is a folder.
    pub fn are_at(path: &Path) -> bool {
        is_c(path) || path.is_dir()
    }

    /// One C file, or all those under a folder, with the flags and the further files that
    /// `compile_flags.txt` there gives.
    pub fn find(path: &Path) -> Result<Self, CompileError> {
        fs::metadata(path).map_err(CompileError::file(path))?;
        let path = std::path::absolute(path).map_err(CompileError::file(path))?;
        let mut files = BTreeSet::new();
        let folder = match path.parent().filter(|_| !path.is_dir()) {
            Some(folder) => {
                files.insert(path.clone());
                folder
            }
            None => {
                gather(&path, &mut files).map_err(CompileError::file(&path))?;
                &path
            }
        };
        let flags_file = folder.join(FLAGS_FILE);
        let text = match fs::read_to_string(&flags_file) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => String::new(),
            read => read.map_err(CompileError::file(&flags_file))?,
        };
        let lines = text.trim_start_matches('\u{feff}').lines().map(str::trim);
        let (more, flags): (Vec<_>, _) = (lines.filter(|line| !line.is_empty()))
            .map(str::to_owned)
            .partition(|line| !line.starts_with('-') && is_c(line.as_ref()));
        files.extend(more.iter().map(|file| folder.join(file)));
        if files.is_empty() {
            return Err(CompileError::NoSources(path));
        }
        Ok(Self {
            folder: folder.to_owned(),
            files,
            flags,
        })
    }
}

/// It enters no hidden folder, and no link to a folder, which could lead in a circle.
fn gather(folder: &Path, files: &mut BTreeSet<PathBuf>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        if entry.file_name().as_encoded_bytes().starts_with(b".") {
            continue;
        }
        if entry.file_type()?.is_dir() {
            gather(&entry.path(), files)?;
        } else if is_c(&entry.path()) {
            files.insert(entry.path());
        }
    }
    Ok(())
}
