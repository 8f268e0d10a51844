//! Evaluates a program's checks.

use physlab_engine::EventKind;

use crate::adapter::Engine;
use crate::observe::measures::{drift, fall_error};
use crate::play::player::Player;
use crate::program::{Check, Measure, Scope, Target};

/// How a check has fared so far.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Outcome {
    /// The value nearest to failing, or furthest past a bound. NaN if there was no body to measure.
    pub value: f32,
    /// Whether the check was evaluated, and every value was within its bounds.
    pub passed: bool,
    /// False until the check's step comes.
    pub evaluated: bool,
    /// How many steps were done when `value` was seen.
    pub step: u32,
}

impl Outcome {
    pub(crate) const PENDING: Self = Self {
        value: f32::NAN,
        passed: false,
        evaluated: false,
        step: 0,
    };

    fn record(&mut self, check: &Check, value: f32, step: u32) {
        if !self.evaluated || check.is_worse(value, self.value) {
            *self = Self {
                value,
                passed: check.holds(value),
                evaluated: true,
                step,
            };
        }
    }
}

impl Check {
    fn holds(&self, value: f32) -> bool {
        value.is_finite() && self.min <= value && value <= self.max
    }

    /// Whether `value` is nearer to failing than `other`, or further past a bound. One that is not
    /// finite is worst of all.
    fn is_worse(&self, value: f32, other: f32) -> bool {
        if !(value.is_finite() && other.is_finite()) {
            return other.is_finite();
        }
        if self.holds(value) != self.holds(other) {
            return self.holds(other);
        }
        // The worse is the farther from the middle of the bounds, which is infinite if one is absent.
        // Distances to a bound would not do: to a loose one, they all round to the same.
        let (between, middle) = (0.5 * value + 0.5 * other, 0.5 * self.min + 0.5 * self.max);
        (value > other && between > middle) || (value < other && between < middle)
    }

    pub fn is_due(&self, steps_done: u32) -> bool {
        self.step.map_or(steps_done > 0, |step| step == steps_done)
    }

    /// The kind of event that the check counts, if any.
    pub fn counted_event(&self) -> Option<EventKind> {
        match self.measure {
            Measure::TouchBegins => Some(EventKind::TouchBegin),
            Measure::TouchEnds => Some(EventKind::TouchEnd),
            Measure::SensorBegins => Some(EventKind::SensorBegin),
            Measure::SensorEnds => Some(EventKind::SensorEnd),
            _ => None,
        }
    }

    /// `known` is the value of a measure that the observer keeps: an event count or the energy gain.
    pub fn evaluate<E: Engine>(&self, player: &mut Player<E>, known: f32, outcome: &mut Outcome) {
        let step = player.steps_done();
        if self.measure.scope() != Scope::Body {
            let value = self.total(player).unwrap_or(known);
            return outcome.record(self, value, step);
        }
        if player.roster.first(self.of).is_none() {
            outcome.record(self, f32::NAN, step);
        }
        for slot in player.roster.slots(self.of) {
            outcome.record(self, self.of_body(player, slot).unwrap_or(f32::NAN), step);
        }
    }

    fn of_body<E: Engine>(&self, player: &Player<E>, slot: u32) -> Option<f32> {
        let motion = player.engine.body(player.roster.handle(slot))?;
        let origin = &player.roster.member(slot).origin;
        Some(match self.measure {
            Measure::X => motion.pose.position.x,
            Measure::Y => motion.pose.position.y,
            Measure::Angle => motion.pose.rotation.angle(),
            Measure::Vx => motion.velocity.x,
            Measure::Vy => motion.velocity.y,
            Measure::Spin => motion.spin,
            Measure::Speed => motion.velocity.length(),
            Measure::Mass => motion.mass,
            Measure::Drift => drift(origin, &motion),
            Measure::FallError => fall_error(player, origin, &motion),
            _ => return None,
        })
    }

    fn total<E: Engine>(&self, player: &mut Player<E>) -> Option<f32> {
        let (engine, roster) = (&player.engine, &player.roster);
        let members = || roster.slots(self.of).map(|slot| roster.handle(slot));
        let count = match (self.measure, self.of) {
            (Measure::Awake, _) => members()
                .filter(|&handle| engine.body(handle).is_some_and(|motion| motion.awake))
                .count() as u32,
            // The engine is asked even when the player knows that the member is gone.
            (Measure::Alive, Target::Pin(pin)) => {
                u32::from(roster.pinned(pin).is_some_and(|body| engine.contains(body)))
            }
            (Measure::Alive, _) => members().filter(|&body| engine.contains(body)).count() as u32,
            (Measure::Bodies, _) => roster.handles().filter(|&b| engine.contains(b)).count() as u32,
            (Measure::Contacts, _) => engine.contact_count() as u32,
            (Measure::Penetration, _) => return Some(engine.penetration()),
            (Measure::Refused, _) => {
                let refused = player.refusals();
                (refused.bodies.saturating_add(refused.contacts)).saturating_add(refused.actions)
            }
            (Measure::StaleHits, _) => player.removed.as_mut()?.stale_hits(engine),
            _ => return None,
        };
        Some(count as f32)
    }
}
