//! `StaleHits` can fail: it catches an engine whose handles come back to life.

use physlab_scenarios::engine::{BodyDef, EventKind, Handle, Pose, Profiler, Rotation, Vec2};
use physlab_scenarios::{Change, Engine, EngineError, Motion, Player, Touch, builtin};

use crate::support::*;

/// A handle table with no physics, whose generations keep only the bits of `mask`.
#[derive(Default)]
struct Table {
    mask: u64,
    /// How many freed slots wait before the oldest is reused.
    delay: usize,
    generations: Vec<u64>,
    free: Vec<usize>,
}

impl Engine for Table {
    fn insert(&mut self, _: &BodyDef) -> Result<Handle, EngineError> {
        let slot = if self.free.len() > self.delay {
            self.free.remove(0)
        } else {
            self.generations.push(0);
            self.generations.len() - 1
        };
        Ok(Handle::from_bits(
            (slot as u64) << 32 | self.generations[slot],
        ))
    }

    fn remove(&mut self, body: Handle) -> Result<(), EngineError> {
        let slot = (body.to_bits() >> 32) as usize;
        self.generations[slot] = (self.generations[slot] + 1) & self.mask;
        self.free.push(slot);
        Ok(())
    }

    fn contains(&self, body: Handle) -> bool {
        let (slot, generation) = (
            (body.to_bits() >> 32) as usize,
            body.to_bits() & 0xffff_ffff,
        );
        self.generations[slot] == generation && !self.free.contains(&slot)
    }

    fn change(&mut self, _: Handle, _: Change) -> Result<(), EngineError> {
        Ok(())
    }

    fn step(&mut self, _: Option<&mut dyn Profiler>) -> Result<u32, EngineError> {
        Ok(0)
    }

    fn body(&self, _: Handle) -> Option<Motion> {
        let (position, rotation) = (Vec2::ZERO, Rotation::IDENTITY);
        Some(Motion {
            pose: Pose { position, rotation },
            center: position,
            velocity: Vec2::ZERO,
            spin: 0.0,
            mass: 1.0,
            inertia: 1.0,
            awake: true,
        })
    }

    fn events(&self, _: &mut dyn FnMut(EventKind, Handle, Handle)) {}

    fn contacts(&self, _: &mut dyn FnMut(&Touch)) {}
}

fn stale_hits(text: &str, mask: u64) -> f32 {
    let table = Table {
        mask,
        ..Table::default()
    };
    play_on(&compile(text).program, table).outcomes[0].value
}

#[test]
fn a_sixteen_bit_generation_is_caught_in_the_middle_of_a_step() {
    let text = include_str!("../../known-answers/handles/one-slot-reused.ron");
    assert_eq!(stale_hits(text, 0xffff), 16.0);
    assert_eq!(stale_hits(text, 0xffff_ffff), 0.0);
}

#[test]
fn handles_without_a_generation_are_caught_every_time() {
    let text = builtin::find("churn").unwrap().text;
    assert_eq!(stale_hits(text, 0), 10_000.0);
    assert_eq!(stale_hits(text, 0xffff_ffff), 0.0);
}

#[test]
fn an_engine_says_what_it_cannot_express() {
    let scenario = compile("Scenario(steps: 1, actions: [At(step: 0, action: Reload)])");
    let mut player = Player::new(&scenario.program, Table::default()).unwrap();
    let cause = player.step(None).unwrap_err().cause;
    assert!(matches!(cause, EngineError::Unsupported(_)));
}

#[test]
fn churn_picks_the_same_members_however_an_engine_reuses_its_slots() {
    let scenario = compile(builtin::find("churn").unwrap().text);
    let survivors = |run: Run| {
        assert_none(failures("churn", &scenario, &run));
        let mut labels: Vec<_> = run.bodies.iter().map(|(label, _)| *label).collect();
        labels.sort();
        labels
    };
    let table = Table {
        mask: 0xffff_ffff,
        delay: 7,
        ..Table::default()
    };
    assert_eq!(
        survivors(play_on(&scenario.program, table)),
        survivors(play(&scenario))
    );
}
