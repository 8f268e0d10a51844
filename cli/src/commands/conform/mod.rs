//! `physlab conform`: plays the scenes whose answers physics gives, and judges each feature.

mod output;
mod verdict;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use clap::Args;
use itertools::Itertools;
use physlab_reports::words::counted;
use physlab_scenarios::known_answers::{self, KnownAnswer};

use self::verdict::{Status, Verdict};
use crate::base::error::{Error, Exit, suggestion};
use crate::base::interrupt;
use crate::base::terminal::{self, Terminal};
use crate::output::exports::Exports;
use crate::output::failures::FailureArgs;
use crate::plan::{self, Case, values};
use crate::runner::{Detail, Engines, Runners, SweepArgs};
use crate::sweep::Measurement;

const EXAMPLES: &str = "\
Exits 1 if a scene fails, and 3 if an engine crashes or hangs in one. A scene that an engine cannot play, or that is still unsolved, does not count.

Examples:
  physlab conform --engine ./libmine.so
  physlab conform joints motors --engine physlab,box2d
  physlab conform --engine ./libmine.so --accept ground,marble --junit conform.xml";

/// Check an engine against scenes with known answers, feature by feature
#[derive(Debug, Args)]
#[command(after_help = EXAMPLES)]
pub struct ConformArgs {
    /// Features or scenes to play [default: all]
    #[arg(value_name = "NAME")]
    only: Vec<String>,
    /// Engines by name, or shared libraries by path [default: physlab]
    #[arg(long, value_delimiter = ',', value_parser = values::engine)]
    engine: Vec<String>,
    /// How long a library may be silent before it counts as hung [default: 60]
    #[arg(long, value_name = "SECONDS", value_parser = values::seconds)]
    timeout: Option<Duration>,
    /// Scenes or features whose failures leave the exit status alone; may be repeated
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    accept: Vec<String>,
    #[command(flatten)]
    failures: FailureArgs,
    /// Write the verdicts as JUnit XML; `-` is standard output
    #[arg(long, value_name = "FILE", help_heading = "Exports")]
    junit: Option<PathBuf>,
    /// Write the table and the failures as Markdown; `-` is standard output
    #[arg(long, value_name = "FILE", help_heading = "Exports")]
    markdown: Option<PathBuf>,
}

pub fn run(args: &ConformArgs, engines: &Engines, terminal: Terminal) -> Result<Exit, Error> {
    args.only
        .iter()
        .chain(&args.accept)
        .try_for_each(|name| refuse_unknown(name))?;
    let chosen = |scene: &&KnownAnswer| args.only.is_empty() || is_named(scene, &args.only);
    let scenes: Vec<_> = known_answers::ALL.iter().filter(chosen).collect();
    let mut sweep = SweepArgs::untimed(&args.engine);
    sweep.timeout = args.timeout;
    let mut runners = Runners::new(engines, &sweep)?;
    let files: Vec<_> = scenes.iter().map(|scene| Arc::new(scene.file())).collect();
    let cases = plan::cases(&files, &sweep.axes, &runners)?;
    let paths = [args.junit.clone(), args.markdown.clone()];
    let exports = Exports::new(paths, args.failures.out.as_deref().as_slice(), terminal)?;
    args.failures.check()?;

    interrupt::watch();
    let progress = terminal.progress(cases.len() as u64);
    let mut verdicts = Vec::new();
    for (scene, cases) in scenes.iter().zip(cases.chunk_by(Case::is_compared_with)) {
        for case in cases {
            progress.show(&case.id);
            let played = Measurement::observe(runners.get(&case.axes), case, Detail::default());
            interrupt::check().map_err(|_| Error::Interrupted)?;
            let is_accepted = is_named(scene, &args.accept);
            verdicts.push(Verdict::of(scene, case, &played.finish(), is_accepted));
            progress.advance(1);
        }
    }
    drop(progress);

    let failed = verdicts.iter().filter(|it| it.status == Status::Failed);
    let failed: Vec<_> = failed.map(|verdict| verdict.case.clone()).collect();
    let report = args.failures.save(&failed, &[], &mut runners)?;
    let report = report.as_deref();
    if !exports.take_stdout() {
        terminal.result(
            || output::text(&verdicts),
            || output::json(&verdicts, report),
        )?;
    }
    exports.write([&|| output::junit(&verdicts), &|| {
        output::markdown(&verdicts)
    }])?;
    if let Some(report) = report {
        terminal.say(format!("\nreplays of the failures: {}", report.display()));
    }
    Ok(conclude(args, &verdicts, terminal))
}

fn is_named(scene: &KnownAnswer, names: &[String]) -> bool {
    names
        .iter()
        .any(|name| name == scene.name || name == scene.feature)
}

fn refuse_unknown(name: &str) -> Result<(), Error> {
    let known = || {
        known_answers::ALL
            .iter()
            .flat_map(|scene| [scene.feature, scene.name])
    };
    if known().any(|known| known == name) {
        return Ok(());
    }
    let features = known_answers::ALL.iter().map(|scene| scene.feature);
    Err(Error::Usage(format!(
        "`{name}` is no known-answer scene and no feature (the features are {}){}",
        features.dedup().join(", "),
        suggestion(name, known())
    )))
}

fn conclude(args: &ConformArgs, verdicts: &[Verdict], terminal: Terminal) -> Exit {
    for name in &args.accept {
        let mut named = verdicts
            .iter()
            .filter(|verdict| is_named(verdict.scene, std::slice::from_ref(name)))
            .peekable();
        if named.peek().is_some() && named.all(|verdict| verdict.status != Status::Failed) {
            terminal.say(format!(
                "note: nothing in `{name}` fails, so it need not be accepted"
            ));
        }
    }
    if verdicts
        .iter()
        .all(|verdict| verdict.status == Status::Unsupported)
    {
        terminal::warn("no scene could be played, so nothing was checked");
    }
    let counting: Vec<_> = verdicts.iter().filter(|verdict| verdict.counts()).collect();
    if counting.is_empty() {
        return Exit::Held;
    }
    if terminal.quiet || terminal.json {
        counting
            .iter()
            .for_each(|verdict| terminal::error(output::line(verdict)));
    }
    let features = counting.iter().map(|verdict| verdict.scene.feature);
    let scenes = counting.iter().map(|verdict| verdict.scene.name).dedup();
    let engines = counting.iter().map(|verdict| verdict.engine()).unique();
    terminal::error(format!(
        "{} failed on {}, in {}",
        counted(scenes.count(), "scene"),
        engines.format(" or "),
        features.dedup().join(", ")
    ));
    match counting.iter().any(|verdict| verdict.is_broken) {
        true => Exit::Machine,
        false => Exit::Failed,
    }
}
