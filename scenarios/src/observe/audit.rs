//! The measures that follow a whole run: overlaps by geometry, and the books of energy and momentum.

use alloc::collections::BTreeSet;
use alloc::vec::Vec;

use physlab_engine::{BodyKind, BroadPhase};

use super::overlaps::{Deepest, Overlaps};
use crate::adapter::{Change, Engine};
use crate::play::player::{BodyRecord, Player};
use crate::play::roster::Label;
use crate::program::{Action, Measure, Program, StoredEdit};

/// What `OverlapTime` counts as an overlap, in metres: one that a player sees.
const VISIBLE_OVERLAP: f32 = 0.03;
/// How far engines let a resting body sink, in metres. A lift of this much is no rise in energy.
const SLOP: f64 = 0.005;

#[derive(Default)]
pub(super) struct Audit {
    overlaps: Overlaps,
    exempt: BTreeSet<[Label; 2]>,
    deepest: Deepest,
    overlapping_steps: u32,
    books: Option<Books>,
}

/// Energies are in joules.
struct Books {
    opening: Totals,
    now: Totals,
    least_energy: f64,
    /// The least that the energy has been, with what undoing that step's overlaps and gaps may add.
    ceiling: f64,
    greatest_rise: f64,
}

/// Of all dynamic bodies.
#[derive(Clone, Copy, Default)]
struct Totals {
    mass: f64,
    weight: f64,
    momentum_x: f64,
    energy: f64,
    /// How far a sound integrator's energy may be off: the work of gravity in half a step.
    leeway: f64,
}

impl Totals {
    fn of(program: &Program, bodies: &[BodyRecord]) -> Self {
        let mut totals = Self::default();
        for body in bodies {
            if body.makeup.kind == BodyKind::Dynamic {
                let gravity = program.settings.gravity * body.gravity_scale;
                let (motion, mass) = (&body.motion, f64::from(body.motion.mass));
                let per_mass =
                    0.5 * motion.velocity.dot(motion.velocity) - gravity.dot(motion.center);
                let work = 0.5 * gravity.dot(motion.velocity).abs() / program.settings.hz;
                totals.leeway += mass * f64::from(work);
                totals.mass += mass;
                totals.weight += mass * f64::from(gravity.length());
                totals.momentum_x += mass * f64::from(motion.velocity.x);
                totals.energy += mass * f64::from(per_mass)
                    + f64::from(0.5 * motion.inertia * motion.spin * motion.spin);
            }
        }
        totals
    }
}

impl Audit {
    /// Takes in the opening scene, or the step just done.
    pub fn follow<E: Engine>(&mut self, player: &Player<E>) {
        let is_edited = self.follow_actions(player);
        let bodies: Vec<_> = player.bodies().collect();
        let gap = player.joint_gap().unwrap_or(0.0);
        let exempt = player.pairs_kept_apart().collect();
        let is_changed = is_edited || exempt != self.exempt;
        self.exempt = exempt;
        self.enter(player.program, &bodies, is_changed, gap);
        let is_visible = player.steps_done() > 0 && self.deepest.0 > VISIBLE_OVERLAP;
        self.overlapping_steps += u32::from(is_visible);
    }

    /// No engine is asked for a body's filter, so the actions that bear on what meets are followed here.
    /// Returns whether any has run.
    fn follow_actions<E: Engine>(&mut self, player: &Player<E>) -> bool {
        let Some(step) = player.steps_done().checked_sub(1) else {
            return false;
        };
        let (program, mut is_changed) = (player.program, false);
        let due = program.actions.iter().filter(|timed| {
            (timed.from..timed.until).contains(&step)
                && (step - timed.from).is_multiple_of(timed.period)
        });
        for timed in due {
            let (Action::Change {
                on,
                change: Change::Filter { .. },
                ..
            }
            | Action::Edit { on, .. }
            | Action::Walk { on, .. }) = timed.action
            else {
                continue;
            };
            is_changed = true;
            for slot in player.roster.slots(on) {
                let label = player.roster.member(slot).label;
                let role = self.overlaps.roles.entry(label).or_default();
                match timed.action {
                    Action::Change {
                        change: Change::Filter { layer, mask },
                        ..
                    } => {
                        role.refilter = [layer.or(role.refilter[0]), mask.or(role.refilter[1])];
                    }
                    Action::Edit { edit, .. } => {
                        role.filter = Some(player.traits(slot).filter);
                        // The parts of a compound bring their own filters.
                        if let StoredEdit::Shapes(entry) = program.edits[edit as usize]
                            && role.shapes.replace(entry) != Some(entry)
                            && program.compound(entry).is_some()
                        {
                            role.refilter = [None; 2];
                        }
                    }
                    _ => role.walks = true,
                }
            }
        }
        is_changed
    }

    fn enter(&mut self, program: &Program, bodies: &[BodyRecord], is_changed: bool, gap: f32) {
        let collides = program.settings.broadphase != BroadPhase::Off;
        if collides && (is_changed || !self.overlaps.is_still(bodies)) {
            self.deepest = self.overlaps.deepest(bodies, &self.exempt);
        }
        let now = Totals::of(program, bodies);
        let books = self.books.get_or_insert(Books {
            opening: now,
            now,
            least_energy: now.energy,
            ceiling: f64::INFINITY,
            greatest_rise: 0.0,
        });
        books.now = now;
        books.least_energy = books.least_energy.min(now.energy);
        books.greatest_rise = books
            .greatest_rise
            .max(now.energy - now.leeway - books.ceiling);
        let lift = SLOP + f64::from(self.deepest.0.max(gap));
        books.ceiling = books
            .ceiling
            .min(now.energy + now.leeway + now.weight * lift);
    }

    /// The value of one of the audit's measures, and the bodies that it is of.
    pub fn value(&self, measure: Measure, hz: f32) -> Option<(f32, Option<[Label; 2]>)> {
        let Books { opening, now, .. } = self.books.as_ref()?;
        let value = match measure {
            Measure::Overlap => return Some(self.deepest),
            Measure::OverlapTime => self.overlapping_steps as f32 / hz,
            Measure::EnergyRise => self.books.as_ref()?.rise(),
            Measure::MomentumChange => ((now.momentum_x - opening.momentum_x) / now.mass) as f32,
            _ => return None,
        };
        Some((value, None))
    }
}

impl Books {
    fn rise(&self) -> f32 {
        let lost = (self.opening.energy - self.least_energy).max(self.opening.weight * SLOP);
        match self.greatest_rise {
            0.0 => 0.0,
            rise => (rise / lost) as f32,
        }
    }
}
