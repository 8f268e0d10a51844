//! Between physlab's plain values and Rapier's.

use physlab_scenarios::engine::{Handle, Pose, Rotation, Vec2};
use rapier2d::prelude as rp;

use crate::setup::{handle, slot_and_generation};

pub fn vector(Vec2 { x, y }: Vec2) -> rp::Vector {
    rp::Vector::new(x, y)
}

pub fn rp_rotation(Rotation { cos, sin }: Rotation) -> rp::Rotation {
    rp::Rotation::from_cos_sin_unchecked(cos, sin)
}

pub fn vec2(vector: rp::Vector) -> Vec2 {
    Vec2::new(vector.x, vector.y)
}

pub fn pose(pose: &rp::Pose) -> Pose {
    let rotation = Rotation {
        cos: pose.rotation.re,
        sin: pose.rotation.im,
    };
    Pose {
        position: vec2(pose.translation),
        rotation,
    }
}

pub fn rp_handle(handle: Handle) -> rp::RigidBodyHandle {
    let (slot, generation) = slot_and_generation(handle);
    rp::RigidBodyHandle::from_raw_parts(slot, generation)
}

pub fn body_handle(body: rp::RigidBodyHandle) -> Handle {
    let (slot, generation) = body.into_raw_parts();
    handle(slot, generation)
}

/// A collider's handle as one number, which is no body's handle.
pub fn collider_key(collider: rp::ColliderHandle) -> Handle {
    let (slot, generation) = collider.into_raw_parts();
    handle(slot, generation)
}

pub fn rp_pose(Pose { position, rotation }: Pose) -> rp::Pose {
    rp::Pose::from_parts(vector(position), rp_rotation(rotation))
}

/// The body that a collider belongs to.
pub fn owner(collider: &rp::Collider) -> Handle {
    body_handle(
        collider
            .parent()
            .expect("the adapter gives each collider a body"),
    )
}
