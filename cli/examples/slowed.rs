//! The lab on physlab's own engine, with every step made longer by a known share.
//!
//! `ci/ab-experiment` builds it twice, with `SLOWER_BY_PERCENT` at 0 and at 10, to get a regression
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
        let world =
            World::new(*setup.settings).map_err(|_| EngineError::Rejected("bad settings"))?;
        Ok(Self {
            world,
            factor: 1.0 + percent / 100.0,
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
        let start = Instant::now();
        let outcome = Engine::step(&mut self.world, profiler);
        let end = start + start.elapsed().mul_f64(self.factor);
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
