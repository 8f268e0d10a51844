//! What a peer's world is made from, and the conventions that both adapters share.

use physlab_scenarios::EngineError;
use physlab_scenarios::engine::{BodyDef, BroadPhase, Handle, Mass, Settings, Solver, Vec2};

/// How to make a peer's world.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Setup {
    /// The scenario's settings. The capacity and the choice between broad phases are ignored.
    pub settings: Settings,
    /// How many threads take part in a step.
    pub threads: usize,
    /// Whether events and contacts can be read, and crowds and non-finite values are caught.
    ///
    /// It changes no motion. A run that is only timed turns it off, and then pays for none of it.
    pub observed: bool,
}

impl Setup {
    /// An observed world on one thread.
    pub fn new(settings: Settings) -> Self {
        Self {
            settings,
            threads: 1,
            observed: true,
        }
    }

    pub(crate) fn substeps(&self) -> Result<u8, EngineError> {
        match self.settings.solver {
            Solver::Soft { substeps } => Ok(substeps),
            _ => Err(EngineError::Unsupported(
                "it has no Impulse solver, only a soft substepping one",
            )),
        }
    }

    /// With collisions off bodies get no shapes, which keeps them out of the peer's broad phase.
    pub(crate) fn collides(&self) -> bool {
        self.settings.broadphase != BroadPhase::Off
    }
}

/// Events name shapes, maybe destroyed ones. With one shape a body the two get the same numbers,
/// so no table is needed; each insertion checks that this is still so.
pub(crate) const IDS_DIFFER: EngineError =
    EngineError::Rejected("it numbered a shape differently from its body");

pub(crate) const STALE: EngineError =
    EngineError::Rejected("a living body's handle did not resolve");

pub(crate) const UNKNOWN_CHANGE: EngineError =
    EngineError::Unsupported("its adapter does not know this change");

pub(crate) const UNKNOWN_SHAPE: EngineError =
    EngineError::Unsupported("its adapter does not know this shape");

pub(crate) fn handle(slot: u32, generation: u32) -> Handle {
    Handle::from_bits(u64::from(slot) << 32 | u64::from(generation))
}

pub(crate) fn slot_and_generation(handle: Handle) -> (u32, u32) {
    ((handle.to_bits() >> 32) as u32, handle.to_bits() as u32)
}

pub(crate) fn mass(body: &BodyDef) -> f32 {
    match body.mass {
        Mass::Density(density) => density * body.shape.area(),
        Mass::Total(mass) => mass,
        _ => unreachable!("a scenario gives a density or a mass"),
    }
}

/// The half width and half height of a box about the origin, which a peer may have a faster path for.
pub(crate) fn half_extents(corners: &[Vec2]) -> Option<Vec2> {
    let half = corners
        .first()
        .map(|corner| Vec2::new(corner.x.abs(), corner.y.abs()))?;
    let on_corner = |corner: &Vec2| corner.x.abs() == half.x && corner.y.abs() == half.y;
    (corners.len() == 4 && corners.iter().all(on_corner)).then_some(half)
}
