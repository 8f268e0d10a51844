//! Between the engine's values and the header's.

use alloc::vec::Vec;

use crate as abi;
use physlab_engine::{
    BodyDef, BodyKind, BroadPhase, Capacity, Compound, EventKind, Figure, Geometry, Handle,
    JointDef, JointKind, MassProperties, Part, Pose, QueryFilter, Rotation, Shape, Solver, Vec2,
};
use physlab_scenarios::{
    EngineError, Feature, Features, Motion, Program, Touch, TouchPoint, chain_links,
};

pub fn vector(Vec2 { x, y }: Vec2) -> abi::Vec2 {
    abi::Vec2 { x, y }
}

pub fn turn(Rotation { cos, sin }: Rotation) -> abi::Rotation {
    abi::Rotation { cos, sin }
}

pub fn vec2(abi::Vec2 { x, y }: abi::Vec2) -> Vec2 {
    Vec2::new(x, y)
}

/// Its bit in an engine's description.
pub fn feature(feature: Feature) -> u64 {
    u64::from(match feature {
        Feature::RoundedShapes => abi::ROUNDED_SHAPES,
        Feature::CompoundBodies => abi::COMPOUND_BODIES,
        Feature::Chains => abi::CHAINS,
        Feature::MassProperties => abi::MASS_PROPERTIES,
        Feature::FixedRotation => abi::FIXED_ROTATION,
        Feature::GravityScale => abi::GRAVITY_SCALE,
        Feature::CollisionGroups => abi::COLLISION_GROUPS,
        Feature::StartAsleep => abi::START_ASLEEP,
        Feature::Continuous => abi::CONTINUOUS,
        Feature::Casts => abi::CASTS,
        Feature::Overlaps => abi::OVERLAPS,
        Feature::RevoluteJoints => abi::REVOLUTE_JOINTS,
        Feature::PrismaticJoints => abi::PRISMATIC_JOINTS,
        Feature::WheelJoints => abi::WHEEL_JOINTS,
        Feature::DistanceJoints => abi::DISTANCE_JOINTS,
        Feature::RopeJoints => abi::ROPE_JOINTS,
        Feature::WeldJoints => abi::WELD_JOINTS,
        Feature::Rollback => abi::ROLLBACK,
        Feature::SurfaceSpeed => abi::SURFACE_SPEED,
        Feature::RollingResistance => abi::ROLLING_RESISTANCE,
        Feature::DisabledBodies => abi::DISABLED_BODIES,
        Feature::ShapeEdits => abi::SHAPE_EDITS,
        Feature::KindEdits => abi::KIND_EDITS,
        Feature::PropertyEdits => abi::PROPERTY_EDITS,
        Feature::BreakableJoints => abi::BREAKABLE_JOINTS,
        Feature::TargetJoints => abi::TARGET_JOINTS,
        Feature::ApartJoints => abi::APART_JOINTS,
        Feature::Walking => abi::WALKING,
        Feature::CastDetails => abi::CAST_DETAILS,
        Feature::Impacts => abi::IMPACTS,
        Feature::Tuning => abi::TUNING,
    })
}

pub fn event_kind(kind: u32) -> Option<EventKind> {
    match kind {
        abi::TOUCH_BEGIN => Some(EventKind::TouchBegin),
        abi::TOUCH_END => Some(EventKind::TouchEnd),
        abi::SENSOR_BEGIN => Some(EventKind::SensorBegin),
        abi::SENSOR_END => Some(EventKind::SensorEnd),
        _ => None,
    }
}

/// For a library that has these `features`.
pub fn settings(
    program: &Program,
    threads: usize,
    observed: bool,
    features: Features,
) -> abi::Settings {
    let settings = program.settings();
    let (solver, counts) = match settings.solver {
        Solver::Soft { substeps } => (abi::SOFT, [substeps, 0, 0]),
        Solver::Impulse {
            velocity_iterations,
            position_iterations,
        } => (abi::IMPULSE, [1, velocity_iterations, position_iterations]),
    };
    let [substeps, velocity_iterations, position_iterations] = counts.map(u32::from);
    abi::Settings {
        gravity: vector(settings.gravity),
        hz: settings.hz,
        solver,
        substeps,
        velocity_iterations,
        position_iterations,
        contact_margin: settings.contact_margin,
        bounce_threshold: settings.bounce_threshold,
        body_limit: match settings.capacity {
            Capacity::Fixed(limits) => limits.bodies,
            Capacity::Grow => 0,
        },
        threads: threads as u32,
        collisions: settings.broadphase != BroadPhase::Off,
        sleep: settings.sleep,
        continuous: features.contains(Feature::Continuous)
            && program.wanted_features().contains(Feature::Continuous),
        observed,
        contact_hz: settings.contact_hz,
        contact_damping: settings.contact_damping,
        push_speed: settings.push_speed,
        sleep_speed: settings.sleep_speed,
    }
}

/// The geometry of `shape` at `pose`, with no material.
pub fn geometry(shape: &Shape, pose: Pose) -> abi::Shape {
    let (kind, points, radius) = match shape.geometry() {
        Geometry::Circle { radius } => (abi::CIRCLE, &[Vec2::ZERO][..], radius),
        Geometry::Segment { .. } | Geometry::Capsule { .. } => {
            (abi::SEGMENT, shape.vertices(), shape.rounding())
        }
        Geometry::Polygon { .. } | Geometry::RoundedPolygon { .. } => {
            (abi::POLYGON, shape.vertices(), shape.rounding())
        }
    };
    let mut converted = abi::Shape {
        kind,
        count: points.len() as u32,
        radius,
        ..abi::Shape::default()
    };
    for (place, &point) in converted.points.iter_mut().zip(points) {
        *place = vector(pose.apply(point));
    }
    converted
}

