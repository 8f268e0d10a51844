//! Box2D behind the player's trait.

use physlab_scenarios::engine::{
    BodyDef, Compound, EventKind, Handle, JointDef, JointHandle, Motor, Pose, Profiler,
    QueryFilter, Shape, Vec2,
};
use physlab_scenarios::{
    CastHit, Change, Checkpoint, Edit, Engine, EngineError, Feature, Motion, Touch, Walk,
};

use super::bodies::Body;
use super::convert::pose;
use super::joints::Joint;
use super::queries::Sweep;
use super::{Box2d, Stage, contacts, mover, queries, world_def};
use crate::ffi::*;
use crate::setup::STALE;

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
            self.world.replace(&def);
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
