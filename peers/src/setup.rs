//! What a peer's world is made from, and the conventions that both adapters share.

use alloc::vec::Vec;
use core::cell::Cell;

use physlab_scenarios::engine::{
    BodyDef, BroadPhase, Compound, Figure, Filter, Handle, JointHandle, Mass, Part, Piece,
    Settings, Solver, Vec2,
};
use physlab_scenarios::{EngineError, Feature};

/// How to make a peer's world.
#[derive(Clone, Copy, Debug)]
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
    pub(crate) fn substeps(&self) -> Result<u8, EngineError> {
        match self.settings.solver {
            Solver::Soft { substeps } => Ok(substeps),
            Solver::Impulse { .. } => Err(EngineError::Unsupported(
                "it has no Impulse solver, only a soft substepping one",
            )),
        }
    }

    /// With collisions off bodies get no shapes, which keeps them out of the peer's broad phase.
    pub(crate) fn collides(&self) -> bool {
        self.settings.broadphase != BroadPhase::Off
    }

    /// What an adapter plays, unless its peer lacks it.
    pub(crate) fn supports(&self, feature: Feature) -> bool {
        use Feature::*;
        match feature {
            Casts | Overlaps | CastDetails | Walking | ShapeEdits | KindEdits => self.collides(),
            RoundedShapes | CompoundBodies | Chains | MassProperties | FixedRotation
            | GravityScale | CollisionGroups | StartAsleep | Continuous | RevoluteJoints
            | PrismaticJoints | WheelJoints | DistanceJoints | RopeJoints | WeldJoints
            | Rollback | SurfaceSpeed | RollingResistance | DisabledBodies | PropertyEdits
            | BreakableJoints | TargetJoints | ApartJoints | Impacts | Tuning => true,
        }
    }
}

pub(crate) const STALE: EngineError =
    EngineError::Rejected("the handle of a living body or joint did not resolve");

pub(crate) fn handle(slot: u32, generation: u32) -> Handle {
    Handle::from_bits(u64::from(slot) << 32 | u64::from(generation))
}

pub(crate) fn slot_and_generation(handle: Handle) -> (u32, u32) {
    ((handle.to_bits() >> 32) as u32, handle.to_bits() as u32)
}

pub(crate) fn joint_handle(slot: u32, generation: u32) -> JointHandle {
    JointHandle::from_bits(handle(slot, generation).to_bits())
}

pub(crate) fn joint_slot_and_generation(joint: JointHandle) -> (u32, u32) {
    slot_and_generation(Handle::from_bits(joint.to_bits()))
}

/// What one shape is made of, and what it meets.
#[derive(Clone, Copy)]
pub(crate) struct Surface {
    pub friction: f32,
    pub restitution: f32,
    pub speed: f32,
    pub rolling_resistance: f32,
    pub filter: Filter,
    pub sensor: bool,
}

impl Surface {
    pub fn of(body: &BodyDef) -> Self {
        Self {
            friction: body.friction,
            restitution: body.restitution,
            speed: body.surface_speed,
            rolling_resistance: body.rolling_resistance,
            filter: body.filter,
            sensor: body.sensor,
        }
    }

    pub fn of_part(part: &Part) -> Self {
        Self {
            friction: part.friction,
            restitution: part.restitution,
            speed: part.surface_speed,
            rolling_resistance: part.rolling_resistance,
            filter: part.filter,
            sensor: part.sensor,
        }
    }
}

/// The mass of a body that keeps its density as its area goes from `old` to `new`.
pub(crate) fn grown(mass: f32, old: f32, new: f32) -> Mass {
    Mass::Total(if old > 0.0 && new > 0.0 {
        mass * new / old
    } else {
        mass
    })
}

pub(crate) fn area_of(compound: &Compound) -> f32 {
    compound
        .pieces()
        .iter()
        .map(|piece| piece.shape.area())
        .sum()
}

/// A walk gives its body a velocity for one step, so that it pushes what is in its way.
#[derive(Clone, Default)]
pub(crate) struct Walkers {
    pub next: Vec<(Handle, Vec2)>,
    last: Vec<(Handle, Vec2)>,
}

impl Walkers {
    /// The velocities to set before a step, in order.
    pub fn take_turn(&mut self) -> Vec<(Handle, Vec2)> {
        let stopped = core::mem::replace(&mut self.last, core::mem::take(&mut self.next));
        let stopped = stopped.into_iter().map(|(body, _)| (body, Vec2::ZERO));
        stopped.chain(self.last.iter().copied()).collect()
    }
}

pub(crate) const NO_AREA: EngineError =
    EngineError::Unsupported("it cannot make a body without area dynamic");

/// The compound's convex pieces with their parts, but for the links of chains.
pub(crate) fn convex_pieces(compound: &Compound) -> impl Iterator<Item = (&Piece, &Part)> {
    let pieces = compound.pieces().iter();
    let with_parts = pieces.map(|piece| (piece, &compound.parts()[piece.part]));
    with_parts.filter(|(_, part)| !matches!(part.figure, Figure::Chain { .. }))
}

/// The half width and half height of a box about the origin, which a peer may have a faster path for.
pub(crate) fn half_extents(corners: &[Vec2]) -> Option<Vec2> {
    let half = corners
        .first()
        .map(|corner| Vec2::new(corner.x.abs(), corner.y.abs()))?;
    let on_corner = |corner: &Vec2| corner.x.abs() == half.x && corner.y.abs() == half.y;
    (corners.len() == 4 && corners.iter().all(on_corner)).then_some(half)
}

/// How many different bodies `find` lists. The list's memory is kept, so that queries allocate nothing.
pub(crate) fn count_distinct(find: impl FnOnce(&mut Vec<Handle>)) -> usize {
    #[cfg(feature = "hosted")]
    thread_local!(static FOUND: Cell<Vec<Handle>> = const { Cell::new(Vec::new()) });
    #[cfg(not(feature = "hosted"))]
    static FOUND: OneThread = OneThread(Cell::new(Vec::new()));
    FOUND.with(|kept| {
        let mut found = kept.take();
        found.clear();
        find(&mut found);
        found.sort_unstable();
        found.dedup();
        let count = found.len();
        kept.set(found);
        count
    })
}

/// A chip's `thread_local!`.
#[cfg(not(feature = "hosted"))]
struct OneThread(Cell<Vec<Handle>>);

#[cfg(not(feature = "hosted"))]
#[allow(unsafe_code)]
// SAFETY: a chip has one thread, and no interrupt handler makes a query.
unsafe impl Sync for OneThread {}

#[cfg(not(feature = "hosted"))]
impl OneThread {
    fn with<T>(&self, work: impl FnOnce(&Cell<Vec<Handle>>) -> T) -> T {
        work(&self.0)
    }
}
