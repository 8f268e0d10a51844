//! `physlab export`: the costs of one saved run, for a service that keeps its own history.

use std::path::PathBuf;

use clap::Args;
use physlab_reports::{Run, export};

use crate::base::error::{Error, Exit};
use crate::base::terminal::{self, Terminal};
use crate::output::exports::{Exports, TrackerArgs};
use crate::runner::Engines;

/// Write a run's costs for Bencher or github-action-benchmark
#[derive(Debug, Args)]
#[command(after_help = "Example:\n  physlab export results --bencher bencher.json")]
pub struct ExportArgs {
    /// A folder that `physlab run` wrote
    dir: PathBuf,
    #[command(flatten)]
    trackers: TrackerArgs,
}

pub fn run(args: &ExportArgs, _: &Engines, terminal: Terminal) -> Result<Exit, Error> {
    // This command has no result of its own that `--json` could put on standard output.
    let exports = Exports::new(
        args.trackers.paths(),
        &[&args.dir],
        Terminal {
            json: false,
            ..terminal
        },
    )?;
    if exports.is_empty() {
        let remedy = "give --bencher FILE or --github-benchmark FILE; `-` is standard output";
        return Err(Error::Usage(format!(
            "there is nothing to export: {remedy}"
        )));
    }
    let run = Run::read(&args.dir)?;
    if !run.info.complete {
        terminal::warn("the run is unfinished: only its finished cases are exported");
    }
    exports.write([&|| export::bencher(&run), &|| {
        export::github_action_benchmark(&run)
    }])?;
    Ok(Exit::Held)
}
