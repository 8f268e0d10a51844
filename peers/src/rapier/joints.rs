//! Makes, changes and reads Rapier's joints.
//!
//! A spring in Rapier is a motor, and an axis has only one. So where a joint has both on one axis, a
//! second joint that holds nothing carries the motor. Its handle is in the first one's `user_data`.

use std::f32::consts::TAU;

use physlab_scenarios::engine::{JointDef, JointHandle, JointKind, Motor, Spring, Vec2};
use rapier2d::glamx::Vec4;
use rapier2d::prelude::{self as rp, JointAxesMask as Axes, JointAxis};

use super::convert::{rp_pose, vec2};
use crate::frames::joint_frames;
use crate::setup::{joint_handle, joint_slot_and_generation};

/// Set in `user_data` above the second joint's handle.
const HAS_SECOND: u128 = 1 << 64;

pub(super) fn rp_handle(joint: JointHandle) -> rp::ImpulseJointHandle {
    let (slot, generation) = joint_slot_and_generation(joint);
    rp::ImpulseJointHandle::from_raw_parts(slot, generation)
}

fn add(
    world: &mut rp::PhysicsWorld,
    [a, b]: [rp::RigidBodyHandle; 2],
    joint: rp::GenericJoint,
) -> JointHandle {
    // Bodies that were made asleep stay so.
    let wakes = [a, b]
        .iter()
        .any(|&body| !world.bodies[body].is_fixed() && !world.bodies[body].is_sleeping());
    let (slot, generation) = world
        .impulse_joints
        .insert(a, b, joint, wakes)
        .into_raw_parts();
    joint_handle(slot, generation)
}

fn second_of(joint: &rp::GenericJoint) -> Option<JointHandle> {
    (joint.user_data & HAS_SECOND != 0).then(|| JointHandle::from_bits(joint.user_data as u64))
}

pub(super) fn insert(
    world: &mut rp::PhysicsWorld,
    bodies: [rp::RigidBodyHandle; 2],
    def: &JointDef,
) -> JointHandle {
    let JointDef {
        kind,
        mut limits,
        mut spring,
        motor,
        collide,
        // These are in the frames.
        anchor_a: _,
        anchor_b: _,
        reference: _,
    } = *def;
    let (locked, coupled, axis) = match kind {
        JointKind::Revolute => (Axes::LOCKED_REVOLUTE_AXES, false, JointAxis::AngX),
        JointKind::Prismatic { axis: _ } => (Axes::LOCKED_PRISMATIC_AXES, false, JointAxis::LinX),
        JointKind::Wheel { axis: _ } => (Axes::LOCKED_PIN_SLOT_AXES, false, JointAxis::LinX),
        JointKind::Weld => (Axes::LOCKED_FIXED_AXES, false, JointAxis::AngX),
        JointKind::Rope { length } => {
            limits = Some((0.0, length));
            (Axes::empty(), true, JointAxis::LinX)
        }
        JointKind::Distance { length } => {
            // Rapier has no rod, so that is a spring with the stiffness of Box2D's joints.
            let rod = Spring {
                hz: 0.25 * substep_rate(world),
                damping: 2.0,
                target: 0.0,
            };
            spring.get_or_insert(rod).target += length;
            (Axes::empty(), true, JointAxis::LinX)
        }
    };
    let mut joint = rp::GenericJoint::new(locked);
    [joint.local_frame1, joint.local_frame2] = joint_frames(def).map(rp_pose);
    joint.contacts_enabled = collide;
    joint.coupled_axes.set(Axes::LIN_AXES, coupled);
    if let Some((low, high)) = limits {
        joint.set_limits(axis, [low, high]);
    }
    if let Some(Spring {
        hz,
        damping,
        target,
    }) = spring.filter(|spring| spring.hz > 0.0)
    {
        // Its default model is of accelerations, so the mass drops out as it does from a frequency.
        let omega = TAU * hz;
        joint.set_motor_position(axis, target, omega * omega, 2.0 * damping * omega);
    }
    let handle = add(world, bodies, joint);
    if let Some(motor) = motor {
        put_motor(world, handle, motor, false);
    }
    handle
}

pub(super) fn remove(world: &mut rp::PhysicsWorld, joint: JointHandle) -> Option<()> {
    if let Some(second) = second_of(&world.remove_impulse_joint(rp_handle(joint))?) {
        world.remove_impulse_joint(rp_handle(second));
    }
    Some(())
}

pub(super) fn set_motor(
    world: &mut rp::PhysicsWorld,
    joint: JointHandle,
    motor: Motor,
) -> Option<()> {
    put_motor(world, joint, motor, true)
}

