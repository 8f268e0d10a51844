//! physlab's own engine behind the player's trait.

#[allow(unused_imports, reason = "a build may lack the methods that name some")]
use physlab_engine::{
    BodyDef, BodyError, Checkpoint, CheckpointError, Compound, EventKind, Filter, Handle, JointDef,
    JointError, JointHandle, Motor, Pose, Profiler, QueryFilter, SetupError, Shape, SnapshotError,
    StepError, Vec2, World,
};

#[allow(unused_imports, reason = "likewise")]
use crate::adapter::{CastHit, Edit, Walk};
use crate::adapter::{Change, Engine, EngineError, Feature, Features, Motion, Touch, TouchPoint};

impl From<BodyError> for EngineError {
    fn from(error: BodyError) -> Self {
        match error {
            BodyError::Full => Self::Full,
            BodyError::OutOfMemory => Self::OutOfMemory,
            BodyError::Stale => Self::Rejected("a living body's handle did not resolve"),
            _ => Self::Rejected("a value is outside the engine's range"),
        }
    }
}

impl From<JointError> for EngineError {
    fn from(error: JointError) -> Self {
        match error {
            JointError::Full => Self::Full,
            JointError::OutOfMemory => Self::OutOfMemory,
            JointError::Stale | JointError::StaleBody => {
                Self::Rejected("a living handle did not resolve")
            }
            _ => Self::Rejected("a joint's value is outside the engine's range"),
        }
    }
}

impl From<CheckpointError> for EngineError {
    fn from(error: CheckpointError) -> Self {
        match error {
            CheckpointError::OutOfMemory => Self::OutOfMemory,
            _ => Self::Rejected("the world's own checkpoint was not restored"),
        }
    }
}

impl From<StepError> for EngineError {
    fn from(error: StepError) -> Self {
        match error {
            StepError::NotFinite { body, .. } => Self::NotFinite(body),
            StepError::TooCrowded => Self::TooCrowded,
            StepError::OutOfMemory => Self::OutOfMemory,
            _ => Self::Rejected("the step failed"),
        }
    }
}

impl Engine for World {
    #[inline]
    fn insert(&mut self, body: &BodyDef) -> Result<Handle, EngineError> {
        Ok(World::insert(self, body)?)
    }

    #[inline]
    fn remove(&mut self, body: Handle) -> Result<(), EngineError> {
        Ok(World::remove(self, body)?)
    }

    #[inline]
    fn contains(&self, body: Handle) -> bool {
        World::contains(self, body)
    }

    fn change(&mut self, body: Handle, change: Change) -> Result<(), EngineError> {
        let state = |world: &World| world.body(body).ok_or(BodyError::Stale);
        let done = match change {
            Change::Force { force, torque } => self.apply_force(body, force, torque),
            Change::Impulse { impulse, angular } => self.apply_impulse(body, impulse, angular),
            Change::Pose { position, rotation } => {
                let old = state(self)?.pose;
                let position = position.unwrap_or(old.position);
                let rotation = rotation.unwrap_or(old.rotation);
                self.set_pose(body, Pose { position, rotation })
            }
            Change::Velocity(velocity) => self.set_velocity(body, velocity),
            Change::Spin(spin) => self.set_spin(body, spin),
            Change::Mass(mass) => self.set_mass(body, mass),
            Change::Filter { layer, mask } => {
                let old = state(self)?.filter;
                let layer = layer.unwrap_or(old.layer);
                let mask = mask.unwrap_or(old.mask);
                self.set_filter(body, Filter { layer, mask })
            }
        };
        done.map_err(|error| match error {
            BodyError::NotFinite => EngineError::NotFinite(body),
            other => other.into(),
        })
    }

    #[inline]
    fn step(&mut self, profiler: Option<&mut dyn Profiler>) -> Result<u32, EngineError> {
        let report = match profiler {
            Some(profiler) => self.step_profiled(profiler),
            None => World::step(self),
        };
        Ok(report?.refused_contacts)
    }

    #[inline]
    fn body(&self, body: Handle) -> Option<Motion> {
        World::body(self, body).map(|state| Motion {
            pose: state.pose,
            center: state.center,
            velocity: state.velocity,
            spin: state.spin,
            mass: state.mass,
            inertia: state.inertia,
            awake: state.awake,
        })
    }

