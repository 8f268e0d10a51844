//! The untimed side of a run: events, measures and checks.

use alloc::collections::BinaryHeap;
use alloc::vec::Vec;
use core::cmp::Reverse;

use physlab_engine::EventKind;

#[cfg(feature = "ron")]
use super::audit::Audit;
use super::checks::{Outcome, Verdict};
use super::measures::{Measures, Sum, measure};
use super::tallies::Tallies;
use crate::adapter::{Engine, EngineError};
use crate::play::player::{PlayError, Player};
use crate::play::removed::Removed;
use crate::play::room::with_room;
use crate::play::roster::Label;
use crate::program::Measure;
use crate::wire::wire_structs;

/// Watches a [`Player`] between its steps. Its memory does not grow with the length of the run.
pub struct Observer {
    outcomes: Vec<Outcome>,
    /// Each check's next step and its place, so that a step costs only the checks that are due.
    schedule: BinaryHeap<Reverse<(u32, u32)>>,
    failures: usize,
    tallies: Tallies,
    opening_energy: Sum,
    peak_memory: usize,
    #[cfg(feature = "ron")]
    audit: Option<Audit>,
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
    /// How many pairs of bodies touch.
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

wire_structs! {
    EventRecord { step, kind, a, b }
    StepRecord { step, contacts, measures }
}

impl Observer {
    /// Starts to observe a player that has not stepped yet, and evaluates the `Step(0)` checks.
    ///
    /// From here on the player's steps also keep track of casts and removed bodies, and try the
    /// latter's handles if the program checks `StaleHits`. Take timings from a player that has no
    /// observer.
    pub fn new<E: Engine>(player: &mut Player<E>) -> Result<Self, PlayError> {
        Self::attach(player).map_err(PlayError::in_setup)
    }

    fn attach<E: Engine>(player: &mut Player<E>) -> Result<Self, EngineError> {
        player.removed.make(|| Removed::new(player.program))?;
        if let Some(queries) = player.queries.get_mut() {
            queries.record_casts(player.program)?;
        }
        let checks = &player.program.checks;
        let mut observer = Self {
            outcomes: with_room(checks.len())?,
            schedule: BinaryHeap::new(),
            failures: 0,
            tallies: Tallies::new(player.program)?,
            opening_energy: measure(player, Sum::default()).1,
            peak_memory: 0,
            #[cfg(feature = "ron")]
            audit: player.program.is_audited().then(Audit::default),
        };
        observer.schedule.try_reserve_exact(checks.len())?;
        for (place, check) in checks.iter().enumerate() {
            observer.outcomes.push(Outcome::PENDING);
            (observer.schedule).push(Reverse((check.step.unwrap_or(1), place as u32)));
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
        #[cfg(feature = "ron")]
        if let Some(audit) = &mut self.audit {
            audit.follow(player);
        }

        let mut measures = (depth == Depth::Full).then(|| measure(player, self.opening_energy).0);
        while let Some(&Reverse((due, place))) = self.schedule.peek()
            && due <= step
        {
            self.schedule.pop();
            let check = &checks[place as usize];
            if check.step.is_none() {
                self.schedule.push(Reverse((step + 1, place)));
            } else if due < step {
                continue;
            }
            let known = match check.measure {
                Measure::EnergyGain => {
                    let take = || measure(player, self.opening_energy).0;
                    Some(measures.get_or_insert_with(take).energy_gain)
                }
                _ => self.tallies.count(check),
            };
            let mut verdict = Verdict {
                check,
                step,
                outcome: &mut self.outcomes[place as usize],
            };
            let had_failed = verdict.outcome.first_failed.is_some();
            #[cfg(feature = "ron")]
            match (self.audit.as_ref())
                .and_then(|it| it.value(check.measure, player.program.settings.hz))
            {
                Some((value, pair)) => verdict.take(value, pair),
                None => verdict.evaluate(player, known),
            }
            #[cfg(not(feature = "ron"))]
            verdict.evaluate(player, known);
            self.failures += usize::from(verdict.outcome.first_failed.is_some() && !had_failed);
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
            self.tallies.add(player, kind, [a, b]);
            if a.is_named() || b.is_named() {
                sink(EventRecord { step, kind, a, b });
            }
        });
        #[cfg(feature = "impacts")]
        if player
            .program
            .features
            .contains(crate::adapter::Feature::Impacts)
        {
            player.engine.impacts(&mut |a, b, speed| {
                self.tallies
                    .add_impact(player, speed, [a, b].map(|body| player.label(body)));
            });
        }
    }

    /// One for each of the program's checks, in file order.
    pub fn outcomes(&self) -> &[Outcome] {
        &self.outcomes
    }

    /// How many checks have failed so far.
    pub fn failure_count(&self) -> usize {
        self.failures
    }

    /// The most that [`Engine::memory`] has been.
    pub fn peak_memory(&self) -> usize {
        self.peak_memory
    }
}
