//! `physlab ab`: the regression gate on two builds, which take turns so that noise hits both.

mod duel;
mod libraries;
mod observation;
mod protocol;
mod remote;
mod session;
mod stalls;
pub mod worker;

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use physlab_reports::compare::{CompareError, compare};
use physlab_reports::{Baseline, Existing, draw_compared, write_report};

use super::run::{NOTHING_RAN, all_skipped};
use crate::base::error::{Error, Exit};
use crate::base::interrupt;
use crate::base::terminal::{self, Terminal};
use crate::output::folder;
use crate::output::verdict::{self, GateArgs};
use crate::plan::{self, sources, values};
use crate::runner::{Engines, Runners, SweepArgs};
use session::Session;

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
    base_exe: PathBuf,
    /// Files, folders or built-in names [default: free-fall pyramid churn]
    #[arg(value_name = "SCENARIO")]
    scenarios: Vec<PathBuf>,
    #[command(flatten)]
    sweep: SweepArgs,
    /// Stop sampling after this long, once each case has enough pairs to fail the gate
    #[arg(long, value_name = "SECONDS", default_value = "20", value_parser = values::seconds, help_heading = "Measuring")]
    budget: Duration,
    #[command(flatten)]
    gate: GateArgs,
    /// What `history` and the report call the new run [default: the commit of the repository here]
    #[arg(long, value_name = "TEXT", help_heading = "Output", value_parser = values::label)]
    label: Option<String>,
    /// The folder to write [default: a new one under physlab-out/]
    #[arg(long, value_name = "DIR", help_heading = "Output")]
    out: Option<PathBuf>,
    /// Write into a folder that is not empty, replacing only physlab's own files
    #[arg(long, help_heading = "Output")]
    force: bool,
}

pub fn run(args: &AbArgs, engines: &Engines, terminal: Terminal) -> Result<Exit, Error> {
    let scenarios = sources::load(&args.scenarios)?;
    let runners = Runners::new(engines, &args.sweep)?;
    let cases = plan::cases(&scenarios, &args.sweep.axes, &runners)?;
    let options = args.gate.options("all");
    let known = |name: &&String| {
        cases
            .iter()
            .any(|case| case.id == **name || case.file.name() == *name)
    };
    if let Some(name) = options.accept.iter().find(|name| !known(name)) {
        return Err(Error::Usage(
            CompareError::UnknownCase { name: name.clone() }.to_string(),
        ));
    }
    let libraries = libraries::Libraries::of_builds(&args.base_exe, &args.sweep.axes.engine)?;
    if !values::has_library_ending(&args.base_exe) {
        remote::Build::check(&args.base_exe, args.sweep.timeout)?;
    }
    let exports = args
        .gate
        .exports(args.out.as_deref().as_slice(), terminal)?;
    let out = args.out.clone().map_or_else(folder::fresh, Ok)?;
    let existing = if args.force {
        Existing::Replace
    } else {
        Existing::Refuse
    };

    interrupt::watch();
    let mut session = Session::open(args, libraries, &out, &cases, existing)?;
    let played = session.play(&cases, &options, terminal);
    let [base, new] = session.close()?;
    Baseline::record_paired(&out, &options)?;
    let mut exit = played?;
    let unfit = all_skipped(&new);

    let comparison = compare(&base, &new, &options).map_err(|error| {
        if unfit {
            Error::Machine(NOTHING_RAN.to_owned())
        } else {
            Error::Usage(error.to_string())
        }
    })?;
    let verdict = verdict::conclude(&comparison, &new, &exports, terminal)?;
    if unfit {
        terminal::error(NOTHING_RAN);
        exit = Exit::Machine;
    }
    let drawn = draw_compared(&new, &comparison);
    write_report(&out, drawn.iter().map(|file| (&file.path, &file.text)))?;
    terminal.say(format!("\nreport: {}", out.join("report.html").display()));
    Ok(exit.max(verdict))
}
