//! `physlab ab-worker`: this build's end of the [protocol].

use std::io;
use std::path::{Path, PathBuf};
use std::slice;
use std::sync::{Arc, Barrier};
use std::thread;
use std::time::Duration;

use clap::Args;
use physlab_reports::{Existing, Run};

use crate::base::error::{CaseError, Error, Exit};
use crate::base::interrupt;
use crate::base::stdout::Reservation;
use crate::base::terminal::{self, Terminal};
use crate::plan::{Case, Target};
use crate::runner::library;
use crate::runner::worker::protocol::{self, Description, Reply, Request, VERSION};
use crate::runner::worker::whereabouts;
use crate::runner::{Detail, Engines, Notes, Runner, Runners};
use crate::sweep::{self, Measurement};

/// What `ab` starts in each build, and the lab for each case of a library
#[derive(Debug, Args)]
#[command(hide = true)]
pub struct WorkerArgs {
    /// Where each observed case is saved
    folder: PathBuf,
}

pub fn run(args: &WorkerArgs, engines: &Engines, _: Terminal) -> Result<Exit, Error> {
    let unready = |cause| Error::Machine(format!("the worker cannot start: {cause}"));
    // Ctrl-C reaches an unwatched worker too, and must leave it the time to stop an emulator.
    if !whereabouts::attach().map_err(unready)? {
        interrupt::watch();
    }
    // What an engine prints must not land in the middle of a reply.
    let _reserved = Reservation::new().map_err(unready)?;
    send(&Reply::Hello {
        versions: vec![VERSION],
    });
    let mut loaded = None;
    while let Some(request) = receive() {
        let outcome = request.and_then(|request| match (request, &mut loaded) {
            (Request::Load { version, job }, loaded) if version == VERSION => {
                *loaded = None;
                let case = job.load(|sweep| Runners::in_worker(engines, sweep));
                *loaded = Some(case.map_err(CaseError::Skipped)?);
                Ok(Reply::Done)
            }
            (Request::Observe { replay, pulse_ms }, Some((case, runners))) => {
                let _pulse = pulse_ms.map(pulse);
                observe(runners.get(&case.axes), case, replay, &args.folder)
            }
            (Request::Begin { steps, stretch }, Some((case, runners)))
                if (1..=case.steps()).contains(&steps) =>
            {
                sample(
                    runners.get(&case.axes),
                    case,
                    steps,
                    stretch.unwrap_or(1).max(1),
                )
            }
            (Request::Describe { library }, _) => describe(&library),
            (Request::Record { detail, folder }, Some((case, runners))) => {
                record(runners.get(&case.axes), case, detail, &folder)
            }
            _ => Err(out_of_turn()),
        });
        send(&match outcome {
            Ok(reply) => reply,
            Err(CaseError::Skipped(why) | CaseError::TooBig(why) | CaseError::NoFlash(why)) => {
                Reply::Skipped { why }
            }
            Err(CaseError::Diverged(why)) => Reply::Diverged { why },
            Err(CaseError::OutOfMemory(why) | CaseError::Broken(why) | CaseError::Hung(why)) => {
                Reply::Broken { why }
            }
            Err(CaseError::Interrupted) => break,
        });
    }
    Ok(Exit::Held)
}

fn out_of_turn() -> CaseError {
    CaseError::Broken(format!(
        "the request has no place here in version {VERSION} of the protocol"
    ))
}

fn send(reply: &Reply) {
    // If the lab is gone, the next read ends this process.
    let _ = terminal::print(&protocol::encode(reply));
}

/// Gives signs of life until the result is dropped, but none while a step is stuck.
fn pulse(milliseconds: u64) -> Arc<Barrier> {
    let alive = Arc::new(Barrier::new(2));
    let watched = Arc::clone(&alive);
    thread::spawn(move || {
        watched.wait();
        while Arc::strong_count(&watched) > 1 {
            thread::sleep(Duration::from_millis(milliseconds.max(1)));
            if interrupt::was_checked() {
                let _ = terminal::print(protocol::PULSE);
            }
        }
    });
    // Any thread's allocations count as the engine's, and this one makes none once it has started.
    alive.wait();
    alive
}

/// The next request, until the input ends.
fn receive() -> Option<Result<Request, CaseError>> {
    let request = io::stdin()
        .lines()
        .map_while(Result::ok)
        .find_map(|line| protocol::decode(&line))?;
    Some(
        request
            .map_err(|error| CaseError::Broken(format!("the request is not understood: {error}"))),
    )
}

/// A case that stops is saved too, and the reply says why it stopped.
fn observe(
    runner: &mut dyn Runner,
    case: &Case,
    replay: bool,
    folder: &Path,
) -> Result<Reply, CaseError> {
    let mut measurement = Measurement::observe(
        runner,
        case,
        Detail {
            replay,
            ..Detail::default()
        },
    );
    measurement.sample(runner, case);
    // On the host this one sample only shows what a step costs. A device gets all its samples here.
    if case.axes.target != Target::Host {
        (1..measurement.default_samples(runner)).for_each(|_| measurement.sample(runner, case));
    }
    let stop = measurement.stop().cloned();
    let mut run = Run::default();
    run.info = sweep::run_info(slice::from_ref(case));
    run.info.complete = true;
    runner.describe(&mut run.info);
    run.cases.push(measurement.finish().record);
    run.write(folder, Existing::Replace)
        .map_err(|error| CaseError::Broken(error.to_string()))?;
    stop.map_or(Ok(Reply::Done), Err)
}

fn describe(path: &str) -> Result<Reply, CaseError> {
    let library = library::load(path).map_err(|why| CaseError::Skipped(why.to_string()))?;
    Ok(Reply::Engine(Description {
        name: library.name.to_owned(),
        simd: library.simd.to_owned(),
        warning: library.warning.map(str::to_owned),
    }))
}

fn record(
    runner: &mut dyn Runner,
    case: &Case,
    detail: Detail,
    folder: &Path,
) -> Result<Reply, CaseError> {
    let (mut record, mut notes) = (case.record(), Notes::default());
    let stop = runner.observe(case, detail, &mut record, &mut notes).err();
    (record.write_alone(folder)).map_err(|error| CaseError::Broken(error.to_string()))?;
    Ok(Reply::Recorded { notes, stop })
}

/// Plays one sample in the turns that are asked for. Gives the reply to the last of them.
fn sample(
    runner: &mut dyn Runner,
    case: &Case,
    steps: u32,
    stretch: u32,
) -> Result<Reply, CaseError> {
    let mut asked = next_turn(&Reply::Done)?;
    // Only now, so that no wait lies between building the world and its first step, as in the lab itself.
    let mut sample = runner.begin(case, steps, stretch)?;
    let mut left = steps;
    loop {
        let reply = Reply::Costs {
            ns: sample.advance(asked.min(left))?,
        };
        left = left.saturating_sub(asked);
        if left == 0 {
            return Ok(reply);
        }
        asked = next_turn(&reply)?;
    }
}

/// Sends the reply that is due, and gives the steps of the turn that is asked for next.
fn next_turn(reply: &Reply) -> Result<u32, CaseError> {
    send(reply);
    match receive().ok_or(CaseError::Interrupted)?? {
        Request::Advance { steps: steps @ 1.. } => Ok(steps),
        _ => Err(out_of_turn()),
    }
}
