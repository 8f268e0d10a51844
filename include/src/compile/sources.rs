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
        let (more, flags): (Vec<_>, _) = (arguments(&folder.join(FLAGS_FILE))?.into_iter())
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

/// Those in a file of flags, which need not exist.
fn arguments(path: &Path) -> Result<Vec<String>, CompileError> {
    let text = match fs::read(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(String::new()),
        read => read.and_then(|bytes| physlab_text::decode(&bytes).map_err(io::Error::other)),
    };
    let text = physlab_text::with_line_feeds(&text.map_err(CompileError::file(path))?);
    let lines = (1..).zip(text.lines().map(str::trim));
    if let Some((line, text)) = lines.clone().find(|(_, text)| is_several(text)) {
        let (path, text) = (path.to_owned(), text.to_owned());
        return Err(CompileError::SeveralArguments { path, line, text });
    }
    let filled = lines.filter(|(_, text)| !text.is_empty());
    Ok(filled.map(|(_, text)| text.to_owned()).collect())
}

/// The compiler would silently take `-DA -DB` for one macro, and the space of `-I a` for part of a path.
fn is_several(line: &str) -> bool {
    let unquoted = line.split(['"', '\'']).next().unwrap_or_default();
    let is_option = |word: &str| {
        (word
            .trim_start_matches('-')
            .starts_with(char::is_alphabetic))
            && word.starts_with('-')
    };
    let options = unquoted.split_whitespace().filter(|word| is_option(word));
    line.starts_with("-I ") || line.starts_with('-') && options.count() > 1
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
