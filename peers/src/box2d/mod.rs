//! Box2D through its C API. A safe wrapper would make creation and removal several times slower.
#![allow(unsafe_code)]

mod bodies;
mod contacts;
mod convert;
mod edits;
mod joints;
mod mover;
mod queries;
mod runtime;
mod shapes;

use std::collections::HashMap;

use boxdd_sys::ffi::*;
use physlab_scenarios::engine::{
    BodyDef, BodyKind, Compound, EventKind, Handle, JointDef, JointHandle, Motor, Pose, Profiler,
    QueryFilter, Shape, Vec2,
};
use physlab_scenarios::{
    CastHit, Change, Checkpoint, Edit, Engine, EngineError, Feature, Motion, Touch, Walk,
};

use self::bodies::{Body, BodyFactory};
use self::convert::{b2_vec, body_handle, pose};
use self::joints::Joint;
use self::queries::Sweep;
use self::runtime::OwnedWorld;
use crate::build_flags::BuildFlags;
use crate::crowding::CrowdingCheck;
use crate::events::Events;
use crate::setup::{STALE, Setup, Walkers, slot_and_generation};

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
    parked: HashMap<Handle, (Vec2, f32)>,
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
            parked: HashMap::new(),
            has_new_material: false,
            broken: Vec::new(),
            walkers: Walkers::default(),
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

impl Engine for Box2d {
    fn supports(&self, feature: Feature) -> bool {
        self.setup.supports(feature)
    }

    fn enable_continuous(&mut self) -> Result<(), EngineError> {
        // SAFETY: the world lives.
        unsafe { b2World_EnableContinuous(self.world.id(), true) };
        Ok(())
    }

    fn reserve(&mut self, moving: usize, statics: usize) -> Result<(), EngineError> {
        // Box2D takes its capacities at creation, so an empty world is made again with them.
        if self.stage == Stage::Empty {
            let count = |bodies| i32::try_from(bodies).map_err(|_| EngineError::OutOfMemory);
            let mut def = world_def(&self.setup);
            let room = &mut def.capacity;
            (room.dynamicBodyCount, room.staticBodyCount) = (count(moving)?, count(statics)?);
            if self.setup.collides() {
                room.dynamicShapeCount = room.dynamicBodyCount;
                room.staticShapeCount = room.staticBodyCount;
            }
            // SAFETY: the world lives.
            def.enableContinuous = unsafe { b2World_IsContinuousEnabled(self.world.id()) };
            self.world.replace(&def)?;
        }
        Ok(())
    }

    fn finish_setup(&mut self) -> Result<(), EngineError> {
        // SAFETY: the world lives. A tree built at once is better than one grown shape by shape.
        unsafe { b2World_RebuildStaticTree(self.world.id()) };
        Ok(())
    }

    fn insert(&mut self, def: &BodyDef) -> Result<Handle, EngineError> {
        let body = self.factory().plain(def)?;
        Ok(self.inserted(body, def, Some(&def.shape)))
    }

    fn insert_compound(
        &mut self,
        def: &BodyDef,
        compound: &Compound,
    ) -> Result<Handle, EngineError> {
        let body = self.factory().compound(def, compound)?;
        let first = compound.pieces().first();
        Ok(self.inserted(body, def, first.map(|piece| &piece.shape)))
    }

    fn remove(&mut self, handle: Handle) -> Result<(), EngineError> {
        let Body(id) = self.resolve(handle).ok_or(STALE)?;
        // SAFETY: the body lives, and leaves the list at once.
        unsafe { b2DestroyBody(id) };
        if !self.parked.is_empty() {
            self.parked.remove(&handle);
        }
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
        match (self.parked.get_mut(&handle), change) {
            (Some(parked), Change::Velocity(velocity)) => parked.0 = velocity,
            (Some(parked), Change::Spin(spin)) => parked.1 = spin,
            _ => self.resolve(handle).ok_or(STALE)?.change(change),
        }
        Ok(())
    }

    fn edit(&mut self, handle: Handle, edit: Edit) -> Result<(), EngineError> {
        let body = self.resolve(handle).ok_or(STALE)?;
        let mut set = |field, value| self.has_new_material |= body.set_material(field, value);
        match edit {
            Edit::Friction(value) => set(|it| &mut it.friction, value),
            Edit::Restitution(value) => set(|it| &mut it.restitution, value),
            Edit::SurfaceSpeed(value) => set(|it| &mut it.tangentSpeed, value),
            Edit::RollingResistance(value) => set(|it| &mut it.rollingResistance, value),
            Edit::Shape(shape) => self.factory().set_shape(body, shape)?,
            Edit::Shapes(compound) => self.factory().set_shapes(body, compound)?,
            Edit::Kind(def) => body.set_kind(def)?,
            Edit::Enabled(enabled) => self.set_enabled(body, enabled),
            // SAFETY: the body lives.
            Edit::Awake(awake) => unsafe {
                b2Body_SetAwake(body.0, awake || !self.setup.settings.sleep)
            },
            // SAFETY: the body lives.
            Edit::GravityScale(scale) => unsafe {
                if b2Body_GetGravityScale(body.0) != scale {
                    b2Body_SetGravityScale(body.0, scale);
                    b2Body_SetAwake(body.0, true);
                }
            },
        }
        Ok(())
    }

