//! Changes what Box2D's bodies are.

use physlab_scenarios::EngineError;
use physlab_scenarios::engine::{
    BodyDef, BodyKind, Compound, Filter, Mass, MassProperties, Pose, Shape, Vec2,
};

use super::bodies::{Body, BodyFactory, PART, body_type};
use super::convert::b2_vec;
use super::shapes::{B2Geometry, convex_shape};
use crate::ffi::*;
use crate::setup::{NO_AREA, Surface, area_of, grown};

impl BodyFactory<'_> {
    pub fn set_shape(&self, body: Body, shape: &Shape) -> Result<(), EngineError> {
        let geometry = B2Geometry::convex(shape, Pose::default())?;
        let (mut def, surface) = body.strip(shape.area());
        def.shape = *shape;
        geometry.attach(body.0, &self.shape_def(&def, surface));
        body.weigh(&def, MassProperties::of(&def));
        Ok(())
    }

    pub fn set_shapes(&self, body: Body, compound: &Compound) -> Result<(), EngineError> {
        let (def, _) = body.strip(area_of(compound));
        self.attach_parts(body, &def, compound)?;
        body.weigh(&def, compound.mass(&def)?);
        Ok(())
    }
}

impl Body {
    /// Takes its shapes away. Returns what it would be with that `area`, and its first shape's surface.
    fn strip(self, area: f32) -> (BodyDef, Surface) {
        let (shapes, mut def) = (self.shapes(), BodyDef::without_shape());
        let old = shapes.iter().map(|&shape| convex_shape(shape).area()).sum();
        // SAFETY: the body lives, and so do its shapes until they are destroyed.
        unsafe {
            match b2Body_GetType(self.0) == body_type(BodyKind::Dynamic) {
                true => def.mass = grown(b2Body_GetMass(self.0), old, area),
                false => def.kind = BodyKind::Kinematic,
            }
            def.fixed_rotation = b2Body_GetMotionLocks(self.0).angularZ;
            if let Some(&first) = shapes.first() {
                let (material, filter) =
                    (b2Shape_GetSurfaceMaterial(first), b2Shape_GetFilter(first));
                (def.friction, def.restitution) = (material.friction, material.restitution);
                def.surface_speed = material.tangentSpeed;
                def.rolling_resistance = material.rollingResistance;
                def.filter = Filter {
                    layer: filter.categoryBits as u32,
                    mask: filter.maskBits as u32,
                };
                (def.collision_group, def.sensor) = (filter.groupIndex, b2Shape_IsSensor(first));
            }
            self.wake_around();
            shapes
                .into_iter()
                .for_each(|shape| b2DestroyShape(shape, false));
        }
        (def, Surface::of(&def))
    }

    fn weigh(self, def: &BodyDef, mass: MassProperties) {
        // SAFETY: the body lives. This finds its extents, and the velocity of its new centre.
        unsafe { b2Body_ApplyMassFromShapes(self.0) };
        self.finish(def, Some(mass));
    }

    pub fn wake_around(self) {
        // SAFETY: the body lives.
        unsafe {
            b2Body_WakeTouching(self.0);
            b2Body_SetAwake(self.0, true);
        }
    }

    pub fn set_kind(self, def: &BodyDef) -> Result<(), EngineError> {
        let (id, old) = (self.0, self.motion());
        // SAFETY: the body lives, and so do its shapes.
        unsafe {
            if b2Body_GetType(id) == body_type(def.kind) {
                return Ok(());
            }
            self.wake_around();
            b2Body_SetType(id, body_type(def.kind));
            let share = if def.kind == BodyKind::Dynamic {
                1.0
            } else {
                0.0
            };
            b2Body_SetLinearDamping(id, share * def.linear_damping);
            b2Body_SetAngularDamping(id, share * def.angular_damping);
            b2Body_SetGravityScale(id, def.gravity_scale);
            // Box2D leaves the velocity as it is when a centre of mass goes back to the origin.
            let shift = self.motion().center - old.center;
            b2Body_SetLinearVelocity(
                id,
                b2_vec(old.velocity + Vec2::new(-shift.y, shift.x) * old.spin),
            );
            if def.kind != BodyKind::Dynamic {
                return Ok(());
            }
            let weight = |shape| match b2Shape_GetSurfaceMaterial(shape).userMaterialId {
                PART => convex_shape(shape).area() * b2Shape_GetDensity(shape),
                _ => convex_shape(shape).area(),
            };
            let mass = match def.mass {
                Mass::Total(mass) => mass,
                Mass::Density(density) => {
                    density * self.shapes().into_iter().map(weight).sum::<f32>()
                }
            };
            let mut data = Some(b2Body_GetMassData(id))
                .filter(|it| it.mass > 0.0)
                .ok_or(NO_AREA)?;
            data.rotationalInertia *= if b2Body_GetMotionLocks(id).angularZ {
                0.0
            } else {
                mass / data.mass
            };
            b2Body_SetMassData(id, b2MassData { mass, ..data });
        }
        Ok(())
    }

    /// Returns whether that has changed anything.
    pub fn set_material(self, field: fn(&mut b2SurfaceMaterial) -> &mut f32, value: f32) -> bool {
        let mut differs = false;
        // SAFETY: the shapes live.
        self.each_shape(|shape| unsafe {
            let mut material = b2Shape_GetSurfaceMaterial(shape);
            differs |= core::mem::replace(field(&mut material), value) != value;
            b2Shape_SetSurfaceMaterial(shape, &material);
        });
        if differs {
            self.wake_around();
        }
        differs
    }
}
