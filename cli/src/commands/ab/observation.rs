//! The pass in which one build measures a case, untimed but for one sample.

use std::time::Duration;

use physlab_reports::{Run, RunInfo};

use crate::base::error::{CaseError, Error};
use crate::plan::{Case, Record, Target};
use crate::runner::worker::Build;
use crate::runner::worker::protocol::{Request, VERSION};
use crate::runner::{Job, SweepArgs};
use crate::sweep::agreement;

/// A build is silent while it compiles firmware. It watches the device's own silence itself.
const FIRMWARE_TIME: Duration = Duration::from_secs(600);

pub fn load_request(case: &Case, sweep: &SweepArgs) -> Request {
    Request::Load {
        version: VERSION,
        job: Job::new(case, sweep),
    }
}

/// Has both builds play up to the step at which these records part, to name the body and the field.
pub fn find_parting(
    builds: &[Build; 2],
    case: &Case,
    sweep: &SweepArgs,
    [base, new]: [&Record; 2],
) -> Result<Option<String>, Error> {
    let mut states = |step| {
        let mut shorter = sweep.clone();
        shorter.axes.steps = Some(step);
        let load = load_request(case, &shorter);
        let bodies = |build| match Observation::take(build, case, &load, false) {
            Ok(seen) => seen.stop.map_or(Ok(seen.record.bodies), Err),
            Err(Error::Interrupted) => Err(CaseError::Interrupted),
            Err(error) => Err(CaseError::Broken(error.to_string())),
        };
        Ok((bodies(&builds[0])?, bodies(&builds[1])?))
    };
    let (agreed, differs) = agreement::bracket(base, new);
    match agreement::locate(agreed, differs, &mut states) {
        Err(CaseError::Interrupted) => Err(Error::Interrupted),
        // The verdict stands without it, and then gives the command to try.
        found => Ok(found.ok().flatten()),
    }
}

/// What one build made of the case.
pub struct Observation {
    pub record: Record,
    pub stop: Option<CaseError>,
    pub info: Option<RunInfo>,
}

impl Observation {
    pub fn take(build: &Build, case: &Case, load: &Request, replay: bool) -> Result<Self, Error> {
        build.clear_scratch()?;
        let observe = || {
            let mut worker = build.start()?;
            worker.ask(load)?;
            let pulse_ms = Some(build.patience.as_millis().min(20_000) as u64 / 4);
            if matches!(case.axes.target, Target::Qemu(_) | Target::Probe(_)) {
                worker.patience = worker.patience.saturating_add(FIRMWARE_TIME);
            }
            worker.ask(&Request::Observe { replay, pulse_ms })
        };
        let stop = observe().err();
        let saved = Run::read(&build.scratch)
            .map_err(|error| error.to_string())
            .and_then(|mut run| {
                let record = run.cases.pop().ok_or("it saved no case")?;
                Ok((record, run.info))
            });
        match (saved, stop) {
            (_, Some(CaseError::Interrupted)) => Err(Error::Interrupted),
            (Ok((mut record, info)), stop) => {
                record.id.clone_from(&case.id);
                if stop.is_some() {
                    // The reason for stopping is in there, and will be noted again.
                    record.summary.note.clear();
                }
                Ok(Self {
                    record,
                    stop,
                    info: Some(info),
                })
            }
            (Err(cause), stop) => {
                let unread =
                    CaseError::Broken(format!("the build's results cannot be read: {cause}"));
                Ok(Self {
                    record: case.record(),
                    stop: stop.or(Some(unread)),
                    info: None,
                })
            }
        }
    }
}
