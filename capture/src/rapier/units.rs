//! From Rapier's values and the game's unit of length to physlab's values and metres.

use physlab_scenarios::engine::{Pose, Rotation, Vec2};
use rapier2d::prelude as rp;

/// How many of the game's units make a metre. At 1 every bit stays.
#[derive(Clone, Copy)]
pub struct Units(pub f32);

impl Units {
    /// Also for a speed or a force.
    pub fn length(self, length: f32) -> f32 {
        length / self.0
    }

    /// Also for a torque or an inertia.
    pub fn area(self, area: f32) -> f32 {
        self.length(self.length(area))
    }

    pub fn vector(self, vector: rp::Vector) -> Vec2 {
        Vec2::new(self.length(vector.x), self.length(vector.y))
    }

    pub fn pose(self, pose: &rp::Pose) -> Pose {
        Pose {
            position: self.vector(pose.translation),
            rotation: rotation(pose.rotation),
        }
    }
}

pub fn rotation(rotation: rp::Rotation) -> Rotation {
    Rotation {
        cos: rotation.re,
        sin: rotation.im,
    }
}
