//! Makes, changes and reads Box2D's bodies.

use boxdd_sys::ffi::*;
use physlab_scenarios::engine::{BodyDef, BodyKind, Geometry, Mass, Shape, Vec2};
use physlab_scenarios::{Change, EngineError, Motion};

use super::convert::{b2_rot, b2_vec, body_handle, pose, shape_handle, shape_of, vec2};
use super::runtime::OwnedWorld;
use crate::setup::{IDS_DIFFER, Setup, UNKNOWN_CHANGE, UNKNOWN_SHAPE, half_extents, mass};

/// Box2D's linear slop, in metres.
const SLOP: f32 = 0.005;

enum B2Geometry {
    Circle(b2Circle),
    Segment(b2Segment),
    Polygon(b2Polygon),
}

const TOO_FINE: EngineError =
    EngineError::Unsupported("it cannot make a segment or polygon with detail under 5 mm");

fn geometry(shape: &Shape) -> Result<B2Geometry, EngineError> {
    match shape.geometry() {
        Geometry::Circle { radius } => Ok(B2Geometry::Circle(b2Circle {
            center: b2_vec(Vec2::ZERO),
            radius,
        })),
        Geometry::Segment { from, to } if (to - from).dot(to - from) <= SLOP * SLOP => {
            Err(TOO_FINE)
        }
        Geometry::Segment { from, to } => Ok(B2Geometry::Segment(b2Segment {
            point1: b2_vec(from),
            point2: b2_vec(to),
        })),
        Geometry::Polygon { vertices } => polygon(vertices),
        _ => Err(UNKNOWN_SHAPE),
    }
}

fn polygon(vertices: &[Vec2]) -> Result<B2Geometry, EngineError> {
    if let Some(half) = half_extents(vertices) {
        // SAFETY: a function of two numbers.
        return Ok(B2Geometry::Polygon(unsafe { b2MakeBox(half.x, half.y) }));
    }
    // The shape is a hull already, so Box2D need not spend time on finding one.
    let mut hull = b2Hull {
        points: [b2_vec(Vec2::ZERO); 8],
        count: 0,
    };
    for (point, &vertex) in hull.points.iter_mut().zip(vertices) {
        *point = b2_vec(vertex);
        hull.count += 1;
    }
    // SAFETY: `count` is within `points`, and only a valid hull is made a polygon.
    unsafe {
        b2ValidateHull(&hull)
            .then(|| B2Geometry::Polygon(b2MakePolygon(&hull, 0.0)))
            .ok_or(TOO_FINE)
    }
}

fn body_def(body: &BodyDef, setup: &Setup) -> b2BodyDef {
    // SAFETY: it takes nothing and returns a plain value.
    let mut def = unsafe { b2DefaultBodyDef() };
    def.type_ = match body.kind {
        BodyKind::Static => b2BodyType_b2_staticBody,
        BodyKind::Kinematic => b2BodyType_b2_kinematicBody,
        BodyKind::Dynamic => b2BodyType_b2_dynamicBody,
    };
    (def.position, def.rotation) = (b2_vec(body.position), b2_rot(body.rotation));
    (def.linearVelocity, def.angularVelocity) = (b2_vec(body.velocity), body.spin);
    if body.kind == BodyKind::Dynamic {
        (def.linearDamping, def.angularDamping) = (body.linear_damping, body.angular_damping);
    }
    def.allowFastRotation = true;
    // Box2D judges a spin by how far the shapes reach, so without one it would take it for rest.
    def.enableSleep = setup.collides() || body.spin == 0.0;
    def
}

fn shape_def(body: &BodyDef, setup: &Setup) -> b2ShapeDef {
    // SAFETY: it takes nothing and returns a plain value.
    let mut def = unsafe { b2DefaultShapeDef() };
    if let Mass::Density(density) = body.mass {
        def.density = density;
    }
    (def.material.friction, def.material.restitution) = (body.friction, body.restitution);
    def.filter.categoryBits = body.filter.layer.into();
    def.filter.maskBits = body.filter.mask.into();
    def.isSensor = body.sensor;
    // Sensors do no work at all without this, so it is on in timed runs too.
    def.enableSensorEvents = body.sensor || body.kind != BodyKind::Static;
    def.enableContactEvents = setup.observed;
    def
}

/// The mass to set, where Box2D would not find it from the shape and its density.
fn explicit_mass(body: &BodyDef, setup: &Setup) -> Option<b2MassData> {
    let from_shape = matches!(body.mass, Mass::Density(_)) && setup.collides();
    if body.kind != BodyKind::Dynamic || from_shape {
        return None;
    }
    let mass = mass(body);
    let (center, inertia) = (body.shape.centroid(), mass * body.shape.inertia_per_mass());
    Some(b2MassData {
        mass,
        center: b2_vec(center),
        rotationalInertia: inertia,
    })
}

/// The id of a body that was alive when this was made. Do not keep it past a removal.
#[derive(Clone, Copy)]
pub(super) struct Body(pub b2BodyId);

impl Body {
    pub fn create(
        world: &mut OwnedWorld,
        body: &BodyDef,
        setup: &Setup,
    ) -> Result<Self, EngineError> {
        let geometry = setup
            .collides()
            .then(|| geometry(&body.shape))
            .transpose()?;
        // SAFETY: the world lives, the definitions come from Box2D's defaults, and `id` is new.
        unsafe {
            let id = b2CreateBody(world.id(), &body_def(body, setup));
            if let Some(geometry) = &geometry {
                let def = shape_def(body, setup);
                let shape = match geometry {
                    B2Geometry::Circle(circle) => b2CreateCircleShape(id, &def, circle),
                    B2Geometry::Segment(segment) => b2CreateSegmentShape(id, &def, segment),
                    B2Geometry::Polygon(polygon) => b2CreatePolygonShape(id, &def, polygon),
                };
                if shape.index1 == 0 || shape_handle(shape) != body_handle(id) {
                    b2DestroyBody(id);
                    return Err(IDS_DIFFER);
                }
            }
            if let Some(mass) = explicit_mass(body, setup) {
                b2Body_SetMassData(id, mass);
            }
            if body.spin != 0.0 {
                // The definition's velocity was taken as the origin's; this one is the centre's.
                b2Body_SetLinearVelocity(id, b2_vec(body.velocity));
            }
            Ok(Self(id))
        }
    }

    pub fn change(self, change: Change, setup: &Setup) -> Result<(), EngineError> {
        let id = self.0;
        // SAFETY: the body lives, and so does its shape if the world has collisions.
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
                Change::Filter { layer, mask } if setup.collides() => {
                    let mut filter = b2Shape_GetFilter(shape_of(id));
                    filter.categoryBits = layer.map_or(filter.categoryBits, u64::from);
                    filter.maskBits = mask.map_or(filter.maskBits, u64::from);
                    b2Shape_SetFilter(shape_of(id), filter);
                    b2Body_SetAwake(id, true);
                }
                Change::Mass(_) | Change::Filter { .. } => {}
                _ => return Err(UNKNOWN_CHANGE),
            }
        }
        Ok(())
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
