//! `physlab fuzz`: plays seeded random scenes, checks the rules that hold in all, and shrinks failures.

mod output;
mod trial;
mod workers;

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use itertools::Itertools;
use physlab_engine::Solver;
use physlab_reports::words::counted;
use physlab_scenarios::fuzz::{FAMILIES, Family, Rule, Scene};
use serde_json::json;

use self::trial::{Finding, Trial};
use crate::base::error::{CaseError, Error, Exit, suggestion};
use crate::base::interrupt;
use crate::base::terminal::{self, Terminal};
use crate::base::text::columns;
use crate::output::exports::Exports;
use crate::output::failures::FailureArgs;
use crate::plan::Backends;
use crate::plan::values::{self, between};
use crate::runner::{Engines, Runners, SweepArgs};

const EXAMPLES: &str = "\
Exits 1 if a scene breaks a rule, and 3 if an engine crashes or hangs in one. A scene that an engine does not support is skipped.

Examples:
  physlab fuzz --engine ./libmine.so
  physlab fuzz outline planks --scenes 200 --seed 1000 --engine physlab,box2d --no-replays
  physlab fuzz seesaws --seed 7 --print > seesaw.ron";

const MOST_SCENES: u64 = 100_000;

/// Check an engine against the rules of physics on random scenes, and shrink its failures
#[derive(Debug, Args)]
#[command(after_help = EXAMPLES)]
pub struct FuzzArgs {
    /// Families of scenes; `contacts` is all without joints, and `joints` all with them [default: all]
    #[arg(value_name = "FAMILY")]
    families: Vec<String>,
    /// Engines by name, or shared libraries by path [default: physlab]
    #[arg(long, value_delimiter = ',', value_parser = values::engine)]
    engine: Vec<String>,
    /// How long a library may be silent before it counts as hung [default: 60]
    #[arg(long, value_name = "SECONDS", value_parser = values::seconds)]
    timeout: Option<Duration>,
    /// How many scenes of each family
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = between::<u32>(1, MOST_SCENES))]
    scenes: u32,
    /// The seed of each family's first scene; the others count up from it
    #[arg(long, value_name = "S", default_value_t = 1, value_parser = between::<u32>(0, u64::from(u32::MAX) - MOST_SCENES))]
    seed: u32,
    /// soft:SUBSTEPS or impulse:VELOCITY:POSITION [default: soft:4]
    #[arg(long, value_parser = values::solver)]
    solver: Option<Solver>,
    /// Steps a second; a scene lasts as long at any rate
    #[arg(long, value_name = "N", default_value_t = 60, value_parser = between::<u32>(10, 6000))]
    hz: u32,
    /// Rules to leave unchecked, such as `sleeps` for an engine that has no sleep
    #[arg(long, value_name = "RULE", value_delimiter = ',', value_parser = optional_rules())]
    without: Vec<Rule>,
    /// Save each failed scene as it was made
    #[arg(long)]
    no_shrink: bool,
    /// How many scenes to play at once [default: one for each core]
    #[arg(long, value_name = "N", value_parser = between::<usize>(1, 64))]
    jobs: Option<usize>,
    /// Print one family's scene of this seed as a scenario, and play nothing
    #[arg(long, conflicts_with_all = ["scenes", "engine", "out", "junit", "markdown", "list"], help_heading = "Output")]
    print: bool,
    /// List the families and the rules, and play nothing
    #[arg(long, conflicts_with_all = ["out", "junit", "markdown"], help_heading = "Output")]
    list: bool,
    #[command(flatten)]
    failures: FailureArgs,
    /// Write the verdicts as JUnit XML; `-` is standard output
    #[arg(long, value_name = "FILE", help_heading = "Exports")]
    junit: Option<PathBuf>,
    /// Write the tables as Markdown; `-` is standard output
    #[arg(long, value_name = "FILE", help_heading = "Exports")]
    markdown: Option<PathBuf>,
}

/// All but `finishes`, without which nothing could be checked.
fn optional_rules() -> impl TypedValueParser<Value = Rule> {
    let rules = || Rule::ALL.iter().filter(|&&rule| rule != Rule::Finishes);
    PossibleValuesParser::new(rules().map(|rule| PossibleValue::new(rule.name()))).try_map(
        move |name| {
            rules()
                .find(|it| it.name() == name)
                .copied()
                .ok_or("no rule")
        },
    )
}

impl FuzzArgs {
    fn scene(&self, family: &Family, seed: u32) -> Scene {
        let mut scene = family.scene(seed);
        (scene.solver, scene.hz) = (self.solver, self.hz);
        scene.rules.retain(|rule| !self.without.contains(rule));
        scene
    }
}

