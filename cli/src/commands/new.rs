//! `physlab new`.

use std::path::{Path, PathBuf};

use clap::Args;
use physlab_scenarios::builtin;
use serde_json::json;

use crate::base::error::{Error, Exit};
use crate::base::terminal::{Terminal, plain};
use crate::plan::sources::is_ron;
use crate::runner::Engines;

/// Write a commented starter scenario
#[derive(Debug, Args)]
#[command(after_help = "Example:\n  physlab new ramp && physlab run ramp.ron")]
pub struct NewArgs {
    /// The file to write; `.ron` is added if it is missing
    name: PathBuf,
}

pub fn run(args: &NewArgs, _: &Engines, terminal: Terminal) -> Result<Exit, Error> {
    let path = file_for(&args.name)?;
    let shown = path.to_string_lossy();
    if path.symlink_metadata().is_ok() {
        return Err(Error::Usage(format!(
            "`{shown}` already exists; choose another name"
        )));
    }
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    physlab_reports::write_atomically(&path, builtin::starter(&stem).as_bytes())?;
    let text = || {
        format!(
            "wrote {}; edit it, then give it to `physlab run`\n",
            plain(&shown)
        )
    };
    terminal.result(text, || json!({ "file": shown }))?;
    Ok(Exit::Held)
}

fn file_for(name: &Path) -> Result<PathBuf, Error> {
    let text = name.to_string_lossy();
    if name.file_name().is_none() || text.ends_with(std::path::is_separator) {
        return Err(Error::Usage(format!("`{text}` is not the name of a file")));
    }
    Ok(if is_ron(name) {
        name.to_owned()
    } else {
        name.with_added_extension("ron")
    })
}
