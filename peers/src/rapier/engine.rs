//! Rapier behind the player's trait.

use physlab_scenarios::engine::{
    BodyDef, Compound, EventKind, Handle, JointDef, JointHandle, JointKind, Motor, Pose, Profiler,
    QueryFilter, Shape, Vec2,
};
use physlab_scenarios::{
    CastHit, Change, Checkpoint, Edit, Engine, EngineError, Feature, Motion, Touch, Walk,
};
use rapier2d::prelude as rp;

use super::bodies::set_mass;
use super::convert::{pose, rp_handle, rp_rotation, vec2, vector};
use super::filter::ShapeFilter;
use super::state::SavedState;
use super::{Rapier, contacts, joints, queries};
use crate::setup::STALE;

impl Engine for Rapier {
    fn supports(&self, feature: Feature) -> bool {
        feature != Feature::RollingResistance && self.setup.supports(feature)
    }

    /// Rapier then sweeps every fast body against fixed ones. A body's own flag makes it a bullet.
    fn enable_continuous(&mut self) -> Result<(), EngineError> {
        self.world.integration_parameters.max_ccd_substeps =
            rp::IntegrationParameters::default().max_ccd_substeps;
        Ok(())
    }

    /// Rapier builds its broad phase in a step, and one of no length moves nothing.
    fn finish_setup(&mut self) -> Result<(), EngineError> {
        let dt = std::mem::replace(&mut self.world.integration_parameters.dt, 0.0);
        let asleep = self.world.bodies.iter().filter(|(_, it)| it.is_sleeping());
        let sleepers = Vec::from_iter(asleep.map(|(handle, _)| handle));
        let stepped = self.step_world();
        self.world.integration_parameters.dt = dt;
        // A first contact wakes a body. The next step puts the islands to sleep that have only these.
        for body in sleepers {
            if !self.world.bodies[body].is_sleeping() {
                self.world.bodies[body].sleep();
                self.has_unsettled_sleepers = true;
            }
        }
        stepped
    }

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
        let body = self.factory.insert(&mut self.world, def)?;
        Ok(self.inserted(body, def, Some(&def.shape)))
    }

    fn insert_compound(
        &mut self,
        def: &BodyDef,
        compound: &Compound,
    ) -> Result<Handle, EngineError> {
        let body = (self.factory).insert_compound(&mut self.world, def, compound)?;
        let first = compound.pieces().first();
        Ok(self.inserted(body, def, first.map(|piece| &piece.shape)))
    }

    fn remove(&mut self, handle: Handle) -> Result<(), EngineError> {
        let body = self.world.remove_body(rp_handle(handle)).ok_or(STALE)?;
        if !self.factory.densities.is_empty() {
            for collider in body.colliders() {
                self.factory.densities.remove(collider);
            }
        }
        Ok(())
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
                self.pending.pushed.push(rp_handle(handle));
            }
            Change::Impulse { impulse, angular } => {
                body.apply_impulse(vector(impulse), true);
                body.apply_torque_impulse(angular, true);
            }
            Change::Pose { position, rotation } => {
                let position = position.map_or(body.translation(), vector);
                let rotation = rotation.map_or(*body.rotation(), rp_rotation);
                body.set_position(rp::Pose::from_parts(position, rotation), true);
                if let Some(unindexed) = &mut self.pending.unindexed {
                    unindexed.push(rp_handle(handle));
                }
            }
            Change::Velocity(velocity) => body.set_linvel(vector(velocity), true),
            Change::Spin(_) if body.is_rotation_locked() => {}
            Change::Spin(spin) => body.set_angvel(spin, true),
            Change::Mass(mass) if body.is_dynamic() => {
                set_mass(body, colliders, mass);
                body.wake_up(true);
            }
            Change::Mass(_) => {}
            Change::Filter { layer, mask } => {
                for &collider in body.colliders() {
                    ShapeFilter::change(
                        &mut colliders[collider],
                        layer,
                        mask,
                        self.factory.encoding,
                    );
                }
                body.wake_up(true);
            }
        }
        Ok(())
    }

    fn edit(&mut self, handle: Handle, edit: Edit) -> Result<(), EngineError> {
        let body = self
            .contains(handle)
            .then_some(rp_handle(handle))
            .ok_or(STALE)?;
        self.pending.has_new_material |= self.editor(body).edit(edit)?;
        self.pending
            .unindexed
            .iter_mut()
            .for_each(|it| it.push(body));
        Ok(())
    }

    fn walk(&mut self, handle: Handle, walk: Walk) -> Result<(), EngineError> {
        let body = self
            .contains(handle)
            .then_some(rp_handle(handle))
            .ok_or(STALE)?;
        self.expect_queries(1);
        let way = queries::walk(&self.world, body, walk)?;
        self.pending
            .walkers
            .next
            .push((handle, way * self.setup.settings.hz));
        Ok(())
    }

    fn step(&mut self, _: Option<&mut dyn Profiler>) -> Result<u32, EngineError> {
        for (body, velocity) in self.pending.walkers.take_turn() {
            if let Some(body) = self.world.bodies.get_mut(rp_handle(body)) {
                body.set_linvel(vector(velocity), true);
            }
        }
        (self.pending.targets)
            .retain(|&joint| joints::turn_target(&mut self.world, joint).is_some());
        self.world.integration_parameters.contact_recycling =
            !std::mem::take(&mut self.pending.has_new_material);
        self.step_world()?;
        self.break_joints();
        if self.is_reporting() {
            self.events.lock().merged.finish_step();
        }
        for handle in self.pending.pushed.drain(..) {
            if let Some(body) = self.world.bodies.get_mut(handle) {
                body.reset_forces(false);
                body.reset_torques(false);
            }
        }
        Ok(0)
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
            inertia: match body.is_rotation_locked() {
                true => 0.0,
                false => if_dynamic(properties.principal_inertia()),
            },
            awake: body.is_enabled() && !body.is_fixed() && !body.is_sleeping(),
        })
    }

    fn render_pose(&self, handle: Handle) -> Option<Pose> {
        self.world
            .bodies
            .get(rp_handle(handle))
            .map(|body| pose(body.position()))
    }

    fn events(&self, visit: &mut dyn FnMut(EventKind, Handle, Handle)) {
        self.events.lock().merged.visit(visit);
    }

    fn contacts(&self, visit: &mut dyn FnMut(&Touch)) {
        contacts::touching(&self.world)
            .for_each(|contact| visit(&contacts::touch(&self.world, contact)));
    }

    fn penetration(&self) -> f32 {
        contacts::touching(&self.world)
            .map(contacts::overlap)
            .fold(0.0, f32::max)
    }

    fn expect_queries(&mut self, _: usize) {
        queries::index(
            &mut self.world,
            self.pending.unindexed.get_or_insert_default(),
        );
    }

    fn cast_in_detail(
        &self,
        from: Vec2,
        to: Vec2,
        radius: f32,
        filter: QueryFilter,
        all: bool,
    ) -> Option<CastHit> {
        queries::cast(&self.world, from, to, radius, filter, all)
    }

    fn impacts(&self, visit: &mut dyn FnMut(Handle, Handle, f32)) {
        self.events.lock().merged.visit_impacts(visit);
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
            Some(a) => rp_handle(a),
            None => *(self.ground)
                .get_or_insert_with(|| self.world.insert_body(rp::RigidBodyBuilder::fixed())),
        };
        let joint = joints::insert(&mut self.world, [a, rp_handle(b)], def);
        if def.break_force.is_finite() || def.break_torque.is_finite() {
            self.pending
                .breakable
                .push((joint, def.break_force, def.break_torque));
        }
        if matches!(def.kind, JointKind::Target { .. }) {
            self.pending.targets.push(joint);
        }
        Ok(joint)
    }

    fn remove_joint(&mut self, joint: JointHandle) -> Result<(), EngineError> {
        joints::remove(&mut self.world, joint).ok_or(STALE)
    }

    fn contains_joint(&self, joint: JointHandle) -> bool {
        self.world.impulse_joints.contains(joints::rp_handle(joint))
    }

    fn set_motor(&mut self, joint: JointHandle, motor: Motor) -> Result<(), EngineError> {
        joints::set_motor(&mut self.world, joint, motor).ok_or(STALE)
    }

    fn joint_force(&self, joint: JointHandle) -> Option<Vec2> {
        joints::load(&self.world, joint).map(|(force, _)| force)
    }

    fn aim(&mut self, joint: JointHandle, target: Vec2) -> Result<(), EngineError> {
        joints::aim(&mut self.world, joint, target).ok_or(STALE)
    }

    fn broken_joints(&self, visit: &mut dyn FnMut(JointHandle)) {
        self.pending.broken.iter().copied().for_each(visit);
    }

    fn checkpoint(&mut self, _: &mut Checkpoint) -> Result<(), EngineError> {
        self.saved = Some(SavedState::of(&self.world, &self.pending));
        Ok(())
    }

    fn restore(&mut self, _: &Checkpoint) -> Result<(), EngineError> {
        let saved = self.saved.take();
        saved
            .map(|saved| saved.restore(&mut self.world, &mut self.pending))
            .ok_or(EngineError::Rejected("it has no checkpoint to go back to"))
    }

    fn reload(&mut self) -> Result<(), EngineError> {
        Err(EngineError::Unsupported(
            "it is built without the `serde` support that it needs to save a world",
        ))
    }
}
