//! Box2D through its C API. A safe wrapper would make creation and removal several times slower.
#![allow(unsafe_code)]

mod bodies;
mod contacts;
mod convert;
mod runtime;

use boxdd_sys::ffi::*;
use physlab_scenarios::engine::{BodyDef, EventKind, Handle, Pose, Profiler};
use physlab_scenarios::{Change, Engine, EngineError, Motion, Touch};

use self::bodies::Body;
use self::convert::{b2_vec, body_handle, pose};
use self::runtime::OwnedWorld;
use crate::build_flags::BuildFlags;
use crate::crowding::CrowdingCheck;
use crate::setup::{STALE, Setup, slot_and_generation};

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
    is_new: bool,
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
            is_new: true,
        })
    }

    /// Names the flags, if any, that this build lacks for Box2D to be at its fastest.
    pub fn build_warning() -> Option<String> {
        BuildFlags::THIS_BUILD.box2d_warning()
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
    def.enableContinuous = false;
    def.maximumLinearSpeed = NO_SPEED_CAP;
    def.workerCount = setup.threads as i32;
    def
}

impl Engine for Box2d {
    fn reserve(&mut self, moving: usize, statics: usize) -> Result<(), EngineError> {
        // Box2D takes its capacities at creation, so an empty world is made again with them.
        if self.is_new {
            let count = |bodies| i32::try_from(bodies).map_err(|_| EngineError::OutOfMemory);
            let mut def = world_def(&self.setup);
            let room = &mut def.capacity;
            (room.dynamicBodyCount, room.staticBodyCount) = (count(moving)?, count(statics)?);
            if self.setup.collides() {
                room.dynamicShapeCount = room.dynamicBodyCount;
                room.staticShapeCount = room.staticBodyCount;
            }
            self.world.replace(&def)?;
        }
        Ok(())
    }

    fn insert(&mut self, def: &BodyDef) -> Result<Handle, EngineError> {
        let body = Body::create(&mut self.world, def, &self.setup)?;
        let handle = body_handle(body.0);
        self.is_new = false;
        if self.setup.observed {
            self.record_body(handle, Some(body));
            if self.setup.collides() {
                self.crowding.inserted(def);
            }
        }
        Ok(handle)
    }

    fn remove(&mut self, handle: Handle) -> Result<(), EngineError> {
        let Body(id) = self.resolve(handle).ok_or(STALE)?;
        // SAFETY: the body lives, and leaves the list at once.
        unsafe { b2DestroyBody(id) };
        if self.setup.observed {
            self.record_body(handle, None);
        }
        Ok(())
    }

    fn contains(&self, handle: Handle) -> bool {
        self.resolve(handle).is_some()
    }

    fn change(&mut self, handle: Handle, change: Change) -> Result<(), EngineError> {
        if self.setup.observed {
            self.crowding.changed(change);
        }
        self.resolve(handle)
            .ok_or(STALE)?
            .change(change, &self.setup)
    }

    fn step(&mut self, _: Option<&mut dyn Profiler>) -> Result<u32, EngineError> {
        if self.setup.observed {
            self.crowding.check()?;
        }
        // SAFETY: the world lives.
        unsafe {
            b2World_Step(
                self.world.id(),
                1.0 / self.setup.settings.hz,
                self.substeps.into(),
            )
        };
        self.check_finite().map(|()| 0)
    }

    fn body(&self, handle: Handle) -> Option<Motion> {
        self.resolve(handle).map(Body::motion)
    }

    fn render_pose(&self, handle: Handle) -> Option<Pose> {
        // SAFETY: the body lives.
        self.resolve(handle)
            .map(|Body(id)| pose(unsafe { b2Body_GetTransform(id) }))
    }

    fn events(&self, visit: &mut dyn FnMut(EventKind, Handle, Handle)) {
        contacts::events(&self.world, visit);
    }

    fn contacts(&self, visit: &mut dyn FnMut(&Touch)) {
        contacts::each(self.living(), |contact| {
            visit(&contact.touch(self.substeps))
        });
    }

    fn contact_count(&self) -> usize {
        let mut count = 0;
        contacts::each(self.living(), |_| count += 1);
        count
    }

    fn penetration(&self) -> f32 {
        let mut deepest = 0f32;
        contacts::each(self.living(), |contact| {
            deepest = deepest.max(contact.overlap())
        });
        deepest
    }

    fn reload(&mut self) -> Result<(), EngineError> {
        let world = self.world.id();
        // SAFETY: the world lives and is between steps, and `image` has the size that is passed.
        let restored = unsafe {
            let size = b2World_Snapshot(world, std::ptr::null_mut(), 0);
            let mut image = vec![0; size.max(0) as usize];
            size > 0
                && b2World_Snapshot(world, image.as_mut_ptr(), size) == size
                && b2World_Restore(world, image.as_ptr(), size)
        };
        restored.then_some(()).ok_or(EngineError::Unsupported(
            "it could not save and load this world",
        ))
    }

    fn memory(&self) -> usize {
        self.world.bytes()
    }
}
