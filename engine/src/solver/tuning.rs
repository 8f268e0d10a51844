//! The constants of a step, worked out once from the settings.

use crate::base::lanes::Lanes;
use crate::base::math::Vec2;
use crate::settings::{Settings, Solver};
use core::f32::consts::TAU;

/// How stiff joints are under `Soft`, unless the substeps are too long for that.
pub(super) const JOINT_HERTZ: f32 = 60.0;
/// The most that one change of positions corrects a joint by, in metres or radians.
pub(super) const MAX_JOINT_CORRECTION: f32 = 0.2;

/// A spring and damper, in the form that one implicit substep takes.
#[derive(Clone, Copy)]
pub(crate) struct Softness {
    /// Turns an overlap into a speed.
    pub rate: f32,
    /// The share of the rigid impulse that is applied.
    pub gain: f32,
}

impl Softness {
    pub fn new(hertz: f32, damping_ratio: f32, substep: f32) -> Self {
        let omega = TAU * hertz;
        let damped = 2.0 * damping_ratio + substep * omega;
        let stiffness = substep * omega * damped;
        Self {
            rate: omega / damped,
            gain: stiffness / (1.0 + stiffness),
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Tuning {
    pub gravity: Vec2,
    pub hz: f32,
    pub step: f32,
    pub substeps: u8,
    pub substep: f32,
    pub substep_hz: f32,
    pub pair: Softness,
    pub anchored: Softness,
    /// How many times its own stiffness a contact of two dynamic faces gains against rocking.
    pub rocking: f32,
    /// How far its kept levers may be out, in slacks. A solver that lets stacks bend more needs more.
    pub lever_error: f32,
    pub bounce_threshold: f32,
    pub push_speed: f32,
    pub sleep_speed: f32,
    pub sleep: bool,
}

impl Tuning {
    /// The share of a velocity that damping leaves after a substep.
    pub fn decay(&self, damping: f32) -> f32 {
        1.0 / (1.0 + self.substep * damping)
    }

    pub fn new(settings: &Settings) -> Self {
        let substeps = match settings.solver {
            Solver::Soft { substeps } => substeps,
            Solver::Impulse { .. } => 1,
        };
        let substep_hz = settings.hz * f32::from(substeps);
        let substep = 1.0 / substep_hz;
        let hertz = settings.contact_hz.lesser(0.125 * substep_hz);
        let pair = Softness::new(hertz, settings.contact_damping, substep);
        // That makes it as stiff as a contact with the ground. The gain acts once a step, and would
        // overshoot if it undid more than half of a tilt in that time.
        let (rocking, lever_error) = match settings.solver {
            Solver::Soft { .. } => ((0.5 * settings.hz / pair.rate).lesser(3.0), 2.0),
            Solver::Impulse { .. } => (0.0, 4.0),
        };
        Self {
            // Without a −0, adding a force of zero changes no bit.
            gravity: settings.gravity + Vec2::ZERO,
            hz: settings.hz,
            step: 1.0 / settings.hz,
            substeps,
            substep,
            substep_hz,
            pair,
            rocking,
            lever_error,
            anchored: Softness::new(2.0 * hertz, settings.contact_damping, substep),
            bounce_threshold: settings.bounce_threshold,
            push_speed: settings.push_speed,
            sleep_speed: settings.sleep_speed,
            sleep: settings.sleep,
        }
    }
}
