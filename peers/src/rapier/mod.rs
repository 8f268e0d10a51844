//! Rapier through its public API.

mod bodies;
mod contacts;
mod convert;
mod threads;

use std::marker::PhantomData;

use physlab_scenarios::engine::{BodyDef, EventKind, Handle, Pose, Profiler};
use physlab_scenarios::{Change, Engine, EngineError, Motion, Touch};
use rapier2d::prelude as rp;

use self::bodies::BodyFactory;
use self::contacts::EventLog;
use self::convert::{body_handle, collider_handle, pose, rp_handle, rp_rotation, vec2, vector};
use crate::build_flags::BuildFlags;
use crate::crowding::CrowdingCheck;
use crate::setup::{IDS_DIFFER, STALE, Setup, UNKNOWN_CHANGE};

/// A Rapier world. It cannot tell its own [`memory`](Engine::memory): count that at the allocator.
///
/// With the `rapier-threads` feature, a world of one thread makes the calling thread a `rayon` pool
/// of one, for the rest of its life.
pub struct Rapier {
    world: rp::PhysicsWorld,
    setup: Setup,
    factory: BodyFactory,
    /// The bodies with a force on them, which Rapier would go on applying in later steps.
    pushed: Vec<rp::RigidBodyHandle>,
    events: EventLog,
    crowding: CrowdingCheck,
    /// Its thread count holds only on the thread that made it.
    not_send: PhantomData<*const ()>,
}

impl Rapier {
    /// An empty world, or [`EngineError::Unsupported`] with what Rapier cannot express.
    pub fn new(setup: Setup) -> Result<Self, EngineError> {
        let substeps = setup.substeps()?;
        let mut world = rp::PhysicsWorld::new();
        world.gravity = vector(setup.settings.gravity);
        let parameters = &mut world.integration_parameters;
        parameters.dt = 1.0 / setup.settings.hz;
        parameters.num_solver_iterations = substeps.into();
        parameters.normalized_prediction_distance = setup.settings.contact_margin;
        parameters.normalized_max_linear_velocity = f32::MAX;
        parameters.max_ccd_substeps = 0;
        world.physics_pipeline.counters.disable();
        threads::configure(&mut world, setup.threads)?;
        Ok(Self {
            world,
            setup,
            factory: BodyFactory::new(setup, substeps),
            pushed: Vec::new(),
            events: EventLog::default(),
            crowding: CrowdingCheck::default(),
            not_send: PhantomData,
        })
    }

    /// Names the flags, if any, that this build lacks for Rapier to be at its fastest.
    pub fn build_warning() -> Option<String> {
        BuildFlags::THIS_BUILD.rapier_warning()
    }
}

fn set_mass(body: &mut rp::RigidBody, colliders: &mut rp::ColliderSet, mass: f32) {
    let mut properties = body.mass_properties().local_mprops;
    properties.set_mass(mass, true);
    match body.colliders().first() {
        Some(&collider) => colliders[collider].set_mass_properties(properties),
        None => body.set_additional_mass_properties(properties, true),
    }
    // Otherwise an impulse before the next step would meet the old mass.
    body.recompute_mass_properties_from_colliders(colliders);
}

impl Engine for Rapier {
    fn reserve(&mut self, moving: usize, statics: usize) -> Result<(), EngineError> {
        if self.world.bodies.is_empty() {
            self.world.bodies = rp::RigidBodySet::with_capacity(moving + statics);
            if self.setup.collides() {
                self.world.colliders = rp::ColliderSet::with_capacity(moving + statics);
            }
        }
        Ok(())
    }

    fn insert(&mut self, def: &BodyDef) -> Result<Handle, EngineError> {
        if !self.setup.collides() {
            let mut body = self.factory.body(def).build();
            body.recompute_mass_properties_from_colliders(&self.world.colliders);
            return Ok(body_handle(self.world.insert_body(body)));
        }
        if self.setup.observed {
            self.crowding.inserted(def);
        }
        let (body, collider) = self
            .world
            .insert(self.factory.body(def), self.factory.collider(def)?);
        let handle = body_handle(body);
        (collider_handle(collider) == handle)
            .then_some(handle)
            .ok_or(IDS_DIFFER)
    }

    fn remove(&mut self, handle: Handle) -> Result<(), EngineError> {
        self.world
            .remove_body(rp_handle(handle))
            .map(drop)
            .ok_or(STALE)
    }

