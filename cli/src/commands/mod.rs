//! One module for each subcommand.

pub mod ab;
mod builtins;
mod check;
pub mod compare;
#[cfg(feature = "device")]
mod devices;
pub mod export;
#[cfg(feature = "device")]
pub mod firmware;
pub mod fit;
mod new;
mod report;
mod run;

use clap::CommandFactory;

use crate::args::{Cli, Command};
use crate::error::{Error, Exit};
use crate::lab::Lab;
use crate::terminal::{self, Terminal};

pub fn run(command: &Command, lab: &Lab, terminal: Terminal) -> Result<Exit, Error> {
    match command {
        Command::Run(args) => run::run(args, lab, terminal),
        Command::Check(args) => check::run(args, lab, terminal),
        Command::List => builtins::list(terminal),
        Command::Show { name } => builtins::show(name, terminal),
        Command::New { name } => new::run(name, terminal),
        Command::Report(args) => report::run(args, terminal),
        Command::Compare(args) => compare::run(args, terminal),
        Command::Ab(args) => ab::run(args, lab, terminal),
        Command::AbWorker(args) => ab::worker::run(args, lab),
        Command::Export(args) => export::run(args, terminal),
        Command::Fit(args) => fit::run(args, lab, terminal),
        #[cfg(feature = "device")]
        Command::Devices => devices::run(terminal),
        #[cfg(feature = "device")]
        Command::Firmware(args) => firmware::run(args, terminal),
        Command::Completions { shell } => completions(*shell),
    }
}

fn completions(shell: clap_complete::Shell) -> Result<Exit, Error> {
    // Into a buffer, since the generator panics when a write fails.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "physlab", &mut script);
    terminal::print(&String::from_utf8_lossy(&script))?;
    Ok(Exit::Held)
}
