//! Evaluates a program's checks.

use super::measures::{drift, fall_error};
use crate::adapter::Engine;
use crate::play::joint_table::joint_handle;
use crate::play::player::Player;
use crate::play::roster::Label;
use crate::program::{Check, Measure, Scope, Subject, Target};
use crate::wire::{wire_enums, wire_structs};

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
    /// Whose value it is, unless it is a count or a total.
    pub member: Option<Member>,
    /// How many steps were done when the check first did not hold.
    pub first_failed: Option<u32>,
}

impl Outcome {
    pub(crate) const PENDING: Self = Self {
        value: f32::NAN,
        passed: false,
        evaluated: false,
        step: 0,
        member: None,
        first_failed: None,
    };
}

/// What a single value was measured on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Member {
    /// A body, or the one that a cast was made from.
    Body(Label),
    /// A joint.
    Joint(Label),
    /// Two bodies that overlap, in the order of their labels.
    Pair(Label, Label),
}

wire_structs! { Outcome { value, passed, evaluated, step, member, first_failed } }
wire_enums! { Member { Body(body), Joint(joint), Pair(a, b) } }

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
}

/// A check that is due, and what has been found of it so far.
pub(super) struct Verdict<'a> {
    pub check: &'a Check,
    pub step: u32,
    pub outcome: &'a mut Outcome,
}

impl Verdict<'_> {
    /// Keeps a value if it is the worst so far, and says whether it did.
    #[inline(never)]
    fn record(&mut self, value: Option<f32>, member: Option<Member>) -> bool {
        let value = value.unwrap_or(f32::NAN);
        let is_worst = !self.outcome.evaluated || self.check.is_worse(value, self.outcome.value);
        if is_worst {
            *self.outcome = Outcome {
                value,
                passed: self.check.holds(value),
                evaluated: true,
                step: self.step,
                member,
                first_failed: self.outcome.first_failed,
            };
            if !self.outcome.passed {
                self.outcome.first_failed.get_or_insert(self.step);
            }
        }
        is_worst
    }

    /// Takes a value of the audit's, which may be of a pair of bodies.
    #[cfg(feature = "ron")]
    pub fn take(&mut self, value: f32, pair: Option<[Label; 2]>) {
        self.record(Some(value), pair.map(|[a, b]| Member::Pair(a, b)));
    }

    /// `known` is the value of a measure that the observer keeps: an event count or the energy gain.
    pub fn evaluate<E: Engine>(&mut self, player: &mut Player<E>, known: Option<f32>) {
        let measure = self.check.measure;
        let measured = match (self.check.of, measure.scope()) {
            (Subject::Bodies(of), Scope::Body) => self.each_body(player, of),
            (Subject::Joints(of), Scope::Joint) => self.each_joint(player, of),
            (Subject::Query(name), _) => self.each_cast(player, name),
            _ if measure == Measure::Penetration => {
                if self.record(Some(player.engine.penetration()), None) {
                    self.outcome.member = deepest_pair(player);
                }
                Some(())
            }
            _ => None,
        };
        // A measure of each member has no value, and fails, when there is no member.
        if measured.is_none() {
            let count = count(self.check, player).map(|count| count as f32);
            self.record(known.or(count), None);
        }
    }

    fn each_body<E: Engine>(&mut self, player: &Player<E>, of: Target) -> Option<()> {
        player.roster.first(of)?;
        for slot in player.roster.slots(of) {
            let member = Member::Body(player.roster.member(slot).label);
            self.record(of_body(self.check.measure, player, slot), Some(member));
        }
        Some(())
    }

    fn each_joint<E: Engine>(&mut self, player: &Player<E>, of: Target) -> Option<()> {
        let roster = &player.joints.get()?.roster;
        roster.first(of)?;
        for slot in roster.slots(of) {
            let value = player.joint(slot).map(|joint| match self.check.measure {
                Measure::JointGap => joint.gap,
                Measure::JointAngle => joint.angle,
                Measure::JointTravel => joint.travel,
                _ => joint.force,
            });
            self.record(value, Some(Member::Joint(roster.member(slot).label)));
        }
        Some(())
    }

    /// The least and the greatest value stand for all, since one of them is nearest to failing.
    fn each_cast<E: Engine>(&mut self, player: &Player<E>, name: u32) -> Option<()> {
        let tally = player.queries.get()?.tally(name);
        let which = Measure::OF_CASTS
            .iter()
            .position(|&it| it == self.check.measure)?;
        for reading in tally.extremes[which]? {
            self.record(Some(reading.value), reading.from.map(Member::Body));
        }
        Some(())
    }
}

fn of_body<E: Engine>(measure: Measure, player: &Player<E>, slot: u32) -> Option<f32> {
    let motion = player.engine.body(player.roster.handle(slot))?;
    let origin = &player.roster.member(slot).origin;
    Some(match measure {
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

fn deepest_pair<E: Engine>(player: &Player<E>) -> Option<Member> {
    let (mut least, mut pair) = (0.0, None);
    player.contacts(&mut |a, b, touch| {
        // Contacts come in no set order, so labels break a tie.
        let labels = Some((a.min(b), a.max(b)));
        for point in touch.points.iter().flatten() {
            if point.separation < least || (point.separation == least && labels < pair) {
                (least, pair) = (point.separation, labels);
            }
        }
    });
    pair.map(|(a, b)| Member::Pair(a, b))
}

fn count<E: Engine>(check: &Check, player: &mut Player<E>) -> Option<u32> {
    let (engine, roster) = (&player.engine, &player.roster);
    let lives = |body| engine.contains(body);
    let joint_lives = |joint| engine.contains_joint(joint_handle(joint));
    Some(match (check.measure, check.of) {
        (Measure::Awake, Subject::Bodies(of)) => (roster.slots(of))
            .filter(|&slot| {
                engine
                    .body(roster.handle(slot))
                    .is_some_and(|motion| motion.awake)
            })
            .count() as u32,
        (Measure::Alive, Subject::Bodies(of)) => roster.count_resolving(of, &lives),
        (Measure::Alive, Subject::Joints(of)) => {
            (player.joints.get()?.roster).count_resolving(of, &joint_lives)
        }
        (Measure::Bodies, _) => roster.handles().filter(|&body| lives(body)).count() as u32,
        (Measure::Joints, _) => player.joints.get().map_or(0, |joints| {
            joints
                .roster
                .handles()
                .filter(|&joint| joint_lives(joint))
                .count() as u32
        }),
        (Measure::Contacts, _) => engine.contact_count() as u32,
        (Measure::Refused, _) => {
            let refused = player.refusals();
            [refused.contacts, refused.actions, refused.joints]
                .into_iter()
                .fold(refused.bodies, u32::saturating_add)
        }
        (Measure::StaleHits, _) => {
            (player.removed.get_mut()).map_or(0, |removed| removed.stale_hits(engine))
        }
        (Measure::Hits, Subject::Query(name)) => player.queries.get()?.tally(name).hits,
        _ => return None,
    })
}
