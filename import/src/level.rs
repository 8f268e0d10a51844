//! A level in physlab's own terms: what each format is read into, and a scenario is written from.

use physlab_scenarios::engine::BodyKind;

use crate::geometry::{Point, ZERO};
use crate::losses::Losses;
use crate::shapes::Shape;

#[derive(Debug)]
pub struct Level {
    pub gravity: Point,
    pub hz: f64,
    pub sleep: bool,
    pub continuous: bool,
    /// The level's own unit of length in metres, such as a tile, which sizes what is dropped into it.
    pub unit: f64,
    pub bodies: Vec<Body>,
    pub joints: Vec<Joint>,
    pub summary: Vec<String>,
    pub losses: Losses,
}

/// A scenario's defaults.
impl Default for Level {
    fn default() -> Self {
        Self {
            gravity: Point { x: 0.0, y: -10.0 },
            hz: 60.0,
            sleep: true,
            continuous: false,
            unit: 1.0,
            bodies: Vec::new(),
            joints: Vec::new(),
            summary: Vec::new(),
            losses: Losses::default(),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Body {
    pub name: String,
    pub kind: BodyKind,
    pub position: Point,
    pub angle: f64,
    pub velocity: Point,
    pub spin: f64,
    /// These three replace what the parts would give.
    pub mass: Option<f64>,
    pub center: Option<Point>,
    pub inertia: Option<f64>,
    pub linear_damping: f64,
    pub angular_damping: f64,
    pub gravity_scale: f64,
    pub fixed_rotation: bool,
    pub collision_group: i32,
    pub asleep: bool,
    pub bullet: bool,
    pub parts: Vec<Part>,
}

impl Body {
    pub fn new(name: &str, kind: BodyKind, losses: &mut Losses) -> Self {
        Self {
            name: group_name(name, losses),
            kind,
            position: ZERO,
            angle: 0.0,
            velocity: ZERO,
            spin: 0.0,
            mass: None,
            center: None,
            inertia: None,
            linear_damping: 0.0,
            angular_damping: 0.0,
            gravity_scale: 1.0,
            fixed_rotation: false,
            collision_group: 0,
            asleep: false,
            bullet: false,
            parts: Vec::new(),
        }
    }

    /// Where a point of the body is in the world.
    pub fn to_world(&self, point: Point) -> Point {
        self.position + point.turned(self.angle)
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
    pub position: Point,
    pub angle: f64,
    pub material: Material,
}

impl Part {
    pub fn new(shape: Shape, position: Point, material: Material) -> Self {
        Self {
            name: String::new(),
            shape,
            position,
            angle: 0.0,
            material,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Material {
    pub density: f64,
    pub friction: f64,
    pub restitution: f64,
    pub layer: u32,
    pub mask: u32,
    pub sensor: bool,
}

impl Material {
    /// A scenario's defaults.
    pub const DEFAULT: Self = Self {
        density: 1.0,
        friction: 0.6,
        restitution: 0.0,
        layer: 1,
        mask: u32::MAX,
        sensor: false,
    };
}

/// Its points and its axis are in the world.
#[derive(Clone, Debug)]
pub struct Joint {
    pub name: String,
    pub kind: JointKind,
    /// Indices into the level's bodies.
    pub bodies: [usize; 2],
    pub anchors: [Point; 2],
    pub limits: Option<[f64; 2]>,
    pub spring: Option<Spring>,
    pub motor: Option<Motor>,
    pub collide: bool,
}

#[derive(Clone, Copy, Debug)]
pub enum JointKind {
    Revolute { angle: f64 },
    Prismatic { axis: Point },
    Wheel { axis: Point },
    Distance { length: f64 },
    Rope { length: f64 },
    Weld,
}

#[derive(Clone, Copy, Debug)]
pub struct Spring {
    pub hz: f64,
    pub damping: f64,
    pub target: f64,
}

#[derive(Clone, Copy, Debug)]
pub struct Motor {
    pub speed: f64,
    pub max: f64,
}
