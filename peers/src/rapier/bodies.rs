//! Makes Rapier's bodies and colliders.

use std::collections::HashMap;

use physlab_scenarios::EngineError;
use physlab_scenarios::engine::{
    BodyDef, BodyKind, Compound, Figure, Geometry, Mass, MassProperties, Piece, Settings, Shape,
    Vec2,
};
use rapier2d::parry::shape::{CompoundFlags, PolylineFlags};
use rapier2d::prelude as rp;

use super::convert::{rp_pose, rp_rotation, vector};
use super::filter::{Encoding, ShapeFilter};
use crate::setup::{Setup, Surface, half_extents};

/// In a body's `user_data`: its mass is its own, and its colliders have none.
pub(super) const OWNS_MASS: u128 = 1;

/// How many distinct shapes are remembered for sharing.
const SHARED_SHAPES: usize = 16;

pub(super) struct BodyFactory {
    setup: Setup,
    substeps: u8,
    /// Bodies of one shape share it, which saves Rapier an allocation for each.
    shapes: Vec<(Shape, rp::SharedShape)>,
    pub encoding: Encoding,
    /// Of the parts for which it is not 1. Their colliders have none.
    pub densities: HashMap<rp::ColliderHandle, f32>,
}

impl BodyFactory {
    pub fn new(setup: Setup, substeps: u8) -> Self {
        Self {
            setup,
            substeps,
            shapes: Vec::new(),
            encoding: Encoding::Layers,
            densities: HashMap::new(),
        }
    }

    pub fn insert(
        &mut self,
        world: &mut rp::PhysicsWorld,
        def: &BodyDef,
    ) -> Result<rp::RigidBodyHandle, EngineError> {
        self.encoding
            .admit(def.collision_group, &mut world.colliders);
        if !self.setup.collides() {
            return Ok(self.insert_bare(world, def, MassProperties::of(def)));
        }
        let shape = self.shape(&def.shape)?;
        let collider = self.collider(shape, def, Surface::of(def))?;
        let collider = match def.mass {
            _ if def.kind != BodyKind::Dynamic => collider,
            // Rapier gives a segment no mass, and leaves the rounding out of a polygon's.
            _ if def.shape.vertices().len() == 2 || def.shape.rounding() > 0.0 => {
                collider.mass_properties(mass_properties(MassProperties::of(def)))
            }
            Mass::Density(density) => collider.density(density),
            Mass::Total(mass) => collider.mass(mass),
        };
        Ok(world.insert(self.body(def), collider).0)
    }

    pub fn insert_compound(
        &mut self,
        world: &mut rp::PhysicsWorld,
        def: &BodyDef,
        compound: &Compound,
    ) -> Result<rp::RigidBodyHandle, EngineError> {
        self.encoding
            .admit(def.collision_group, &mut world.colliders);
        let body = self.insert_bare(world, def, compound.mass(def)?);
        if self.setup.collides() {
            self.attach_parts(world, body, def, compound)?;
        }
        Ok(body)
    }

    pub fn attach_parts(
        &mut self,
        world: &mut rp::PhysicsWorld,
        body: rp::RigidBodyHandle,
        def: &BodyDef,
        compound: &Compound,
    ) -> Result<(), EngineError> {
        for pieces in compound.pieces().chunk_by(|a, b| a.part == b.part) {
            let part = &compound.parts()[pieces[0].part];
            let shape = match (&part.figure, pieces) {
                (
                    Figure::Chain {
                        points,
                        closed,
                        two_sided,
                    },
                    _,
                ) => polyline(points, *closed, *two_sided),
                (_, [only]) => self.shape(&only.shape)?,
                _ => outline(pieces, def.kind)?,
            };
            let collider = self.collider(shape, def, Surface::of_part(part))?;
            let collider = world.insert_collider(collider.position(rp_pose(part.pose)), Some(body));
            if part.density != 1.0 {
                self.densities.insert(collider, part.density);
            }
        }
        Ok(())
    }

