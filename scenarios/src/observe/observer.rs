//! The untimed side of a run: events, measures and checks.

use alloc::vec::Vec;

use physlab_engine::EventKind;

use crate::adapter::{Engine, EngineError};
use crate::observe::checks::Outcome;
use crate::observe::measures::{Measures, Sum, measure};
use crate::play::player::{PlayError, Player};
use crate::play::removed::Removed;
use crate::play::roster::{Label, with_room};
use crate::program::Measure;

/// Watches a [`Player`] between its steps. Its memory does not grow with the length of the run.
pub struct Observer {
    outcomes: Vec<Outcome>,
    /// For each check that counts events, in order: its place among the checks, and its count.
    tallies: Vec<(u32, u32)>,
    opening_energy: Sum,
    peak_memory: usize,
}

/// How much of a step to observe. Events and checks are never left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Depth {
    /// Also take the [`Measures`], which visits every body.
    Full,
    /// Events and checks alone, to thin out the steps of a very large world.
    Checks,
}

/// What one step left behind.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct StepRecord {
    /// How many steps are done.
    pub step: u32,
    /// How many pairs touch.
    pub contacts: u32,
    /// `None` under [`Depth::Checks`].
    pub measures: Option<Measures>,
}

/// An event that involves a named body.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct EventRecord {
    /// The step that delivered it, from 1.
    pub step: u32,
    /// What happened.
    pub kind: EventKind,
    /// The first body; in a sensor event, the sensor.
    pub a: Label,
    /// The second body.
    pub b: Label,
}

impl Observer {
    /// Starts to observe a player that has not stepped yet, and evaluates the `Step(0)` checks.
    ///
    /// From here on the player's steps also keep track of removed bodies, and try their handles if
    /// the program checks `StaleHits`. Take timings from a player that has no observer.
    pub fn new<E: Engine>(player: &mut Player<E>) -> Result<Self, PlayError> {
        Self::attach(player).map_err(PlayError::in_setup)
    }

    fn attach<E: Engine>(player: &mut Player<E>) -> Result<Self, EngineError> {
        player.removed = Some(Removed::new(player.program)?);
        let checks = &player.program.checks;
        let mut observer = Self {
            outcomes: with_room(checks.len())?,
            tallies: Vec::new(),
            opening_energy: measure(player, Sum::default()).1,
            peak_memory: 0,
        };
        for (place, check) in checks.iter().enumerate() {
            observer.outcomes.push(Outcome::PENDING);
            if check.counted_event().is_some() {
                observer.tallies.try_reserve(1)?;
                observer.tallies.push((place as u32, 0));
            }
        }
        observer.observe(player, Depth::Checks, &mut |_| {});
        Ok(observer)
    }

    /// Observes the step just done, and hands its events to `sink`. Call it once after every step.
    pub fn observe<E: Engine>(
        &mut self,
        player: &mut Player<E>,
        depth: Depth,
        sink: &mut dyn FnMut(EventRecord),
    ) -> StepRecord {
        let (step, checks) = (player.steps_done(), &player.program.checks);
        self.peak_memory = self.peak_memory.max(player.engine.memory());
        self.deliver_events(player, sink);

        let wanted = depth == Depth::Full
            || (checks.iter()).any(|c| c.measure == Measure::EnergyGain && c.is_due(step));
        let measures = wanted.then(|| measure(player, self.opening_energy).0);
        let mut tallies = self.tallies.iter();
        for (check, outcome) in checks.iter().zip(&mut self.outcomes) {
            let known = match check.counted_event() {
                Some(_) => tallies.next().map(|&(_, count)| count as f32),
                None => measures.map(|measures| measures.energy_gain),
            };
            if check.is_due(step) {
                check.evaluate(player, known.unwrap_or(f32::NAN), outcome);
            }
        }
        StepRecord {
            step,
            contacts: player.engine.contact_count() as u32,
            measures: measures.filter(|_| depth == Depth::Full),
        }
    }

    fn deliver_events<E: Engine>(&mut self, player: &Player<E>, sink: &mut dyn FnMut(EventRecord)) {
        let step = player.steps_done();
        player.engine.events(&mut |kind, a, b| {
            let (a, b) = (player.label(a), player.label(b));
            for (place, count) in &mut self.tallies {
                let check = &player.program.checks[*place as usize];
                let involves = |label| player.roster.includes(check.of, label);
                if check.counted_event() == Some(kind) && (involves(a) || involves(b)) {
                    *count = count.saturating_add(1);
                }
            }
            if a.is_named() || b.is_named() {
                sink(EventRecord { step, kind, a, b });
            }
        });
    }

    /// One for each of the program's checks, in file order.
    pub fn outcomes(&self) -> &[Outcome] {
        &self.outcomes
    }

    /// The most that [`Engine::memory`] has been.
    pub fn peak_memory(&self) -> usize {
        self.peak_memory
    }
}
