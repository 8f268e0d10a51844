//! How far a run is from what physics predicts. All in `f32`, so a device gives the host's bits.

use physlab_engine::{BodyKind, Rotation};

use crate::adapter::{Engine, Motion};
use crate::play::hash::StateHash;
use crate::play::player::Player;
use crate::play::roster::{Origin, slot_of};
use crate::wire::wire_structs;

/// The state of the whole world after a step.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Measures {
    /// As [`Player::hash`].
    pub hash: u64,
    /// How many bodies are awake.
    pub awake: u32,
    /// The farthest that a dynamic body is from where it was made.
    pub drift: f32,
    /// The farthest that a dynamic body is from its path under gravity alone.
    pub fall_error: f32,
    /// The deepest overlap.
    pub penetration: f32,
    /// Kinetic plus potential energy in joules, with the potential 0 at the origin.
    pub energy: f32,
    /// The energy less that of the opening scene.
    pub energy_gain: f32,
}

wire_structs! { Measures { hash, awake, drift, fall_error, penetration, energy, energy_gain } }

/// A sum that keeps its rounding error, since a plain `f32` loses small terms among millions.
#[derive(Clone, Copy, Default)]
pub(crate) struct Sum {
    rounded: f32,
    error: f32,
}

impl Sum {
    fn add(&mut self, term: f32) {
        let term = term + self.error;
        let total = self.rounded + term;
        let taken = total - self.rounded;
        self.error = (self.rounded - (total - taken)) + (term - taken);
        self.rounded = total;
    }
}

/// The larger, or NaN if either is.
fn worse(worst: f32, value: f32) -> f32 {
    if value > worst || value.is_nan() {
        value
    } else {
        worst
    }
}

pub(crate) fn drift(origin: &Origin, motion: &Motion) -> f32 {
    (motion.pose.position - origin.position).length()
}

pub(crate) fn fall_error<E: Engine>(player: &Player<E>, origin: &Origin, motion: &Motion) -> f32 {
    let settings = &player.program.settings;
    let entry = &player.program.entries[origin.entry as usize];
    let body = &entry.body;
    let time = (player.steps_done() - origin.step) as f32 / settings.hz;
    let coasted = origin.position + body.velocity * time;
    match body.kind {
        BodyKind::Dynamic => {
            let fallen = settings.gravity * (0.5 * time * time * body.gravity_scale);
            let center = match entry.compound {
                Some(_) => {
                    let Rotation { cos, sin } = motion.pose.rotation;
                    Rotation { cos, sin: -sin }.apply(motion.center - motion.pose.position)
                }
                None => body.shape.centroid(),
            };
            motion.center - (coasted + body.rotation.apply(center) + fallen)
        }
        BodyKind::Kinematic => motion.pose.position - coasted,
        BodyKind::Static => motion.pose.position - origin.position,
    }
    .length()
}

/// Measures the world in one pass over its bodies. Also returns the energy, unrounded.
pub(crate) fn measure<E: Engine>(player: &Player<E>, opening_energy: Sum) -> (Measures, Sum) {
    let gravity = player.program.settings.gravity;
    let mut measures = Measures::default();
    let mut hash = StateHash::new();
    let mut energy = Sum::default();
    for body in player.bodies() {
        let motion = &body.motion;
        hash.add(motion);
        measures.awake += u32::from(motion.awake);
        if body.makeup.kind == BodyKind::Dynamic {
            let origin = &player.roster.member(slot_of(body.handle)).origin;
            measures.drift = worse(measures.drift, drift(origin, motion));
            measures.fall_error = worse(measures.fall_error, fall_error(player, origin, motion));
            let potential = -gravity.dot(motion.center) * body.gravity_scale;
            let per_mass = 0.5 * motion.velocity.dot(motion.velocity) + potential;
            energy.add(motion.mass * per_mass + 0.5 * motion.inertia * motion.spin * motion.spin);
        }
    }
    measures.hash = hash.finish();
    measures.penetration = player.engine.penetration();
    measures.energy = energy.rounded;
    measures.energy_gain =
        (energy.rounded - opening_energy.rounded) + (energy.error - opening_energy.error);
    (measures, energy)
}

impl<E: Engine> Player<'_, E> {
    /// The largest gap of any joint, or `None` if the program has no joints. It visits every joint.
    pub fn joint_gap(&self) -> Option<f32> {
        self.joints.get()?;
        Some(self.joints().map(|joint| joint.gap).fold(0.0, worse))
    }
}
