//! Plays the cases of one page.

use std::path::PathBuf;

use physlab_reports::{View, words};

use super::ViewArgs;
use crate::base::error::{CaseError, Error, Exit};
use crate::base::terminal;
use crate::plan::{self, Case, sources, spell_params};
use crate::runner::{Detail, Engines, Runners, Severity, SweepArgs};
use crate::sweep::Measurement;

const MOST_PANES: usize = 6;

/// One playing of the scenario.
pub struct Played {
    pub view: View,
    pub exit: Exit,
    /// The files that it includes.
    pub includes: Vec<PathBuf>,
}

pub fn play(args: &ViewArgs, engines: &Engines) -> Result<Played, Error> {
    let files = sources::load(std::slice::from_ref(&args.scenario))?;
    let [file] = &files[..] else {
        let (name, count) = (args.scenario.display(), files.len());
        return Err(Error::Usage(format!(
            "`{name}` has {count} scenarios, and a page shows one; name it"
        )));
    };
    let mut sweep = SweepArgs::untimed(&args.engine);
    sweep.timeout = args.timeout;
    sweep.axes.set = args.set.clone();
    let mut runners = Runners::new(engines, &sweep)?;
    let cases = plan::cases(&files, &sweep.axes, &runners)?;
    if cases.len() > MOST_PANES {
        return Err(Error::Usage(format!(
            "--set and --engine make {} cases, and a page shows {MOST_PANES} at most; give fewer values",
            cases.len()
        )));
    }
    let (mut view, mut exit) = (View::default(), Exit::Held);
    view.warnings = plan::warnings(&cases);
    view.warnings.iter().for_each(terminal::warn);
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
            .map(words::check_failure);
        let labelled = |text: String| match label.as_str() {
            "" => text,
            label => format!("{label}: {text}"),
        };
        let warning = (!warnings.is_empty()).then_some(warnings);
        view.warnings.extend(warning.clone().map(labelled));
        let texts = stop.into_iter().chain(warning).chain(failures);
        texts.map(labelled).for_each(terminal::warn);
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
