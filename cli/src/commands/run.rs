//! `physlab run`.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use clap::Args;
use physlab_reports::words::counted;
use physlab_reports::{EngineKind, Existing, Run, RunWriter, Shard, Status, check_place};
use serde_json::json;

use crate::base::error::{Error, Exit};
use crate::base::interrupt;
use crate::base::terminal::{self, Terminal, plain};
use crate::machine;
use crate::output::folder::{self, FolderArgs};
use crate::output::{json, table};
use crate::plan::values::{self, between};
use crate::plan::{self, Case, Record, Target, sources};
use crate::runner::{Detail, Engines, Runners, SweepArgs};
use crate::sweep::{self, MAX_SAMPLES, Sweep, agreement};

const EXAMPLES: &str = "\
Each axis takes a comma list, and the run is their product.

Examples:
  physlab run free-fall --set count=1000,100000 --layout all
  physlab run pyramid --solver soft:2,soft:4,impulse:8:3
  physlab run small-level --target host,qemu:netduinoplus2
  physlab run box2d-suite --layout hybrid
  physlab run scenes/ --shard 2/8 --out shard-2";

/// Run scenarios, and write tables, plots and a report
#[derive(Debug, Args)]
#[command(after_help = EXAMPLES)]
pub struct RunArgs {
    /// Files, folders or built-in names [default: free-fall pyramid churn]
    #[arg(value_name = "SCENARIO")]
    scenarios: Vec<PathBuf>,
    #[command(flatten)]
    sweep: SweepArgs,
    /// Timed repeats of each case [default: 10, as few as 3 for a slow case, 1 on an emulator]
    #[arg(long, value_name = "N", help_heading = "Measuring", value_parser = between::<u32>(1, MAX_SAMPLES))]
    samples: Option<u32>,
    /// List the cases and run nothing
    #[arg(long, help_heading = "Big sweeps")]
    dry_run: bool,
    /// Run one part of the sweep, as in 2/8; cases that are compared stay together
    #[arg(long, value_name = "PART/PARTS", help_heading = "Big sweeps", value_parser = values::shard)]
    shard: Option<Shard>,
    /// Finish the interrupted run in --out, keeping its finished cases
    #[arg(
        long,
        requires = "out",
        conflicts_with = "force",
        help_heading = "Big sweeps"
    )]
    resume: bool,
    #[command(flatten)]
    folder: FolderArgs,
    /// Write the contact points of the last step to contacts.csv
    #[arg(long, help_heading = "Output")]
    contacts: bool,
    /// Write every body and measure every step, even above 100,000 bodies
    #[arg(long, help_heading = "Output")]
    full: bool,
}

pub fn run(args: &RunArgs, engines: &Engines, terminal: Terminal) -> Result<Exit, Error> {
    let files = sources::load(&args.scenarios)?;
    let mut runners = Runners::reporting_to(terminal, engines, &args.sweep)?;
    let mut cases = plan::cases(&files, &args.sweep.axes, &runners)?;
    if let Some(shard) = args.shard {
        cases = plan::shard(&cases, shard);
        if cases.is_empty() {
            terminal::warn("this shard has no case, since the sweep has fewer scenes than shards");
        }
    }
    if args.dry_run {
        return list(&cases, terminal);
    }

    plan::refuse_huge_result(&cases, args.full)?;
    interrupt::watch();
    let out = args.folder.out.clone().map_or_else(folder::fresh, Ok)?;
    let mut writer = open(&out, args, &cases)?;
    plan::warnings(&cases).iter().for_each(terminal::warn);
    // The report holds only bare integration against the bandwidth, so other runs save the time.
    if cases
        .iter()
        .any(|case| case.axes.target == Target::Host && !case.collides())
    {
        let machine = &mut writer.info_mut().machine;
        machine.bandwidth = machine
            .bandwidth
            .or_else(|| machine::bandwidth(&machine.caches));
    }
    if args.resume {
        let kept = counted(writer.cases().len(), "finished case");
        terminal.say(format!("resuming, with {kept} of {}", cases.len()));
    }
    let detail = Detail {
        contacts: args.contacts,
        full: args.full,
        ..Detail::default()
    };
    let sweep = Sweep {
        runners: &mut runners,
        writer: &mut writer,
        detail,
        samples: args.samples,
    };
    let played = match sweep.play(&cases, terminal) {
        Err(Error::Interrupted) => Exit::Interrupted,
        played => played.inspect_err(|_| say_how_to_resume(writer.cases().len(), &cases, &out))?,
    };
    let run = writer.finish()?;

    // The table comes before the report, which is the likelier of the two to meet a full disk.
    let shown = terminal.result(|| table::render(&run), || json::run(&run, &out));
    let exit = played.max(judge(&run, &cases, &mut runners, terminal));
    folder::draw(&out, &run, folder::kept_baseline(&out).as_ref())?;
    shown?;
    if played == Exit::Interrupted {
        terminal::report(&Error::Interrupted);
        say_how_to_resume(run.cases.len(), &cases, &out);
    }
    terminal.say(format!("\nreport: {}", out.join("report.html").display()));
    Ok(exit)
}

