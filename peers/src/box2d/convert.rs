//! Between physlab's plain values and Box2D's.

use physlab_scenarios::engine::{Handle, Pose, Rotation, Vec2};

use crate::ffi::{b2BodyId, b2Rot, b2ShapeId, b2Transform, b2Vec2};
use crate::setup::handle;

pub fn b2_vec(Vec2 { x, y }: Vec2) -> b2Vec2 {
    b2Vec2 { x, y }
}

pub fn b2_rot(Rotation { cos, sin }: Rotation) -> b2Rot {
    b2Rot { c: cos, s: sin }
}

pub fn vec2(b2Vec2 { x, y }: b2Vec2) -> Vec2 {
    Vec2::new(x, y)
}

pub fn pose(b2Transform { p, q }: b2Transform) -> Pose {
    Pose {
        position: vec2(p),
        rotation: Rotation { cos: q.c, sin: q.s },
    }
}

pub fn body_handle(id: b2BodyId) -> Handle {
    handle(id.index1 as u32 - 1, id.generation.into())
}

/// A shape's id as one number, which is no body's handle.
pub fn shape_key(id: b2ShapeId) -> Handle {
    handle(id.index1 as u32, id.generation.into())
}

pub fn b2_transform(Pose { position, rotation }: Pose) -> b2Transform {
    b2Transform {
        p: b2_vec(position),
        q: b2_rot(rotation),
    }
}