    fn contains(&self, handle: Handle) -> bool {
        self.world.bodies.contains(rp_handle(handle))
    }

    fn change(&mut self, handle: Handle, change: Change) -> Result<(), EngineError> {
        if self.setup.observed {
            self.crowding.changed(change);
        }
        let colliders = &mut self.world.colliders;
        let body = self.world.bodies.get_mut(rp_handle(handle)).ok_or(STALE)?;
        match change {
            Change::Force { force, torque } => {
                body.add_force(vector(force), true);
                body.add_torque(torque, true);
                self.pushed.push(rp_handle(handle));
            }
            Change::Impulse { impulse, angular } => {
                body.apply_impulse(vector(impulse), true);
                body.apply_torque_impulse(angular, true);
            }
            Change::Pose { position, rotation } => {
                let position = position.map_or(body.translation(), vector);
                let rotation = rotation.map_or(*body.rotation(), rp_rotation);
                body.set_position(rp::Pose::from_parts(position, rotation), true);
            }
            Change::Velocity(velocity) => body.set_linvel(vector(velocity), true),
            Change::Spin(spin) => body.set_angvel(spin, true),
            Change::Mass(mass) if body.is_dynamic() => {
                set_mass(body, colliders, mass);
                body.wake_up(true);
            }
            Change::Mass(_) => {}
            Change::Filter { layer, mask } => {
                if let Some(&collider) = body.colliders().first() {
                    let mut groups = colliders[collider].collision_groups();
                    groups.memberships =
                        layer.map_or(groups.memberships, rp::Group::from_bits_retain);
                    groups.filter = mask.map_or(groups.filter, rp::Group::from_bits_retain);
                    colliders[collider].set_collision_groups(groups);
                }
            }
            _ => return Err(UNKNOWN_CHANGE),
        }
        Ok(())
    }

    fn step(&mut self, _: Option<&mut dyn Profiler>) -> Result<u32, EngineError> {
        if self.setup.observed {
            self.crowding.check()?;
            self.events.lock().last_step.clear();
            self.world.step_with_events(&(), &self.events);
        } else {
            self.world.step();
        }
        for handle in self.pushed.drain(..) {
            if let Some(body) = self.world.bodies.get_mut(handle) {
                body.reset_forces(false);
                body.reset_torques(false);
            }
        }
        match self.world.quarantine().bodies().first() {
            Some(&body) => Err(EngineError::NotFinite(body_handle(body))),
            None => Ok(0),
        }
    }

    fn body(&self, handle: Handle) -> Option<Motion> {
        let body = self.world.bodies.get(rp_handle(handle))?;
        let properties = body.mass_properties().local_mprops;
        let if_dynamic = |value| if body.is_dynamic() { value } else { 0.0 };
        Some(Motion {
            pose: pose(body.position()),
            center: vec2(*body.position() * properties.local_com),
            velocity: vec2(body.linvel()),
            spin: body.angvel(),
            mass: if_dynamic(properties.mass()),
            inertia: if_dynamic(properties.principal_inertia()),
            awake: !body.is_fixed() && !body.is_sleeping(),
        })
    }

    fn render_pose(&self, handle: Handle) -> Option<Pose> {
        self.world
            .bodies
            .get(rp_handle(handle))
            .map(|body| pose(body.position()))
    }

    fn events(&self, visit: &mut dyn FnMut(EventKind, Handle, Handle)) {
        self.events
            .lock()
            .last_step
            .iter()
            .for_each(|&(kind, a, b)| visit(kind, a, b));
    }

    fn contacts(&self, visit: &mut dyn FnMut(&Touch)) {
        let touches =
            contacts::touching(&self.world).filter_map(|pair| contacts::touch(&self.world, pair));
        touches.for_each(|touch| visit(&touch));
    }

    fn contact_count(&self) -> usize {
        contacts::touching(&self.world).count()
    }

    fn penetration(&self) -> f32 {
        contacts::touching(&self.world)
            .map(|pair| contacts::overlap(&self.world, pair))
            .fold(0.0, f32::max)
    }

    fn reload(&mut self) -> Result<(), EngineError> {
        Err(EngineError::Unsupported(
            "it is built without the `serde` support that it needs to save a world",
        ))
    }
}
