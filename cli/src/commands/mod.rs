//! The command line: one module for each subcommand, with its own arguments.

mod ab;
mod adapter;
mod builtins;
mod capture;
mod check;
mod compare;
mod conform;
mod count;
#[cfg(feature = "device")]
mod devices;
mod export;
#[cfg(feature = "device")]
mod firmware;
mod fit;
mod fuzz;
mod history;
mod import;
mod new;
mod report;
mod run;
mod tune;
mod view;
mod worker;

use clap::{Args, CommandFactory, Parser, Subcommand};

use crate::base::error::{Error, Exit};
use crate::base::terminal::{self, Terminal};
use crate::runner::Engines;

const EXAMPLES: &str = "\
Examples:
  physlab run                                    three scenes in three layouts, with a report
  physlab run pyramid --layout all --simd all    every layout at every width
  physlab new ramp && physlab run ramp.ron       a scene of your own
  physlab compare before after                   the regression gate on two saved runs

Exit status: 0 all held, 1 a check or the gate failed, 2 bad usage or input, 3 the machine or the device failed.";

/// A benchmarking and scenario lab for 2D rigid-body physics.
#[derive(Debug, Parser)]
#[command(name = "physlab", version = crate::machine::VERSION, after_help = EXAMPLES)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    /// Print only warnings and errors
    #[arg(long, short, global = true, help_heading = "Output")]
    pub quiet: bool,
    /// Print the result as JSON
    #[arg(long, global = true, help_heading = "Output")]
    pub json: bool,
}

/// Makes [`Command`] from rows of `Name(Arguments) => function`.
///
/// The doc comment of the arguments is the command's line in `--help`.
macro_rules! commands {
    ($($(#[cfg($condition:meta)])? $name:ident($args:ty) => $run:path,)*) => {
        #[derive(Debug, Subcommand)]
        pub enum Command {
            $($(#[cfg($condition)])? $name(Box<$args>),)*
        }

        impl Command {
            pub fn run(&self, engines: &Engines, terminal: Terminal) -> Result<Exit, Error> {
                match self {
                    $($(#[cfg($condition)])? Self::$name(args) => $run(args, engines, terminal),)*
                }
            }
        }
    };
}

commands! {
    Run(run::RunArgs) => run::run,
    Check(check::CheckArgs) => check::run,
    List(builtins::ListArgs) => builtins::list,
    Show(builtins::ShowArgs) => builtins::show,
    New(new::NewArgs) => new::run,
    Import(import::ImportArgs) => import::run,
    Capture(capture::CaptureArgs) => capture::run,
    View(view::ViewArgs) => view::run,
    Report(report::ReportArgs) => report::run,
    Compare(compare::CompareArgs) => compare::run,
    Ab(ab::AbArgs) => ab::run,
    AbWorker(worker::WorkerArgs) => worker::run,
    Adapter(adapter::AdapterArgs) => adapter::run,
    Conform(conform::ConformArgs) => conform::run,
    Fuzz(fuzz::FuzzArgs) => fuzz::run,
    History(history::HistoryArgs) => history::run,
    CountWorker(count::WorkerArgs) => count::run,
    Export(export::ExportArgs) => export::run,
    Tune(tune::TuneArgs) => tune::run,
    Fit(fit::FitArgs) => fit::run,
    #[cfg(feature = "device")]
    Devices(devices::DevicesArgs) => devices::run,
    #[cfg(feature = "device")]
    Firmware(firmware::FirmwareArgs) => firmware::run,
    Completions(CompletionsArgs) => completions,
}

/// Print a completion script for a shell
#[derive(Debug, Args)]
#[command(after_help = "Example:\n  source <(physlab completions bash)")]
pub struct CompletionsArgs {
    /// The shell
    #[arg(ignore_case = true)]
    shell: clap_complete::Shell,
}

fn completions(args: &CompletionsArgs, _: &Engines, _: Terminal) -> Result<Exit, Error> {
    // Into a buffer, since the generator panics when a write fails.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "physlab", &mut script);
    terminal::print(&String::from_utf8_lossy(&script))?;
    Ok(Exit::Held)
}
