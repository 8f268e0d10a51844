//! Rapier through its public API.

mod bodies;
mod contacts;
mod convert;
mod edits;
mod engine;
mod filter;
mod joints;
mod queries;
mod state;
mod threads;

use std::marker::PhantomData;

use physlab_scenarios::EngineError;
use physlab_scenarios::engine::{BodyDef, Handle, Settings, Shape};
use rapier2d::prelude as rp;

use self::bodies::BodyFactory;
use self::contacts::EventLog;
use self::convert::{body_handle, vector};
use self::edits::Editor;
use self::filter::Hooks;
use self::state::{Pending, SavedState};
use crate::build_flags::BuildFlags;
use crate::crowding::CrowdingCheck;
use crate::setup::Setup;

/// A Rapier world. It cannot tell its own [`memory`](Engine::memory): count that at the allocator.
///
/// With the `rapier-threads` feature, a world of one thread makes the calling thread a `rayon` pool
/// of one, for the rest of its life.
pub struct Rapier {
    world: rp::PhysicsWorld,
    setup: Setup,
    factory: BodyFactory,
    pending: Pending,
    /// The fixed body that stands for the world in joints, once one has needed it.
    ground: Option<rp::RigidBodyHandle>,
    /// Held from a checkpoint to its restoring, when steps report nothing.
    saved: Option<SavedState>,
    /// Until the first step: some body is marked asleep, though its island is not yet.
    has_unsettled_sleepers: bool,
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
        let (hz, damping) = (setup.settings.contact_hz, setup.settings.contact_damping);
        parameters.contact_softness = rp::SpringCoefficients::new(hz, damping);
        parameters.static_contact_softness = rp::SpringCoefficients::new(2.0 * hz, damping);
        parameters.normalized_max_corrective_velocity = setup.settings.push_speed;
        world.physics_pipeline.counters.disable();
        threads::configure(&mut world, setup.threads)?;
        // Its first step sets up the islands, after which those marked asleep by then could not sleep.
        world.step();
        Ok(Self {
            world,
            setup,
            factory: BodyFactory::new(setup, substeps),
            pending: Pending::default(),
            ground: None,
            saved: None,
            has_unsettled_sleepers: false,
            events: EventLog::default(),
            crowding: CrowdingCheck::default(),
            not_send: PhantomData,
        })
    }

    /// Names the flags, if any, that this build lacks for Rapier to be at its fastest.
    pub fn build_warning() -> Option<String> {
        BuildFlags::THIS_BUILD.rapier_warning()
    }

    fn inserted(
        &mut self,
        body: rp::RigidBodyHandle,
        def: &BodyDef,
        shape: Option<&Shape>,
    ) -> Handle {
        if let Some(shape) = shape.filter(|_| self.setup.observed && self.setup.collides()) {
            self.crowding.inserted(def, shape);
        }
        if let Some(unindexed) = &mut self.pending.unindexed {
            unindexed.push(body);
        }
        let Settings {
            sleep, sleep_speed, ..
        } = self.setup.settings;
        if sleep && sleep_speed != Settings::default().sleep_speed {
            // Rapier holds half of a body's speed against this.
            self.world.bodies[body]
                .activation_mut()
                .normalized_linear_threshold = 0.5 * sleep_speed;
        }
        if !def.enabled {
            self.editor(body).set_enabled(false);
        }
        body_handle(body)
    }

    fn editor(&mut self, body: rp::RigidBodyHandle) -> Editor<'_> {
        Editor {
            world: &mut self.world,
            factory: &mut self.factory,
            body,
        }
    }

    fn break_joints(&mut self) {
        let Pending {
            breakable, broken, ..
        } = &mut self.pending;
        broken.clear();
        breakable.retain(|&(joint, most_force, most_torque)| {
            let Some((force, torque)) = joints::load(&self.world, joint) else {
                return false;
            };
            let breaks = force.length() > most_force || torque.abs() > most_torque;
            broken.extend(breaks.then_some(joint));
            !breaks
        });
        for &joint in &*broken {
            joints::remove(&mut self.world, joint);
        }
    }

    fn is_reporting(&self) -> bool {
        self.setup.observed && self.saved.is_none()
    }

    fn step_world(&mut self) -> Result<(), EngineError> {
        if self.is_reporting() {
            self.crowding.check()?;
            self.world.step_with_events(&Hooks, &self.events);
        } else {
            self.world.step_with_events(&Hooks, &());
        }
        if self.has_unsettled_sleepers && self.saved.is_none() {
            // Those in one island with an awake body are stepped, and so are awake.
            for body in self.world.islands.active_bodies() {
                if self.world.bodies[body].is_sleeping() {
                    self.world.bodies[body].wake_up(true);
                }
            }
            self.has_unsettled_sleepers = false;
        }
        self.pending.unindexed.iter_mut().for_each(Vec::clear);
        match self.world.quarantine().bodies().first() {
            Some(&body) => Err(EngineError::NotFinite(body_handle(body))),
            None => Ok(()),
        }
    }
}