    fn events(&self, visit: &mut dyn FnMut(EventKind, Handle, Handle)) {
        for event in World::events(self) {
            visit(event.kind, event.a, event.b);
        }
    }

    fn contacts(&self, visit: &mut dyn FnMut(&Touch)) {
        for contact in World::contacts(self) {
            let point = |index: usize| {
                contact.points().get(index).map(|point| TouchPoint {
                    position: point.position,
                    separation: point.separation,
                    impulse: point.impulse,
                })
            };
            visit(&Touch {
                a: contact.a,
                b: contact.b,
                normal: contact.normal,
                friction_impulse: contact.friction_impulse,
                points: [point(0), point(1)],
            });
        }
    }

    fn reserve(&mut self, moving: usize, statics: usize) -> Result<(), EngineError> {
        match World::reserve(self, moving, statics) {
            // A fixed pool refuses its surplus bodies one by one, and each is counted then.
            Ok(()) | Err(BodyError::Full) => Ok(()),
            Err(error) => Err(error.into()),
        }
    }

    fn finish_setup(&mut self) -> Result<(), EngineError> {
        self.prepare_ground();
        Ok(())
    }

    #[inline]
    fn render_pose(&self, body: Handle) -> Option<Pose> {
        self.interpolated_pose(body, 0.5)
    }

    #[cfg(feature = "snapshots")]
    fn reload(&mut self) -> Result<(), EngineError> {
        // `map_err` would put one more copy of the world on a microcontroller's stack.
        match self.load_like(&self.save()) {
            Ok(ref mut loaded) => core::mem::swap(self, loaded),
            Err(SnapshotError::Setup(SetupError::OutOfMemory)) => {
                return Err(EngineError::OutOfMemory);
            }
            Err(_) => {
                return Err(EngineError::Rejected(
                    "the world's own snapshot did not load",
                ));
            }
        }
        Ok(())
    }

    fn contact_count(&self) -> usize {
        World::contact_count(self)
    }

    fn penetration(&self) -> f32 {
        World::penetration(self)
    }

    fn memory(&self) -> usize {
        World::memory(self)
    }

    #[inline]
    fn supports(&self, feature: Feature) -> bool {
        Features::BUILT.contains(feature)
    }

    #[inline]
    #[cfg(feature = "compounds")]
    fn insert_compound(
        &mut self,
        body: &BodyDef,
        shapes: &Compound,
    ) -> Result<Handle, EngineError> {
        Ok(World::insert_compound(self, body, shapes)?)
    }

    #[cfg(feature = "continuous")]
    fn enable_continuous(&mut self) -> Result<(), EngineError> {
        self.set_continuous(true)
            .map_err(|_| EngineError::OutOfMemory)
    }

    #[cfg(feature = "continuous")]
    fn disable_continuous(&mut self) {
        // Only switching it on takes memory, and so can fail.
        _ = self.set_continuous(false);
    }

    #[cfg(feature = "queries")]
    fn expect_queries(&mut self, count: usize) {
        World::expect_queries(self, count);
    }

    #[inline]
    #[cfg(feature = "queries")]
    fn overlap(&self, shape: &Shape, pose: Pose, filter: QueryFilter) -> usize {
        World::overlap(self, shape, pose, filter, &mut [])
    }

    #[cfg(feature = "joints")]
    fn insert_joint(
        &mut self,
        a: Option<Handle>,
        b: Handle,
        joint: &JointDef,
    ) -> Result<JointHandle, EngineError> {
        Ok(World::insert_joint(self, a, b, joint)?)
    }

    #[cfg(feature = "joints")]
    fn remove_joint(&mut self, joint: JointHandle) -> Result<(), EngineError> {
        Ok(World::remove_joint(self, joint)?)
    }

    #[cfg(feature = "joints")]
    fn contains_joint(&self, joint: JointHandle) -> bool {
        World::contains_joint(self, joint)
    }

    #[cfg(feature = "joints")]
    fn set_motor(&mut self, joint: JointHandle, motor: Motor) -> Result<(), EngineError> {
        Ok(self.set_joint_motor(joint, Some(motor))?)
    }

    #[cfg(feature = "joints")]
    fn joint_force(&self, joint: JointHandle) -> Option<Vec2> {
        self.joint(joint).map(|state| state.force)
    }

