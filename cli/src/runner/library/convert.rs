//! Between the engine's values and the header's.

use physlab_engine::{
    BodyDef, BodyKind, BroadPhase, Capacity, Compound, Figure, Geometry, Handle, JointDef,
    JointKind, Mass, Part, Pose, QueryFilter, Rotation, Shape, Solver, Vec2,
};
use physlab_scenarios::{EngineError, Feature, Motion, Touch, TouchPoint, chain_links};

use super::abi;
use crate::runner::Setup;

pub const TOO_NEW: EngineError = EngineError::Unsupported("physlab.h cannot express this yet");

impl From<Vec2> for abi::Vec2 {
    fn from(Vec2 { x, y }: Vec2) -> Self {
        Self(x, y)
    }
}

impl From<Rotation> for abi::Rotation {
    fn from(Rotation { cos, sin }: Rotation) -> Self {
        Self(cos, sin)
    }
}

fn vec2(abi::Vec2(x, y): abi::Vec2) -> Vec2 {
    Vec2::new(x, y)
}

pub fn settings(setup: &Setup) -> Result<abi::Settings, EngineError> {
    let settings = setup.settings;
    let (solver, counts) = match settings.solver {
        Solver::Soft { substeps } => (abi::Solver::Soft, [substeps, 0, 0]),
        Solver::Impulse {
            velocity_iterations,
            position_iterations,
        } => (
            abi::Solver::Impulse,
            [1, velocity_iterations, position_iterations],
        ),
        _ => return Err(TOO_NEW),
    };
    let [substeps, velocity_iterations, position_iterations] = counts.map(u32::from);
    Ok(abi::Settings {
        gravity: settings.gravity.into(),
        hz: settings.hz,
        solver,
        substeps,
        velocity_iterations,
        position_iterations,
        contact_margin: settings.contact_margin,
        bounce_threshold: settings.bounce_threshold,
        body_limit: match settings.capacity {
            Capacity::Fixed(limits) => limits.bodies,
            _ => 0,
        },
        threads: setup.threads as u32,
        collisions: settings.broadphase != BroadPhase::Off,
        sleep: settings.sleep,
        continuous: setup.program.features().contains(Feature::Continuous),
        observed: setup.observed,
    })
}

/// The geometry of `shape` at `pose`, with no material.
pub fn geometry(shape: &Shape, pose: Pose) -> Result<abi::Shape, EngineError> {
    let (kind, points, radius) = match shape.geometry() {
        Geometry::Circle { radius } => (abi::ShapeKind::Circle, &[Vec2::ZERO][..], radius),
        Geometry::Segment { .. } | Geometry::Capsule { .. } => {
            (abi::ShapeKind::Segment, shape.vertices(), shape.rounding())
        }
        Geometry::Polygon { .. } | Geometry::RoundedPolygon { .. } => {
            (abi::ShapeKind::Polygon, shape.vertices(), shape.rounding())
        }
        _ => return Err(TOO_NEW),
    };
    let mut converted = abi::Shape {
        kind,
        count: points.len() as u32,
        radius,
        ..abi::Shape::default()
    };
    for (place, &point) in converted.points.iter_mut().zip(points) {
        *place = pose.apply(point).into();
    }
    Ok(converted)
}

/// The one shape of a plain body.
pub fn shape(body: &BodyDef) -> Result<abi::Shape, EngineError> {
    Ok(abi::Shape {
        friction: body.friction,
        restitution: body.restitution,
        layer: body.filter.layer,
        mask: body.filter.mask,
        sensor: body.sensor,
        ..geometry(&body.shape, Pose::default())?
    })
}

/// Replaces `shapes` with the compound's, each of which points to the next.
pub fn shapes(compound: &Compound, shapes: &mut Vec<abi::Shape>) -> Result<(), EngineError> {
    let of_part = |part: &Part, geometry| abi::Shape {
        friction: part.friction,
        restitution: part.restitution,
        layer: part.filter.layer,
        mask: part.filter.mask,
        sensor: part.sensor,
        ..geometry
    };
    shapes.clear();
    for pieces in compound.pieces().chunk_by(|a, b| a.part == b.part) {
        let part = &compound.parts()[pieces[0].part];
        if let Figure::Chain {
            points,
            closed,
            two_sided,
        } = &part.figure
        {
            let links = chain_links(points, *closed, part.pose);
            shapes.extend(links.map(|points| of_part(part, link(points, !two_sided))));
        } else {
            for piece in pieces {
                shapes.push(of_part(part, geometry(&piece.shape, piece.pose)?));
            }
        }
    }
    let first = shapes.as_mut_ptr();
    for index in 1..shapes.len() {
        // SAFETY: both places are within the list.
        unsafe { (*first.add(index - 1)).next = first.add(index) };
    }
    Ok(())
}

