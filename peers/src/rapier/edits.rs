//! Changes what Rapier's bodies are.

use physlab_scenarios::engine::{BodyDef, BodyKind, Mass, MassProperties};
use physlab_scenarios::{Edit, EngineError, Feature};
use rapier2d::prelude as rp;

use super::bodies::{BodyFactory, OWNS_MASS, mass_properties};
use super::contacts::area;
use super::filter::ShapeFilter;
use crate::setup::{NO_AREA, Surface, area_of, grown};

/// A living body, to be edited.
pub(super) struct Editor<'a> {
    pub world: &'a mut rp::PhysicsWorld,
    pub factory: &'a mut BodyFactory,
    pub body: rp::RigidBodyHandle,
}

impl Editor<'_> {
    /// Returns whether its contacts have a new material.
    pub fn edit(&mut self, edit: Edit) -> Result<bool, EngineError> {
        let (body, encoding) = (&mut self.world.bodies[self.body], self.factory.encoding);
        match edit {
            Edit::Shape(shape) => {
                let def = BodyDef {
                    shape: *shape,
                    ..self.strip(shape.area())
                };
                let shape = self.factory.shape(shape)?;
                let collider = self.factory.collider(shape, &def, Surface::of(&def))?;
                self.world.insert_collider(collider, Some(self.body));
                self.weigh(mass_properties(MassProperties::of(&def)));
                self.set_enabled(def.enabled);
            }
            Edit::Shapes(compound) => {
                let def = self.strip(area_of(compound));
                self.factory
                    .attach_parts(self.world, self.body, &def, compound)?;
                self.weigh(mass_properties(compound.mass(&def)?));
                self.set_enabled(def.enabled);
            }
            Edit::Kind(def) => self.set_kind(def)?,
            Edit::Enabled(enabled) if enabled != body.is_enabled() => self.set_enabled(enabled),
            Edit::Awake(true) => body.wake_up(true),
            Edit::Awake(false) if body.activation().normalized_linear_threshold >= 0.0 => {
                self.put_to_sleep()
            }
            Edit::Enabled(_) | Edit::Awake(false) | Edit::RollingResistance(0.0) => {}
            Edit::GravityScale(scale) if scale == body.gravity_scale() => {}
            Edit::GravityScale(scale) => {
                body.set_gravity_scale(scale, true);
                body.wake_up(true);
            }
            Edit::Friction(value) => {
                return Ok(self.set(value, rp::Collider::friction, rp::Collider::set_friction));
            }
            Edit::Restitution(value) => {
                self.factory.admit_restitution(value)?;
                return Ok(self.set(
                    value,
                    rp::Collider::restitution,
                    rp::Collider::set_restitution,
                ));
            }
            Edit::SurfaceSpeed(value) => {
                let write = |it: &mut _, speed| {
                    ShapeFilter {
                        speed,
                        ..ShapeFilter::of(it)
                    }
                    .put(it, encoding)
                };
                return Ok(self.set(value, |it| ShapeFilter::of(it).speed, write));
            }
            Edit::RollingResistance(_) => {
                return Err(EngineError::Unsupported(
                    Feature::RollingResistance.reason(),
                ));
            }
        }
        Ok(false)
    }

    fn colliders(&self) -> Vec<rp::ColliderHandle> {
        self.world.bodies[self.body].colliders().to_vec()
    }

    /// The bodies that can move, and that it touches or is joined to.
    fn neighbours(&self, body: rp::RigidBodyHandle) -> Vec<rp::RigidBodyHandle> {
        let world = &*self.world;
        let pairs = (world.bodies[body].colliders().iter())
            .flat_map(|&it| world.narrow_phase.contact_pairs_with(it));
        let touched = (pairs.filter(|pair| pair.has_any_active_contact()))
            .flat_map(|pair| [pair.collider1, pair.collider2])
            .filter_map(|collider| world.colliders.get(collider)?.parent());
        let joined = world
            .impulse_joints
            .attached_joints(body)
            .flat_map(|(a, b, ..)| [a, b]);
        touched
            .chain(joined)
            .filter(|&it| it != body && !world.bodies[it].is_fixed())
            .collect()
    }

    fn wake_around(&mut self) {
        for body in self.neighbours(self.body).into_iter().chain([self.body]) {
            self.world.bodies[body].wake_up(true);
        }
    }

    /// Rapier steps an island until every body of it is marked.
    fn put_to_sleep(&mut self) {
        let mut open = vec![self.body];
        while let Some(body) = open.pop() {
            if !self.world.bodies[body].is_sleeping() && !self.world.bodies[body].is_fixed() {
                self.world.bodies[body].sleep();
                open.extend(self.neighbours(body));
            }
        }
    }

    fn set(
        &mut self,
        value: f32,
        read: fn(&rp::Collider) -> f32,
        write: impl Fn(&mut rp::Collider, f32),
    ) -> bool {
        let colliders = self.colliders();
        let differs = colliders
            .iter()
            .any(|&it| read(&self.world.colliders[it]) != value);
        if differs {
            colliders
                .into_iter()
                .for_each(|it| write(&mut self.world.colliders[it], value));
            self.wake_around();
        }
        differs
    }

    /// Its colliders and joints are switched too. Rapier would do that only in its next step, and would
    /// switch on a joint whose other body is still off.
    pub fn set_enabled(&mut self, enabled: bool) {
        self.wake_around();
        // A collider that is off has no mass.
        self.weigh(self.world.bodies[self.body].mass_properties().local_mprops);
        self.world.bodies[self.body].set_enabled(enabled);
        for collider in self.colliders() {
            self.world.colliders[collider].set_enabled(enabled);
        }
        let rp::PhysicsWorld {
            bodies,
            impulse_joints: joints,
            ..
        } = &mut *self.world;
        let holds = |(a, b, joint, _)| {
            (
                joint,
                [a, b]
                    .iter()
                    .all(|&it: &rp::RigidBodyHandle| bodies[it].is_enabled()),
            )
        };
        for (joint, holds) in Vec::from_iter(joints.attached_joints(self.body).map(holds)) {
            if let Some(joint) = joints.get_mut(joint, true) {
                joint.data.set_enabled(holds);
            }
        }
    }

    /// Takes its colliders away, and returns what it would be with that area and the first one's surface.
    fn strip(&mut self, new_area: f32) -> BodyDef {
        self.wake_around();
        let (body, mut def) = (&self.world.bodies[self.body], BodyDef::without_shape());
        let mut colliders = body.colliders().iter().map(|&it| &self.world.colliders[it]);
        match body.is_dynamic() {
            true => def.mass = grown(body.mass(), colliders.clone().map(area).sum(), new_area),
            false => def.kind = BodyKind::Kinematic,
        }
        def.enabled = body.is_enabled();
        if let Some(first) = colliders.next() {
            let own = ShapeFilter::of(first);
            (def.filter, def.collision_group, def.surface_speed) =
                (own.filter, own.group, own.speed);
            (def.friction, def.restitution, def.sensor) =
                (first.friction(), first.restitution(), first.is_sensor());
        }
        for collider in self.colliders() {
            self.world.remove_collider(collider);
            self.factory.densities.remove(&collider);
        }
        def
    }

    /// Makes this mass the body's own, if it is dynamic. Its points keep their velocities.
    fn weigh(&mut self, mass: rp::MassProperties) {
        for collider in self.colliders() {
            self.world.colliders[collider].set_density(0.0);
        }
        let body = &mut self.world.bodies[self.body];
        let mass = if body.is_dynamic() {
            mass
        } else {
            Default::default()
        };
        let velocity = body.velocity_at_point(*body.position() * mass.local_com);
        body.user_data = OWNS_MASS;
        body.set_additional_mass_properties(mass, false);
        body.recompute_mass_properties_from_colliders(&self.world.colliders);
        body.set_linvel(velocity, false);
    }

    fn set_kind(&mut self, def: &BodyDef) -> Result<(), EngineError> {
        let kind = match def.kind {
            BodyKind::Static => rp::RigidBodyType::Fixed,
            BodyKind::Kinematic => rp::RigidBodyType::KinematicVelocityBased,
            BodyKind::Dynamic => rp::RigidBodyType::Dynamic,
        };
        if self.world.bodies[self.body].body_type() == kind {
            return Ok(());
        }
        self.wake_around();
        let (mut mass, mut weight) = (rp::MassProperties::default(), 0.0);
        for handle in self.colliders() {
            let (collider, density) = (
                &self.world.colliders[handle],
                self.factory.densities.get(&handle),
            );
            let (pose, density) = (
                collider.position_wrt_parent(),
                density.copied().unwrap_or(1.0),
            );
            mass += (collider.shape().mass_properties(density))
                .transform_by(pose.unwrap_or(&rp::Pose::IDENTITY));
            weight += density * area(collider);
        }
        let is_dynamic = def.kind == BodyKind::Dynamic;
        if is_dynamic && mass.mass() == 0.0 {
            return Err(NO_AREA);
        }
        mass.set_mass(
            match def.mass {
                Mass::Total(mass) => mass,
                Mass::Density(density) => density * weight,
            },
            true,
        );
        let damping = |own| {
            if is_dynamic {
                self.factory.damping(own)
            } else {
                0.0
            }
        };
        let body = &mut self.world.bodies[self.body];
        body.set_body_type(kind, true);
        body.set_linear_damping(damping(def.linear_damping));
        body.set_angular_damping(damping(def.angular_damping));
        body.set_gravity_scale(def.gravity_scale, true);
        self.weigh(mass);
        Ok(())
    }
}
