//! The bodies that scenes are furnished with.

use std::f64::consts::{PI, TAU};

use crate::fuzz::dice::Dice;
use crate::fuzz::model::{Body, Form, Scene, length, polar};
use crate::fuzz::room::Point;

const ORIGIN: Point = (0.0, 0.0);

/// A box or a ball, which every engine has, of about this size across.
pub fn plain(dice: &mut Dice, size: f64) -> Body {
    let form = match dice.one_in(3) {
        true => Form::Circle(0.5 * size),
        false => Form::Box(size, size * dice.between(0.4, 1.0)),
    };
    Body::new(form, ORIGIN)
}

/// Any convex shape of about this size across.
pub fn convex(dice: &mut Dice, size: f64) -> Body {
    let form = match dice.count(0, 5) {
        0 => Form::Capsule(0.6 * size, size * dice.between(0.15, 0.3)),
        1 => Form::Rounded(0.8 * size, 0.5 * size, size * dice.between(0.05, 0.15)),
        2 => {
            let corners = dice.count(3, 8);
            let corner = |index| {
                let turn = (f64::from(index) + dice.within(0.2)) / f64::from(corners);
                polar(ORIGIN, 0.6 * size, TAU * turn)
            };
            Form::Polygon((0..corners).map(corner).collect())
        }
        _ => return plain(dice, size),
    };
    Body::new(form, ORIGIN)
}

/// A U, an L or a star as one outline, or a tetromino of four boxes.
pub fn concave(dice: &mut Dice, size: f64) -> Body {
    let (half, wall) = (0.5 * size, size * dice.between(0.15, 0.3));
    let (inner, mut corners) = (
        half - wall,
        vec![(-half, half), (-half, -half), (half, -half)],
    );
    match dice.count(0, 3) {
        0 => corners.extend([
            (half, half),
            (inner, half),
            (inner, -inner),
            (-inner, -inner),
            (-inner, half),
        ]),
        1 => {
            corners.extend([(half, -inner), (-inner, -inner), (-inner, half)]);
            // The origin goes into the bend, so that it is inside any room that the body is in.
            let shift = half - 0.5 * wall;
            corners
                .iter_mut()
                .for_each(|it| *it = (it.0 + shift, it.1 + shift));
        }
        2 => {
            let (tips, dent) = (dice.count(4, 6), dice.between(0.4, 0.6));
            let corner = |index: u32| {
                let radius = 0.6 * size * [1.0, dent][index as usize % 2];
                polar(ORIGIN, radius, PI * f64::from(index) / f64::from(tips))
            };
            corners = (0..2 * tips).map(corner).collect();
        }
        _ => {
            let cells: [Point; 3] = dice.pick(&[
                [(-1.0, 0.0), (1.0, 0.0), (0.0, 1.0)],
                [(-1.0, 0.0), (1.0, 0.0), (1.0, 1.0)],
                [(-1.0, 0.0), (0.0, 1.0), (1.0, 1.0)],
                [(-1.0, 0.0), (1.0, 0.0), (2.0, 0.0)],
                [(1.0, 0.0), (0.0, 1.0), (1.0, 1.0)],
            ]);
            let side = 0.4 * size;
            let cell = |(x, y): Point| (Form::Box(side, side), (x * side, y * side));
            return Body::compound(
                [ORIGIN].into_iter().chain(cells).map(cell).collect(),
                ORIGIN,
            );
        }
    }
    Body::new(Form::Outline(corners), ORIGIN)
}

/// An upright figure of two shapes. Its origin is `0.5 * height` above its soles.
pub fn figure(dice: &mut Dice, width: f64, height: f64) -> Body {
    let (radius, soles) = (0.5 * width, -0.5 * height);
    let parts = match dice.count(0, 2) {
        0 => [
            (Form::Box(width, height - radius), (0.0, 0.5 * radius)),
            (Form::Circle(radius), (0.0, soles + radius)),
        ],
        1 => [
            (Form::Box(width, height - radius), (0.0, -0.5 * radius)),
            (Form::Circle(radius), (0.0, -soles - radius)),
        ],
        _ => [-0.5, 0.5].map(|side| (Form::Box(radius, height), (side * radius, 0.0))),
    };
    let mut body = Body::compound(parts.into(), ORIGIN);
    body.fields.push("fixed_rotation: true");
    body
}

/// A one-way platform around its origin, in one or more segments.
pub fn platform(dice: &mut Dice, width: f64) -> Form {
    let links = dice.count(1, 3);
    let point = |index| (width * (f64::from(index) / f64::from(links) - 0.5), 0.0);
    Form::Chain {
        points: (0..=links).map(point).collect(),
        closed: false,
        two_sided: false,
    }
}

/// Gives a body a material, an angle, and up to this speed along each axis.
pub fn thrown(dice: &mut Dice, body: Body, speed: f64) -> Body {
    Body {
        angle: if dice.one_in(4) { 0.0 } else { dice.within(PI) },
        velocity: (dice.within(speed), dice.within(speed)),
        spin: dice.within(speed.min(5.0)),
        density: dice.between(0.5, 2.0),
        friction: dice.between(0.2, 0.9),
        ..body
    }
}

/// Of a scene's heaviest body to its lightest.
pub fn mass_ratio(dice: &mut Dice) -> f64 {
    dice.spread(1.0, 1000.0)
}

impl Body {
    /// Of a body whose parts are boxes, balls and capsules.
    pub(super) fn mass(&self) -> f64 {
        let area = |(form, _): &(Form, Point)| match *form {
            Form::Circle(radius) => PI * radius * radius,
            Form::Box(width, height) => width * height,
            Form::Capsule(span, radius) => (2.0 * span + PI * radius) * radius,
            _ => unreachable!("no family weighs a {form:?}"),
        };
        self.density * self.parts.iter().map(area).sum::<f64>()
    }

    pub(super) fn weighing(self, mass: f64) -> Self {
        Self {
            density: self.density * mass / self.mass(),
            ..self
        }
    }
}

impl Scene {
    /// Adds the body at a free place within `spread` of the middle, and up to `lift` above the
    /// floor. If a few tries find none, it is left out.
    pub(super) fn scatter(
        &mut self,
        dice: &mut Dice,
        mut body: Body,
        spread: f64,
        lift: Point,
    ) -> Option<usize> {
        let reach = body.reach() + 0.05;
        for _ in 0..20 {
            let x = dice.within(spread.min(self.room.half_width() - reach));
            let y = self.room.top(x, reach) + reach + dice.between(lift.0, lift.1);
            body.at = (x, (y * 100.0).ceil() / 100.0);
            let is_clear =
                |other: &Body| length((other.at.0 - x, other.at.1 - y)) > reach + other.reach();
            if y + reach < self.room.height && self.bodies.iter().all(is_clear) {
                return Some(self.add(body));
            }
        }
        None
    }

    /// Throws in some bodies whose sizes are in a range, near enough to meet.
    pub(super) fn throw(
        &mut self,
        dice: &mut Dice,
        make: fn(&mut Dice, f64) -> Body,
        count: (u32, u32),
        sizes: Point,
    ) {
        for _ in 0..dice.count(count.0, count.1) {
            let size = dice.between(sizes.0, sizes.1);
            let body = make(dice, size);
            let body = thrown(dice, body, 4.0);
            self.scatter(dice, body, 4.0, (0.0, 4.0));
        }
    }
}
