//! A joint as both peers take it: a frame on each body, whose x axes lie together at the angle 0.

use physlab_scenarios::engine::{JointDef, JointKind, Pose, Rotation, Vec2};

/// The frames on `a` and on `b`. A joint with an axis slides along their x axis.
pub(crate) fn joint_frames(joint: &JointDef) -> [Pose; 2] {
    let axis = match joint.kind {
        JointKind::Prismatic { axis } | JointKind::Wheel { axis } => axis * axis.length().recip(),
        JointKind::Revolute
        | JointKind::Distance { length: _ }
        | JointKind::Rope { length: _ }
        | JointKind::Target { max: _ }
        | JointKind::Apart
        | JointKind::Weld => Vec2::new(1.0, 0.0),
    };
    let Rotation { cos, sin } = joint.reference;
    let axis_on_b = Rotation { cos, sin: -sin }.apply(axis);
    [(joint.anchor_a, axis), (joint.anchor_b, axis_on_b)].map(|(position, x_axis)| Pose {
        position,
        rotation: Rotation {
            cos: x_axis.x,
            sin: x_axis.y,
        },
    })
}