fn link([before, from, to, after]: [Vec2; 4], one_sided: bool) -> abi::Shape {
    let mut points = [abi::Vec2::default(); 8];
    [points[0], points[1]] = [from.into(), to.into()];
    abi::Shape {
        kind: abi::ShapeKind::Segment,
        count: 2,
        points,
        in_chain: true,
        one_sided,
        before: before.into(),
        after: after.into(),
        ..abi::Shape::default()
    }
}

/// The body, which points to the first of `shapes`.
pub fn body(
    body: &BodyDef,
    compound: Option<&Compound>,
    shapes: &[abi::Shape],
) -> Result<abi::Body, EngineError> {
    let of_shape = |mass| {
        (
            mass,
            body.shape.centroid(),
            mass * body.shape.inertia_per_mass(),
        )
    };
    let (mass, center, inertia) = match (compound, body.mass) {
        _ if body.kind != BodyKind::Dynamic => (0.0, Vec2::ZERO, 0.0),
        (Some(compound), _) => compound
            .mass(body)
            .map(|whole| (whole.mass, whole.center, whole.inertia))?,
        (None, Mass::Density(density)) => of_shape(density * body.shape.area()),
        (None, Mass::Total(mass)) => of_shape(mass),
        _ => return Err(TOO_NEW),
    };
    Ok(abi::Body {
        shapes: if shapes.is_empty() {
            std::ptr::null()
        } else {
            shapes.as_ptr()
        },
        kind: match body.kind {
            BodyKind::Static => abi::BodyKind::Static,
            BodyKind::Kinematic => abi::BodyKind::Kinematic,
            BodyKind::Dynamic => abi::BodyKind::Dynamic,
        },
        position: body.position.into(),
        rotation: body.rotation.into(),
        velocity: body.velocity.into(),
        spin: body.spin,
        mass,
        center: center.into(),
        inertia,
        linear_damping: body.linear_damping,
        angular_damping: body.angular_damping,
        gravity_scale: body.gravity_scale,
        collision_group: body.collision_group,
        fixed_rotation: body.fixed_rotation,
        asleep: body.asleep,
        bullet: body.bullet,
    })
}

pub fn joint(a: Option<Handle>, b: Handle, joint: &JointDef) -> Result<abi::Joint, EngineError> {
    let x_axis = Vec2::new(1.0, 0.0);
    let (kind, axis, length) = match joint.kind {
        JointKind::Revolute => (abi::JointKind::Revolute, x_axis, 0.0),
        JointKind::Prismatic { axis } => (abi::JointKind::Prismatic, axis, 0.0),
        JointKind::Wheel { axis } => (abi::JointKind::Wheel, axis, 0.0),
        JointKind::Distance { length } => (abi::JointKind::Distance, x_axis, length),
        JointKind::Rope { length } => (abi::JointKind::Rope, x_axis, length),
        JointKind::Weld => (abi::JointKind::Weld, x_axis, 0.0),
        _ => return Err(TOO_NEW),
    };
    Ok(abi::Joint {
        kind,
        a: a.map_or(abi::NO_BODY, Handle::to_bits),
        b: b.to_bits(),
        anchor_a: joint.anchor_a.into(),
        anchor_b: joint.anchor_b.into(),
        axis: (axis * axis.length().recip()).into(),
        reference: joint.reference.into(),
        length,
        limits: joint.limits.unwrap_or_default().into(),
        spring: (joint.spring).map_or([0.0; 3], |spring| {
            [spring.hz, spring.damping, spring.target]
        }),
        motor: (joint.motor).map_or([0.0; 2], |motor| [motor.speed, motor.max]),
        has_limits: joint.limits.is_some(),
        has_spring: joint.spring.is_some(),
        has_motor: joint.motor.is_some(),
        collide: joint.collide,
    })
}

pub fn query(filter: QueryFilter) -> abi::Query {
    abi::Query {
        mask: filter.mask,
        exclude: filter.exclude.map_or(abi::NO_BODY, Handle::to_bits),
    }
}

pub fn motion(motion: &abi::Motion) -> Motion {
    let abi::Vec2(cos, sin) = motion.rotation;
    Motion {
        pose: Pose {
            position: vec2(motion.position),
            rotation: Rotation { cos, sin },
        },
        center: vec2(motion.center),
        velocity: vec2(motion.velocity),
        spin: motion.spin,
        mass: motion.mass,
        inertia: motion.inertia,
        awake: motion.awake,
    }
}

pub fn touch(contact: &abi::Contact) -> Touch {
    let point = |index: usize| {
        let point = (index < contact.count as usize).then(|| contact.points[index])?;
        Some(TouchPoint {
            position: vec2(point.position),
            separation: point.separation,
            impulse: point.impulse,
        })
    };
    Touch {
        a: Handle::from_bits(contact.a),
        b: Handle::from_bits(contact.b),
        normal: vec2(contact.normal),
        friction_impulse: contact.friction_impulse,
        points: [point(0), point(1)],
    }
}