pub fn run(args: &FuzzArgs, engines: &Engines, terminal: Terminal) -> Result<Exit, Error> {
    let families = chosen(&args.families)?;
    if args.list {
        return list(&families, terminal);
    }
    if args.print {
        return print(args, &families, terminal);
    }
    let mut sweep = SweepArgs::untimed(&args.engine);
    sweep.timeout = args.timeout;
    let mut runners = Runners::new(engines, &sweep)?;
    let paths = [args.junit.clone(), args.markdown.clone()];
    let exports = Exports::new(paths, args.failures.out.as_deref().as_slice(), terminal)?;
    args.failures.check()?;

    interrupt::watch();
    let seeds = args.seed..args.seed + args.scenes;
    let plan = families.into_iter().cartesian_product(seeds);
    let plan: Vec<_> = plan.cartesian_product(runners.engines()).collect();
    let shrinks = !(args.no_shrink || args.failures.no_replays);
    let progress = terminal.progress(plan.len() as u64);
    let make_runners = || Runners::new(engines, &sweep);
    let trials = workers::map(&plan, args.jobs, make_runners, |runners, planned| {
        let ((family, seed), engine) = planned;
        let scene = args.scene(family, *seed);
        progress.show(&scene.name);
        let finding = trial::find(scene, engine, shrinks, runners)?;
        progress.advance(1);
        Ok(Trial {
            family,
            seed: *seed,
            engine,
            finding,
        })
    })?;
    drop(progress);

    let failures: Vec<_> = trials.iter().filter_map(Trial::failure).collect();
    let to_save = failures.iter().filter(|_| !args.failures.no_replays);
    let cases = to_save.map(|(trial, failure)| trial::case(&failure.scene, trial.engine, &runners));
    let cases: Vec<_> = cases.try_collect()?;
    let rates = output::rates(&trials);
    let report = args.failures.save(&cases, &rates, &mut runners)?;
    let report = report.as_deref();
    if !exports.take_stdout() {
        terminal.result(
            || output::text(&trials, &rates),
            || output::json(&trials, &rates, report),
        )?;
    }
    exports.write([&|| output::junit(&trials), &|| output::markdown(&rates)])?;
    if let Some(report) = report {
        terminal.say(format!("\nreport: {}", report.display()));
    }
    Ok(conclude(&trials, terminal))
}

fn chosen(names: &[String]) -> Result<Vec<&'static Family>, Error> {
    let names_of = |family: &Family| [family.name, output::kind(family)];
    let known = || FAMILIES.iter().flat_map(names_of);
    if let Some(name) = names.iter().find(|name| !known().contains(name.as_str())) {
        return Err(Error::Usage(format!(
            "`{name}` is no family of scenes (`physlab fuzz --list` has them){}",
            suggestion(name, known())
        )));
    }
    let is_named = |family| {
        names
            .iter()
            .any(|name| names_of(family).contains(&name.as_str()))
    };
    let families = FAMILIES
        .iter()
        .filter(|it| names.is_empty() || is_named(it));
    Ok(families.collect())
}

fn list(families: &[&Family], terminal: Terminal) -> Result<Exit, Error> {
    let text = || {
        let row = |name: &str, about: &str| vec![name.to_owned(), about.to_owned()];
        let families: Vec<_> = families.iter().map(|it| row(it.name, it.about)).collect();
        let rules: Vec<_> = Rule::ALL
            .iter()
            .map(|it| row(it.name(), it.about()))
            .collect();
        format!(
            "Families:\n{}\nRules:\n{}",
            columns(&families),
            columns(&rules)
        )
    };
    let json = || {
        let family =
            |it: &&Family| json!({ "name": it.name, "about": it.about, "joints": it.has_joints });
        let rule = |it: &Rule| json!({ "name": it.name(), "about": it.about() });
        json!({
            "families": families.iter().map(family).collect_vec(),
            "rules": Rule::ALL.iter().map(rule).collect_vec(),
        })
    };
    terminal.loud().result(text, json)?;
    Ok(Exit::Held)
}

fn print(args: &FuzzArgs, families: &[&Family], terminal: Terminal) -> Result<Exit, Error> {
    let [family] = families else {
        return Err(Error::Usage(
            "--print needs one family, as in `physlab fuzz seesaws --seed 7 --print`".to_owned(),
        ));
    };
    let scene = args.scene(family, args.seed);
    let json = || json!({ "name": scene.name, "text": scene.text() });
    terminal.loud().result(|| scene.text(), json)?;
    Ok(Exit::Held)
}

fn conclude(trials: &[Trial], terminal: Terminal) -> Exit {
    let is_skipped = |trial: &Trial| matches!(trial.finding, Finding::Unsupported(_));
    if trials.iter().all(is_skipped) {
        terminal::warn("no scene could be played, so nothing was checked");
    }
    let failures: Vec<_> = trials.iter().filter_map(Trial::failure).collect();
    if failures.is_empty() {
        return Exit::Held;
    }
    if terminal.quiet {
        (failures.iter())
            .for_each(|(trial, failure)| terminal::error(output::line(trial, failure)));
    }
    terminal::error(format!("{} broke a rule", counted(failures.len(), "scene")));
    let stops = failures
        .iter()
        .filter_map(|(_, it)| it.breaches[0].stop.as_ref());
    stops.map(CaseError::exit).fold(Exit::Failed, Exit::max)
}
