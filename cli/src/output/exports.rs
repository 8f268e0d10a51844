//! Files that are written for other tools.

use std::path::{Path, PathBuf};

use clap::Args;

use crate::base::error::Error;
use crate::base::terminal::{self, Terminal};
use crate::plan::sources;

#[derive(Debug, Args)]
pub struct TrackerArgs {
    /// Write the costs as JSON for Bencher
    #[arg(long, value_name = "FILE", help_heading = "Exports")]
    bencher: Option<PathBuf>,
    /// Write the costs as JSON for github-action-benchmark
    #[arg(long, value_name = "FILE", help_heading = "Exports")]
    github_benchmark: Option<PathBuf>,
}

impl TrackerArgs {
    pub fn paths(&self) -> [Option<PathBuf>; 2] {
        [self.bencher.clone(), self.github_benchmark.clone()]
    }
}

/// Where each of `N` formats goes, if anywhere.
pub struct Exports<const N: usize>([Option<PathBuf>; N]);

fn is_stdout(path: &Path) -> bool {
    path == Path::new("-")
}

impl<const N: usize> Exports<N> {
    /// Refuses a place that is given twice, or holds a scenario or results of the runs in these folders.
    pub fn new(
        paths: [Option<PathBuf>; N],
        runs: &[&Path],
        terminal: Terminal,
    ) -> Result<Self, Error> {
        let given: Vec<&PathBuf> = paths.iter().flatten().collect();
        for (index, path) in given.iter().enumerate() {
            let fault = if given[..index].contains(path) || (is_stdout(path) && terminal.json) {
                "is given for two outputs"
            } else if path.is_dir() {
                "is a folder"
            } else if runs.iter().any(|run| holds_results(path, run)) {
                "is part of a saved run"
            } else if sources::is_ron(path) && path.exists() {
                // With its file name forgotten, the flag takes the scenario that follows it.
                "is a scenario"
            } else {
                continue;
            };
            return Err(Error::Usage(format!(
                "`{}` {fault}: export to another file",
                path.display()
            )));
        }
        Ok(Self(paths))
    }

    pub fn is_empty(&self) -> bool {
        self.0.iter().all(Option::is_none)
    }

    /// Whether one of them goes to standard output, which then has room for nothing else.
    pub fn take_stdout(&self) -> bool {
        self.0.iter().flatten().any(|path| is_stdout(path))
    }

    pub fn write(&self, formats: [&dyn Fn() -> String; N]) -> Result<(), Error> {
        let mut wanted = self
            .0
            .iter()
            .zip(formats)
            .filter_map(|(path, format)| Some((path.as_ref()?, format)));
        wanted.try_for_each(|(path, format)| write(path, &format()))
    }
}

fn holds_results(path: &Path, run: &Path) -> bool {
    let (Ok(path), Ok(run)) = (path.canonicalize(), run.canonicalize()) else {
        return false;
    };
    let Ok(inner) = path.strip_prefix(run) else {
        return false;
    };
    inner == Path::new("run.json")
        || inner.starts_with("replays")
        || inner
            .extension()
            .is_some_and(|ending| ending == "csv" || ending == "ron")
}

fn write(path: &Path, text: &str) -> Result<(), Error> {
    if is_stdout(path) {
        return terminal::print(text);
    }
    if path.symlink_metadata().is_ok_and(|found| !found.is_file()) {
        // A pipe, a device or a link is written to; renaming a file over it would destroy it.
        return std::fs::write(path, text)
            .map_err(|cause| Error::Machine(format!("cannot write {}: {cause}", path.display())));
    }
    Ok(physlab_reports::write_atomically(path, text.as_bytes())?)
}
