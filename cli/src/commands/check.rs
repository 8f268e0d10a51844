//! `physlab check`.

use physlab_reports::words::counted;
use serde_json::json;

use crate::args::{CheckArgs, SweepArgs};
use crate::case::{Case, spell_params};
use crate::error::{Error, Exit};
use crate::lab::Lab;
use crate::runners::Runners;
use crate::terminal::{self, Terminal, plain};
use crate::{json, plan, sources};

pub fn run(args: &CheckArgs, lab: &Lab, terminal: Terminal) -> Result<Exit, Error> {
    let files = sources::load(&args.scenarios)?;
    let sweep = SweepArgs {
        set: args.set.clone(),
        ..SweepArgs::default()
    };
    let mut cases = plan::cases(&files, &sweep, lab, &mut Runners::new(lab, &sweep)?)?;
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