    fn walk(&mut self, handle: Handle, walk: Walk) -> Result<(), EngineError> {
        let (body, hz) = (self.resolve(handle).ok_or(STALE)?, self.setup.settings.hz);
        let end = mover::walk(&self.world, body, walk, 1.0 / hz)?;
        self.walkers
            .next
            .push((handle, (end - body.motion().pose.position) * hz));
        Ok(())
    }

    fn step(&mut self, _: Option<&mut dyn Profiler>) -> Result<u32, EngineError> {
        if self.setup.observed {
            self.crowding.check()?;
        }
        if self.stage != Stage::Ahead {
            for (body, velocity) in self.walkers.take_turn() {
                self.resolve(body)
                    .inspect(|body| body.change(Change::Velocity(velocity)));
            }
        }
        // SAFETY: the world lives.
        unsafe {
            let (id, reuse) = (
                self.world.id(),
                b2World_GetContactRecycleDistance(self.world.id()),
            );
            b2World_SetContactRecycleDistance(id, if self.has_new_material { 0.0 } else { reuse });
            b2World_Step(id, 1.0 / self.setup.settings.hz, self.substeps.into());
            b2World_SetContactRecycleDistance(id, reuse);
        }
        let broken = Joint::break_overloaded(&mut self.world);
        if self.stage != Stage::Ahead {
            (self.stage, self.broken, self.has_new_material) = (Stage::Running, broken, false);
            if self.setup.observed {
                contacts::collect_events(&self.world, &mut self.events);
            }
        }
        self.check_finite().map(|()| 0)
    }

    fn body(&self, handle: Handle) -> Option<Motion> {
        let mut motion = self.resolve(handle)?.motion();
        if let Some(&parked) = self.parked.get(&handle) {
            (motion.velocity, motion.spin) = parked;
        }
        Some(motion)
    }

    fn render_pose(&self, handle: Handle) -> Option<Pose> {
        // SAFETY: the body lives.
        self.resolve(handle)
            .map(|Body(id)| pose(unsafe { b2Body_GetTransform(id) }))
    }

    fn events(&self, visit: &mut dyn FnMut(EventKind, Handle, Handle)) {
        self.events.merged.visit(visit);
    }

    fn contacts(&self, visit: &mut dyn FnMut(&Touch)) {
        contacts::each(self.living(), |contact| {
            visit(&contact.touch(self.substeps))
        });
    }

    fn penetration(&self) -> f32 {
        let mut deepest = 0f32;
        contacts::each(self.living(), |contact| {
            deepest = deepest.max(contact.overlap())
        });
        deepest
    }

    fn cast(&self, from: Vec2, to: Vec2, radius: f32, filter: QueryFilter) -> Option<f32> {
        self.cast_in_detail(from, to, radius, filter, false)
            .map(|hit| hit.fraction)
    }

    fn cast_in_detail(
        &self,
        from: Vec2,
        to: Vec2,
        radius: f32,
        filter: QueryFilter,
        all: bool,
    ) -> Option<CastHit> {
        let cast = if all { queries::all } else { queries::nearest };
        cast(&self.world, Sweep::circle(from, to - from, radius), filter)
    }

    fn impacts(&self, visit: &mut dyn FnMut(Handle, Handle, f32)) {
        self.events.merged.visit_impacts(visit);
    }

    fn overlap(&self, shape: &Shape, pose: Pose, filter: QueryFilter) -> usize {
        queries::overlap(&self.world, shape, pose, filter)
    }

    fn insert_joint(
        &mut self,
        a: Option<Handle>,
        b: Handle,
        def: &JointDef,
    ) -> Result<JointHandle, EngineError> {
        let a = match a {
            Some(a) => self.resolve(a).ok_or(STALE)?,
            None => self.ground(),
        };
        let b = self.resolve(b).ok_or(STALE)?;
        Joint::create(&mut self.world, [a, b], def).map(Joint::handle)
    }

    fn remove_joint(&mut self, joint: JointHandle) -> Result<(), EngineError> {
        Joint::resolve(&self.world, joint)
            .map(Joint::destroy)
            .ok_or(STALE)
    }

    fn contains_joint(&self, joint: JointHandle) -> bool {
        Joint::resolve(&self.world, joint).is_some()
    }

    fn set_motor(&mut self, joint: JointHandle, motor: Motor) -> Result<(), EngineError> {
        Joint::resolve(&self.world, joint)
            .ok_or(STALE)?
            .set_motor(motor)
    }

    fn aim(&mut self, joint: JointHandle, target: Vec2) -> Result<(), EngineError> {
        Joint::resolve(&self.world, joint)
            .map(|joint| joint.aim(target))
            .ok_or(STALE)
    }

    fn broken_joints(&self, visit: &mut dyn FnMut(JointHandle)) {
        self.broken.iter().copied().for_each(visit);
    }

    fn joint_force(&self, joint: JointHandle) -> Option<Vec2> {
        Joint::resolve(&self.world, joint).map(Joint::force)
    }

    fn reload(&mut self) -> Result<(), EngineError> {
        self.world.save(&mut self.image)?;
        self.load_image()
    }

    fn checkpoint(&mut self, _: &mut Checkpoint) -> Result<(), EngineError> {
        self.stage = Stage::Ahead;
        self.world.save(&mut self.image)
    }

    fn restore(&mut self, _: &Checkpoint) -> Result<(), EngineError> {
        self.stage = Stage::Running;
        self.load_image()
    }

    fn memory(&self) -> usize {
        self.world.bytes()
    }
}
