//! `physlab report`.

use std::path::{Path, PathBuf};

use clap::Args;
use physlab_reports::compare::Options;
use physlab_reports::{Baseline, Run};

use crate::base::error::{Error, Exit};
use crate::base::terminal::{self, Terminal};
use crate::output::{folder, json, table};
use crate::runner::Engines;

/// Draw the report of a saved run again, or merge several runs into one
#[derive(Debug, Args)]
#[command(after_help = "Example:\n  physlab report shard-1 shard-2 --out merged")]
pub struct ReportArgs {
    /// Folders that `physlab run` wrote
    #[arg(value_name = "DIR", required = true)]
    runs: Vec<PathBuf>,
    /// The folder to write [default: the run's own, if there is only one]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Also show the change from this saved run
    #[arg(long, value_name = "DIR")]
    baseline: Option<PathBuf>,
    /// Write into a folder that is not empty, replacing only physlab's own files
    #[arg(long)]
    force: bool,
}

pub fn run(args: &ReportArgs, _: &Engines, terminal: Terminal) -> Result<Exit, Error> {
    let out = match (&args.out, &args.runs[..]) {
        (Some(out), _) | (None, [out]) => out,
        (None, _) => {
            return Err(Error::Usage(
                "give --out, the folder for the merged run".to_owned(),
            ));
        }
    };
    let in_place = matches!(&args.runs[..], [only] if same_folder(only, out));
    let kept: Vec<_> = args
        .runs
        .iter()
        .filter_map(|run| Baseline::place(run))
        .collect();
    let mut inputs = args.runs.iter().chain(&args.baseline).chain(&kept);
    if !in_place && inputs.any(|input| same_folder(input, out)) {
        return Err(Error::Usage(format!(
            "--out {} would replace one of the runs being read; choose another folder",
            out.display()
        )));
    }
    let runs = args
        .runs
        .iter()
        .map(|folder| Run::read(folder))
        .collect::<Result<_, _>>()?;
    let run = Run::merge(runs).map_err(|cause| Error::Usage(cause.to_string()))?;
    let baseline = baseline(args)?;
    let to_copy = baseline
        .as_ref()
        .filter(|_| !in_place || args.baseline.is_some());
    to_copy.map(|base| base.check_place(out)).transpose()?;
    if !in_place {
        run.write(out, folder::existing(args.force))?;
    }
    folder::draw(out, &run, baseline.as_ref())?;
    to_copy.map(|base| base.clone().save(out)).transpose()?;

    terminal.result(|| table::render(&run), || json::run(&run, out))?;
    run.info.notes.iter().for_each(terminal::warn);
    if !run.info.complete {
        terminal::warn("the run is not complete, so the report has only the cases that finished");
    }
    terminal.say(format!("\nreport: {}", out.join("report.html").display()));
    Ok(Exit::Held)
}

/// The baseline that was asked for, or else the one that the run was last drawn against.
fn baseline(args: &ReportArgs) -> Result<Option<Baseline>, Error> {
    match (&args.baseline, &args.runs[..]) {
        (Some(given), _) => Ok(Some(Baseline {
            run: Run::read(given)?,
            options: Options::default(),
        })),
        (None, [only]) => Ok(folder::kept_baseline(only)),
        (None, several) => {
            for run in several
                .iter()
                .filter(|run| Baseline::read(run).map_or(true, |kept| kept.is_some()))
            {
                terminal::warn(format!(
                    "a merged report leaves out the baseline of {}; give one for the whole with --baseline",
                    run.display()
                ));
            }
            Ok(None)
        }
    }
}

fn same_folder(a: &Path, b: &Path) -> bool {
    a.canonicalize()
        .is_ok_and(|a| b.canonicalize().is_ok_and(|b| a == b))
}
