//! The runners of one command: one for each engine on each target.

use physlab_reports::BodyRow;

use crate::args::SweepArgs;
use crate::axes::{Axes, OWN_ENGINE, Target};
use crate::case::{Case, Record};
#[cfg(feature = "device")]
use crate::device::runner as device_runner;
use crate::error::{CaseError, Error, suggestion};
use crate::lab::Lab;
use crate::runner::{Detail, Runner};
use crate::terminal::Terminal;

/// The peers that the `peers` feature brings.
const PEERS: [&str; 2] = ["box2d", "rapier"];

pub struct Runners(Vec<(String, Target, Box<dyn Runner>)>);

impl Runners {
    /// Makes a runner for each engine and target of the sweep. An unknown one is bad usage.
    pub fn new(lab: &Lab, sweep: &SweepArgs) -> Result<Self, Error> {
        Self::reporting_to(
            Terminal {
                quiet: true,
                json: false,
            },
            lab,
            sweep,
        )
    }

    /// The same, with runners that say when they build or flash firmware.
    pub fn reporting_to(terminal: Terminal, lab: &Lab, sweep: &SweepArgs) -> Result<Self, Error> {
        #[cfg(feature = "device")]
        sweep.device.check(&sweep.target)?;
        let mut runners = Self(Vec::new());
        for engine in lab.engines_of(sweep) {
            for target in crate::plan::or_default(&sweep.target, [Target::Host]) {
                if runners.position(&engine, &target).is_some() {
                    continue;
                }
                let host = lab.host_runner(&engine);
                let host = host.ok_or_else(|| unknown_engine(lab, &engine))?;
                let runner = match target {
                    Target::Host => host,
                    _ if engine != OWN_ENGINE => Box::new(HostOnly),
                    _ => device_runner(&target, sweep, terminal)?,
                };
                runners.0.push((engine.clone(), target, runner));
            }
        }
        Ok(runners)
    }

    /// The runner for these axes, which must come from the sweep that this was made for.
    pub fn get(&mut self, axes: &Axes) -> &mut dyn Runner {
        let position = self.position(&axes.engine, &axes.target);
        &mut *self.0[position.expect("the axes come from the same sweep")].2
    }

    fn position(&self, engine: &str, target: &Target) -> Option<usize> {
        (self.0.iter()).position(|(name, place, _)| name == engine && place == target)
    }
}

#[cfg(not(feature = "device"))]
fn device_runner(target: &Target, _: &SweepArgs, _: Terminal) -> Result<Box<dyn Runner>, Error> {
    Err(Error::Usage(format!(
        "this physlab was built without devices, so it cannot run on `{target}`; \
         build it with `--features device`"
    )))
}

fn unknown_engine(lab: &Lab, name: &str) -> Error {
    let known: Vec<_> = lab.engine_names().collect();
    Error::Usage(if PEERS.contains(&name) {
        format!("this physlab was built without `{name}`; build it with `--features peers`")
    } else {
        let hint = suggestion(name, known.iter().copied().chain(PEERS));
        format!(
            "unknown engine `{name}` (this build has {}){hint}",
            known.join(", ")
        )
    })
}

/// Stands for another engine on a device, where there is no firmware for it.
struct HostOnly;

impl HostOnly {
    fn refuse<T>(case: &Case) -> Result<T, CaseError> {
        let engine = &case.axes.engine;
        Err(CaseError::Skipped(format!(
            "{engine} runs on the host only"
        )))
    }
}

impl Runner for HostOnly {
    fn collapse(&self, axes: &mut Axes) {
        *axes = Axes {
            engine: axes.engine.clone(),
            target: axes.target.clone(),
            ..Axes::default()
        };
    }

    fn observe(&mut self, case: &Case, _: Detail, _: &mut Record) -> Result<(), CaseError> {
        Self::refuse(case)
    }

    fn sample(&mut self, case: &Case, _: u32) -> Result<Vec<f64>, CaseError> {
        Self::refuse(case)
    }

    fn bodies_at(&mut self, case: &Case, _: u32) -> Result<Vec<BodyRow>, CaseError> {
        Self::refuse(case)
    }
}
