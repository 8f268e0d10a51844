//! A level in physlab's own terms: what each format is read into, and a scenario is written from.

use glam::DVec2;
use physlab_scenarios::engine::{BodyDef, BodyKind, Filter, JointDef, Mass, Settings};

use crate::losses::Losses;
use crate::shapes::Shape;

#[derive(Debug, Default)]
pub struct Level {
    pub settings: Settings,
    /// `None` where the file has no say, so that any engine plays the level.
    pub continuous: Option<bool>,
    /// The size of a tile in metres, which sizes what is dropped into the level.
    pub tile: Option<f64>,
    pub bodies: Vec<Body>,
    pub joints: Vec<Joint>,
    pub summary: Vec<String>,
    pub losses: Losses,
}

#[derive(Clone, Debug)]
pub struct Body {
    pub name: String,
    /// All but its place, which is kept finer, and its shape and material, which its parts have.
    pub def: BodyDef,
    pub position: DVec2,
    pub angle: f64,
    pub parts: Vec<Part>,
}

impl Body {
    pub fn new(name: &str, kind: BodyKind, losses: &mut Losses) -> Self {
        Self {
            name: group_name(name, losses),
            def: BodyDef {
                kind,
                ..BodyDef::without_shape()
            },
            position: DVec2::ZERO,
            angle: 0.0,
            parts: Vec::new(),
        }
    }

    /// Where a point of the body is in the world.
    pub fn to_world(&self, point: DVec2) -> DVec2 {
        self.position + point.rotate_angle(self.angle)
    }
}

/// A scenario reads square brackets after a name as a member's index.
pub fn group_name(name: &str, losses: &mut Losses) -> String {
    if name.contains(['[', ']']) {
        losses.approximated(1, "names with square brackets, which became round ones");
    }
    name.replace('[', "(").replace(']', ")")
}

/// A shape, placed on its body.
#[derive(Clone, Debug)]
pub struct Part {
    /// Shapes have no names in a scenario, so this becomes a comment.
    pub name: String,
    pub shape: Shape,
    pub position: DVec2,
    pub angle: f64,
    pub material: Material,
}

impl Part {
    pub fn new(shape: Shape, position: DVec2, material: Material) -> Self {
        Self {
            name: String::new(),
            shape,
            position,
            angle: 0.0,
            material,
        }
    }
}

/// What each part of a body may have for itself.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Material {
    pub density: f32,
    pub friction: f32,
    pub restitution: f32,
    pub filter: Filter,
    pub sensor: bool,
}

impl Default for Material {
    fn default() -> Self {
        let body = BodyDef::without_shape();
        let (Mass::Density(density) | Mass::Total(density)) = body.mass;
        Self {
            density,
            friction: body.friction,
            restitution: body.restitution,
            filter: body.filter,
            sensor: body.sensor,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Joint {
    pub name: String,
    /// Indices into the level's bodies.
    pub bodies: [usize; 2],
    /// Its anchors and its axis are in the world, as a scenario gives them.
    pub def: JointDef,
    /// How far it has turned already.
    pub angle: f64,
}
