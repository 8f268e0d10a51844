//! Rapier's joints, which are all one kind with different axes locked.

use std::f32::consts::TAU;

use physlab_scenarios::engine::{
    BodyDef, BodyKind, JointDef, JointKind, MassProperties, Motor, Pose, Spring, Vec2,
};
use rapier2d::prelude::{self as rp, JointAxesMask as Axes, JointAxis};

use super::units::{Units, rotation};
use crate::scene::Losses;

/// A spring that does nothing.
const SLACK: Spring = Spring {
    hz: 0.0,
    damping: 0.0,
    target: 0.0,
};

/// A joint's bodies, as they are captured.
pub type Ends<'a> = [&'a BodyDef; 2];

pub fn joint(
    data: &rp::GenericJoint,
    ends: Ends,
    masses: [MassProperties; 2],
    units: Units,
    losses: &mut Losses,
) -> Option<JointDef> {
    if data.enabled == rp::JointEnabled::Disabled {
        losses.add("disabled joints, left out", true);
        return None;
    }
    let Some((kind, free)) = kind(data) else {
        losses.add(
            "joints that lock other axes than a scenario's do, left out",
            true,
        );
        return None;
    };
    let (frame_a, frame_b) = (data.local_frame1, data.local_frame2);
    let mut def = JointDef {
        anchor_a: units.vector(frame_a.translation),
        anchor_b: units.vector(frame_b.translation),
        reference: rotation(frame_a.rotation * frame_b.rotation.inverse()),
        collide: data.contacts_enabled,
        ..JointDef::new(kind)
    };
    let is_tuned = data.softness != rp::GenericJoint::default().softness;
    losses.add("joints' softness, left out", is_tuned);
    for axis in [JointAxis::LinX, JointAxis::AngX] {
        if !free.contains(axis.into()) {
            continue;
        }
        let is_linear = axis == JointAxis::LinX;
        let amount = |value| {
            if is_linear {
                units.length(value)
            } else {
                value
            }
        };
        let (limits, motor) = (data.limits(axis), data.motor(axis));
        let limits = limits.map(|it| (amount(it.min).max(f32::MIN), amount(it.max).min(f32::MAX)));
        let spring = motor.filter(|it| it.stiffness > 0.0).map(|it| {
            let is_of_forces = it.model == rp::MotorModel::ForceBased;
            losses.add(
                "springs' stiffness, as a frequency at the bodies' masses and poses",
                is_of_forces,
            );
            losses.add(
                "springs' most force or target velocity, left out",
                (it.max_force < f32::MAX && !matches!(kind, JointKind::Target { .. }))
                    || it.target_vel != 0.0,
            );
            let yields = match (is_of_forces, is_linear) {
                (false, _) => 1.0,
                (true, true) => inverse_mass(&def, ends, masses),
                (true, false) => units.area(
                    inverse_inertia(ends[0], masses[0]) + inverse_inertia(ends[1], masses[1]),
                ),
            };
            let omega = (it.stiffness * yields).sqrt();
            let damping = if omega > 0.0 {
                it.damping * yields / (2.0 * omega)
            } else {
                0.0
            };
            Spring {
                hz: omega / TAU,
                damping,
                target: amount(it.target_pos),
            }
        });
        let motor = motor.filter(|it| it.stiffness <= 0.0).map(|it| {
            losses.add(
                "motors that near their speed gradually, as holding it",
                it.damping > 0.0,
            );
            let max = if is_linear {
                units.length(it.max_force)
            } else {
                units.area(it.max_force)
            };
            Motor {
                speed: amount(it.target_vel),
                max: max.min(f32::MAX),
            }
        });
        let is_lost = match (kind, is_linear) {
            (JointKind::Wheel { .. }, true) => {
                (def.limits, def.spring) = (limits, spring);
                motor.is_some()
            }
            (JointKind::Wheel { .. }, false) => {
                def.motor = motor;
                limits.is_some() || spring.is_some()
            }
            (JointKind::Target { max }, _) => {
                def.kind = JointKind::Target {
                    max: units.length(max).min(f32::MAX),
                };
                def.spring = spring;
                losses.add(
                    "targets' most force on each axis, as the most in all",
                    max < f32::MAX,
                );
                false
            }
            (JointKind::Distance { .. }, _) => {
                along_a_line(&mut def, limits, spring) || motor.is_some()
            }
            _ => {
                (def.limits, def.spring, def.motor) = (limits, spring, motor);
                false
            }
        };
        losses.add(
            "limits, springs or motors that the scenario's joint lacks, left out",
            is_lost,
        );
    }
    let is_valid = def.validate().is_ok();
    losses.add(
        "joints with numbers that are not finite or out of range, left out",
        !is_valid,
    );
    is_valid.then_some(def)
}

