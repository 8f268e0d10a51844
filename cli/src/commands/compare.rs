//! `physlab compare`: the regression gate on two saved runs.

use std::path::PathBuf;

use clap::Args;
use physlab_reports::Run;
use physlab_reports::compare::compare;

use crate::base::error::{Error, Exit};
use crate::base::terminal::Terminal;
use crate::output::verdict::{self, GateArgs};
use crate::runner::Engines;

const EXAMPLES: &str = "\
Examples:
  physlab compare before after
  physlab compare before after --gate default,time --threshold 10
  physlab compare before after --accept pyramid --markdown summary.md --junit junit.xml";

/// The regression gate on two saved runs
#[derive(Debug, Args)]
#[command(after_help = EXAMPLES)]
pub struct CompareArgs {
    /// The baseline, which is only read
    base_dir: PathBuf,
    /// The run to judge
    new_dir: PathBuf,
    #[command(flatten)]
    gate: GateArgs,
}

pub fn run(args: &CompareArgs, _: &Engines, terminal: Terminal) -> Result<Exit, Error> {
    let exports = args
        .gate
        .exports(&[&args.base_dir, &args.new_dir], terminal)?;
    let (base, new) = (Run::read(&args.base_dir)?, Run::read(&args.new_dir)?);
    let comparison = compare(&base, &new, &args.gate.options("default"))
        .map_err(|error| Error::Usage(error.to_string()))?;
    verdict::conclude(&comparison, &new, &exports, terminal)
}
