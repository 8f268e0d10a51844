//! The flags of `physlab view`.

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;

use crate::plan::values::{self, Assignment};

/// Play a scenario once, untimed, into a page that is all replay
#[derive(Debug, Args)]
#[command(after_help = "Examples:
  physlab view ramp.ron --watch --open       see each change as you save it
  physlab view pyramid --set rows=5,20       two sizes side by side")]
pub struct ViewArgs {
    /// A file or a built-in name
    #[arg(value_name = "SCENARIO")]
    pub scenario: PathBuf,
    /// The page to write [default: physlab-out/NAME.html]
    #[arg(long, value_name = "FILE")]
    pub out: Option<PathBuf>,
    /// Open the page in a browser
    #[arg(long)]
    pub open: bool,
    /// Draw it again whenever the scenario or a file that it includes is saved, until Ctrl-C
    #[arg(long)]
    pub watch: bool,
    /// Values for one of the scenario's params, shown side by side; may be repeated
    #[arg(long, value_name = "NAME=V1,V2", value_parser = values::assignment)]
    pub set: Vec<Assignment>,
    /// Engines, shown side by side [default: physlab]
    #[arg(long, value_delimiter = ',', value_parser = values::engine)]
    pub engine: Vec<String>,
    /// How long a library may be silent before it counts as hung [default: 60]
    #[arg(long, value_name = "SECONDS", value_parser = values::seconds)]
    pub timeout: Option<Duration>,
    /// Replace a file that `physlab view` did not write
    #[arg(long)]
    pub force: bool,
}
