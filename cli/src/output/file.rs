//! Single files that a command writes, outside a run's folder.

use std::path::{Path, PathBuf};

use serde_json::json;

use crate::base::error::{Error, Exit};
use crate::base::terminal::{Terminal, plain};

/// Refuses an `out` that is no file, is the input, or holds what `foreign` says is somebody's work.
pub fn refuse_to_replace(
    out: &Path,
    (input, input_name): (&Path, &str),
    foreign: impl FnOnce() -> Option<&'static str>,
) -> Result<(), Error> {
    let fault = if !out.exists() {
        return Ok(());
    } else if !out.is_file() {
        "is not a file; give --out the name of one".to_owned()
    } else if out.canonicalize().ok() == input.canonicalize().ok() {
        format!("is {input_name}; give --out another name")
    } else if let Some(why) = foreign() {
        format!("{why}; give --out another name, or replace it with --force")
    } else {
        return Ok(());
    };
    Err(Error::Usage(format!("`{}` {fault}", out.display())))
}

/// Writes those of the files that are not there already, or none if one would replace another text.
pub fn write_new(mut files: Vec<(PathBuf, &str)>, terminal: Terminal) -> Result<Exit, Error> {
    files.retain(|(path, text)| !std::fs::read(path).is_ok_and(|held| held == text.as_bytes()));
    if let Some((taken, _)) = files
        .iter()
        .find(|(path, _)| path.symlink_metadata().is_ok())
    {
        return Err(Error::Usage(format!(
            "`{}` already exists; move it away first",
            taken.display()
        )));
    }
    for (path, text) in &files {
        physlab_reports::write_atomically(path, text.as_bytes())?;
    }
    let names: Vec<_> = files
        .iter()
        .map(|(path, _)| path.to_string_lossy())
        .collect();
    let text = || match names.is_empty() {
        true => "nothing to write: it is all there already\n".to_owned(),
        false => format!("wrote {}\n", plain(&names.join(" and "))),
    };
    terminal.result(text, || json!({ "files": names }))?;
    Ok(Exit::Held)
}
