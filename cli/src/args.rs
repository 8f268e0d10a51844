//! The command line.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand};
use physlab_engine::{BroadPhase, Layout, Simd, Solver};
use physlab_reports::Shard;

use crate::axes::{Cache, Target};
use crate::commands::{ab, compare, export};
use crate::values::{self, Assignment, Expanded, between};

pub const MAX_THREADS: u64 = 256;
pub const MAX_PAYLOAD: u64 = 65_536;
pub const MAX_SAMPLES: u64 = 10_000;

const EXAMPLES: &str = "\
Examples:
  physlab run                                    three scenes in three layouts, with a report
  physlab run pyramid --layout all --simd all    every layout at every width
  physlab new ramp && physlab run ramp.ron       a scene of your own
  physlab compare before after                   the regression gate on two saved runs

Exit status: 0 all held, 1 a check or the gate failed, 2 bad usage or input, 3 the machine or the device failed.";

const RUN_EXAMPLES: &str = "\
Each axis takes a comma list, and the run is their product.

Examples:
  physlab run free-fall --set count=1000,100000 --layout all
  physlab run pyramid --solver soft:2,soft:4,impulse:8:3
  physlab run small-level --target host,qemu:netduinoplus2
  physlab run scenes/ --shard 2/8 --out shard-2";

/// A benchmarking and scenario lab for 2D rigid-body physics.
#[derive(Debug, Parser)]
#[command(name = "physlab", version = crate::provenance::VERSION, after_help = EXAMPLES)]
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

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Run scenarios, and write tables, plots and a report
    #[command(after_help = RUN_EXAMPLES)]
    Run(Box<RunArgs>),
    /// Read and validate scenarios without running them
    #[command(after_help = "Example:\n  physlab check ramp.ron scenes/")]
    Check(CheckArgs),
    /// List the built-in scenarios
    List,
    /// Print a built-in scenario, to copy and edit
    #[command(after_help = "Example:\n  physlab show pyramid > mine.ron")]
    Show {
        /// A name from `physlab list`
        name: String,
    },
    /// Write a commented starter scenario
    #[command(after_help = "Example:\n  physlab new ramp && physlab run ramp.ron")]
    New {
        /// The file to write; `.ron` is added if it is missing
        name: PathBuf,
    },
    /// Draw the report of a saved run again, or merge several runs into one
    #[command(after_help = "Example:\n  physlab report shard-1 shard-2 --out merged")]
    Report(ReportArgs),
    /// The regression gate on two saved runs
    Compare(Box<compare::CompareArgs>),
    /// The regression gate on two builds, interleaved, for noisy machines
    Ab(Box<ab::AbArgs>),
    /// What `ab` starts in each build
    #[command(hide = true)]
    AbWorker(ab::worker::WorkerArgs),
    /// Write a run's costs for Bencher or github-action-benchmark
    Export(export::ExportArgs),
    /// Find the largest value of a parameter whose worst step fits a budget
    Fit(Box<crate::commands::fit::FitArgs>),
    /// List the attached probes and the boards that can be emulated
    #[cfg(feature = "device")]
    #[command(after_help = "Example:\n  physlab devices --json")]
    Devices,
    /// Build the firmware for a chip, with no probe
    #[cfg(feature = "device")]
    Firmware(crate::commands::firmware::FirmwareArgs),
    /// Print a completion script for a shell
    #[command(after_help = "Example:\n  source <(physlab completions bash)")]
    Completions {
        /// The shell
        #[arg(ignore_case = true)]
        shell: clap_complete::Shell,
    },
}