fn list(cases: &[Case], terminal: Terminal) -> Result<Exit, Error> {
    let ids = || cases.iter().map(|case| case.id.as_str());
    terminal.loud().result(
        || ids().map(|id| plain(id) + "\n").collect(),
        || json!({ "cases": ids().map(|id| json!({ "case": id })).collect::<Vec<_>>() }),
    )?;
    terminal.say(counted(cases.len(), "case"));
    Ok(Exit::Held)
}

fn open(out: &Path, args: &RunArgs, cases: &[Case]) -> Result<RunWriter, Error> {
    let saved = args.resume.then(|| Run::read(out).ok()).flatten();
    let mut info = sweep::run_info(cases);
    info.shard = args.shard;
    let begun = saved.as_ref().map(|run| run.info.label.clone());
    info.label = (args.folder.label.clone().or(begun)).unwrap_or_else(machine::commit_here);
    info.notes = plan::warnings(cases);
    let existing = match args.resume {
        true => Existing::Resume,
        false => folder::existing(args.folder.force),
    };
    if let Some(saved) = &saved {
        refuse_other_length(out, saved, cases)?;
    }
    if existing != Existing::Refuse {
        sweep::check_optional_tables(out, cases)?;
    }
    if args.contacts && existing != Existing::Refuse {
        check_place(out, &info, true)?;
    }
    Ok(RunWriter::create(out, info, existing)?)
}

/// `--steps` is no part of an id, so the writer cannot see that it has changed.
fn refuse_other_length(out: &Path, saved: &Run, cases: &[Case]) -> Result<(), Error> {
    let steps: HashMap<_, _> = cases
        .iter()
        .map(|case| (&case.id, u64::from(case.steps())))
        .collect();
    let differs = |kept: &&Record| {
        steps
            .get(&kept.id)
            .is_some_and(|steps| *steps != kept.summary.steps)
    };
    saved.cases.iter().find(differs).map_or(Ok(()), |kept| {
        Err(Error::Usage(format!(
            "cannot resume {}: {} ran for {}; give the same --steps, or --force to start again",
            out.display(),
            kept.id,
            counted(kept.summary.steps as usize, "step")
        )))
    })
}

/// Reports what is wrong with the run as a whole, and gives the exit status that this calls for.
fn judge(run: &Run, cases: &[Case], runners: &mut Runners, terminal: Terminal) -> Exit {
    let said = plan::warnings(cases);
    (run.info.notes.iter().filter(|note| !said.contains(note))).for_each(terminal::warn);
    if run.info.profile != "release" && cases.iter().any(|case| case.axes.target == Target::Host) {
        terminal.say("note: this is a debug build, so its times mean little; build with --release");
    }
    let binding = cases.iter().filter(|case| case.checks_bind);
    let binding: HashSet<_> = binding.map(|case| &case.id).collect();
    let failed = run
        .cases
        .iter()
        .filter(|case| case.summary.status == Status::Failed);
    let (failed, excused): (Vec<_>, Vec<_>) = failed.partition(|case| binding.contains(&case.id));
    if terminal.quiet || terminal.json {
        table::failures(excused).iter().for_each(terminal::warn);
        table::failures(failed).iter().for_each(terminal::error);
    } else if !failed.is_empty() {
        terminal::error(format!(
            "checks failed in {}",
            counted(failed.len(), "case")
        ));
    }

    // Another engine may never have promised the same bits on any number of threads.
    let unpromised = agreement::disagreements(run, EngineKind::Other, cases, runners);
    unpromised.iter().for_each(terminal::warn);
    let disagreements = agreement::disagreements(run, EngineKind::Own, cases, runners);
    disagreements.iter().for_each(terminal::error);
    if all_skipped(run) && run.info.shard.is_some() {
        terminal::warn(format!("{NOTHING_RAN} in this shard"));
    } else if all_skipped(run) {
        terminal::error(NOTHING_RAN);
        return Exit::Machine;
    }
    if disagreements.is_empty() {
        Exit::Held
    } else {
        Exit::Failed
    }
}

pub const NOTHING_RAN: &str = "no case could run";

/// Whether the run skipped every case, and so tested nothing.
pub fn all_skipped(run: &Run) -> bool {
    let mut statuses = run.cases.iter().map(|case| case.summary.status);
    run.info.complete && !run.cases.is_empty() && statuses.all(|status| status == Status::Skipped)
}

fn say_how_to_resume(finished: usize, cases: &[Case], out: &Path) {
    terminal::warn(format!(
        "saved {finished} of {}; to finish, repeat the command with `--out {} --resume`",
        counted(cases.len(), "case"),
        out.display()
    ));
}