    /// A body that has its mass, and no collider yet.
    fn insert_bare(
        &self,
        world: &mut rp::PhysicsWorld,
        def: &BodyDef,
        mass: MassProperties,
    ) -> rp::RigidBodyHandle {
        let mut builder = self.body(def).user_data(OWNS_MASS);
        if def.kind == BodyKind::Dynamic {
            builder = builder.additional_mass_properties(mass_properties(mass));
        }
        let mut body = builder.build();
        body.recompute_mass_properties_from_colliders(&world.colliders);
        world.insert_body(body)
    }

    fn body(&self, body: &BodyDef) -> rp::RigidBodyBuilder {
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
            // These are in the shapes.
            shape: _,
            friction: _,
            restitution: _,
            surface_speed: _,
            rolling_resistance: _,
            filter: _,
            sensor: _,
            collision_group: _,
            // It is switched off once it has its mass.
            enabled: _,
            // These are in the mass properties.
            mass: _,
            center: _,
            inertia: _,
            // Only physlab's engine has these.
            extra_iterations: _,
            user: _,
        } = *body;
        let builder = match kind {
            BodyKind::Static => rp::RigidBodyBuilder::fixed(),
            BodyKind::Kinematic => rp::RigidBodyBuilder::kinematic_velocity_based(),
            BodyKind::Dynamic => rp::RigidBodyBuilder::dynamic()
                .linear_damping(self.damping(linear_damping))
                .angular_damping(self.damping(angular_damping)),
        };
        let mut builder = builder
            .pose(rp::Pose::from_parts(
                vector(position),
                rp_rotation(rotation),
            ))
            .can_sleep(self.setup.settings.sleep)
            .sleeping(asleep && self.setup.settings.sleep)
            .gravity_scale(gravity_scale)
            .ccd_enabled(bullet)
            .allow_fast_rotation(true);
        if kind != BodyKind::Static {
            builder = builder.linvel(vector(velocity)).angvel(spin);
        }
        if fixed_rotation {
            builder = builder.lock_rotations().angvel(0.0);
        }
        builder
    }

    /// It has no mass, without which a kinematic body turns about its origin.
    pub fn collider(
        &self,
        shape: rp::SharedShape,
        body: &BodyDef,
        surface: Surface,
    ) -> Result<rp::ColliderBuilder, EngineError> {
        self.admit_restitution(surface.restitution)?;
        let filter = ShapeFilter {
            filter: surface.filter,
            group: body.collision_group,
            speed: surface.speed,
        };
        let (groups, hooks) = filter.encode(self.encoding);
        let mut builder = rp::ColliderBuilder::new(shape)
            .density(0.0)
            .friction(surface.friction)
            .friction_combine_rule(rp::CoefficientCombineRule::GeometricMean)
            .restitution(surface.restitution)
            .restitution_combine_rule(rp::CoefficientCombineRule::Max)
            .user_data(filter.to_user_data())
            .collision_groups(groups)
            .active_hooks(hooks);
        if surface.sensor {
            let any_moving =
                rp::ActiveCollisionTypes::all() - rp::ActiveCollisionTypes::FIXED_FIXED;
            builder = builder.sensor(true).active_collision_types(any_moving);
        }
        if self.setup.observed {
            builder = builder.active_events(rp::ActiveEvents::COLLISION_EVENTS);
        }
        Ok(builder)
    }

    /// Rapier bounces a new contact at any speed. The default threshold is let through as near enough.
    pub fn admit_restitution(&self, restitution: f32) -> Result<(), EngineError> {
        let threshold = self.setup.settings.bounce_threshold;
        let fits =
            restitution == 0.0 || [0.0, Settings::default().bounce_threshold].contains(&threshold);
        fits.then_some(())
            .ok_or(EngineError::Unsupported("it has no bounce threshold"))
    }

    /// Rapier damps once a step. This is the coefficient that equals `damping` in every substep.
    pub fn damping(&self, damping: f32) -> f32 {
        if damping == 0.0 {
            return 0.0;
        }
        let hz = f64::from(self.setup.settings.hz);
        let in_a_substep = 1.0 + f64::from(damping) / (hz * f64::from(self.substeps));
        (((in_a_substep.powi(self.substeps.into()) - 1.0) * hz) as f32).min(f32::MAX)
    }

    pub fn shape(&mut self, shape: &Shape) -> Result<rp::SharedShape, EngineError> {
        if let Some((_, shared)) = self.shapes.iter().rfind(|(known, _)| known == shape) {
            return Ok(shared.clone());
        }
        let shared = shared_shape(shape)?;
        if self.shapes.len() == SHARED_SHAPES {
            self.shapes.remove(0);
        }
        self.shapes.push((*shape, shared.clone()));
        Ok(shared)
    }
}

