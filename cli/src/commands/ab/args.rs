//! The flags of `physlab ab`.

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;

use crate::output::folder::FolderArgs;
use crate::output::verdict::GateArgs;
use crate::plan::values;
use crate::runner::SweepArgs;

const EXAMPLES: &str = "\
This build is the new one. Its run and the report go into --out, and the base build's run into `base` there.

Examples:
  physlab ab ./physlab-main
  physlab ab ./libbase.so --engine ./libmine.so
  physlab ab ./physlab-main scenes/ --layout soa --budget 60 --markdown summary.md";

/// The regression gate on two builds, interleaved, for noisy machines
#[derive(Debug, Args)]
#[command(after_help = EXAMPLES)]
pub struct AbArgs {
    /// The physlab to compare this one with, or an earlier build of the library that --engine names
    pub base_exe: PathBuf,
    /// Files, folders or built-in names [default: free-fall pyramid churn]
    #[arg(value_name = "SCENARIO")]
    pub scenarios: Vec<PathBuf>,
    #[command(flatten)]
    pub sweep: SweepArgs,
    /// Stop sampling after this long, once each case has enough pairs to fail the gate
    #[arg(long, value_name = "SECONDS", default_value = "20", value_parser = values::seconds, help_heading = "Measuring")]
    pub budget: Duration,
    #[command(flatten)]
    pub gate: GateArgs,
    #[command(flatten)]
    pub folder: FolderArgs,
}
