//! The JSON of b2dJson. Its writers leave out most values that are zero or false.

use glam::{DVec2, dvec2};
use serde::de::IgnoredAny;
use serde::{Deserialize, Deserializer};

/// A number, or the bits of an `f32` in hexadecimal.
#[derive(Clone, Copy, Default)]
pub struct Float(pub f32);

impl Float {
    pub fn wide(self) -> f64 {
        self.0.into()
    }
}

impl<'de> Deserialize<'de> for Float {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(untagged, expecting = "expected a number")]
        enum Written {
            Number(f64),
            Bits(String),
        }
        let number = match Written::deserialize(deserializer)? {
            Written::Number(number) => Some(number as f32),
            Written::Bits(bits) if bits.len() == 8 => {
                u32::from_str_radix(&bits, 16).ok().map(f32::from_bits)
            }
            Written::Bits(_) => None,
        };
        let finite = number.filter(|number| number.is_finite());
        let error = || {
            serde::de::Error::custom(
                "expected a finite number, or its bits as 8 hexadecimal digits",
            )
        };
        finite.map(Self).ok_or_else(error)
    }
}

/// A whole number, which the writers of some languages give a decimal point.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(try_from = "f64")]
pub struct Whole(pub i64);

impl TryFrom<f64> for Whole {
    type Error = &'static str;
    fn try_from(number: f64) -> Result<Self, Self::Error> {
        let is_whole = number.fract() == 0.0 && number.abs() <= f64::from(u32::MAX);
        is_whole
            .then_some(Self(number as i64))
            .ok_or("expected a whole number of 32 bits")
    }
}

/// `{x, y}`, or a bare number for the zero vector.
#[derive(Clone, Copy, Deserialize)]
#[serde(
    untagged,
    expecting = "expected a vector: 0, or finite numbers x and y"
)]
pub enum Vector {
    Zero(Zero),
    Pair {
        #[serde(default)]
        x: Float,
        #[serde(default)]
        y: Float,
    },
}

#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "f64")]
pub struct Zero;

impl TryFrom<f64> for Zero {
    type Error = &'static str;
    fn try_from(number: f64) -> Result<Self, Self::Error> {
        (number == 0.0).then_some(Self).ok_or("not zero")
    }
}

impl Default for Vector {
    fn default() -> Self {
        Self::Zero(Zero)
    }
}

impl Vector {
    pub fn point(self) -> DVec2 {
        match self {
            Self::Zero(_) => DVec2::ZERO,
            Self::Pair { x, y } => dvec2(x.wide(), y.wide()),
        }
    }
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Scene {
    pub gravity: Vector,
    pub steps_per_second: Float,
    pub allow_sleep: bool,
    pub continuous_physics: bool,
    pub velocity_iterations: Option<IgnoredAny>,
    pub body: Option<Vec<Body>>,
    pub joint: Option<Vec<Joint>>,
    pub image: Option<Vec<IgnoredAny>>,
    pub custom_properties: Vec<IgnoredAny>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Body {
    pub name: String,
    #[serde(rename = "type")]
    pub kind: Whole,
    pub position: Vector,
    pub angle: Float,
    pub linear_velocity: Vector,
    pub angular_velocity: Float,
    pub linear_damping: Float,
    pub angular_damping: Float,
    pub gravity_scale: Option<Float>,
    pub allow_sleep: Option<bool>,
    pub awake: bool,
    pub fixed_rotation: bool,
    pub bullet: bool,
    #[serde(alias = "enabled")]
    pub active: Option<bool>,
    #[serde(rename = "massData-mass")]
    pub mass: Option<Float>,
    #[serde(rename = "massData-center")]
    pub center: Vector,
    /// About the body's origin.
    #[serde(rename = "massData-I")]
    pub inertia: Float,
    pub fixture: Option<Vec<Fixture>>,
    pub custom_properties: Vec<IgnoredAny>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Fixture {
    pub name: String,
    pub density: Float,
    pub friction: Float,
    pub restitution: Float,
    pub sensor: bool,
    #[serde(rename = "filter-categoryBits")]
    pub category: Option<Whole>,
    #[serde(rename = "filter-maskBits")]
    pub mask: Option<Whole>,
    #[serde(rename = "filter-groupIndex")]
    pub group: Whole,
    pub circle: Option<Circle>,
    pub edge: Option<Edge>,
    pub polygon: Option<Path>,
    pub chain: Option<Path>,
    #[serde(rename = "loop")]
    pub closed_chain: Option<Path>,
    pub custom_properties: Vec<IgnoredAny>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Circle {
    pub center: Vector,
    pub radius: Float,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Edge {
    pub vertex1: Vector,
    pub vertex2: Vector,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Path {
    pub vertices: Vertices,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Vertices {
    pub x: Vec<Float>,
    pub y: Vec<Float>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Joint {
    pub name: String,
    #[serde(rename = "type")]
    pub kind: String,
    pub body_a: Whole,
    pub body_b: Whole,
    pub collide_connected: bool,
    pub anchor_a: Vector,
    pub anchor_b: Vector,
    pub local_axis_a: Option<Vector>,
    /// What older files call it.
    pub local_axis1: Vector,
    pub ref_angle: Float,
    pub enable_limit: bool,
    pub lower_limit: Float,
    pub upper_limit: Float,
    pub enable_motor: bool,
    pub motor_speed: Float,
    pub max_motor_torque: Float,
    pub max_motor_force: Float,
    pub length: Float,
    pub max_length: Float,
    pub frequency: Float,
    pub damping_ratio: Float,
    pub spring_frequency: Float,
    pub spring_damping_ratio: Float,
    pub custom_properties: Vec<IgnoredAny>,
}
