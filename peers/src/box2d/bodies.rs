//! Makes, changes and reads Box2D's bodies.

use alloc::vec;
use alloc::vec::Vec;

use physlab_scenarios::engine::{BodyDef, BodyKind, Compound, Figure, Mass, MassProperties, Pose};
use physlab_scenarios::{Change, EngineError, Motion, chain_links};

use super::convert::{b2_rot, b2_vec, pose, vec2};
use super::runtime::OwnedWorld;
use super::shapes::B2Geometry;
use crate::ffi::*;
use crate::setup::{Setup, Surface, convex_pieces};

/// In a material's id: the shape is a part, whose density is only its share of the body's.
pub(super) const PART: u64 = 1;

pub(super) fn body_type(kind: BodyKind) -> b2BodyType {
    match kind {
        BodyKind::Static => b2BodyType_b2_staticBody,
        BodyKind::Kinematic => b2BodyType_b2_kinematicBody,
        BodyKind::Dynamic => b2BodyType_b2_dynamicBody,
    }
}

fn body_def(body: &BodyDef, setup: &Setup, has_shapes: bool) -> b2BodyDef {
    let BodyDef {
        kind,
        position,
        rotation,
        velocity,
        spin,
        linear_damping,
        angular_damping,
        fixed_rotation,
        gravity_scale,
        asleep,
        bullet,
        enabled,
        // These are in the shapes.
        shape: _,
        friction: _,
        restitution: _,
        surface_speed: _,
        rolling_resistance: _,
        filter: _,
        sensor: _,
        collision_group: _,
        // These are in the mass properties.
        mass: _,
        center: _,
        inertia: _,
        // Only physlab's engine has these.
        extra_iterations: _,
        user: _,
    } = *body;
    // SAFETY: it takes nothing and returns a plain value.
    let mut def = unsafe { b2DefaultBodyDef() };
    def.type_ = body_type(kind);
    (def.position, def.rotation) = (b2_vec(position), b2_rot(rotation));
    (def.linearVelocity, def.angularVelocity) = (b2_vec(velocity), spin);
    if kind == BodyKind::Dynamic {
        (def.linearDamping, def.angularDamping) = (linear_damping, angular_damping);
    }
    if fixed_rotation {
        (def.motionLocks.angularZ, def.angularVelocity) = (true, 0.0);
    }
    (def.gravityScale, def.isBullet) = (gravity_scale, bullet);
    def.isAwake = !(asleep && setup.settings.sleep);
    (def.isEnabled, def.sleepThreshold) = (enabled, setup.settings.sleep_speed);
    def.allowFastRotation = true;
    // Box2D judges a spin by how far the shapes reach, so without one it would take it for rest.
    def.enableSleep = has_shapes || spin == 0.0;
    def
}

/// Makes the bodies of one world.
pub(super) struct BodyFactory<'a> {
    pub world: &'a mut OwnedWorld,
    pub setup: &'a Setup,
    /// True until the first step.
    pub is_opening: bool,
}

impl BodyFactory<'_> {
    pub fn plain(&mut self, def: &BodyDef) -> Result<Body, EngineError> {
        let collides = self.setup.collides();
        let geometry = collides.then(|| B2Geometry::convex(&def.shape, Pose::default()));
        let geometry = geometry.transpose()?;
        let body = self.body(def, collides);
        let mut shape = self.shape_def(def, Surface::of(def));
        let weighs_itself = match def.mass {
            Mass::Density(density) => {
                shape.density = density;
                !def.fixed_rotation
                    && geometry
                        .as_ref()
                        .is_some_and(|geometry| geometry.weighs_as(&def.shape))
            }
            Mass::Total(_) => false,
        };
        if let Some(geometry) = geometry {
            geometry.attach(body.0, &shape);
        }
        body.finish(def, (!weighs_itself).then(|| MassProperties::of(def)));
        Ok(body)
    }

    pub fn compound(&mut self, def: &BodyDef, compound: &Compound) -> Result<Body, EngineError> {
        let mass = compound.mass(def)?;
        let has_shapes = self.setup.collides() && !compound.pieces().is_empty();
        let body = self.body(def, has_shapes);
        if has_shapes {
            // SAFETY: the body is new, and nothing else has its id.
            let destroy = |_: &EngineError| unsafe { b2DestroyBody(body.0) };
            self.attach_parts(body, def, compound)
                .inspect_err(destroy)?;
            // SAFETY: the body lives. This also finds its extents, which sleep and sweeps go by.
            unsafe { b2Body_ApplyMassFromShapes(body.0) };
        }
        body.finish(def, Some(mass));
        Ok(body)
    }

    pub fn attach_parts(
        &self,
        body: Body,
        def: &BodyDef,
        compound: &Compound,
    ) -> Result<(), EngineError> {
        let shape_def = |part| {
            let mut shape = self.shape_def(def, Surface::of_part(part));
            // Otherwise each shape would have all those before it weighed again.
            shape.updateBodyMass = false;
            shape.density = part.density;
            shape.material.userMaterialId = PART;
            shape
        };
        for (piece, part) in convex_pieces(compound) {
            B2Geometry::convex(&piece.shape, piece.pose)?.attach(body.0, &shape_def(part));
        }
        for part in compound.parts() {
            let Figure::Chain {
                points,
                closed,
                two_sided,
            } = &part.figure
            else {
                continue;
            };
            let shape = shape_def(part);
            for link @ [before, from, to, after] in chain_links(points, *closed, part.pose) {
                // Box2D's links are solid from the right only.
                B2Geometry::link([after, to, from, before])?.attach(body.0, &shape);
                if *two_sided {
                    B2Geometry::link(link)?.attach(body.0, &shape);
                }
            }
        }
        Ok(())
    }

    fn body(&mut self, def: &BodyDef, has_shapes: bool) -> Body {
        // SAFETY: the world lives, and the definition comes from Box2D's default.
        Body(unsafe { b2CreateBody(self.world.id(), &body_def(def, self.setup, has_shapes)) })
    }

    pub fn shape_def(&self, body: &BodyDef, surface: Surface) -> b2ShapeDef {
        // SAFETY: it takes nothing and returns a plain value.
        let mut def = unsafe { b2DefaultShapeDef() };
        (def.material.friction, def.material.restitution) = (surface.friction, surface.restitution);
        def.material.tangentSpeed = surface.speed;
        def.material.rollingResistance = surface.rolling_resistance;
        def.filter.categoryBits = surface.filter.layer.into();
        def.filter.maskBits = surface.filter.mask.into();
        def.filter.groupIndex = body.collision_group;
        def.isSensor = surface.sensor;
        // Sensors do no work at all without this, so it is on in timed runs too.
        def.enableSensorEvents = true;
        def.enableContactEvents = self.setup.observed;
        // In the first step every moving shape looks for its pairs, so no static one has to.
        def.invokeContactCreation = !self.is_opening;
        def
    }
}

