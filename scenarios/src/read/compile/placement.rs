//! How the `Place`s around an entry have moved and turned it.
//!
//! The sums are in `f64`, and rounded once. Outside any `Place` a value keeps every bit.

use physlab_engine::{Rotation, Vec2};

use crate::read::text::diagnostic::Checked;
use crate::read::text::values::{Fields, Item};

#[derive(Clone, Copy, Default)]
pub struct Placement {
    position: [f64; 2],
    angle: f64,
}

impl Placement {
    /// The placement of what a `Place` with these fields makes.
    pub fn then(self, place: Fields) -> Checked<Self> {
        let position = place.optional("position", |item| item.pair("(x, y)"))?;
        Ok(Self {
            position: self.moved(position.unwrap_or_default()),
            angle: self.angle + place.optional("angle", Item::wide_float)?.unwrap_or(0.0),
        })
    }

    fn turned(self, [x, y]: [f64; 2]) -> [f64; 2] {
        if self.angle == 0.0 {
            return [x, y];
        }
        let (sin, cos) = libm::sincos(self.angle);
        [cos * x - sin * y, sin * x + cos * y]
    }

    fn moved(self, point: [f64; 2]) -> [f64; 2] {
        match (self.turned(point), self.position) {
            (turned, [0.0, 0.0]) => turned,
            ([x, y], [dx, dy]) => [x + dx, y + dy],
        }
    }

    /// Where the prefab's origin is.
    pub fn origin(self) -> Vec2 {
        narrow(self.position)
    }

    pub fn point(self, item: Item) -> Checked<Vec2> {
        Ok(narrow(self.moved(item.pair("(x, y)")?)))
    }

    pub fn direction(self, item: Item) -> Checked<Vec2> {
        Ok(narrow(self.turned(item.pair("(x, y)")?)))
    }

    /// The rotation of what is turned so in the prefab.
    pub fn turn(self, Rotation { cos, sin }: Rotation) -> Rotation {
        let Vec2 { x: cos, y: sin } = narrow(self.turned([cos.into(), sin.into()]));
        Rotation { cos, sin }
    }

    /// The rotation of what has this angle in the prefab.
    pub fn rotation(self, angle: Option<f64>) -> Rotation {
        match (angle, self.angle) {
            (None, 0.0) => Rotation::IDENTITY,
            (Some(angle), 0.0) => Rotation::from_angle(angle as f32),
            (angle, turn) => Rotation::from_angle((angle.unwrap_or(0.0) + turn) as f32),
        }
    }
}

fn narrow([x, y]: [f64; 2]) -> Vec2 {
    Vec2::new(x as f32, y as f32)
}