    #[cfg(feature = "rollback")]
    fn checkpoint(&mut self, into: &mut Checkpoint) -> Result<(), EngineError> {
        Ok(World::checkpoint(self, into)?)
    }

    #[cfg(feature = "rollback")]
    fn restore(&mut self, from: &Checkpoint) -> Result<(), EngineError> {
        Ok(World::restore(self, from)?)
    }

    #[cfg(feature = "edits")]
    fn edit(&mut self, body: Handle, edit: Edit) -> Result<(), EngineError> {
        let done = match edit {
            Edit::Shape(shape) => self.set_shape(body, shape),
            #[cfg(feature = "compounds")]
            Edit::Shapes(shapes) => self.set_compound(body, shapes),
            #[cfg(not(feature = "compounds"))]
            Edit::Shapes(_) => Err(BodyError::OutOfRange),
            Edit::Kind(def) => (self.set_kind(body, def.kind, def.mass))
                .and_then(|()| self.set_damping(body, def.linear_damping, def.angular_damping))
                .and_then(|()| self.set_gravity_scale(body, def.gravity_scale)),
            Edit::Enabled(enabled) => self.set_enabled(body, enabled),
            Edit::Awake(awake) => self.set_awake(body, awake),
            Edit::GravityScale(scale) => self.set_gravity_scale(body, scale),
            Edit::Friction(friction) => self.set_material(body, friction, None),
            Edit::Restitution(restitution) => self.set_material(body, None, restitution),
            Edit::SurfaceSpeed(speed) => self.set_surface(body, speed, None),
            Edit::RollingResistance(resistance) => self.set_surface(body, None, resistance),
        };
        done.map_err(|error| match (error, edit) {
            (
                BodyError::NoMass | BodyError::OutOfRange,
                Edit::Shape(_) | Edit::Shapes(_) | Edit::Kind(_),
            ) => EngineError::Rejected(
                "a `Set` would leave a dynamic body with a chain, or with no mass",
            ),
            _ => error.into(),
        })
    }

    #[cfg(feature = "walking")]
    fn walk(&mut self, body: Handle, walk: Walk) -> Result<(), EngineError> {
        let Walk {
            velocity,
            max_slope,
            step_height,
        } = walk;
        let walker = physlab_engine::Walker {
            max_slope,
            step_height,
            ..Default::default()
        };
        World::walk(self, body, velocity, &walker)?;
        Ok(())
    }

    #[inline]
    #[cfg(feature = "queries")]
    fn cast_in_detail(
        &self,
        from: Vec2,
        to: Vec2,
        radius: f32,
        filter: QueryFilter,
        all: bool,
    ) -> Option<CastHit> {
        let start = Pose {
            position: from,
            ..Pose::default()
        };
        let mut nearest = [None];
        // A circle too small to be a shape is a ray.
        let bodies = match (Shape::circle(radius), all) {
            (Ok(circle), true) => self.cast_shape_all(&circle, start, to, filter, &mut nearest),
            (Err(_), true) => self.cast_ray_all(from, to, filter, &mut nearest),
            (circle, false) => {
                nearest[0] = match circle {
                    Ok(circle) => self.cast_shape(&circle, start, to, filter),
                    Err(_) => self.cast_ray(from, to, filter),
                };
                1
            }
        };
        nearest[0].map(|hit| CastHit {
            fraction: hit.fraction,
            normal: hit.normal,
            bodies: bodies as u32,
        })
    }

    #[cfg(feature = "impacts")]
    fn impacts(&self, visit: &mut dyn FnMut(Handle, Handle, f32)) {
        for event in World::events(self) {
            if event.kind == EventKind::TouchBegin {
                visit(event.a, event.b, event.impact.speed);
            }
        }
    }

    #[cfg(feature = "joints")]
    fn aim(&mut self, joint: JointHandle, target: Vec2) -> Result<(), EngineError> {
        Ok(self.set_joint_target(joint, target)?)
    }

    #[cfg(feature = "joints")]
    fn broken_joints(&self, visit: &mut dyn FnMut(JointHandle)) {
        World::broken_joints(self)
            .iter()
            .for_each(|broken| visit(broken.joint));
    }

    #[cfg(feature = "joints")]
    fn disable_exact_joints(&mut self) {
        self.set_exact_joints(false);
    }
}