/// The id of a body that was alive when this was made. Do not keep it past a removal.
#[derive(Clone, Copy)]
pub(super) struct Body(pub b2BodyId);

impl Body {
    /// `mass` is given where Box2D has not found it from the shape and its density.
    pub fn finish(self, def: &BodyDef, mass: Option<MassProperties>) {
        // SAFETY: the body lives.
        unsafe {
            if let Some(data) = mass.filter(|_| def.kind == BodyKind::Dynamic) {
                let data = b2MassData {
                    mass: data.mass,
                    center: b2_vec(data.center),
                    // A lock alone only discards the spin that the solver has given.
                    rotationalInertia: if def.fixed_rotation {
                        0.0
                    } else {
                        data.inertia
                    },
                };
                b2Body_SetMassData(self.0, data);
            }
            if def.spin != 0.0 && b2Body_IsAwake(self.0) {
                // The definition's velocity was taken as the origin's; this one is the centre's.
                b2Body_SetLinearVelocity(self.0, b2_vec(def.velocity));
            }
        }
    }

    /// The oldest first.
    pub fn shapes(self) -> Vec<b2ShapeId> {
        let mut shapes = Vec::new();
        self.each_shape(|shape| shapes.push(shape));
        shapes.reverse();
        shapes
    }

    pub fn each_shape(self, mut visit: impl FnMut(b2ShapeId)) {
        let mut one = [b2ShapeId {
            index1: 0,
            world0: 0,
            generation: 0,
        }];
        // SAFETY: the body lives, and the array has room for `count` ids.
        unsafe {
            let count = b2Body_GetShapeCount(self.0);
            let shapes = match count {
                0 | 1 => &mut one[..count as usize],
                _ => &mut vec![one[0]; count as usize][..],
            };
            b2Body_GetShapes(self.0, shapes.as_mut_ptr(), count);
            shapes.iter().for_each(|&shape| visit(shape));
        }
    }

    pub fn change(self, change: Change) {
        let id = self.0;
        // SAFETY: the body lives, and so do its shapes.
        unsafe {
            match change {
                Change::Force { force, torque } => {
                    b2Body_ApplyForceToCenter(id, b2_vec(force), true);
                    if torque != 0.0 {
                        b2Body_ApplyTorque(id, torque, true);
                    }
                }
                Change::Impulse { impulse, angular } => {
                    b2Body_ApplyLinearImpulseToCenter(id, b2_vec(impulse), true);
                    if angular != 0.0 {
                        b2Body_ApplyAngularImpulse(id, angular, true);
                    }
                }
                Change::Pose { position, rotation } => {
                    let old = b2Body_GetTransform(id);
                    b2Body_WakeTouching(id);
                    b2Body_SetAwake(id, true);
                    b2Body_SetTransform(
                        id,
                        position.map_or(old.p, b2_vec),
                        rotation.map_or(old.q, b2_rot),
                    );
                }
                Change::Velocity(velocity) => b2Body_SetLinearVelocity(id, b2_vec(velocity)),
                Change::Spin(spin) => b2Body_SetAngularVelocity(id, spin),
                Change::Mass(mass) if b2Body_GetType(id) == b2BodyType_b2_dynamicBody => {
                    let mut data = b2Body_GetMassData(id);
                    data.rotationalInertia *= mass / data.mass;
                    data.mass = mass;
                    b2Body_SetMassData(id, data);
                    b2Body_SetAwake(id, true);
                }
                Change::Mass(_) => {}
                Change::Filter { layer, mask } => {
                    self.each_shape(|shape| {
                        let mut filter = b2Shape_GetFilter(shape);
                        filter.categoryBits = layer.map_or(filter.categoryBits, u64::from);
                        filter.maskBits = mask.map_or(filter.maskBits, u64::from);
                        b2Shape_SetFilter(shape, filter);
                    });
                    b2Body_SetAwake(id, true);
                }
            }
        }
    }

    pub fn motion(self) -> Motion {
        let id = self.0;
        // SAFETY: the body lives.
        unsafe {
            let mass = b2Body_GetMassData(id);
            Motion {
                pose: pose(b2Body_GetTransform(id)),
                center: vec2(b2Body_GetWorldCenter(id)),
                velocity: vec2(b2Body_GetLinearVelocity(id)),
                spin: b2Body_GetAngularVelocity(id),
                mass: mass.mass,
                inertia: mass.rotationalInertia,
                awake: b2Body_IsAwake(id),
            }
        }
    }
}
