//! Plays a library's cases, each in a process of its own, so that its faults end only that case.
//!
//! The player and the clock run in that process too, so no message passes while a step is timed.

use std::cell::RefCell;
use std::path::Path;
use std::rc::Rc;
use std::time::Duration;

use physlab_abi::compile;
use physlab_reports::{BodyRow, RunInfo};

use super::library::sources::{self, name_of_file};
use super::worker::protocol::{Description, Reply, Request, VERSION};
use super::worker::{Build, Worker};
use super::{Detail, Job, Notes, Runner, Sample};
use crate::base::error::{CaseError, Error};
use crate::plan::{Axes, Case, Record};

pub struct Guest {
    build: Build,
    engine: Description,
    /// How its sources were compiled, if it was given as such.
    compiled: Option<compile::Build>,
    /// Why the library did not survive being loaded, which then fails each of its cases.
    fault: Option<CaseError>,
    /// The processes of the cases that are being compared. Each keeps its own warm between samples.
    hosts: Vec<(Case, Rc<RefCell<Worker>>)>,
}

impl Guest {
    /// Has another process load the library and describe it. One that does not fit the header is bad usage.
    pub fn open(path: &str, timeout: Option<Duration>) -> Result<Self, Error> {
        // Here, so that compiling is not taken for a hang.
        let compiled = sources::for_host(path)?;
        // Its workers are given a folder with each request that needs one.
        let mut build = Build::new(&Build::own_exe()?, Path::new("."), timeout);
        build.libraries = vec![(name_of_file(path), path.to_owned())];
        let describe = Request::Describe {
            library: path.to_owned(),
        };
        let (engine, fault) = match build.start().and_then(|mut it| it.exchange(&describe)) {
            Ok(Reply::Engine(engine)) => (engine, None),
            Err(CaseError::Skipped(why)) => return Err(Error::Usage(why)),
            Err(CaseError::Interrupted) => return Err(Error::Interrupted),
            other => {
                let nameless = Description {
                    name: name_of_file(path),
                    ..Description::default()
                };
                (
                    nameless,
                    Some(other.err().unwrap_or_else(Worker::out_of_turn)),
                )
            }
        };
        build.libraries[0].0.clone_from(&engine.name);
        Ok(Self {
            build,
            engine,
            fault,
            compiled,
            hosts: Vec::new(),
        })
    }

    pub fn name(&self) -> &str {
        &self.engine.name
    }

    /// Whether it got as far as giving its name.
    pub fn is_named(&self) -> bool {
        self.fault.is_none()
    }

    fn start(&self, job: Job) -> Result<Worker, CaseError> {
        self.fault.clone().map_or(Ok(()), Err)?;
        let mut worker = self.build.start()?;
        worker.ask(&Request::Load {
            version: VERSION,
            job,
        })?;
        Ok(worker)
    }

    fn host(&mut self, case: &Case) -> Result<Rc<RefCell<Worker>>, CaseError> {
        (self.hosts)
            .retain(|(other, _)| other.is_compared_with(case) && other.steps() == case.steps());
        if let Some((_, host)) = self.hosts.iter().find(|(other, _)| other.id == case.id) {
            return Ok(host.clone());
        }
        let host = Rc::new(RefCell::new(self.start(Job::on_host(case, case.steps()))?));
        self.hosts.push((case.clone(), host.clone()));
        Ok(host)
    }
}

/// Has the worker observe its case. `record` gets what it saw, unless the library ends the process.
fn record(
    worker: &mut Worker,
    detail: Detail,
    record: &mut Record,
    notes: &mut Notes,
) -> Result<(), CaseError> {
    let place = tempfile::TempDir::with_prefix("physlab-")
        .map_err(|cause| CaseError::Broken(format!("cannot make a temporary folder: {cause}")))?;
    let folder = place.path().to_owned();
    let Reply::Recorded { notes: made, stop } =
        worker.exchange(&Request::Record { detail, folder })?
    else {
        return Err(Worker::out_of_turn());
    };
    let mut seen = Record::read_alone(place.path()).map_err(|cause| {
        CaseError::Broken(format!("the library's results cannot be read: {cause}"))
    })?;
    // The worker knows its case only as one on the host.
    seen.id = std::mem::take(&mut record.id);
    seen.summary.target = std::mem::take(&mut record.summary.target);
    *record = seen;
    notes.append(made);
    stop.map_or(Ok(()), Err)
}

impl Runner for Guest {
    fn collapse(&self, axes: &mut Axes) {
        (axes.layout, axes.simd, axes.payload) = (None, None, 0);
    }

    fn observe(
        &mut self,
        case: &Case,
        detail: Detail,
        seen: &mut Record,
        notes: &mut Notes,
    ) -> Result<(), CaseError> {
        seen.summary.simd.clone_from(&self.engine.simd);
        self.hosts.retain(|(other, _)| other.id != case.id);
        record(&mut self.host(case)?.borrow_mut(), detail, seen, notes)
    }

    fn sample(&mut self, case: &Case, steps: u32) -> Result<Vec<f64>, CaseError> {
        self.begin(case, steps, 1)?.advance(steps)
    }

    fn begin<'a>(
        &mut self,
        case: &'a Case,
        steps: u32,
        stretch: u32,
    ) -> Result<Box<dyn Sample + 'a>, CaseError> {
        let (host, stretch) = (self.host(case)?, Some(stretch));
        host.borrow_mut().ask(&Request::Begin { steps, stretch })?;
        Ok(Box::new(host))
    }

    fn bodies_at(&mut self, case: &Case, step: u32) -> Result<Vec<BodyRow>, CaseError> {
        let (mut seen, detail) = (
            case.record(),
            Detail {
                full: true,
                ..Detail::default()
            },
        );
        let mut worker = self.start(Job::on_host(case, step))?;
        record(&mut worker, detail, &mut seen, &mut Notes::default())?;
        Ok(seen.bodies)
    }

    fn describe(&self, info: &mut RunInfo) {
        let unsaid = self
            .engine
            .warning
            .clone()
            .filter(|it| !info.notes.contains(it));
        info.notes.extend(unsaid);
        let described = |build| sources::describe(self.name(), "", build);
        info.c_builds.extend(self.compiled.as_ref().map(described));
    }
}

impl Sample for Rc<RefCell<Worker>> {
    fn advance(&mut self, steps: u32) -> Result<Vec<f64>, CaseError> {
        self.borrow_mut().ask(&Request::Advance { steps })
    }
}