pub(super) fn shared_shape(shape: &Shape) -> Result<rp::SharedShape, EngineError> {
    let points = |vertices: &[Vec2]| vertices.iter().copied().map(vector).collect();
    // Rapier's usual constructor would drop a corner that is all but straight, and its mass with it.
    let polygon = |vertices| rp::ConvexPolygon::from_convex_polyline_unmodified(points(vertices));
    let shared = match shape.geometry() {
        Geometry::Circle { radius } => Some(rp::SharedShape::ball(radius)),
        Geometry::Segment { from, to } => Some(rp::SharedShape::segment(vector(from), vector(to))),
        Geometry::Capsule { from, to, radius } => {
            Some(rp::SharedShape::capsule(vector(from), vector(to), radius))
        }
        Geometry::Polygon { vertices } => match half_extents(vertices) {
            Some(half) => Some(rp::SharedShape::cuboid(half.x, half.y)),
            None => polygon(vertices).map(rp::SharedShape::new),
        },
        Geometry::RoundedPolygon { vertices, radius } => match half_extents(vertices) {
            Some(half) => Some(rp::SharedShape::round_cuboid(half.x, half.y, radius)),
            None => polygon(vertices).map(|inner_shape| {
                rp::SharedShape::new(rp::RoundShape {
                    inner_shape,
                    border_radius: radius,
                })
            }),
        },
    };
    shared.ok_or(EngineError::Unsupported("it cannot make so thin a polygon"))
}

/// One shape, in which Rapier can keep bodies from catching on the cuts. That serves ground, but
/// throws a concave body sideways as it lands.
fn outline(pieces: &[Piece], kind: BodyKind) -> Result<rp::SharedShape, EngineError> {
    let mut flags = CompoundFlags::empty();
    flags.set(CompoundFlags::FIX_INTERNAL_EDGES, kind != BodyKind::Dynamic);
    let part = |piece: &Piece| Ok((rp::Pose::IDENTITY, shared_shape(&piece.shape)?));
    let parts = pieces
        .iter()
        .map(part)
        .collect::<Result<_, EngineError>>()?;
    let compound = rp::Compound::with_flags(parts, flags, None);
    Ok(rp::SharedShape::new(compound))
}

fn polyline(points: &[Vec2], closed: bool, two_sided: bool) -> rp::SharedShape {
    // Rapier's oriented polylines are solid from the right.
    let vertices = points.iter().rev().copied().map(vector);
    let count = points.len() as u32;
    let links = (0..count - u32::from(!closed)).map(|from| [from, (from + 1) % count]);
    let flags = if two_sided {
        PolylineFlags::empty()
    } else {
        PolylineFlags::ORIENTED
    };
    rp::SharedShape::new(rp::Polyline::with_flags(
        vertices.collect(),
        Some(links.collect()),
        flags,
    ))
}

pub(super) fn mass_properties(own: MassProperties) -> rp::MassProperties {
    rp::MassProperties::new(vector(own.center), own.mass, own.inertia)
}

pub(super) fn set_mass(body: &mut rp::RigidBody, colliders: &mut rp::ColliderSet, mass: f32) {
    let mut properties = body.mass_properties().local_mprops;
    properties.set_mass(mass, true);
    match body.user_data {
        OWNS_MASS => body.set_additional_mass_properties(properties, true),
        _ => colliders[body.colliders()[0]].set_mass_properties(properties),
    }
    // Otherwise an impulse before the next step would meet the old mass.
    body.recompute_mass_properties_from_colliders(colliders);
}