/// The axes of a sweep. An empty list is that axis's default.
#[derive(Clone, Debug, Default, Args)]
#[command(next_help_heading = "Axes")]
pub struct SweepArgs {
    /// Memory layouts [default: aos,soa,hybrid]
    #[arg(long, value_delimiter = ',', value_parser = values::layouts())]
    pub layout: Vec<Expanded<Layout>>,
    /// SIMD widths; `all` is all that this CPU has [default: auto]
    #[arg(long, value_delimiter = ',', value_parser = values::widths())]
    pub simd: Vec<Expanded<Option<Simd>>>,
    /// Thread counts [default: 1]
    #[arg(long, value_delimiter = ',', value_parser = between::<usize>(1, MAX_THREADS))]
    pub threads: Vec<usize>,
    /// physlab, or box2d and rapier in a build with the `peers` feature [default: physlab]
    #[arg(long, value_delimiter = ',', value_parser = values::engine)]
    pub engine: Vec<String>,
    /// host, qemu:MACHINE or probe:CHIP [default: host]
    #[arg(long, value_delimiter = ',', value_parser = values::target)]
    pub target: Vec<Target>,
    /// soft:SUBSTEPS or impulse:VELOCITY:POSITION; failed checks then leave the exit status alone [default: the file's]
    #[arg(long, value_delimiter = ',', value_parser = values::solver)]
    pub solver: Vec<Solver>,
    /// Broad phases [default: the file's]
    #[arg(long, value_delimiter = ',', value_parser = values::broadphases())]
    pub broadphase: Vec<BroadPhase>,
    /// Bytes of a game's own cold data on each body [default: 0]
    #[arg(long, value_delimiter = ',', value_name = "BYTES", value_parser = between::<usize>(0, MAX_PAYLOAD))]
    pub payload: Vec<usize>,
    /// `cold` flushes the CPU's caches before each step, untimed [default: warm]
    #[arg(long, value_delimiter = ',', value_parser = values::caches())]
    pub cache: Vec<Cache>,
    /// Values for one of a scenario's params; may be repeated
    #[arg(long, value_name = "NAME=V1,V2", value_parser = values::assignment)]
    pub set: Vec<Assignment>,
    /// Run this many steps, skipping the `End` checks and whatever lies past the new end
    #[arg(long, value_name = "N", help_heading = "Measuring", value_parser = between::<u32>(1, u32::MAX.into()))]
    pub steps: Option<u32>,
    #[cfg(feature = "device")]
    #[command(flatten)]
    pub device: crate::device::DeviceArgs,
}

#[derive(Debug, Args)]
pub struct RunArgs {
    /// Files, folders or built-in names [default: free-fall pyramid churn]
    #[arg(value_name = "SCENARIO")]
    pub scenarios: Vec<PathBuf>,
    #[command(flatten)]
    pub sweep: SweepArgs,
    /// Timed repeats of each case [default: 10, as few as 3 for a slow case, 1 on an emulator]
    #[arg(long, value_name = "N", help_heading = "Measuring", value_parser = between::<u32>(1, MAX_SAMPLES))]
    pub samples: Option<u32>,
    /// List the cases and run nothing
    #[arg(long, help_heading = "Big sweeps")]
    pub dry_run: bool,
    /// Run one part of the sweep, as in 2/8; cases that are compared stay together
    #[arg(long, value_name = "PART/PARTS", help_heading = "Big sweeps", value_parser = values::shard)]
    pub shard: Option<Shard>,
    /// Finish the interrupted run in --out, keeping its finished cases
    #[arg(
        long,
        requires = "out",
        conflicts_with = "force",
        help_heading = "Big sweeps"
    )]
    pub resume: bool,
    /// The folder to write [default: a new one under physlab-out/]
    #[arg(long, value_name = "DIR", help_heading = "Output")]
    pub out: Option<PathBuf>,
    /// Write into a folder that is not empty, replacing only physlab's own files
    #[arg(long, help_heading = "Output")]
    pub force: bool,
    /// Write the contact points of the last step to contacts.csv
    #[arg(long, help_heading = "Output")]
    pub contacts: bool,
    /// Write every body and measure every step, even above 100,000 bodies
    #[arg(long, help_heading = "Output")]
    pub full: bool,
}

#[derive(Debug, Args)]
pub struct CheckArgs {
    /// Files, folders or built-in names
    #[arg(value_name = "SCENARIO", required = true)]
    pub scenarios: Vec<PathBuf>,
    /// Validate with these values of a scenario's params; may be repeated
    #[arg(long, value_name = "NAME=V1,V2", value_parser = values::assignment)]
    pub set: Vec<Assignment>,
}

#[derive(Debug, Args)]
pub struct ReportArgs {
    /// Folders that `physlab run` wrote
    #[arg(value_name = "DIR", required = true)]
    pub runs: Vec<PathBuf>,
    /// The folder to write [default: the run's own, if there is only one]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Also show the change from this saved run
    #[arg(long, value_name = "DIR")]
    pub baseline: Option<PathBuf>,
    /// Write into a folder that is not empty, replacing only physlab's own files
    #[arg(long)]
    pub force: bool,
}
