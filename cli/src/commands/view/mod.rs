//! `physlab view`.

mod page;
mod watch;

use std::path::PathBuf;

use clap::Args;
use physlab_engine::Layout;
use physlab_reports::{CheckRow, View, words};
use serde_json::json;

use crate::base::error::{CaseError, Error, Exit};
use crate::base::interrupt;
use crate::base::terminal::{self, Terminal, plain};
use crate::plan::values::{self, Assignment, Expanded};
use crate::plan::{self, Case, sources, spell_params};
use crate::runner::{Detail, Engines, Runners, Severity, SweepArgs};
use crate::sweep::Measurement;
use page::Page;

const MOST_PANES: usize = 6;

/// Play a scenario once, untimed, into a page that is all replay
#[derive(Debug, Args)]
#[command(after_help = "Examples:
  physlab view ramp.ron --watch --open       see each change as you save it
  physlab view pyramid --set rows=5,20       two sizes side by side")]
pub struct ViewArgs {
    /// A file or a built-in name
    #[arg(value_name = "SCENARIO")]
    scenario: PathBuf,
    /// The page to write [default: physlab-out/NAME.html]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Open the page in a browser
    #[arg(long)]
    open: bool,
    /// Draw it again whenever the scenario or a file that it includes is saved, until Ctrl-C
    #[arg(long)]
    watch: bool,
    /// Values for one of the scenario's params, shown side by side; may be repeated
    #[arg(long, value_name = "NAME=V1,V2", value_parser = values::assignment)]
    set: Vec<Assignment>,
    /// Engines, shown side by side [default: physlab]
    #[arg(long, value_delimiter = ',', value_parser = values::engine)]
    engine: Vec<String>,
    /// Replace a file that `physlab view` did not write
    #[arg(long)]
    force: bool,
}

/// One playing of the scenario.
struct Played {
    view: View,
    exit: Exit,
    /// The files that it includes.
    includes: Vec<PathBuf>,
}

pub fn run(args: &ViewArgs, engines: &Engines, terminal: Terminal) -> Result<Exit, Error> {
    interrupt::watch();
    let page = Page::new(args)?;
    if args.watch {
        return watch::run(args, engines, &page, terminal);
    }
    let played = play(args, engines)?;
    page.write(&played.view)?;
    announce(&page, &played.view, terminal)?;
    if args.open {
        page.open();
    }
    Ok(played.exit)
}

fn play(args: &ViewArgs, engines: &Engines) -> Result<Played, Error> {
    let files = sources::load(std::slice::from_ref(&args.scenario))?;
    let [file] = &files[..] else {
        let (name, count) = (args.scenario.display(), files.len());
        return Err(Error::Usage(format!(
            "`{name}` has {count} scenarios, and a page shows one; name it"
        )));
    };
    let mut sweep = SweepArgs::default();
    (sweep.axes.set, sweep.axes.engine) = (args.set.clone(), args.engine.clone());
    // Every layout moves alike.
    sweep.axes.layout = vec![Expanded(vec![Layout::HYBRID])];
    let mut runners = Runners::new(engines, &sweep)?;
    let cases = plan::cases(&files, &sweep.axes, &runners)?;
    if cases.len() > MOST_PANES {
        return Err(Error::Usage(format!(
            "--set and --engine make {} cases, and a page shows {MOST_PANES} at most; give fewer values",
            cases.len()
        )));
    }
    plan::warnings(&cases).iter().for_each(terminal::warn);

    let (mut view, mut exit) = (View::default(), Exit::Held);
    (view.title, view.about) = (file.name().to_owned(), file.about().to_owned());
    let detail = Detail {
        replay: true,
        view: true,
        ..Detail::default()
    };
    for case in &cases {
        let measurement = Measurement::observe(runners.get(&case.axes), case, detail);
        if measurement.stop() == Some(&CaseError::Interrupted) {
            return Err(Error::Interrupted);
        }
        let warnings = measurement.notes.line(Severity::Warning);
        let stop = measurement.stop().map(ToString::to_string);
        let finished = measurement.finish();
        exit = exit.max(finished.exit);
        let label = label(case, &finished.record.summary.engine, &cases, args);
        let failures = finished
            .record
            .checks
            .iter()
            .filter(|check| !check.passed)
            .map(failure);
        let texts = stop.into_iter().chain([warnings]).chain(failures);
        for text in texts.filter(|text| !text.is_empty()) {
            terminal::warn(if label.is_empty() {
                text
            } else {
                format!("{label}: {text}")
            });
        }
        view.cases.push((label, finished.record));
    }
    let includes = file.included_paths().map(PathBuf::from).collect();
    Ok(Played {
        view,
        exit,
        includes,
    })
}

/// The engine, if any was asked for, and the parameters in which the cases differ.
fn label(case: &Case, engine: &str, all: &[Case], args: &ViewArgs) -> String {
    let varies = |param: &&(String, f64)| {
        all.iter()
            .any(|other| !other.scenario.params.contains(param))
    };
    let mut words = Vec::from_iter((!args.engine.is_empty()).then(|| engine.to_owned()));
    words.extend(spell_params(case.scenario.params.iter().filter(varies)));
    words.join(", ")
}

fn failure(check: &CheckRow) -> String {
    let (name, bounds) = (words::check_name(check), words::check_bounds(check));
    let mut value = words::check_value(check);
    if !check.member.is_empty() {
        value += &format!(" for {}", check.member);
    }
    format!("{name} failed: it is {value}, and must be {bounds}")
}

/// Says where the page is.
fn announce(page: &Page, view: &View, terminal: Terminal) -> Result<(), Error> {
    let shown = page.path.to_string_lossy();
    let cases = || {
        let case = |(_, case): &(String, physlab_reports::Case)| json!({ "case": case.id, "status": case.summary.status.name() });
        view.cases.iter().map(case).collect::<Vec<_>>()
    };
    terminal.result(
        || format!("wrote {}\n", plain(&shown)),
        || json!({ "file": shown, "cases": cases() }),
    )
}
