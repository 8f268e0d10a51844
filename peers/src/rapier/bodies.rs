//! Makes Rapier's bodies and colliders.

use physlab_scenarios::EngineError;
use physlab_scenarios::engine::{BodyDef, BodyKind, Geometry, Mass, Settings, Shape};
use rapier2d::prelude as rp;

use super::convert::{rp_rotation, vector};
use crate::setup::{Setup, UNKNOWN_SHAPE, half_extents, mass};

/// How many distinct shapes are remembered for sharing.
const SHARED_SHAPES: usize = 16;

pub(super) struct BodyFactory {
    setup: Setup,
    substeps: u8,
    /// Bodies of one shape share it, which saves Rapier an allocation for each.
    shapes: Vec<(Shape, rp::SharedShape)>,
}

impl BodyFactory {
    pub fn new(setup: Setup, substeps: u8) -> Self {
        Self {
            setup,
            substeps,
            shapes: Vec::new(),
        }
    }

    pub fn body(&self, body: &BodyDef) -> rp::RigidBodyBuilder {
        let builder = match body.kind {
            BodyKind::Static => rp::RigidBodyBuilder::fixed(),
            BodyKind::Kinematic => rp::RigidBodyBuilder::kinematic_velocity_based(),
            BodyKind::Dynamic => rp::RigidBodyBuilder::dynamic()
                .linear_damping(self.damping(body.linear_damping))
                .angular_damping(self.damping(body.angular_damping)),
        };
        let mut builder = builder
            .pose(rp::Pose::from_parts(
                vector(body.position),
                rp_rotation(body.rotation),
            ))
            .can_sleep(self.setup.settings.sleep)
            .allow_fast_rotation(true);
        if body.kind != BodyKind::Static {
            builder = builder.linvel(vector(body.velocity)).angvel(body.spin);
        }
        if !self.setup.collides() && body.kind == BodyKind::Dynamic {
            builder = builder.additional_mass_properties(mass_properties(body));
        }
        builder
    }

    pub fn collider(&mut self, body: &BodyDef) -> Result<rp::ColliderBuilder, EngineError> {
        // Rapier bounces a new contact at any speed. The default is let through as near enough.
        let threshold = self.setup.settings.bounce_threshold;
        if body.restitution > 0.0
            && threshold != 0.0
            && threshold != Settings::default().bounce_threshold
        {
            return Err(EngineError::Unsupported("it has no bounce threshold"));
        }
        let mut builder = rp::ColliderBuilder::new(self.shape(&body.shape)?)
            .friction(body.friction)
            .friction_combine_rule(rp::CoefficientCombineRule::GeometricMean)
            .restitution(body.restitution)
            .restitution_combine_rule(rp::CoefficientCombineRule::Max)
            .collision_groups(rp::InteractionGroups::new(
                rp::Group::from_bits_retain(body.filter.layer),
                rp::Group::from_bits_retain(body.filter.mask),
                rp::InteractionTestMode::And,
            ));
        builder = match body.mass {
            // Without mass, a kinematic body turns about its origin.
            _ if body.kind != BodyKind::Dynamic => builder.density(0.0),
            _ if body.shape.vertices().len() == 2 => builder.mass_properties(mass_properties(body)),
            Mass::Density(density) => builder.density(density),
            _ => builder.mass(mass(body)),
        };
        if body.sensor {
            let any_moving =
                rp::ActiveCollisionTypes::all() - rp::ActiveCollisionTypes::FIXED_FIXED;
            builder = builder.sensor(true).active_collision_types(any_moving);
        }
        if self.setup.observed {
            builder = builder.active_events(rp::ActiveEvents::COLLISION_EVENTS);
        }
        Ok(builder)
    }

    /// Rapier damps once a step. This is the coefficient that equals `damping` in every substep.
    fn damping(&self, damping: f32) -> f32 {
        if damping == 0.0 {
            return 0.0;
        }
        let hz = f64::from(self.setup.settings.hz);
        let in_a_substep = 1.0 + f64::from(damping) / (hz * f64::from(self.substeps));
        (((in_a_substep.powi(self.substeps.into()) - 1.0) * hz) as f32).min(f32::MAX)
    }

    fn shape(&mut self, shape: &Shape) -> Result<rp::SharedShape, EngineError> {
        if let Some((_, shared)) = self.shapes.iter().rfind(|(known, _)| known == shape) {
            return Ok(shared.clone());
        }
        let shared = match shape.geometry() {
            Geometry::Circle { radius } => rp::SharedShape::ball(radius),
            Geometry::Segment { from, to } => rp::SharedShape::segment(vector(from), vector(to)),
            Geometry::Polygon { vertices } => match half_extents(vertices) {
                Some(half) => rp::SharedShape::cuboid(half.x, half.y),
                None => {
                    rp::SharedShape::convex_polyline(vertices.iter().copied().map(vector).collect())
                        .ok_or(EngineError::Unsupported("it cannot make so thin a polygon"))?
                }
            },
            _ => return Err(UNKNOWN_SHAPE),
        };
        if self.shapes.len() == SHARED_SHAPES {
            self.shapes.remove(0);
        }
        self.shapes.push((*shape, shared.clone()));
        Ok(shared)
    }
}

fn mass_properties(body: &BodyDef) -> rp::MassProperties {
    let mass = mass(body);
    rp::MassProperties::new(
        vector(body.shape.centroid()),
        mass,
        mass * body.shape.inertia_per_mass(),
    )
}
