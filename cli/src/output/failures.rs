//! Saves the scenes that an engine failed as a run, whose report has their replays.

use std::path::PathBuf;

use clap::Args;
use physlab_reports::{CheckRow, FailureRate, RunWriter, words};

use super::folder;
use crate::base::error::Error;
use crate::base::terminal::Terminal;
use crate::plan::Case;
use crate::runner::{Detail, Runners};
use crate::sweep::{self, Sweep};

#[derive(Debug, Args)]
pub struct FailureArgs {
    /// The folder for the failed scenes and their replays [default: a new one under physlab-out/]
    #[arg(long, value_name = "DIR", help_heading = "Output")]
    pub out: Option<PathBuf>,
    /// Write into a folder that is not empty, replacing only physlab's own files
    #[arg(long, help_heading = "Output")]
    force: bool,
    /// Give the verdict only, and write no folder
    #[arg(long, conflicts_with = "out", help_heading = "Output")]
    pub no_replays: bool,
}

impl FailureArgs {
    /// Refuses a folder that `save` would, before any time is spent.
    pub fn check(&self) -> Result<(), Error> {
        let check = |out: &PathBuf| RunWriter::check(out, folder::existing(self.force));
        Ok(self.out.iter().try_for_each(check)?)
    }

    /// Gives the report's path, if it has anything to show.
    pub fn save(
        &self,
        cases: &[Case],
        rates: &[FailureRate],
        runners: &mut Runners,
    ) -> Result<Option<PathBuf>, Error> {
        // A folder that was asked for is written even so, or it might keep the failures of a run before.
        if self.no_replays || (cases.is_empty() && self.out.is_none()) {
            return Ok(None);
        }
        let out = self.out.clone().map_or_else(folder::fresh, Ok)?;
        let mut info = sweep::run_info(cases);
        info.failure_rates = rates.to_vec();
        let mut writer = RunWriter::create(&out, info, folder::existing(self.force))?;
        let sweep = Sweep {
            runners,
            writer: &mut writer,
            detail: Detail::default(),
            samples: Some(1),
        };
        sweep.play(cases, Terminal::QUIET)?;
        folder::draw(&out, &writer.finish()?, None)?;
        Ok((!(cases.is_empty() && rates.is_empty())).then(|| out.join("report.html")))
    }
}

/// A failed check, with the right and the found value.
pub fn fault(check: &CheckRow) -> String {
    let (name, bounds) = (words::check_name(check), words::check_bounds(check));
    let value = words::check_value(check);
    format!("{name} must be {bounds}, but is {value}")
}
