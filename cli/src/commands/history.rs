//! `physlab history`.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use clap::Args;
use physlab_reports::history::{Change, History, Line};
use physlab_reports::words::counted;
use physlab_reports::{Run, WriteError, draw_history, write_atomically};
use serde_json::json;

use crate::base::error::{Error, Exit};
use crate::base::terminal::{self, Terminal, plain};
use crate::base::text::columns;
use crate::plan::values;
use crate::runner::Engines;

/// How a page that this command wrote is told from a user's.
const TITLE: &str = "<title>physlab: history</title>";

/// Draw many runs over time, and name those at which a case changed
#[derive(Debug, Args)]
#[command(
    after_help = "Examples:\n  physlab history physlab-out\n  physlab history nightly/* --out site --json"
)]
pub struct HistoryArgs {
    /// Folders that `physlab run` wrote, or folders of such folders
    #[arg(value_name = "DIR", required = true)]
    runs: Vec<PathBuf>,
    /// The folder to write history.html into
    #[arg(long, value_name = "DIR", default_value = "physlab-out")]
    out: PathBuf,
    /// The smallest change of time that is named, in percent
    #[arg(long, value_name = "PERCENT", default_value = "10", value_parser = values::percent)]
    threshold: f64,
}

pub fn run(args: &HistoryArgs, _: &Engines, terminal: Terminal) -> Result<Exit, Error> {
    let page = args.out.join("history.html");
    refuse_foreign(&args.out, &page)?;
    let (mut history, mut seen) = (History::default(), HashSet::new());
    for folder in args.runs.iter().flat_map(|folder| runs_in(folder)) {
        let mut run = Run::read(&folder)?;
        if !seen.insert(folder.canonicalize().unwrap_or_else(|_| folder.clone())) {
            continue;
        }
        if run.info.label.is_empty() {
            run.info.label = folder.display().to_string();
        }
        if !run.info.complete {
            terminal::warn(format!(
                "{} is unfinished: only its finished cases count",
                folder.display()
            ));
        }
        history.add(&run);
    }
    let changes = history.changes(args.threshold);
    write_atomically(&page, draw_history(&history, &changes).as_bytes())?;

    let object = |change: &Change| {
        let [before, after] = [0, 1].map(|side| change.values.map(|values| values[side]));
        json!({
            "case": change.case,
            "measure": change.measure,
            "label": change.label,
            "run": change.run + 1,
            "before": before,
            "after": after,
            "text": change.text,
        })
    };
    let lines = history.lines();
    let series = |line: &Line| {
        let points = line
            .costs
            .iter()
            .map(|(run, cost)| json!({ "run": run + 1, "cost": cost }));
        json!({
            "case": line.case,
            "conditions": line.conditions,
            "unit": line.unit.name(),
            "detectable": line.detectable,
            "points": points.collect::<Vec<_>>(),
        })
    };
    let text = || match Line::sensitivity(&lines).as_str() {
        "" => table(&changes, seen.len()),
        limit => format!(
            "{}{} A change within the --threshold of {}% is never named.\n",
            table(&changes, seen.len()),
            plain(limit),
            (args.threshold * 1e6).round() / 1e4
        ),
    };
    let json = || {
        json!({
            "out": args.out.to_string_lossy(),
            "runs": history.labels().collect::<Vec<_>>(),
            "series": lines.iter().map(series).collect::<Vec<_>>(),
            "changes": changes.iter().map(object).collect::<Vec<_>>(),
        })
    };
    terminal.result(text, json)?;
    terminal.say(format!("\nhistory: {}", page.display()));
    Ok(Exit::Held)
}

/// The folder itself, unless it is no run and holds some.
fn runs_in(folder: &Path) -> Vec<PathBuf> {
    let is_run = |folder: &Path| folder.join("run.json").exists();
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut inner: Vec<_> = entries
        .map(|entry| entry.path())
        .filter(|path| is_run(path))
        .collect();
    inner.sort();
    if is_run(folder) || inner.is_empty() {
        vec![folder.to_owned()]
    } else {
        inner
    }
}

fn refuse_foreign(out: &Path, page: &Path) -> Result<(), WriteError> {
    if out.is_file() {
        return Err(WriteError::NotAFolder {
            path: out.to_owned(),
        });
    }
    let has_title =
        |bytes: Vec<u8>| physlab_text::decode(&bytes).is_ok_and(|it| it.contains(TITLE));
    let is_ours = || page.is_file() && fs::read(page).is_ok_and(has_title);
    if page.symlink_metadata().is_ok() && !is_ours() {
        return Err(WriteError::Foreign {
            path: page.to_owned(),
        });
    }
    Ok(())
}

fn table(changes: &[Change], runs: usize) -> String {
    let runs = counted(runs, "run");
    if changes.is_empty() {
        return format!("No change in {runs}.\n");
    }
    let mut rows = vec![
        ["run", "label", "case", "measure", "change"]
            .map(String::from)
            .to_vec(),
    ];
    rows.extend(changes.iter().map(|it| {
        let cells = [
            &(it.run + 1).to_string(),
            &it.label,
            &it.case,
            it.measure,
            &it.text,
        ];
        cells.map(plain).to_vec()
    }));
    format!(
        "{}\n{} in {runs}.\n",
        columns(&rows),
        counted(changes.len(), "change")
    )
}
