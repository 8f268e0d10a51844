//! What a body looks like.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

/// What part a body plays, which decides how it is drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    /// Never moves.
    Static,
    /// Moves as it is told to.
    Kinematic,
    /// Moves as forces push it.
    #[default]
    Dynamic,
    /// Pushes nothing, whatever its kind.
    Sensor,
    /// Takes no part, whatever its kind.
    Disabled,
}

/// A body's shape in its own coordinates, in metres.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Outline {
    /// A circle of this radius about the origin.
    Circle(f32),
    /// The corners of a polygon, or the two ends of a segment.
    Points(Vec<[f32; 2]>),
    /// Any other shape, or any number of them.
    Parts(Vec<Part>),
}

/// One shape of a body: all that lies within `radius` of a point, a segment or a polygon.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Part {
    /// In the body's coordinates. A polygon with a radius must be convex.
    pub points: Vec<[f32; 2]>,
    /// In metres.
    #[serde(skip_serializing_if = "is_default")]
    pub radius: f32,
    /// Whether the points are those of a line, and not the corners of a polygon.
    #[serde(skip_serializing_if = "is_default")]
    pub line: bool,
    /// Whether it pushes nothing.
    #[serde(skip_serializing_if = "is_default")]
    pub sensor: bool,
    /// How fast its surface runs clockwise, in metres a second.
    #[serde(skip_serializing_if = "is_default")]
    pub speed: f32,
}

pub(super) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl Outline {
    pub(crate) fn parts(&self) -> Cow<'_, [Part]> {
        let (points, radius) = match self {
            Self::Circle(radius) => (vec![[0.0; 2]], *radius),
            Self::Points(points) => (points.clone(), 0.0),
            Self::Parts(parts) => return parts.into(),
        };
        vec![Part {
            points,
            radius,
            ..Part::default()
        }]
        .into()
    }

    /// The lower left and upper right corners of the shape once it is turned by `angle`.
    pub(crate) fn bounds(&self, angle: f64) -> [[f64; 2]; 2] {
        let mut bounds: Option<[[f64; 2]; 2]> = None;
        let mut grow = |points: &[[f32; 2]], radius: f32| {
            let radius = f64::from(radius);
            for [x, y] in turned(points, angle) {
                let [low, high] = bounds.get_or_insert([[x, y]; 2]);
                *low = [low[0].min(x - radius), low[1].min(y - radius)];
                *high = [high[0].max(x + radius), high[1].max(y + radius)];
            }
        };
        match self {
            Self::Circle(radius) => grow(&[[0.0; 2]], *radius),
            Self::Points(points) => grow(points, 0.0),
            Self::Parts(parts) => parts
                .iter()
                .for_each(|part| grow(&part.points, part.radius)),
        }
        bounds.unwrap_or_default()
    }

    /// Numbers that are equal just when two outlines are.
    pub(super) fn bits(&self) -> Vec<u32> {
        let mut bits = Vec::new();
        for part in self.parts().iter() {
            bits.extend([
                part.points.len() as u32,
                part.radius.to_bits(),
                part.line.into(),
                part.sensor.into(),
                part.speed.to_bits(),
            ]);
            bits.extend(
                part.points
                    .as_flattened()
                    .iter()
                    .map(|number| number.to_bits()),
            );
        }
        bits
    }
}

/// `points`, turned about the origin.
pub(crate) fn turned(points: &[[f32; 2]], angle: f64) -> impl Iterator<Item = [f64; 2]> {
    let (sin, cos) = angle.sin_cos();
    points.iter().map(move |point| {
        let [x, y] = point.map(f64::from);
        [cos * x - sin * y, sin * x + cos * y]
    })
}

/// What changes only with a body's [form](super::BodyState::form).
#[derive(Clone, Debug, PartialEq)]
pub struct Look {
    /// The name of its group; empty if it has none.
    pub name: String,
    /// Its shape.
    pub outline: Outline,
}

/// A look and a role, shared by all the bodies that have both.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Appearance {
    pub name: String,
    pub role: Role,
    pub outline: Outline,
}
