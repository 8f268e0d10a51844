//! `physlab tune`: the fastest layout for some scenarios.

mod bench;
mod files;
mod found;
mod ledger;
mod search;
mod space;
mod summary;
#[cfg(test)]
mod tests;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use clap::Args;
use physlab_engine::Layout;
use physlab_reports::tuning::{Tuning, Verdict};
use physlab_reports::words::{self, counted};
use physlab_scenarios::LayoutFile;
use serde_json::json;

use self::bench::{Lab, Scene};
use self::files::Files;
use self::search::Bench;
use self::space::Space;
use crate::base::error::{CaseError, Error, Exit};
use crate::base::interrupt::{self, Alarm};
use crate::base::terminal::{self, Terminal};
use crate::base::text::by_message;
use crate::plan::values::{self, Expanded};
use crate::plan::{self, AxisArgs, Case, OWN_ENGINE, Target, sources, spell_params};
use crate::runner::{Engines, Runners, SweepArgs};

/// Search the declared layouts for the fastest, and write it with a report
#[derive(Debug, Args)]
#[command(mut_arg("layout", |arg| arg.hide(true)), after_help = "\
Each axis takes one value.

Examples:
  physlab tune game-frame --payload 256 --out mine.ron
  physlab tune levels/ --budget 300
  physlab tune pyramid --target valgrind --steps 30
  physlab run game-frame --payload 256 --layout all,mine.ron")]
pub struct TuneArgs {
    /// Files, folders or built-in names. One layout is found for them all
    #[arg(value_name = "SCENARIO", required = true)]
    scenarios: Vec<PathBuf>,
    /// The longest that it may take
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = values::seconds)]
    budget: Duration,
    #[command(flatten)]
    sweep: SweepArgs,
    /// The layout to write. The report goes beside it, as FILE.html
    #[arg(
        long,
        value_name = "FILE.ron",
        default_value = "tuned.ron",
        help_heading = "Output"
    )]
    out: PathBuf,
    /// Replace those two even if `tune` did not write them, or they were edited
    #[arg(long, help_heading = "Output")]
    force: bool,
}

pub fn run(args: &TuneArgs, engines: &Engines, terminal: Terminal) -> Result<Exit, Error> {
    let start = Instant::now();
    refuse_sweep(&args.sweep.axes, engines)?;
    let scenarios = sources::load(&args.scenarios)?;
    let inputs = scenarios.iter().flat_map(|file| {
        [PathBuf::from(file.label())]
            .into_iter()
            .chain(file.included_paths().map(PathBuf::from))
    });
    // A built-in's label is no path, and an earlier result may have that name.
    let inputs = Vec::from_iter(inputs.filter(|path| !LayoutFile::is_at(path)));
    let files = Files::new(&args.out, &inputs, args.force)?;
    // Quiet ones, since a chip's would tell of an image for each candidate.
    let mut runners = Runners::new(engines, &args.sweep)?;
    let mut axes = args.sweep.axes.clone();
    axes.layout = vec![Expanded(vec![Layout::HYBRID])];
    let cases = plan::cases(&scenarios, &axes, &runners)?;
    plan::warnings(&cases).iter().for_each(terminal::warn);

    interrupt::watch();
    let _alarm = Alarm::after(args.budget.saturating_sub(start.elapsed()));
    let progress = terminal.progress(bench::TICKS);
    let mut tuning = describe(&cases, args);
    let space = Space::of(&Vec::from_iter(cases.iter().map(Case::program)));
    let searched =
        scenes(&cases, axes, &mut runners, args.budget, &mut tuning.notes).and_then(|scenes| {
            let mut lab = Lab::new(runners, scenes, start, args.budget, progress);
            let found = search::search(&space, &mut lab)?;
            (tuning.unit, tuning.is_exact) = (lab.unit, lab.is_exact());
            Ok((found, lab.skipped, lab.differing))
        });
    let (found, skipped, differing) = match searched {
        Err(CaseError::Interrupted) => return Err(nothing_measured(args)),
        Err(error) => {
            terminal::error(&error);
            return Ok(if error.exit() == Exit::Held {
                Exit::Machine
            } else {
                error.exit()
            });
        }
        Ok(searched) => searched,
    };
    let mut exit = Exit::Held;
    for (id, scenario) in differing {
        let (name, arrays) = (
            summary::name(&found, id),
            summary::arrays(&found, &space, id),
        );
        tuning.faults.push(format!("{scenario} ends in another state in {name}, {arrays}, than in the first built-in, so that layout is left out."));
        exit = Exit::Failed;
    }
    tuning.faults.iter().for_each(terminal::error);
    let skipped = Vec::from_iter(
        skipped
            .iter()
            .map(|(id, why)| (why, summary::name(&found, *id))),
    );
    let reasons = by_message(skipped.iter().map(|(why, name)| (why, name.as_str())));
    let left_out = Vec::from_iter(
        reasons
            .iter()
            .map(|(why, names)| format!("Left out {names}, on {why}.")),
    );
    left_out.iter().for_each(terminal::warn);
    let Some(written) = found.written() else {
        return Err(
            match skipped.len() + tuning.faults.len() == found.candidates.len()
                && !skipped.is_empty()
            {
                true => {
                    Error::Machine("no built-in layout could run, so nothing is written".to_owned())
                }
                false => nothing_measured(args),
            },
        );
    };
    tuning.notes.iter().for_each(terminal::warn);
    tuning.notes.extend(left_out);
    tuning.margin = search::rules(tuning.is_exact).margin;
    tuning.seconds = start.elapsed().as_secs_f64();
    summary::fill(&mut tuning, &found, &space, written);

    let declaration = found.candidates[written].declaration();
    let text = files::layout_text(
        &tuning,
        &space,
        &declaration.expect("no heap layout is written"),
    );
    let report = physlab_reports::draw_tuning(
        &tuning,
        &summary::pictured(&found, written, &cases[0]),
        &text,
    );
    // If the files cannot be written, the layout is still shown.
    let saved = files
        .write(&text, &report)
        .inspect_err(|_| terminal::to_stderr(&text));
    let json = || {
        let mut json = json!(tuning);
        json["unit"] = tuning.unit.name().into();
        json["out"] = files.layout.to_string_lossy().into();
        json["report"] = files.report.to_string_lossy().into();
        json["text"] = text.as_str().into();
        json
    };
    terminal.result(|| summary::table(&tuning), json)?;
    saved?;
    if !tuning.verdict.is_confirmed() && (terminal.quiet || terminal.json) {
        terminal::warn(tuning.headline() + " " + &tuning.detail());
    }
    terminal.say(format!(
        "\nlayout: {}\nreport: {}",
        files.layout.display(),
        files.report.display()
    ));
    Ok(
        match tuning.verdict == Verdict::Interrupted || interrupt::is_requested() {
            true => Exit::Interrupted,
            false => exit,
        },
    )
}

