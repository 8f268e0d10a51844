//! What a recorder is told of the world.

use super::look::Role;

/// One body at one step.
#[derive(Clone, Copy, Debug, Default)]
pub struct BodyState {
    /// The same for as long as the body lives, and never used for another.
    pub id: u64,
    /// How to draw it.
    pub role: Role,
    /// Tells apart the outlines that it has in its life.
    pub form: u64,
    /// The shape's origin, in metres.
    pub x: f32,
    /// The shape's origin, in metres.
    pub y: f32,
    /// In radians.
    pub angle: f32,
    /// False for a sleeper.
    pub awake: bool,
    /// Its number in its group.
    pub member: u32,
    /// Of its centre of mass.
    pub velocity: [f32; 2],
    /// In radians a second.
    pub spin: f32,
    /// Whether thinning must spare it from now on, as for a body that has failed a check.
    pub essential: bool,
}

/// One joint at one step.
#[derive(Clone, Copy, Debug, Default)]
pub struct JointState<'a> {
    /// The name of its group; empty if it has none.
    pub name: &'a str,
    /// Its number in that group.
    pub member: u32,
    /// Such as `Revolute`.
    pub kind: &'a str,
    /// The ids of its bodies. None is the world.
    pub bodies: [Option<u64>; 2],
    /// Its point on each, in the world.
    pub anchors: [[f32; 2]; 2],
    /// Whether it has broken, where its anchors say.
    pub broken: bool,
}
