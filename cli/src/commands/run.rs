//! `physlab run`.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use physlab_reports::words::counted;
use physlab_reports::{Existing, Run, RunWriter, Status, check_place};
use serde_json::json;

use crate::args::RunArgs;
use crate::axes::Target;
use crate::case::{Case, Record};
use crate::error::{Error, Exit};
use crate::lab::Lab;
use crate::runner::Detail;
use crate::runners::Runners;
use crate::sweep::Sweep;
use crate::terminal::{self, Terminal, plain};
use crate::{agreement, folder, interrupt, json, memory_system, plan, provenance, sources, table};

pub fn run(args: &RunArgs, lab: &Lab, terminal: Terminal) -> Result<Exit, Error> {
    let files = sources::load(&args.scenarios)?;
    let mut runners = Runners::reporting_to(terminal, lab, &args.sweep)?;
    let mut cases = plan::cases(&files, &args.sweep, lab, &mut runners)?;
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
    let out = args.out.clone().map_or_else(folder::fresh, Ok)?;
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
            .or_else(|| memory_system::bandwidth(&machine.caches));
    }
    if args.resume {
        let kept = counted(writer.cases().len(), "finished case");
        terminal.say(format!("resuming, with {kept} of {}", cases.len()));
    }
    let detail = Detail {
        contacts: args.contacts,
        full: args.full,
        replay: false,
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
    let mut info = provenance::run_info(cases);
    info.shard = args.shard;
    info.notes = plan::warnings(cases);
    let existing = match (args.resume, args.force) {
        (true, _) => Existing::Resume,
        (_, true) => Existing::Replace,
        _ => Existing::Refuse,
    };
    if args.resume {
        refuse_other_length(out, cases)?;
    }
    if args.contacts && existing != Existing::Refuse {
        check_place(out, &info, true)?;
    }
    Ok(RunWriter::create(out, info, existing)?)
}

/// `--steps` is no part of an id, so the writer cannot see that it has changed.
fn refuse_other_length(out: &Path, cases: &[Case]) -> Result<(), Error> {
    let steps: HashMap<_, _> = cases
        .iter()
        .map(|case| (&case.id, u64::from(case.steps())))
        .collect();
    let saved = Run::read(out).map_or_else(|_| Vec::new(), |run| run.cases);
    let differs = |kept: &&Record| {
        steps
            .get(&kept.id)
            .is_some_and(|steps| *steps != kept.summary.steps)
    };
    saved.iter().find(differs).map_or(Ok(()), |kept| {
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

    let disagreements = agreement::disagreements(run, cases, runners);
    disagreements.iter().for_each(terminal::error);
    if nothing_fitted(run, cases) {
        terminal::error(NOTHING_FITTED);
        Exit::Machine
    } else if disagreements.is_empty() {
        Exit::Held
    } else {
        Exit::Failed
    }
}

pub const NOTHING_FITTED: &str = "no case could run";

/// Whether a run that was meant for a device skipped every case.
pub fn nothing_fitted(run: &Run, cases: &[Case]) -> bool {
    run.info.complete
        && (run.cases.iter()).all(|case| case.summary.status == Status::Skipped)
        && cases.iter().any(|case| case.axes.target != Target::Host)
}

fn say_how_to_resume(finished: usize, cases: &[Case], out: &Path) {
    terminal::warn(format!(
        "saved {finished} of {}; to finish, repeat the command with `--out {} --resume`",
        counted(cases.len(), "case"),
        out.display()
    ));
}
