//! Where a run goes, and the report beside its tables.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use clap::Args;
use physlab_reports::{Baseline, Existing, Run};

use crate::base::error::Error;
use crate::base::terminal;
use crate::plan::values;

const PARENT: &str = "physlab-out";

#[derive(Debug, Args)]
pub struct FolderArgs {
    /// What `history` and the report call the new run [default: the commit of the repository here]
    #[arg(long, value_name = "TEXT", help_heading = "Output", value_parser = values::label)]
    pub label: Option<String>,
    /// The folder to write [default: a new one under physlab-out/]
    #[arg(long, value_name = "DIR", help_heading = "Output")]
    pub out: Option<PathBuf>,
    /// Write into a folder that is not empty, replacing only physlab's own files
    #[arg(long, help_heading = "Output")]
    pub force: bool,
}

/// What becomes of a folder that is not empty, with or without `--force`.
pub fn existing(force: bool) -> Existing {
    match force {
        true => Existing::Replace,
        false => Existing::Refuse,
    }
}

/// Makes the next `physlab-out/run-NNN`. Runs that start together each get their own.
pub fn fresh() -> Result<PathBuf, Error> {
    let failed = |cause| {
        Error::Machine(format!(
            "cannot make a folder in {PARENT}: {cause}; choose another place with --out"
        ))
    };
    fs::create_dir_all(PARENT).map_err(failed)?;
    let entries = fs::read_dir(PARENT).map_err(failed)?.flatten();
    let names = entries.filter_map(|entry| entry.file_name().into_string().ok());
    let taken = names.filter_map(|name| name.strip_prefix("run-")?.parse::<u32>().ok());
    let mut number = u64::from(taken.max().unwrap_or(0));
    loop {
        number += 1;
        let folder = Path::new(PARENT).join(format!("run-{number:03}"));
        match fs::create_dir(&folder) {
            Err(cause) if cause.kind() == ErrorKind::AlreadyExists => {}
            made => return made.map(|()| folder).map_err(failed),
        }
    }
}

/// The baseline that the run in `folder` keeps. One that is lost is warned of.
pub fn kept_baseline(folder: &Path) -> Option<Baseline> {
    Baseline::read(folder).unwrap_or_else(|cause| {
        terminal::warn(format!(
            "the report leaves out the change from the baseline: {cause}; `physlab report --baseline` takes another"
        ));
        None
    })
}

/// Writes `report.html`, `report.md` and the plots into the folder that `run` is saved in.
pub fn draw(folder: &Path, run: &Run, baseline: Option<&Baseline>) -> Result<(), Error> {
    let drawn = physlab_reports::draw(run, baseline);
    let files = drawn.iter().map(|file| (&file.path, &file.text));
    Ok(physlab_reports::write_report(folder, files)?)
}
