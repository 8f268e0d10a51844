//! `physlab ab-worker`: this build's end of the [protocol](super::protocol).

use std::io;
use std::path::{Path, PathBuf};
use std::slice;
use std::sync::{Arc, Barrier};
use std::thread;
use std::time::Duration;

use clap::Args;
use physlab_reports::{Existing, Run};

use super::protocol::{self, Reply, Request, VERSION};
use crate::base::error::{CaseError, Error, Exit};
use crate::base::interrupt;
use crate::base::terminal::{self, Terminal};
use crate::plan::{Case, Target};
use crate::runner::{Detail, Engines, Runner, Runners};
use crate::sweep::{self, Measurement};

/// What `ab` starts in each build
#[derive(Debug, Args)]
#[command(hide = true)]
pub struct WorkerArgs {
    /// Where each observed case is saved
    folder: PathBuf,
}

pub fn run(args: &WorkerArgs, engines: &Engines, _: Terminal) -> Result<Exit, Error> {
    // Ctrl-C reaches this process too, and must leave it the time to stop an emulator.
    interrupt::watch();
    send(&Reply::Hello {
        versions: vec![VERSION],
    });
    let mut loaded = None;
    while let Some(request) = receive() {
        let outcome = request.and_then(|request| match (request, &mut loaded) {
            (Request::Load { version, job }, loaded) if version == VERSION => {
                *loaded = None;
                let case = job.load(|sweep| Runners::new(engines, sweep));
                *loaded = Some(case.map_err(CaseError::Skipped)?);
                Ok(Reply::Done)
            }
            (Request::Observe { replay, pulse_ms }, Some((case, runners))) => {
                let _pulse = pulse_ms.map(pulse);
                observe(runners.get(&case.axes), case, replay, &args.folder)
            }
            (Request::Begin { steps }, Some((case, runners)))
                if (1..=case.steps()).contains(&steps) =>
            {
                sample(runners.get(&case.axes), case, steps)
            }
            _ => Err(out_of_turn()),
        });
        send(&match outcome {
            Ok(reply) => reply,
            Err(CaseError::Skipped(why) | CaseError::TooBig(why)) => Reply::Skipped { why },
            Err(CaseError::Diverged(why)) => Reply::Diverged { why },
            Err(CaseError::OutOfMemory(why) | CaseError::Broken(why)) => Reply::Broken { why },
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
    // If `ab` is gone, the next read ends this process.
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

/// Plays one sample in the slices that are asked for. Gives the reply to the last of them.
fn sample(runner: &mut dyn Runner, case: &Case, steps: u32) -> Result<Reply, CaseError> {
    let (mut sent, mut due) = (0, 0);
    let costs = runner.sample_paced(case, steps, &mut |costs| {
        // The last slice is answered once the world is gone, so that freeing it disturbs nobody.
        if costs.len() < due || costs.len() == steps as usize {
            return Ok(());
        }
        send(&match costs.len() {
            0 => Reply::Done,
            _ => Reply::Costs {
                ns: costs[sent..].to_vec(),
            },
        });
        sent = costs.len();
        match receive().ok_or(CaseError::Interrupted)?? {
            Request::Advance { steps: more @ 1.. } => due = sent + more as usize,
            _ => return Err(out_of_turn()),
        }
        Ok(())
    })?;
    Ok(Reply::Costs {
        ns: costs[sent..].to_vec(),
    })
}