/// The one shape of a plain body.
pub fn shape(body: &BodyDef) -> abi::Shape {
    abi::Shape {
        friction: body.friction,
        restitution: body.restitution,
        surface_speed: body.surface_speed,
        rolling_resistance: body.rolling_resistance,
        layer: body.filter.layer,
        mask: body.filter.mask,
        sensor: body.sensor,
        ..geometry(&body.shape, Pose::default())
    }
}

/// Replaces `shapes` with the compound's, each of which points to the next.
pub fn shapes(compound: &Compound, shapes: &mut Vec<abi::Shape>) {
    let of_part = |part: &Part, geometry| abi::Shape {
        friction: part.friction,
        restitution: part.restitution,
        surface_speed: part.surface_speed,
        rolling_resistance: part.rolling_resistance,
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
                shapes.push(of_part(part, geometry(&piece.shape, piece.pose)));
            }
        }
    }
    let first = shapes.as_mut_ptr();
    for index in 1..shapes.len() {
        // SAFETY: both places are within the list.
        unsafe { (*first.add(index - 1)).next = first.add(index) };
    }
}

fn link([before, from, to, after]: [Vec2; 4], one_sided: bool) -> abi::Shape {
    let mut points = [abi::Vec2::default(); 8];
    [points[0], points[1]] = [from, to].map(vector);
    abi::Shape {
        kind: abi::SEGMENT,
        count: 2,
        points,
        in_chain: true,
        one_sided,
        before: vector(before),
        after: vector(after),
        ..abi::Shape::default()
    }
}

/// The body, which points to the first of `shapes`.
pub fn body(
    body: &BodyDef,
    compound: Option<&Compound>,
    shapes: &[abi::Shape],
) -> Result<abi::Body, EngineError> {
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
        collision_group,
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
        // These are in the mass properties.
        mass: _,
        center: _,
        inertia: _,
        // Only physlab's engine has these.
        extra_iterations: _,
        user: _,
    } = *body;
    let weight = match compound {
        _ if kind != BodyKind::Dynamic => MassProperties::default(),
        Some(compound) => compound.mass(body)?,
        None => MassProperties::of(body),
    };
    Ok(abi::Body {
        shapes: match shapes {
            [] => core::ptr::null(),
            _ => shapes.as_ptr(),
        },
        kind: match kind {
            BodyKind::Static => abi::STATIC,
            BodyKind::Kinematic => abi::KINEMATIC,
            BodyKind::Dynamic => abi::DYNAMIC,
        },
        position: vector(position),
        rotation: turn(rotation),
        velocity: vector(velocity),
        spin,
        mass: weight.mass,
        center: vector(weight.center),
        inertia: weight.inertia,
        linear_damping,
        angular_damping,
        gravity_scale,
        collision_group,
        fixed_rotation,
        asleep,
        bullet,
        disabled: !enabled,
    })
}

pub fn joint(a: Option<Handle>, b: Handle, joint: &JointDef) -> abi::Joint {
    let JointDef {
        kind,
        anchor_a,
        anchor_b,
        reference,
        limits,
        spring,
        motor,
        collide,
        break_force,
        break_torque,
    } = *joint;
    let x_axis = Vec2::new(1.0, 0.0);
    let mut max_force = 0.0;
    let (kind, axis, length) = match kind {
        JointKind::Revolute => (abi::REVOLUTE, x_axis, 0.0),
        JointKind::Prismatic { axis } => (abi::PRISMATIC, axis, 0.0),
        JointKind::Wheel { axis } => (abi::WHEEL, axis, 0.0),
        JointKind::Distance { length } => (abi::DISTANCE, x_axis, length),
        JointKind::Rope { length } => (abi::ROPE, x_axis, length),
        JointKind::Weld => (abi::WELD, x_axis, 0.0),
        JointKind::Target { max } => {
            max_force = max;
            (abi::TARGET, x_axis, 0.0)
        }
        JointKind::Apart => (abi::APART, x_axis, 0.0),
    };
    let (low, high) = limits.unwrap_or_default();
    abi::Joint {
        kind,
        a: a.map_or(abi::NO_BODY, Handle::to_bits),
        b: b.to_bits(),
        anchor_a: vector(anchor_a),
        anchor_b: vector(anchor_b),
        axis: vector(axis * axis.length().recip()),
        reference: turn(reference),
        length,
        low,
        high,
        spring_hz: spring.map_or(0.0, |spring| spring.hz),
        spring_damping: spring.map_or(0.0, |spring| spring.damping),
        spring_target: spring.map_or(0.0, |spring| spring.target),
        motor_speed: motor.map_or(0.0, |motor| motor.speed),
        motor_max: motor.map_or(0.0, |motor| motor.max),
        has_limits: limits.is_some(),
        has_spring: spring.is_some(),
        has_motor: motor.is_some(),
        collide,
        max_force,
        break_force,
        break_torque,
    }
}

pub fn query(filter: QueryFilter) -> abi::Query {
    let QueryFilter {
        mask,
        exclude,
        // No scenario asks for them.
        sensors: _,
    } = filter;
    let exclude = exclude.map_or(abi::NO_BODY, Handle::to_bits);
    abi::Query { mask, exclude }
}

pub fn motion(motion: &abi::Motion) -> Motion {
    let abi::Rotation { cos, sin } = motion.rotation;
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
