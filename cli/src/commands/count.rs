//! `physlab count-worker`: the process that `--target valgrind` runs under Callgrind.

use clap::Args;
use physlab_reports::Hash;

use crate::base::error::{Error, Exit};
use crate::base::terminal::{self, Terminal};
use crate::runner::valgrind::{Marks, OUTCOME};
use crate::runner::worker::whereabouts;
use crate::runner::{Engines, Job, Runners};

/// What `--target valgrind` starts for each case
#[derive(Debug, Args)]
#[command(hide = true)]
pub struct WorkerArgs {}

pub fn run(_: &WorkerArgs, engines: &Engines, _: Terminal) -> Result<Exit, Error> {
    let outcome = serde_json::to_string(&play(engines)).expect("a hash and a text are plain");
    // On a line of its own, whatever the engine printed.
    terminal::to_stderr(&format!("\n{OUTCOME}{outcome}\n"));
    Ok(Exit::Held)
}

fn play(engines: &Engines) -> Result<Hash, String> {
    whereabouts::attach().map_err(|cause| format!("the worker cannot start: {cause}"))?;
    let job: Job = serde_json::from_reader(std::io::stdin().lock())
        .map_err(|error| format!("the job is not understood: {error}"))?;
    let (case, mut runners) = job.load(|sweep| Runners::in_worker(engines, sweep))?;
    let played = runners.get(&case.axes).play_marked(&case, Marks::start());
    played.map_err(|error| error.to_string())
}