fn put_motor(
    world: &mut rp::PhysicsWorld,
    handle: JointHandle,
    motor: Motor,
    wake: bool,
) -> Option<()> {
    let joint = world.impulse_joints.get(rp_handle(handle))?;
    let (first, bodies) = (joint.data, [joint.body1(), joint.body2()]);
    let axis = match first.locked_axes.contains(Axes::ANG_X) {
        true => JointAxis::LinX,
        false => JointAxis::AngX,
    };
    let has_spring = first.motor(axis).is_some_and(|motor| motor.stiffness > 0.0);
    let carrier = match second_of(&first) {
        Some(second) => second,
        None if has_spring => {
            let mut bare = rp::GenericJoint::new(Axes::empty());
            (bare.local_frame1, bare.local_frame2) = (first.local_frame1, first.local_frame2);
            bare.contacts_enabled = first.contacts_enabled;
            let second = add(world, bodies, bare);
            let first = world.impulse_joints.get_mut(rp_handle(handle), false)?;
            first.data.user_data = HAS_SECOND | u128::from(second.to_bits());
            second
        }
        None => handle,
    };
    let old = world
        .impulse_joints
        .get(rp_handle(carrier))?
        .data
        .motor(axis);
    if old.is_some_and(|old| (old.target_vel, old.max_force) == (motor.speed, motor.max)) {
        return Some(());
    }
    let carrier = &mut world.impulse_joints.get_mut(rp_handle(carrier), wake)?.data;
    // With neither stiffness nor damping, it holds its speed exactly, up to its most force.
    carrier
        .set_motor_velocity(axis, motor.speed, 0.0)
        .set_motor_max_force(axis, motor.max);
    Some(())
}

fn substep_rate(world: &rp::PhysicsWorld) -> f32 {
    let parameters = &world.integration_parameters;
    parameters.num_solver_iterations as f32 / parameters.dt
}

/// That of the last substep. Rapier keeps no sum over the step.
pub(super) fn force(world: &rp::PhysicsWorld, handle: JointHandle) -> Option<Vec2> {
    let joint = world.impulse_joints.get(rp_handle(handle))?;
    let data = &joint.data;
    let second = second_of(data).and_then(|second| world.impulse_joints.get(rp_handle(second)));
    let driven =
        data.motors[0].impulse + second.map_or(0.0, |second| second.data.motors[0].impulse);
    let bodies = [joint.body1(), joint.body2()].map(|body| &world.bodies[body]);
    let frame_a = *bodies[0].position() * data.local_frame1;
    let frame_b = *bodies[1].position() * data.local_frame2;
    let on_a = if data.coupled_axes.is_empty() {
        let axes = [rp::Vector::X, rp::Vector::Y].map(|axis| frame_a.rotation * axis);
        axes[0] * driven + held(joint, bodies, axes, frame_b.translation)
    } else {
        let along = (frame_b.translation - frame_a.translation).normalize_or_zero();
        along * (driven + data.limits[0].impulse)
    };
    Some(vec2(on_a) * -substep_rate(world))
}

/// The impulse of a joint's locks and limits. Rapier makes each of their rows orthogonal to the
/// locks before it, so the impulses that it reports are not along the axes. This makes the same rows.
fn held(
    joint: &rp::ImpulseJoint,
    bodies: [&rp::RigidBody; 2],
    axes: [rp::Vector; 2],
    anchor: rp::Vector,
) -> rp::Vector {
    // A row is a force's x and y, and its torque on each body.
    let [a, b] = bodies.map(|body| body.mass_properties());
    let inverse_mass = a.effective_inv_mass + b.effective_inv_mass;
    let weights = Vec4::new(
        inverse_mass.x,
        inverse_mass.y,
        a.effective_world_inv_inertia,
        b.effective_world_inv_inertia,
    );
    let [x, y] = axes.map(|axis| {
        let torque = |body: &rp::RigidBodyMassProps| (anchor - body.world_com).perp_dot(axis);
        axis.extend(torque(a)).extend(torque(b))
    });
    let turn = Vec4::new(0.0, 0.0, 1.0, 1.0);
    let (locked, limits) = (joint.data.locked_axes, &joint.data.limits);
    let locks = [
        (Axes::ANG_X, turn, 2),
        (Axes::LIN_X, x, 0),
        (Axes::LIN_Y, y, 1),
    ];
    let mut rows: Vec<_> = (locks.iter().filter(|(axis, ..)| locked.contains(*axis)))
        .map(|&(_, row, place)| (row, joint.impulses[place]))
        .collect();
    let lock_count = rows.len();
    rows.extend([(turn, limits[2].impulse), (x, limits[0].impulse)]);
    for earlier in 0..lock_count {
        let lock = rows[earlier].0;
        let norm = lock.dot(weights * lock);
        for (row, _) in rows[earlier + 1..].iter_mut().filter(|_| norm > 0.0) {
            *row -= lock * (row.dot(weights * lock) / norm);
        }
    }
    let impulses = rows
        .iter()
        .map(|(row, impulse)| rp::Vector::new(row.x, row.y) * *impulse);
    impulses.sum()
}