/// The kind, and the axes on which limits and motors act.
fn kind(data: &rp::GenericJoint) -> Option<(JointKind, Axes)> {
    let axis = rotation(data.local_frame1.rotation).apply(Vec2::new(1.0, 0.0));
    let (locked, acting) = (data.locked_axes, data.limit_axes | data.motor_axes);
    let pull = |it: rp::JointMotor| {
        (
            it.stiffness,
            it.damping,
            it.max_force,
            it.target_pos,
            it.target_vel,
            it.model,
        )
    };
    let [x, y, _] = data.motors;
    if (locked | data.coupled_axes | data.limit_axes).is_empty()
        && acting == Axes::LIN_AXES
        && pull(x) == pull(y)
        && x.stiffness > 0.0
        && x.target_pos == 0.0
    {
        return Some((JointKind::Target { max: x.max_force }, Axes::LIN_X));
    }
    if (locked | acting).is_empty() && !data.contacts_enabled {
        return Some((JointKind::Apart, Axes::empty()));
    }
    let is_a_line =
        acting.is_empty() || (data.coupled_axes == Axes::LIN_AXES && !acting.contains(Axes::ANG_X));
    let kinds = [
        (Axes::LOCKED_REVOLUTE_AXES, JointKind::Revolute, Axes::ANG_X),
        (
            Axes::LOCKED_PRISMATIC_AXES,
            JointKind::Prismatic { axis },
            Axes::LIN_X,
        ),
        (
            Axes::LOCKED_PIN_SLOT_AXES,
            JointKind::Wheel { axis },
            Axes::LIN_X | Axes::ANG_X,
        ),
        (Axes::LOCKED_FIXED_AXES, JointKind::Weld, Axes::empty()),
        (
            Axes::empty(),
            JointKind::Distance { length: 0.0 },
            Axes::LIN_X,
        ),
    ];
    let (_, kind, free) = kinds.into_iter().find(|(axes, ..)| *axes == locked)?;
    (!locked.is_empty() || is_a_line).then_some((kind, free))
}

/// Makes a rod, a spring or a rope of a joint that locks nothing. Says whether a limit is lost.
fn along_a_line(def: &mut JointDef, limits: Option<(f32, f32)>, spring: Option<Spring>) -> bool {
    match (limits, spring) {
        (Some((low, length)), _) if low == length => def.kind = JointKind::Distance { length },
        (Some((low, length)), None) => {
            def.kind = JointKind::Rope { length };
            return low > 0.0;
        }
        (_, spring) => {
            let spring = spring.unwrap_or(SLACK);
            def.kind = JointKind::Distance {
                length: spring.target.max(0.0),
            };
            def.spring = Some(Spring {
                target: 0.0,
                ..spring
            });
            return limits.is_some();
        }
    }
    false
}

fn inverse_inertia(body: &BodyDef, own: MassProperties) -> f32 {
    let turns = body.kind == BodyKind::Dynamic && !body.fixed_rotation;
    if turns { own.inertia.recip() } else { 0.0 }
}

/// How fast a newton between the anchors parts them, along the axis or else along their line.
fn inverse_mass(def: &JointDef, ends: Ends, masses: [MassProperties; 2]) -> f32 {
    let poses = ends.map(|it| Pose {
        position: it.position,
        rotation: it.rotation,
    });
    let [on_a, on_b] = def.measure(poses[0], poses[1]).anchors;
    let (direction, points) = match def.kind {
        JointKind::Prismatic { axis } | JointKind::Wheel { axis } => {
            (poses[0].rotation.apply(axis), [on_b; 2])
        }
        _ => (
            (on_b - on_a) * (on_b - on_a).length().max(f32::MIN_POSITIVE).recip(),
            [on_a, on_b],
        ),
    };
    let of = |end: usize| {
        let lever = (points[end] - poses[end].apply(masses[end].center)).cross(direction);
        masses[end].mass.recip() + inverse_inertia(ends[end], masses[end]) * lever * lever
    };
    (0..2)
        .filter(|&end| ends[end].kind == BodyKind::Dynamic)
        .map(of)
        .sum()
}
