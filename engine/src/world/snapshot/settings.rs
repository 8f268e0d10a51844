//! The settings and the state of the world as a whole. Both formats store them in this way, so it
//! never changes: a new setting is a new section.

use super::words::{Reader, Result, Writer, require};
use crate::base::error::SnapshotError;
use crate::settings::{BroadPhase, Capacity, Limits, Settings, Solver};
use crate::world::{Platform, World};
use alloc::boxed::Box;

/// In the order of their numbers in a snapshot.
const BROAD_PHASES: [BroadPhase; 4] = [
    BroadPhase::Auto,
    BroadPhase::Tree,
    BroadPhase::Rebuild,
    BroadPhase::Off,
];

pub(super) fn write(settings: &Settings, out: &mut Writer) {
    out.numbers(&[
        settings.gravity.x,
        settings.gravity.y,
        settings.hz,
        settings.contact_margin,
        settings.bounce_threshold,
    ]);
    match settings.solver {
        Solver::Soft { substeps } => out.words(&[0, substeps.into()]),
        Solver::Impulse {
            velocity_iterations,
            position_iterations,
        } => out.words(&[1, velocity_iterations.into(), position_iterations.into()]),
    }
    out.choice(&BROAD_PHASES, settings.broadphase);
    out.words(&[settings.sleep.into(), settings.limits().is_some().into()]);
    if let Some(limits) = settings.limits() {
        out.words(&[
            limits.bodies,
            limits.contacts,
            limits.moving,
            limits.statics,
            limits.shapes,
        ]);
    }
}

pub(super) fn read(input: &mut Reader) -> Result<Settings> {
    let (gravity, [hz, contact_margin, bounce_threshold, _]) = (input.vector()?, input.numbers(3)?);
    let solver = match input.flag()? {
        false => Solver::Soft {
            substeps: input.byte()?,
        },
        true => Solver::Impulse {
            velocity_iterations: input.byte()?,
            position_iterations: input.byte()?,
        },
    };
    let (broadphase, sleep) = (input.choice(&BROAD_PHASES)?, input.flag()?);
    let capacity = match input.flag()? {
        false => Capacity::Grow,
        true => {
            let mut limits = Limits::new(input.word()?);
            (limits.contacts, limits.moving) = (input.word()?, input.word()?);
            (limits.statics, limits.shapes) = (input.word()?, input.word()?);
            Capacity::Fixed(limits)
        }
    };
    Ok(Settings {
        gravity,
        hz,
        solver,
        broadphase,
        sleep,
        contact_margin,
        bounce_threshold,
        capacity,
        ..Settings::default()
    })
}

/// The settings that format 2 gained.
pub(super) fn later(settings: &Settings) -> [f32; 4] {
    [
        settings.contact_hz,
        settings.contact_damping,
        settings.push_speed,
        settings.sleep_speed,
    ]
}

/// Reads what follows the settings, and makes a world without bodies.
/// It is boxed, or each caller would hold a copy on a microcontroller's small stack.
#[inline(never)]
pub(super) fn read_world(
    input: &mut Reader,
    settings: Settings,
    platform: Platform,
) -> Result<Box<World>> {
    require(settings.validate().is_ok())?;
    let mut world = match World::with_platform(settings, platform) {
        Ok(world) => Box::new(world),
        Err(error) => return Err(SnapshotError::Setup(error)),
    };
    // A section of its own switches it on.
    world.continuous = false;
    world.steps = input.long()?;
    (world.forces, world.not_finite) = (input.flag()?, input.flag()?);
    Ok(world)
}
