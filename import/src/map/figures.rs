//! Turns the shapes of objects into parts, wherever a map of the plane has put them.

use std::f64::consts::{FRAC_PI_2, FRAC_PI_4};

use glam::{DAffine2, DVec2, dvec2};
use physlab_scenarios::engine::BodyKind;

use super::model::{Figure, Object};
use super::one_way;
use super::properties::Traits;
use crate::error::Problem;
use crate::geometry::{self, rounded};
use crate::level::{Material, Part};
use crate::limits;
use crate::losses::Losses;
use crate::shapes::{self, Shape};

const ELLIPSE_POINTS: usize = 16;
/// Lengths within this share of each other are equal, and axes this near a right angle are square.
const CLOSE: f64 = 1e-4;

/// Collects the parts of one body, placed in the world.
pub struct Figures<'a> {
    dynamic: bool,
    pub parts: Vec<Part>,
    pub losses: &'a mut Losses,
}

/// Turns an object clockwise about its origin, in the picture's y-down pixels.
pub fn turn(object: &Object) -> DAffine2 {
    DAffine2::from_angle(object.rotation.to_radians())
}

impl<'a> Figures<'a> {
    pub fn new(traits: &Traits, losses: &'a mut Losses) -> Self {
        Self {
            dynamic: traits.body.kind == BodyKind::Dynamic,
            parts: Vec::new(),
            losses,
        }
    }

    /// Adds what `draw` draws, or only the top of that if it is one-way.
    pub fn add(
        &mut self,
        traits: &Traits,
        draw: impl FnOnce(&mut Self, Material) -> Result<(), Problem>,
    ) -> Result<(), Problem> {
        let before = self.parts.len();
        draw(self, traits.material)?;
        if traits.one_way {
            let drawn = self.parts.split_off(before);
            self.parts
                .extend(one_way::tops(drawn, self.dynamic, self.losses));
        }
        Ok(())
    }

    /// `place` takes the object's own coordinates, in pixels from its origin, to the world.
    pub fn object(
        &mut self,
        object: &Object,
        place: DAffine2,
        material: Material,
    ) -> Result<(), Problem> {
        match &object.figure {
            Figure::Rectangle => self.rectangle(object.size, place, material),
            Figure::Ellipse => self.ellipse(object.size, place, material),
            Figure::Capsule => self.capsule(object.size, place, material),
            Figure::Polygon(points) => {
                limits::check(points.len(), &limits::SHAPE_POINTS)?;
                self.polygon(points, place, material);
            }
            Figure::Polyline(points) => {
                let placed = points.iter().map(|point| place.transform_vector2(*point));
                let points: Vec<_> = placed.collect();
                let shapes = shapes::line(&points, false, self.dynamic, self.losses);
                self.put(shapes, place.translation, material);
            }
            Figure::Point => self.losses.dropped(1, "points"),
            Figure::Text => self.losses.dropped(1, "texts"),
        }
        Ok(())
    }

    pub fn polygon(&mut self, points: &[DVec2], place: DAffine2, material: Material) {
        let points: Vec<_> = points
            .iter()
            .map(|point| place.transform_vector2(*point))
            .collect();
        let shapes = shapes::polygon(&points, self.dynamic, self.losses);
        self.put(shapes, place.translation, material);
    }

    /// From the origin to `size`. One that has only a width or a height is a line.
    pub fn rectangle(&mut self, size: DVec2, place: DAffine2, material: Material) {
        let place = place * DAffine2::from_translation(size * 0.5);
        let (across, down) = (place.x_axis * size.x, place.y_axis * size.y);
        let mut sides = dvec2(across.length(), down.length());
        if !is_square(across, down) || sides.min_element() == 0.0 {
            return self.polygon(&shapes::corners(size), place, material);
        }
        // A quarter turn is the same box with its sides exchanged.
        let angle = across.to_angle();
        let quarters = ((angle + FRAC_PI_4) / FRAC_PI_2).floor();
        if quarters % 2.0 != 0.0 {
            sides = dvec2(sides.y, sides.x);
        }
        let shape = shapes::sized(Shape::Box { size: sides }, self.losses);
        self.parts.extend(shape.map(|shape| Part {
            angle: rounded(angle - quarters * FRAC_PI_2),
            ..Part::new(shape, place.translation, material)
        }));
    }

    fn ellipse(&mut self, size: DVec2, place: DAffine2, material: Material) {
        let place =
            place * DAffine2::from_translation(size * 0.5) * DAffine2::from_scale(size / 2.0);
        if let Some(radius) = uniform_scale(&place) {
            let shape = shapes::sized(Shape::Circle { radius }, self.losses);
            return self.put(shape, place.translation, material);
        }
        self.losses.approximated(
            1,
            format!("ellipses, by polygons of {ELLIPSE_POINTS} points"),
        );
        let points: Vec<_> = geometry::unit_circle(ELLIPSE_POINTS).collect();
        self.polygon(&points, place, material);
    }

    fn capsule(&mut self, size: DVec2, place: DAffine2, material: Material) {
        let radius = size.min_element() / 2.0;
        let end = size * 0.5 - dvec2(radius, radius);
        if end.length() <= CLOSE * radius {
            return self.ellipse(size, place, material);
        }
        if radius <= 0.0 {
            return self.rectangle(size, place, material);
        }
        let place = place * DAffine2::from_translation(size * 0.5);
        let ends = [-end, end];
        if let Some(scale) = uniform_scale(&place) {
            let (ends, radius) = (ends.map(|end| place.transform_vector2(end)), radius * scale);
            return self.put(
                [Shape::Capsule { ends, radius }],
                place.translation,
                material,
            );
        }
        self.losses
            .approximated(1, "stretched capsules, by polygons");
        self.polygon(
            &Shape::Capsule { ends, radius }.boundary().0,
            place,
            material,
        );
    }

    fn put(
        &mut self,
        shapes: impl IntoIterator<Item = Shape>,
        position: DVec2,
        material: Material,
    ) {
        let parts = shapes
            .into_iter()
            .map(|shape| Part::new(shape, position, material));
        self.parts.extend(parts);
    }
}

fn is_square(a: DVec2, b: DVec2) -> bool {
    a.dot(b).abs() <= CLOSE * a.length() * b.length()
}

/// By how much it scales, if it keeps circles round.
fn uniform_scale(place: &DAffine2) -> Option<f64> {
    let (x, y) = (place.x_axis.length(), place.y_axis.length());
    (is_square(place.x_axis, place.y_axis) && (x - y).abs() <= CLOSE * x).then_some(x)
}
