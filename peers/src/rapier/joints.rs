//! Makes, changes and reads Rapier's joints.
//!
//! A spring in Rapier is a motor, and an axis has only one. So where a joint has both on one axis, a
//! second joint that holds nothing carries the motor. Its handle is in the first one's `user_data`.

use std::f32::consts::TAU;

use physlab_scenarios::engine::{JointDef, JointHandle, JointKind, Motor, Spring, Vec2};
use rapier2d::glamx::Vec4;
use rapier2d::prelude::{self as rp, JointAxesMask as Axes, JointAxis};

use super::convert::{rp_pose, vec2, vector};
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
    mut joint: rp::GenericJoint,
) -> JointHandle {
    joint.set_enabled(world.bodies[a].is_enabled() && world.bodies[b].is_enabled());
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
        // Rapier breaks no joint.
        break_force: _,
        break_torque: _,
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
        JointKind::Target { max: _ } | JointKind::Apart => (Axes::empty(), false, JointAxis::LinX),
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
        if let JointKind::Target { max } = kind {
            joint.set_motor_position(JointAxis::LinY, 0.0, omega * omega, 2.0 * damping * omega);
            joint
                .set_motor_max_force(axis, max)
                .set_motor_max_force(JointAxis::LinY, max);
        }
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

pub(super) fn aim(world: &mut rp::PhysicsWorld, joint: JointHandle, target: Vec2) -> Option<()> {
    let joints = &mut world.impulse_joints;
    if vec2(joints.get(rp_handle(joint))?.data.local_anchor1()) != target {
        joints
            .get_mut(rp_handle(joint), true)?
            .data
            .set_local_anchor1(vector(target));
    }
    Some(())
}

/// Rapier bounds the force on each axis apart, so a target's x axis is turned to where it pulls.
/// While that takes all the force, the y axis gets none.
pub(super) fn turn_target(world: &mut rp::PhysicsWorld, handle: JointHandle) -> Option<()> {
    let joint = world.impulse_joints.get(rp_handle(handle))?;
    let (body, data) = (&world.bodies[joint.body2()], &joint.data);
    let (point, spring) = (*body.position() * data.local_anchor2(), data.motors[0]);
    let pull = (data.local_anchor1() - point) * spring.stiffness
        - body.velocity_at_point(point) * spring.damping;
    if let Some(axis) = pull.try_normalize().filter(|_| !body.is_sleeping()) {
        let is_spent = pull.length() * body.mass() > spring.max_force;
        let data = &mut world.impulse_joints.get_mut(rp_handle(handle), false)?.data;
        data.local_frame1.rotation = rp::Rotation::from_cos_sin_unchecked(axis.x, axis.y);
        data.motors[1].max_force = if is_spent { 0.0 } else { spring.max_force };
    }
    Some(())
}

fn substep_rate(world: &rp::PhysicsWorld) -> f32 {
    let parameters = &world.integration_parameters;
    parameters.num_solver_iterations as f32 / parameters.dt
}

/// The force and the torque of the last substep. Rapier keeps no sum over the step.
pub(super) fn load(world: &rp::PhysicsWorld, handle: JointHandle) -> Option<(Vec2, f32)> {
    let joint = world.impulse_joints.get(rp_handle(handle))?;
    let data = &joint.data;
    let second = second_of(data).and_then(|second| world.impulse_joints.get(rp_handle(second)));
    let driven = |axis: usize| {
        data.motors[axis].impulse + second.map_or(0.0, |second| second.data.motors[axis].impulse)
    };
    let bodies = [joint.body1(), joint.body2()].map(|body| &world.bodies[body]);
    let frame_a = *bodies[0].position() * data.local_frame1;
    let frame_b = *bodies[1].position() * data.local_frame2;
    let (on_a, torque) = if !data.is_enabled() {
        (rp::Vector::ZERO, 0.0)
    } else if data.coupled_axes.is_empty() {
        let axes = [rp::Vector::X, rp::Vector::Y].map(|axis| frame_a.rotation * axis);
        let (force, torque) = held(joint, bodies, axes, frame_b.translation);
        (
            axes[0] * driven(0) + axes[1] * driven(1) + force,
            driven(2) + torque,
        )
    } else {
        let along = (frame_b.translation - frame_a.translation).normalize_or_zero();
        (along * (driven(0) + data.limits[0].impulse), 0.0)
    };
    Some((
        vec2(on_a) * -substep_rate(world),
        torque * -substep_rate(world),
    ))
}

/// The impulse of a joint's locks and limits. Rapier makes each of their rows orthogonal to the
/// locks before it, so the impulses that it reports are not along the axes. This makes the same rows.
fn held(
    joint: &rp::ImpulseJoint,
    bodies: [&rp::RigidBody; 2],
    axes: [rp::Vector; 2],
    anchor: rp::Vector,
) -> (rp::Vector, f32) {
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
    let sum: Vec4 = rows.iter().map(|(row, impulse)| *row * *impulse).sum();
    let force = rp::Vector::new(sum.x, sum.y);
    (force, sum.w - (anchor - b.world_com).perp_dot(force))
}
