//! The lab on physlab's own engine, with every step made longer by a known share.
//!
//! `ci/ab-experiment` builds it with `SLOWER_BY_PERCENT`, and with `IN_ONE_STEP_OF`, to get regressions
//! of known size. `ci/count-experiment` builds it with `EXTRA_ROUNDS`, which adds instructions instead.

use std::hint::black_box;
use std::process::ExitCode;
use std::time::Instant;

use physlab::engine::{BodyDef, EventKind, Handle, Profiler, World};
use physlab::scenarios::{Change, Engine, EngineError, Motion, Touch};
use physlab::{Adapter, Lab, Setup};

struct Slowed {
    world: World,
    factor: f64,
    /// One step in so many is slowed.
    period: u32,
    steps: u32,
    /// Of an idle loop in each step.
    extra_rounds: Option<u32>,
}

impl Adapter for Slowed {
    const NAME: &'static str = "slowed";

    fn create(setup: &Setup) -> Result<Self, EngineError> {
        let percent = option_env!("SLOWER_BY_PERCENT")
            .unwrap_or("0")
            .parse::<f64>();
        let percent =
            percent.map_err(|_| EngineError::Rejected("SLOWER_BY_PERCENT was no number"))?;
        let period = option_env!("IN_ONE_STEP_OF").unwrap_or("1").parse();
        let period = period.map_err(|_| EngineError::Rejected("IN_ONE_STEP_OF was no count"))?;
        let world =
            World::new(*setup.settings).map_err(|_| EngineError::Rejected("bad settings"))?;
        Ok(Self {
            world,
            factor: 1.0 + percent / 100.0,
            period,
            steps: 0,
            extra_rounds: option_env!("EXTRA_ROUNDS").and_then(|rounds| rounds.parse().ok()),
        })
    }
}

impl Engine for Slowed {
    fn step(&mut self, profiler: Option<&mut dyn Profiler>) -> Result<u32, EngineError> {
        if let Some(rounds) = self.extra_rounds {
            (0..rounds).for_each(|round| _ = black_box(round));
            return Engine::step(&mut self.world, profiler);
        }
        self.steps += 1;
        let is_slowed = self.steps.is_multiple_of(self.period);
        let factor = if is_slowed { self.factor } else { 1.0 };
        let start = Instant::now();
        let outcome = Engine::step(&mut self.world, profiler);
        let end = start + start.elapsed().mul_f64(factor);
        while Instant::now() < end {}
        outcome
    }

    fn insert(&mut self, body: &BodyDef) -> Result<Handle, EngineError> {
        Engine::insert(&mut self.world, body)
    }

    fn remove(&mut self, body: Handle) -> Result<(), EngineError> {
        Engine::remove(&mut self.world, body)
    }

    fn contains(&self, body: Handle) -> bool {
        Engine::contains(&self.world, body)
    }

    fn change(&mut self, body: Handle, change: Change) -> Result<(), EngineError> {
        Engine::change(&mut self.world, body, change)
    }

    fn body(&self, body: Handle) -> Option<Motion> {
        Engine::body(&self.world, body)
    }

    fn events(&self, visit: &mut dyn FnMut(EventKind, Handle, Handle)) {
        Engine::events(&self.world, visit);
    }

    fn contacts(&self, visit: &mut dyn FnMut(&Touch)) {
        Engine::contacts(&self.world, visit);
    }
}

fn main() -> ExitCode {
    Lab::new().with_engine::<Slowed>().main()
}
