//! The engine's types as bytes.

use alloc::vec::Vec;

use physlab_engine::{
    BodyDef, BodyKind, BroadPhase, Capacity, Compound, EventKind, Figure, Filter, Handle,
    JointCapacity, JointDef, JointKind, Limits, Mass, Motor, Part, Pose, Rotation, Settings, Shape,
    Solver, Spring, Vec2,
};

use super::format::{DecodeError, Reader, Sink, Wire, put_list, wire_as, wire_enums, wire_structs};

/// As `wire_structs`, with fields that cross only if one differs from its default. A build without
/// the features that need them has no code to read them.
macro_rules! wire_with_rare {
    ($($name:ident { $($field:ident),* } $($rare:ident),* if $built:meta, from $default:expr;)*) => {$(
        impl Wire for $name {
            fn put(&self, sink: &mut Sink) {
                $(self.$field.put(sink);)*
                let has_rare = ($(self.$rare,)*) != ($($default.$rare,)*);
                has_rare.put(sink);
                if has_rare {
                    $(self.$rare.put(sink);)*
                }
            }

            fn take(reader: &mut Reader) -> Self {
                let mut value = $default;
                $(value.$field = Wire::take(reader);)*
                if reader.below(1 + cfg!($built) as usize) == 1 && cfg!($built) {
                    $(value.$rare = Wire::take(reader);)*
                }
                value
            }
        }
    )*};
}

wire_with_rare! {
    Settings { gravity, hz, solver, broadphase, sleep, contact_margin, bounce_threshold, capacity }
    contact_hz, contact_damping, push_speed, sleep_speed
    if feature = "tuning", from Settings::default();

    BodyDef {
        kind, shape, position, rotation, velocity, spin, mass, friction, restitution,
        linear_damping, angular_damping, filter, sensor, extra_iterations, user, fixed_rotation,
        gravity_scale, collision_group, asleep, bullet, center, inertia
    }
    surface_speed, rolling_resistance, enabled
    if any(feature = "surfaces", feature = "edits"), from BodyDef::without_shape();
}

wire_structs! {
    Filter { layer, mask }
    JointDef {
        kind, anchor_a, anchor_b, reference, limits, spring, motor, collide, break_force, break_torque
    }
    Limits { bodies, contacts, moving, statics, shapes, joints, pieces ..Limits::new(0) }
    Motor { speed, max }
    Part {
        figure, pose, density, friction, restitution, filter, sensor, surface_speed, rolling_resistance
    }
    Pose { position, rotation }
    Rotation { cos, sin }
    Spring { hz, damping, target }
    Vec2 { x, y }
}

wire_enums! {
    BodyKind { Static, Kinematic, Dynamic }
    BroadPhase { Auto, Tree, Rebuild, Off }
    Capacity { Grow, Fixed(limits) }
    EventKind { TouchBegin, TouchEnd, SensorBegin, SensorEnd }
    Figure { Convex(shape), Chain { points, closed, two_sided }, Outline(points) }
    JointKind {
        Revolute,
        Prismatic { axis },
        Wheel { axis },
        Distance { length },
        Rope { length },
        Weld,
        Target { max },
        Apart,
    }
    Mass { Density(density), Total(mass) }
    Solver { Soft { substeps }, Impulse { velocity_iterations, position_iterations } }
}

wire_as! {
    Handle as u64: Handle::to_bits, Handle::from_bits;
    JointCapacity as u32: JointCapacity::get, JointCapacity::new;
}

impl Wire for Shape {
    fn put(&self, sink: &mut Sink) {
        put_list(self.vertices(), sink);
        self.radius().unwrap_or(self.rounding()).put(sink);
    }

    /// Builds the shape by the calls that the host made, and so gets the same bits.
    fn take(reader: &mut Reader) -> Self {
        let (vertices, radius): (Vec<Vec2>, f32) = Wire::take(reader);
        let no_shape = || BodyDef::without_shape().shape;
        let core = match *vertices {
            [] if radius == 0.0 => Ok(no_shape()),
            #[cfg(feature = "circles")]
            [] => Shape::circle(radius),
            [from, to] => Shape::segment(from, to),
            _ => Shape::polygon(&vertices),
        };
        match core {
            Ok(shape) if vertices.is_empty() || radius == 0.0 => shape,
            #[cfg(feature = "rounded")]
            Ok(core) if let Ok(shape) = core.rounded(radius) => shape,
            _ => reader.fail(DecodeError::Damaged, no_shape()),
        }
    }
}

impl Wire for Compound {
    fn put(&self, sink: &mut Sink) {
        put_list(self.parts(), sink);
    }

    fn take(reader: &mut Reader) -> Self {
        Self::new(Wire::take(reader))
            .unwrap_or_else(|_| reader.fail(DecodeError::Damaged, Self::default()))
    }
}
