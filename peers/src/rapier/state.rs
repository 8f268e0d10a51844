//! A checkpoint of a Rapier world: a clone of every part that outlives a step.

use rapier2d::prelude as rp;

use super::Rapier;

pub(super) struct SavedState {
    islands: rp::IslandManager,
    broad_phase: rp::BroadPhaseBvh,
    narrow_phase: rp::NarrowPhase,
    bodies: rp::RigidBodySet,
    colliders: rp::ColliderSet,
    joints: rp::ImpulseJointSet,
    ccd_solver: rp::CCDSolver,
    pushed: Vec<rp::RigidBodyHandle>,
    unindexed: Option<Vec<rp::RigidBodyHandle>>,
}

impl SavedState {
    pub fn of(rapier: &Rapier) -> Self {
        let world = &rapier.world;
        Self {
            islands: world.islands.clone(),
            broad_phase: world.broad_phase.clone(),
            narrow_phase: world.narrow_phase.clone(),
            bodies: world.bodies.clone(),
            colliders: world.colliders.clone(),
            joints: world.impulse_joints.clone(),
            ccd_solver: world.ccd_solver.clone(),
            pushed: rapier.pushed.clone(),
            unindexed: rapier.unindexed.clone(),
        }
    }

    pub fn restore(self, rapier: &mut Rapier) {
        let world = &mut rapier.world;
        world.islands = self.islands;
        world.broad_phase = self.broad_phase;
        world.narrow_phase = self.narrow_phase;
        world.bodies = self.bodies;
        world.colliders = self.colliders;
        world.impulse_joints = self.joints;
        world.ccd_solver = self.ccd_solver;
        (rapier.pushed, rapier.unindexed) = (self.pushed, self.unindexed);
    }
}
