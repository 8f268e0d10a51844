//! Joints. Box2D 2 measures a joint from its anchors, and a scenario from how its bodies lie when
//! it is made, so what a joint has already moved goes into its limits and its spring.

use std::f64::consts::{PI, TAU};

use glam::DVec2;
use physlab_scenarios::engine::{JointDef, JointKind, Motor, Spring, Vec2};

use super::json;
use crate::error::Problem;
use crate::geometry::{as_written, measure, wrapped};
use crate::level::{Body, Joint, group_name};
use crate::losses::{CUSTOM_PROPERTIES, Losses};

/// A joint's angle wraps at half a turn, and Box2D 3 takes no limit nearer to that than this.
const WIDEST_LIMIT: f64 = 0.99 * PI - 1e-4;
/// In radians.
const SAME_ANGLE: f64 = 0.01;

pub fn convert(
    saved: &json::Joint,
    bodies: &[Body],
    losses: &mut Losses,
) -> Result<Option<Joint>, Problem> {
    let place = |json::Whole(index)| {
        let missing = || {
            format!(
                "joins body {index}, but the scene has {} bodies",
                bodies.len()
            )
        };
        usize::try_from(index)
            .ok()
            .filter(|&index| index < bodies.len())
            .ok_or_else(|| Problem::Malformed(missing()))
    };
    let (a, b) = (place(saved.body_a)?, place(saved.body_b)?);
    if a == b {
        losses.dropped(1, "joints from a body to itself");
        return Ok(None);
    }
    let (body_a, body_b) = (&bodies[a], &bodies[b]);
    let angle = body_b.angle - body_a.angle - saved.ref_angle.wide();
    let limits = [saved.lower_limit.wide(), saved.upper_limit.wide()];
    let motor = |max: json::Float| {
        saved.enable_motor.then_some(Motor {
            speed: saved.motor_speed.0,
            max: max.0,
        })
    };
    let spring = (saved.frequency.0 > 0.0).then_some(Spring {
        hz: saved.frequency.0,
        damping: saved.damping_ratio.0,
        target: 0.0,
    });
    let anchors = [
        body_a.to_world(saved.anchor_a.point()),
        body_b.to_world(saved.anchor_b.point()),
    ];
    let mut joint = Joint {
        name: group_name(
            if saved.name.is_empty() {
                &saved.kind
            } else {
                &saved.name
            },
            losses,
        ),
        bodies: [a, b],
        def: JointDef {
            anchor_a: as_written(anchors[0]),
            anchor_b: as_written(anchors[1]),
            collide: saved.collide_connected,
            ..JointDef::new(JointKind::Weld)
        },
        angle: 0.0,
    };
    let limits = saved
        .enable_limit
        .then_some([limits[0].min(limits[1]), limits[0].max(limits[1])]);
    match saved.kind.as_str() {
        "revolute" => {
            hinge(&mut joint, angle, limits, losses);
            joint.def.motor = motor(saved.max_motor_torque);
        }
        "prismatic" => {
            let (axis, _) = slide(&mut joint.def, anchors, saved, body_a, limits);
            joint.def.kind = JointKind::Prismatic { axis };
            joint.def.motor = motor(saved.max_motor_force);
            note_twist(angle, losses);
        }
        "wheel" => {
            let (axis, travel) = slide(&mut joint.def, anchors, saved, body_a, limits);
            joint.def.kind = JointKind::Wheel { axis };
            joint.def.motor = motor(saved.max_motor_torque);
            joint.def.spring = Some(Spring {
                hz: saved.spring_frequency.0,
                damping: saved.spring_damping_ratio.0,
                target: measure(-travel),
            });
        }
        "distance" => {
            joint.def.kind = JointKind::Distance {
                length: measure(saved.length.wide()),
            };
            joint.def.spring = spring;
        }
        "rope" => {
            joint.def.kind = JointKind::Rope {
                length: measure(saved.max_length.wide()),
            }
        }
        // A soft weld of Box2D 2 yields only in its angle.
        "weld" if spring.is_some() => {
            hinge(&mut joint, angle, None, losses);
            joint.def.spring = spring;
        }
        "weld" => note_twist(angle, losses),
        other => {
            losses.dropped(
                1,
                format!("joints of the type {other:?}, which scenarios lack"),
            );
            return Ok(None);
        }
    }
    losses.dropped(saved.custom_properties.len(), CUSTOM_PROPERTIES);
    Ok(Some(joint))
}

fn hinge(joint: &mut Joint, angle: f64, limits: Option<[f64; 2]>, losses: &mut Losses) {
    let mut zero = 0.0;
    joint.def.limits = limits.and_then(|[low, high]| {
        if high - low > TAU + SAME_ANGLE {
            losses.dropped(1, "limits of revolute joints that span more than a turn");
            return None;
        }
        // Counted from their middle, limits of less than a turn fit within half a turn each way.
        if low < -WIDEST_LIMIT || high > WIDEST_LIMIT {
            zero = (low + high) / 2.0;
        }
        let narrowed = high - low > 2.0 * WIDEST_LIMIT;
        losses.approximated(
            usize::from(narrowed),
            "limits of a whole turn, by 99% of one",
        );
        let shifted = |limit: f64| measure((limit - zero).clamp(-WIDEST_LIMIT, WIDEST_LIMIT));
        Some((shifted(low), shifted(high)))
    });
    joint.def.kind = JointKind::Revolute;
    joint.angle = wrapped(angle - zero);
}

/// Moves the first anchor along the axis to the second. Returns the axis, and how far that was.
fn slide(
    def: &mut JointDef,
    [from, to]: [DVec2; 2],
    saved: &json::Joint,
    a: &Body,
    limits: Option<[f64; 2]>,
) -> (Vec2, f64) {
    let axis = saved.local_axis_a.unwrap_or(saved.local_axis1).point();
    let axis = axis.normalize_or(DVec2::X).rotate_angle(a.angle);
    let travel = axis.dot(to - from);
    def.anchor_a = as_written(from + axis * travel);
    def.limits = limits.map(|limits| limits.map(|limit| measure(limit - travel)).into());
    (as_written(axis), travel)
}

fn note_twist(angle: f64, losses: &mut Losses) {
    losses.approximated(
        usize::from(wrapped(angle).abs() > SAME_ANGLE),
        "welds and prismatic joints that are off their reference angle, which keep the angle that they have",
    );
}
