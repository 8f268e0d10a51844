//! How a character walks, and what it meets.

use crate::base::handle::Handle;
use crate::base::math::Vec2;

/// How [`World::walk`](crate::World::walk) moves a body. It holds no state.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Walker {
    /// The steepest slope that is ground, in radians below π/2; 0.8 by default.
    pub max_slope: f32,
    /// The highest kerb that it steps up, or keeps to the ground down; 0.25 m by default.
    pub step_height: f32,
    /// By default against gravity, or +y without any. If it is zero, as for a view from above, every solid is a wall.
    pub up: Option<Vec2>,
    /// Whether it falls through the one-sided chains that it could stand on. One call gets it through
    /// the one that it stands on.
    pub drop_through: bool,
    /// The most with which it pushes a dynamic body; 500 N by default.
    pub push_force: f32,
}

impl Default for Walker {
    fn default() -> Self {
        Self {
            max_slope: 0.8,
            step_height: 0.25,
            up: None,
            drop_through: false,
            push_force: 500.0,
        }
    }
}

/// How a walker will stand after the coming step, and what it meets on the way.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Footing {
    /// What it stands on.
    pub ground: Option<Surface>,
    /// What it runs into that is too steep to be ground or a ceiling.
    pub wall: Option<Surface>,
    /// What it hits its head on.
    pub ceiling: Option<Surface>,
    /// The velocity that it really gets, with all that carries, lifts or stops it.
    pub velocity: Vec2,
    /// Whether it was caught inside or between solids, and has been put in a free place nearby.
    pub crushed: bool,
}

/// Where a walker meets a body.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Surface {
    /// Whose it is.
    pub body: Handle,
    /// Which piece of a compound; 0 for any other body.
    pub piece: usize,
    /// On the body.
    pub point: Vec2,
    /// A unit vector out of the body.
    pub normal: Vec2,
    /// Of the surface there, with its [`surface_speed`](crate::BodyDef::surface_speed). To keep a platform's
    /// momentum, add it from the `walk` after the one that jumps.
    pub velocity: Vec2,
}
