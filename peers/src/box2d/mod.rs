//! Box2D through its C API. A safe wrapper would make creation and removal several times slower.
#![allow(unsafe_code)]

mod bodies;
mod contacts;
mod convert;
mod edits;
mod engine;
mod joints;
mod mover;
mod queries;
mod runtime;
mod shapes;

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use physlab_scenarios::engine::{BodyDef, BodyKind, Handle, JointHandle, Shape, Vec2};
use physlab_scenarios::{Change, EngineError, Motion};

use self::bodies::{Body, BodyFactory};
use self::convert::{b2_vec, body_handle};
use self::runtime::OwnedWorld;
use crate::crowding::CrowdingCheck;
use crate::events::Events;
use crate::ffi::*;
use crate::setup::{Setup, Walkers, slot_and_generation};

/// Box2D's speculative distance, which is a constant.
const CONTACT_MARGIN: f32 = 0.02;
const MOST_THREADS: usize = 32;
/// In place of Box2D's cap of 400 m/s. Its square is still finite.
const NO_SPEED_CAP: f32 = 1e18;

/// A Box2D world.
pub struct Box2d {
    world: OwnedWorld,
    setup: Setup,
    substeps: u8,
    /// The living bodies by slot, in an observed run only: Box2D cannot list them.
    bodies: Vec<Option<Body>>,
    crowding: CrowdingCheck,
    events: Events,
    /// The static body that stands for the world in joints, once one has needed it.
    ground: Option<Body>,
    /// The last snapshot. Its memory is used again.
    image: Vec<u8>,
    stage: Stage,
    /// The velocity and the spin of each disabled body, which Box2D forgets.
    parked: BTreeMap<Handle, (Vec2, f32)>,
    /// Box2D reads no material for a contact that it reuses, so the next step must reuse none.
    has_new_material: bool,
    broken: Vec<JointHandle>,
    walkers: Walkers,
}

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Empty,
    /// It has bodies, and has not been stepped.
    Opening,
    Running,
    /// Between a checkpoint and its restoring, when steps report nothing.
    Ahead,
}

impl Box2d {
    /// An empty world, or [`EngineError::Unsupported`] with what Box2D cannot express.
    pub fn new(setup: Setup) -> Result<Self, EngineError> {
        let substeps = setup.substeps()?;
        if setup.collides() && setup.settings.contact_margin != CONTACT_MARGIN {
            return Err(EngineError::Unsupported(
                "its contact margin is fixed at 0.02 m",
            ));
        }
        if setup.threads > MOST_THREADS {
            return Err(EngineError::Unsupported("it runs on at most 32 threads"));
        }
        Ok(Self {
            world: OwnedWorld::new(&world_def(&setup))?,
            setup,
            substeps,
            bodies: Vec::new(),
            crowding: CrowdingCheck::default(),
            events: Events::default(),
            ground: None,
            image: Vec::new(),
            stage: Stage::Empty,
            parked: BTreeMap::new(),
            has_new_material: false,
            broken: Vec::new(),
            walkers: Walkers::default(),
        })
    }

    /// Names the flags, if any, that this build lacks for Box2D to be at its fastest.
    #[cfg(feature = "hosted")]
    pub fn build_warning() -> Option<String> {
        crate::build_flags::BuildFlags::THIS_BUILD.box2d_warning()
    }

    fn resolve(&self, handle: Handle) -> Option<Body> {
        let (slot, generation) = slot_and_generation(handle);
        let id = b2BodyId {
            index1: i32::try_from(slot).ok()?.checked_add(1)?,
            world0: self.world.id().index1 - 1,
            generation: generation.try_into().ok()?,
        };
        // SAFETY: this accepts any id.
        unsafe { b2Body_IsValid(id) }.then_some(Body(id))
    }

    fn living(&self) -> impl Iterator<Item = Body> {
        self.bodies.iter().flatten().copied()
    }

    fn record_body(&mut self, handle: Handle, body: Option<Body>) {
        let slot = slot_and_generation(handle).0 as usize;
        self.bodies.resize(self.bodies.len().max(slot + 1), None);
        self.bodies[slot] = body;
    }

    fn factory(&mut self) -> BodyFactory<'_> {
        if self.stage == Stage::Empty {
            self.stage = Stage::Opening;
        }
        BodyFactory {
            world: &mut self.world,
            setup: &self.setup,
            is_opening: self.stage == Stage::Opening,
        }
    }

    fn inserted(&mut self, body: Body, def: &BodyDef, shape: Option<&Shape>) -> Handle {
        let handle = body_handle(body.0);
        if !def.enabled && def.kind != BodyKind::Static {
            self.parked.insert(handle, (def.velocity, def.spin));
        }
        if self.setup.observed {
            self.record_body(handle, Some(body));
            if let Some(shape) = shape.filter(|_| self.setup.collides()) {
                self.crowding.inserted(def, shape);
            }
        }
        handle
    }

    fn ground(&mut self) -> Body {
        // SAFETY: the world lives, and the default body is static and at the origin.
        let make = || Body(unsafe { b2CreateBody(self.world.id(), &b2DefaultBodyDef()) });
        *self.ground.get_or_insert_with(make)
    }

    fn set_enabled(&mut self, body: Body, enabled: bool) {
        let (handle, motion) = (body_handle(body.0), body.motion());
        // SAFETY: the body lives.
        unsafe {
            if !enabled {
                self.parked
                    .entry(handle)
                    .or_insert((motion.velocity, motion.spin));
                return b2Body_Disable(body.0);
            }
            b2Body_Enable(body.0);
        }
        if let Some((velocity, spin)) = self.parked.remove(&handle) {
            body.change(Change::Velocity(velocity));
            body.change(Change::Spin(spin));
        }
    }

    fn load_image(&mut self) -> Result<(), EngineError> {
        self.world.restore(&self.image)?;
        contacts::end_removed_pairs(&self.world, &mut self.events);
        Ok(())
    }

    fn check_finite(&self) -> Result<(), EngineError> {
        let is_not_finite = |body: &Body| {
            let Motion {
                center,
                velocity,
                spin,
                ..
            } = body.motion();
            ![center.x, center.y, velocity.x, velocity.y, spin]
                .into_iter()
                .all(f32::is_finite)
        };
        let found = self.living().find(is_not_finite);
        found.map_or(Ok(()), |Body(id)| {
            Err(EngineError::NotFinite(body_handle(id)))
        })
    }
}

fn world_def(setup: &Setup) -> b2WorldDef {
    // SAFETY: it takes nothing and returns a plain value.
    let mut def = unsafe { b2DefaultWorldDef() };
    def.gravity = b2_vec(setup.settings.gravity);
    def.restitutionThreshold = setup.settings.bounce_threshold;
    def.enableSleep = setup.settings.sleep;
    def.contactHertz = setup.settings.contact_hz;
    def.contactDampingRatio = setup.settings.contact_damping;
    def.contactSpeed = setup.settings.push_speed;
    def.enableContinuous = false;
    def.maximumLinearSpeed = NO_SPEED_CAP;
    def.workerCount = setup.threads as i32;
    def
}
