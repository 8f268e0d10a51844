//! `physlab check`.

use std::path::PathBuf;

use clap::Args;
use physlab_reports::words::counted;
use serde_json::json;

use crate::base::error::{Error, Exit};
use crate::base::terminal::{self, Terminal, plain};
use crate::output::json;
use crate::plan::values::{self, Assignment};
use crate::plan::{self, Case, sources, spell_params};
use crate::runner::{Engines, Runners, SweepArgs};

/// Read and validate scenarios without running them
#[derive(Debug, Args)]
#[command(after_help = "Example:\n  physlab check ramp.ron scenes/")]
pub struct CheckArgs {
    /// Files, folders or built-in names
    #[arg(value_name = "SCENARIO", required = true)]
    scenarios: Vec<PathBuf>,
    /// Validate with these values of a scenario's params; may be repeated
    #[arg(long, value_name = "NAME=V1,V2", value_parser = values::assignment)]
    set: Vec<Assignment>,
}

pub fn run(args: &CheckArgs, engines: &Engines, terminal: Terminal) -> Result<Exit, Error> {
    let files = sources::load(&args.scenarios)?;
    let mut sweep = SweepArgs::default();
    sweep.axes.set = args.set.clone();
    let mut cases = plan::cases(&files, &sweep.axes, &Runners::new(engines, &sweep)?)?;
    cases.dedup_by(|a, b| a.is_compared_with(b));
    plan::warnings(&cases).iter().for_each(terminal::warn);

    let line = |case: &Case| {
        let program = case.program();
        let mut facts = spell_params(&case.scenario.params);
        facts.extend([
            counted(program.initial_bodies() as usize, "body"),
            counted(program.steps() as usize, "step"),
            counted(program.check_count(), "check"),
        ]);
        plain(&format!("{}: ok ({})", case.file.label(), facts.join(", "))) + "\n"
    };
    let object = |case: &Case| {
        json!({
            "file": case.file.label(),
            "name": case.file.name(),
            "params": json::params(case.scenario.params.clone()),
            "bodies": case.program().initial_bodies(),
            "steps": case.steps(),
            "checks": case.program().check_count(),
        })
    };
    terminal.result(
        || cases.iter().map(line).collect(),
        || cases.iter().map(object).collect(),
    )?;
    Ok(Exit::Held)
}
