//! Where a run goes, and the report beside its tables.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use physlab_reports::{Baseline, Run};

use crate::base::error::Error;
use crate::base::terminal;

const PARENT: &str = "physlab-out";

/// Makes the next `physlab-out/run-NNN`. Runs that start together each get their own.
pub fn fresh() -> Result<PathBuf, Error> {
    let failed = |cause| {
        Error::Machine(format!(
            "cannot make a folder in {PARENT}: {cause}; choose another place with --out"
        ))
    };
    fs::create_dir_all(PARENT).map_err(failed)?;
    let number_of = |entry: fs::DirEntry| -> Option<u32> {
        entry
            .file_name()
            .to_str()?
            .strip_prefix("run-")?
            .parse()
            .ok()
    };
    let taken = fs::read_dir(PARENT)
        .map_err(failed)?
        .flatten()
        .filter_map(number_of);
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
