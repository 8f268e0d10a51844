//! The runners of one command: one for each engine on each target.

use std::collections::{BTreeMap, HashMap};

use physlab_reports::BodyRow;

#[cfg(feature = "device")]
use super::device::runner as device_runner;
use super::{Detail, Engines, Guest, Notes, Runner, SweepArgs};
use crate::base::error::{CaseError, Error};
use crate::base::terminal::Terminal;
use crate::plan::{Axes, Backends, Case, Record, Target, or_default, values};

pub struct Runners {
    entries: Vec<Entry>,
    runners: Vec<Box<dyn Runner>>,
}

struct Entry {
    engine: String,
    is_peer: bool,
    target: Target,
    /// A place in `runners`. The engines on one chip share theirs, which holds the probe.
    runner: usize,
}

impl Runners {
    /// Makes a runner for each engine and target of the sweep. An unknown one is bad usage.
    pub fn new(engines: &Engines, sweep: &SweepArgs) -> Result<Self, Error> {
        Self::reporting_to(Terminal::QUIET, engines, sweep)
    }

    /// The same, with runners that say when they build or flash firmware.
    pub fn reporting_to(
        terminal: Terminal,
        engines: &Engines,
        sweep: &SweepArgs,
    ) -> Result<Self, Error> {
        Self::with_hosts(terminal, engines, sweep, |given| {
            if !values::is_library(given) {
                return engines.host_runner(given);
            }
            let guest = Guest::open(given, sweep.timeout)?;
            Ok((guest.name().to_owned(), Box::new(guest)))
        })
    }

    /// For a worker, which is already the process of its own that a library gets.
    pub fn in_worker(engines: &Engines, sweep: &SweepArgs) -> Result<Self, Error> {
        Self::with_hosts(Terminal::QUIET, engines, sweep, |given| {
            engines.host_runner(given)
        })
    }

    fn with_hosts(
        terminal: Terminal,
        engines: &Engines,
        sweep: &SweepArgs,
        host_runner: impl Fn(&str) -> Result<(String, Box<dyn Runner>), Error>,
    ) -> Result<Self, Error> {
        #[cfg(feature = "device")]
        sweep.device.check(&sweep.axes.target)?;
        let mut all = Self {
            entries: Vec::new(),
            runners: Vec::new(),
        };
        let (mut named, mut chips) = (HashMap::new(), BTreeMap::new());
        for given in or_default(&sweep.axes.engine, [engines.under_study().to_owned()]) {
            for target in or_default(&sweep.axes.target, [Target::Host]) {
                let is_chip = !matches!(target, Target::Host | Target::Valgrind);
                let (engine, host) = match engines.name_on_chip(&given).filter(|_| is_chip) {
                    Some(name) => (name, None),
                    None => host_runner(&given).map(|(name, host)| (name, Some(host)))?,
                };
                if let Some(other) = named
                    .insert(engine.clone(), given.clone())
                    .filter(|other| *other != given)
                {
                    return Err(Error::Usage(format!(
                        "two engines are called `{engine}`: `{other}` and `{given}`; `physlab ab` compares two builds of one"
                    )));
                }
                if all.position(&engine, &target).is_some() {
                    continue;
                }
                let mut runner = all.runners.len();
                match host {
                    Some(host) if target == Target::Host => all.runners.push(host),
                    Some(host) if target == Target::Valgrind => all
                        .runners
                        .push(super::valgrind::runner(host, &given, sweep)?),
                    Some(_) => all.runners.push(Box::new(HostOnly)),
                    None if chips.contains_key(&target) => runner = chips[&target],
                    None => {
                        all.runners.push(device_runner(&target, sweep, terminal)?);
                        chips.insert(target.clone(), runner);
                    }
                }
                all.entries.push(Entry {
                    engine: engine.clone(),
                    is_peer: engines.is_peer(&given),
                    target,
                    runner,
                });
            }
        }
        Ok(all)
    }

    /// The runner for these axes, which must come from the sweep that this was made for.
    pub fn get(&mut self, axes: &Axes) -> &mut dyn Runner {
        let place = self.place(axes);
        &mut *self.runners[place]
    }

    fn place(&self, axes: &Axes) -> usize {
        let position = self.position(&axes.engine, &axes.target);
        self.entries[position.expect("the axes come from the same sweep")].runner
    }

    fn position(&self, engine: &str, target: &Target) -> Option<usize> {
        (self.entries.iter()).position(|entry| entry.engine == engine && entry.target == *target)
    }
}

impl Backends for Runners {
    fn engines(&self) -> Vec<String> {
        let mut names: Vec<_> = self
            .entries
            .iter()
            .map(|entry| entry.engine.clone())
            .collect();
        names.dedup();
        names
    }

    fn is_peer(&self, engine: &str) -> bool {
        (self.entries.iter()).any(|entry| entry.engine == engine && entry.is_peer)
    }

    fn collapse(&self, axes: &mut Axes) {
        self.runners[self.place(axes)].collapse(axes);
    }
}

#[cfg(not(feature = "device"))]
fn device_runner(target: &Target, _: &SweepArgs, _: Terminal) -> Result<Box<dyn Runner>, Error> {
    Err(Error::Usage(format!(
        "this physlab was built without devices, so it cannot run on `{target}`; \
         build it with `--features device`"
    )))
}

/// Stands for another engine on a device, where there is no firmware for it.
struct HostOnly;

impl HostOnly {
    fn refuse<T>(case: &Case) -> Result<T, CaseError> {
        let engine = &case.axes.engine;
        Err(CaseError::Skipped(format!(
            "{engine} runs on the host only: a chip takes physlab, box2d, and C sources"
        )))
    }
}

impl Runner for HostOnly {
    fn collapse(&self, axes: &mut Axes) {
        *axes = Axes {
            engine: axes.engine.clone(),
            target: axes.target.clone(),
            seed: axes.seed,
            ..Axes::default()
        };
    }

    fn observe(
        &mut self,
        case: &Case,
        _: Detail,
        _: &mut Record,
        _: &mut Notes,
    ) -> Result<(), CaseError> {
        Self::refuse(case)
    }

    fn sample(&mut self, case: &Case, _: u32) -> Result<Vec<f64>, CaseError> {
        Self::refuse(case)
    }

    fn bodies_at(&mut self, case: &Case, _: u32) -> Result<Vec<BodyRow>, CaseError> {
        Self::refuse(case)
    }
}
