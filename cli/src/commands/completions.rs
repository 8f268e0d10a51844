//! `physlab completions`.

use clap::{Args, CommandFactory};

use super::Cli;
use crate::base::error::{Error, Exit};
use crate::base::terminal::{self, Terminal};
use crate::runner::Engines;

/// Print a completion script for a shell
#[derive(Debug, Args)]
#[command(after_help = "Example:\n  source <(physlab completions bash)")]
pub struct CompletionsArgs {
    /// The shell
    #[arg(ignore_case = true)]
    shell: clap_complete::Shell,
}

pub fn run(args: &CompletionsArgs, _: &Engines, _: Terminal) -> Result<Exit, Error> {
    // Into a buffer, since the generator panics when a write fails.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "physlab", &mut script);
    terminal::print(&String::from_utf8_lossy(&script))?;
    Ok(Exit::Held)
}
