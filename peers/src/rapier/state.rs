//! A checkpoint of a Rapier world: a clone of every part that outlives a step.

use physlab_scenarios::engine::JointHandle;
use rapier2d::prelude as rp;

use crate::setup::Walkers;

/// What the adapter still has to do for some bodies and joints.
#[derive(Clone, Default)]
pub(super) struct Pending {
    /// The bodies with a force on them, which Rapier would go on applying in later steps.
    pub pushed: Vec<rp::RigidBodyHandle>,
    /// In a world with queries: the bodies that were made or moved since its tree last saw them.
    pub unindexed: Option<Vec<rp::RigidBodyHandle>>,
    /// The joints that can break, each with the most force and torque that it bears.
    pub breakable: Vec<(JointHandle, f32, f32)>,
    pub broken: Vec<JointHandle>,
    pub walkers: Walkers,
    pub targets: Vec<JointHandle>,
    /// Rapier reads no material for a contact that it reuses, so the next step must reuse none.
    pub has_new_material: bool,
}

pub(super) struct SavedState {
    islands: rp::IslandManager,
    broad_phase: rp::BroadPhaseBvh,
    narrow_phase: rp::NarrowPhase,
    bodies: rp::RigidBodySet,
    colliders: rp::ColliderSet,
    joints: rp::ImpulseJointSet,
    ccd_solver: rp::CCDSolver,
    pending: Pending,
}

impl SavedState {
    pub fn of(world: &rp::PhysicsWorld, pending: &Pending) -> Self {
        Self {
            islands: world.islands.clone(),
            broad_phase: world.broad_phase.clone(),
            narrow_phase: world.narrow_phase.clone(),
            bodies: world.bodies.clone(),
            colliders: world.colliders.clone(),
            joints: world.impulse_joints.clone(),
            ccd_solver: world.ccd_solver.clone(),
            pending: pending.clone(),
        }
    }

    pub fn restore(self, world: &mut rp::PhysicsWorld, pending: &mut Pending) {
        world.islands = self.islands;
        world.broad_phase = self.broad_phase;
        world.narrow_phase = self.narrow_phase;
        world.bodies = self.bodies;
        world.colliders = self.colliders;
        world.impulse_joints = self.joints;
        world.ccd_solver = self.ccd_solver;
        *pending = self.pending;
    }
}