/// Refuses flags that would give a scenario other than one case in each layout.
fn refuse_sweep(axes: &AxisArgs, engines: &Engines) -> Result<(), Error> {
    if !axes.layout.is_empty() {
        let why = "`tune` chooses the layout, so it takes no --layout; `run --layout` compares the ones that you name";
        return Err(Error::Usage(why.to_owned()));
    }
    if let Some(flag) = axes.first_list() {
        return Err(Error::Usage(format!(
            "--{flag} has several values, and `tune` takes one; tune for each by itself"
        )));
    }
    match axes
        .engine
        .first()
        .map_or(engines.under_study(), String::as_str)
    {
        OWN_ENGINE => Ok(()),
        engine => Err(Error::Usage(format!(
            "`{engine}` has no layouts to choose from; only `--engine {OWN_ENGINE}` has"
        ))),
    }
}

/// What is known before the search.
fn describe(cases: &[Case], args: &TuneArgs) -> Tuning {
    let scenario = |case: &Case| {
        let changed = case
            .scenario
            .params
            .iter()
            .filter(|it| !case.file.params().contains(it));
        let name = [case.file.name().to_owned()].into_iter();
        // The first part is the layout.
        let axes = case.axes.id_parts().into_iter().skip(1);
        Vec::from_iter(name.chain(spell_params(changed)).chain(axes)).join("/")
    };
    let mut tuning = Tuning {
        scenarios: cases.iter().map(scenario).collect(),
        budget: args.budget.as_secs_f64(),
        ..Tuning::default()
    };
    if cfg!(debug_assertions) && cases[0].axes.target == Target::Host {
        tuning.notes.push(
            "This is a debug build, so its times mean little; build with --release.".to_owned(),
        );
    }
    tuning
}

/// On the host, and unless `--steps` is given, a scenario that is too long for the budget is cut.
fn scenes(
    cases: &[Case],
    axes: AxisArgs,
    runners: &mut Runners,
    budget: Duration,
    notes: &mut Vec<String>,
) -> Result<Vec<Scene>, CaseError> {
    let share = if axes.steps.is_some() {
        Duration::MAX
    } else {
        budget / cases.len() as u32
    };
    let scene = |case: &Case| {
        if case.axes.target != Target::Host {
            return Ok(Scene::new(case.clone()));
        }
        let costs =
            Scene::pilot(runners, case, share).map_err(|error| bench::named(error, case))?;
        if costs.len() == case.steps() as usize {
            return Scene::timed(case.clone(), costs);
        }
        notes.push(format!(
            "To fit the budget, only the first {} of the {} of {} are played; give --steps, or a larger --budget.",
            words::count(costs.len() as u64),
            counted(case.steps() as usize, "step"),
            case.file.name(),
        ));
        let mut axes = axes.clone();
        axes.steps = Some(costs.len() as u32);
        axes.set
            .retain(|it| case.file.params().iter().any(|(own, _)| *own == it.name));
        let cut = plan::cases(std::slice::from_ref(&case.file), &axes, runners);
        Scene::timed(
            cut.map_err(|error| CaseError::Broken(error.to_string()))?
                .remove(0),
            costs,
        )
    };
    cases.iter().map(scene).collect()
}

fn nothing_measured(args: &TuneArgs) -> Error {
    if interrupt::is_requested() {
        terminal::warn("no layout had been measured yet, so nothing is written");
        return Error::Interrupted;
    }
    Error::Machine(format!(
        "the budget of {} s ended before the built-ins were measured, so nothing is written; \
         give a larger --budget, or fewer --steps",
        words::exact(args.budget.as_secs_f64())
    ))
}
