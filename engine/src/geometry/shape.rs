//! Validated convex shapes and their mass properties.

use crate::base::error::ShapeError;
use crate::base::math::{Aabb, Pose, Rotation, Vec2};
use core::f32::consts::PI;

pub(crate) const MAX_VERTICES: usize = 8;

/// A circle, a segment or a convex polygon, in its own coordinates. The last two may be rounded.
#[derive(Clone, Copy, Debug)]
pub struct Shape {
    vertices: [Vec2; MAX_VERTICES],
    count: u8,
    /// Of a circle, or of the rounding.
    radius: f32,
    area: f32,
    centroid: Vec2,
    inertia_per_mass: f32,
}

impl PartialEq for Shape {
    fn eq(&self, other: &Self) -> bool {
        self.vertices() == other.vertices() && self.radius == other.radius
    }
}

/// What a [`Shape`] is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Geometry<'a> {
    /// A circle around the origin.
    Circle {
        /// In metres.
        radius: f32,
    },
    /// A two-sided line.
    Segment {
        /// One end.
        from: Vec2,
        /// The other.
        to: Vec2,
    },
    /// A convex polygon.
    Polygon {
        /// Counter-clockwise.
        vertices: &'a [Vec2],
    },
    /// All that is within a radius of a line.
    Capsule {
        /// One end of the line.
        from: Vec2,
        /// The other.
        to: Vec2,
        /// In metres.
        radius: f32,
    },
    /// All that is within a radius of a convex polygon.
    RoundedPolygon {
        /// Counter-clockwise.
        vertices: &'a [Vec2],
        /// In metres.
        radius: f32,
    },
}

impl Shape {
    pub(crate) const POINT: Self = Self {
        vertices: [Vec2::ZERO; MAX_VERTICES],
        count: 0,
        radius: 0.0,
        area: 0.0,
        centroid: Vec2::ZERO,
        inertia_per_mass: 0.0,
    };

    /// A circle around the origin.
    #[cfg(feature = "circles")]
    pub fn circle(radius: f32) -> Result<Self, ShapeError> {
        positive(radius)?;
        let area = PI * radius * radius;
        let inertia_per_mass = 0.5 * radius * radius;
        Self {
            radius,
            area,
            inertia_per_mass,
            ..Self::POINT
        }
        .checked()
    }

    /// An upright box around the origin.
    pub fn rectangle(width: f32, height: f32) -> Result<Self, ShapeError> {
        positive(width)?;
        positive(height)?;
        let (x, y) = (0.5 * width, 0.5 * height);
        let corners = [(-x, -y), (x, -y), (x, y), (-x, y)];
        Self::polygon(&corners.map(|(x, y)| Vec2::new(x, y)))
    }

    /// A two-sided line. It has no area, so a dynamic one needs [`Mass::Total`](crate::Mass).
    pub fn segment(from: Vec2, to: Vec2) -> Result<Self, ShapeError> {
        let mut shape = Self::from_points(&[from, to])?;
        let (_, length) = (to - from).direction().ok_or(ShapeError::NotPositive)?;
        shape.centroid = (from + to) * 0.5;
        shape.inertia_per_mass = length * length / 12.0;
        shape.checked()
    }

    /// A convex polygon of 3 to 8 points, in either winding. A point on the line between its
    /// neighbours is no corner, and is left out.
    pub fn polygon(points: &[Vec2]) -> Result<Self, ShapeError> {
        if !(3..=MAX_VERTICES).contains(&points.len()) {
            return Err(ShapeError::VertexCount);
        }
        let mut shape = Self::from_points(points)?;
        shape.drop_straight_corners();
        if shape.turns_clockwise()? {
            shape.vertices[..usize::from(shape.count)].reverse();
        }
        shape.compute_mass();
        shape.checked()
    }

    /// All that is within `radius` of a line.
    #[cfg(feature = "rounded")]
    pub fn capsule(from: Vec2, to: Vec2, radius: f32) -> Result<Self, ShapeError> {
        positive(radius)?;
        Self::segment(from, to)?.rounded(radius)
    }

    /// The same shape with its rounding set to `radius`, which adds that much all around it.
    /// A circle grows by that much.
    #[cfg(feature = "rounded")]
    pub fn rounded(self, radius: f32) -> Result<Self, ShapeError> {
        if radius != 0.0 {
            positive(radius)?;
        }
        let mut shape = match *self.vertices() {
            [] => return Self::circle(self.radius + radius),
            [from, to] => Self::segment(from, to)?,
            _ => Self::polygon(self.vertices())?,
        };
        if radius > 0.0 {
            shape.radius = radius;
            shape.add_rounding_mass();
        }
        shape.checked()
    }

    /// The shape's kind, with its dimensions.
    pub fn geometry(&self) -> Geometry<'_> {
        let (vertices, radius) = (self.vertices(), self.radius);
        match *vertices {
            [] => Geometry::Circle { radius },
            [from, to] if radius > 0.0 => Geometry::Capsule { from, to, radius },
            [from, to] => Geometry::Segment { from, to },
            _ if radius > 0.0 => Geometry::RoundedPolygon { vertices, radius },
            _ => Geometry::Polygon { vertices },
        }
    }

    /// The radius that is added all around the vertices; 0 for a circle and for a sharp shape.
    #[inline]
    pub fn rounding(&self) -> f32 {
        if cfg!(feature = "rounded") && self.count > 0 {
            self.radius
        } else {
            0.0
        }
    }

    /// The vertices with zeros after them, and their number.
    #[inline(always)]
    pub(crate) fn padded_vertices(&self) -> (&[Vec2; MAX_VERTICES], usize) {
        (&self.vertices, self.count.into())
    }

    /// The radius of a circle, or of the rounding.
    pub(crate) fn any_radius(&self) -> f32 {
        self.radius
    }

    /// The radius, if this is a circle.
    #[inline]
    pub fn radius(&self) -> Option<f32> {
        (cfg!(feature = "circles") && self.count == 0).then_some(self.radius)
    }

    /// The corners before any rounding, counter-clockwise: two for a segment, and none for a circle.
    #[inline]
    pub fn vertices(&self) -> &[Vec2] {
        &self.vertices[..usize::from(self.count).min(MAX_VERTICES)]
    }

    /// The area in square metres.
    #[inline]
    pub fn area(&self) -> f32 {
        self.area
    }

    /// The centre of mass of a dynamic body with this shape.
    #[inline]
    pub fn centroid(&self) -> Vec2 {
        self.centroid
    }

    /// The moment of inertia about the centroid, for each kilogram.
    #[inline]
    pub fn inertia_per_mass(&self) -> f32 {
        self.inertia_per_mass
    }

    /// The lower left and upper right corners of the box around the rotated shape.
    pub fn bounds(&self, rotation: Rotation) -> (Vec2, Vec2) {
        let corners = self.vertices().iter().map(|&v| Aabb::at(rotation.apply(v)));
        let all = corners.reduce(|all, corner| all.union(&corner));
        let all = all.unwrap_or_default().padded(self.radius);
        let min = Vec2::new(all.min_x, all.min_y);
        (min, Vec2::new(all.max_x, all.max_y))
    }

    /// The box around the shape at a pose.
    pub(crate) fn bounds_at(&self, pose: Pose) -> Aabb {
        let (min, max) = self.bounds(pose.rotation);
        Aabb::between(min, max).shifted(pose.position)
    }

    /// Each vertex with the next one.
    pub(crate) fn edges(&self) -> impl Iterator<Item = (Vec2, Vec2)> {
        let vertices = self.vertices();
        (0..vertices.len()).map(|i| (vertices[i], *vertices.get(i + 1).unwrap_or(&vertices[0])))
    }

    fn from_points(points: &[Vec2]) -> Result<Self, ShapeError> {
        let mut shape = Self {
            count: points.len() as u8,
            ..Self::POINT
        };
        shape.vertices[..points.len()].copy_from_slice(points);
        // Squares too, since lengths are taken from them.
        let is_finite = |point: &Vec2| (4.0 * point.dot(*point)).is_finite();
        let finite = points.iter().all(is_finite);
        finite.then_some(shape).ok_or(ShapeError::NotFinite)
    }

    /// Tests every point against every edge, because a star turns one way at every corner too.
    fn turns_clockwise(&self) -> Result<bool, ShapeError> {
        let (mut left, mut right, mut repeated) = (false, false, false);
        for (from, to) in self.edges() {
            let is_same = |&&vertex: &&Vec2| (vertex - from).direction().is_none();
            repeated |= self.vertices().iter().filter(is_same).count() > 1;
            for &point in self.vertices() {
                let (edge, offset) = (to - from, point - from);
                let rounding = 1e-6 * ((edge.x * offset.y).abs() + (edge.y * offset.x).abs());
                left |= edge.cross(offset) > rounding;
                right |= edge.cross(offset) < -rounding;
            }
        }
        match (left, right) {
            (false, false) => Err(ShapeError::NoArea),
            _ if repeated || left == right => Err(ShapeError::NotConvex),
            _ => Ok(right),
        }
    }

    /// Two edges in line would be equally good axes, of which only one is under a body.
    fn drop_straight_corners(&mut self) {
        let mut corner = 0;
        while corner < usize::from(self.count) && self.count > 3 {
            let count = usize::from(self.count);
            let [before, point, after] =
                [count - 1, 0, 1].map(|step| self.vertices[(corner + step) % count]);
            let (chord, size) = (after - before, |axis: fn(Vec2) -> f32| {
                axis(before).abs() + axis(point).abs() + axis(after).abs()
            });
            let rounding =
                f32::EPSILON * (chord.y.abs() * size(|v| v.x) + chord.x.abs() * size(|v| v.y));
            let is_between = (point - before).dot(after - point) > 0.0;
            if !is_between || (point - before).cross(chord).abs() > rounding {
                corner += 1;
            } else {
                self.vertices.copy_within(corner + 1..count, corner);
                (self.vertices[count - 1], self.count) = (Vec2::ZERO, self.count - 1);
            }
        }
    }

    /// Sums triangles that fan out from the middle, where rounding is least.
    fn compute_mass(&mut self) {
        let (min, max) = self.bounds(Rotation::IDENTITY);
        let middle = (min + max) * 0.5;
        let (mut doubled_area, mut first, mut second) = (0.0, Vec2::ZERO, 0.0);
        for (from, to) in self.edges() {
            let (a, b) = (from - middle, to - middle);
            let doubled = a.cross(b);
            doubled_area += doubled;
            first += (a + b) * doubled;
            second += (a.dot(a) + a.dot(b) + b.dot(b)) * doubled;
        }
        let offset = first * (1.0 / (3.0 * doubled_area));
        self.area = 0.5 * doubled_area;
        self.centroid = middle + offset;
        self.inertia_per_mass = second / (6.0 * doubled_area) - offset.dot(offset);
    }

    /// Adds a strip along each edge and a sector at each corner to the mass of the core.
    fn add_rounding_mass(&mut self) {
        let (r, origin) = (self.radius, self.centroid);
        let (mut area, mut first, mut second) =
            (self.area, Vec2::ZERO, self.area * self.inertia_per_mass);
        let outward = |(from, to): (Vec2, Vec2)| {
            let (along, length) = (from - to).direction().unwrap_or_default();
            (along.left(), length)
        };
        let (mut before, _) = self.edges().last().map(outward).unwrap_or_default();
        for (from, to) in self.edges() {
            let (normal, length) = outward((from, to));
            let (strip, middle) = (length * r, (from + to + normal * r) * 0.5 - origin);
            let turn = Vec2::new(before.dot(normal), before.cross(normal));
            let sector = 0.5 * r * r * Rotation::from_axis(turn).angle().abs();
            // The sector's first moment about its corner.
            let (corner, moment) = (from - origin, (before - normal).left() * (r * r * r / 3.0));
            area += strip + sector;
            first = first + middle * strip + corner * sector + moment;
            second += strip * ((length * length + r * r) / 12.0 + middle.dot(middle))
                + sector * (0.5 * r * r + corner.dot(corner))
                + 2.0 * corner.dot(moment);
            before = normal;
        }
        let offset = first * (1.0 / area);
        (self.area, self.centroid) = (area, origin + offset);
        self.inertia_per_mass = second / area - offset.dot(offset);
    }

    fn checked(self) -> Result<Self, ShapeError> {
        let finite = self.area.is_finite() && self.centroid.is_finite();
        if !finite {
            return Err(ShapeError::NotFinite);
        }
        positive(self.inertia_per_mass).map(|()| self)
    }
}

fn positive(size: f32) -> Result<(), ShapeError> {
    if !size.is_finite() {
        Err(ShapeError::NotFinite)
    } else if size > 0.0 {
        Ok(())
    } else {
        Err(ShapeError::NotPositive)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn polygon<const N: usize>(points: [(f32, f32); N]) -> Result<Shape, ShapeError> {
        Shape::polygon(&points.map(|(x, y)| Vec2::new(x, y)))
    }

    #[test]
    fn a_right_triangle_has_its_textbook_mass_in_either_winding() {
        for points in [
            [(5.0, 5.0), (8.0, 5.0), (5.0, 11.0)],
            [(5.0, 11.0), (8.0, 5.0), (5.0, 5.0)],
        ] {
            let shape = polygon(points).unwrap();
            assert!((shape.area() - 9.0).abs() < 1e-5);
            assert!((shape.centroid() - Vec2::new(6.0, 7.0)).length() < 1e-5);
            assert!((shape.inertia_per_mass() - (9.0 + 36.0) / 18.0).abs() < 1e-5);
        }
    }

    #[test]
    fn rounded_shapes_have_the_mass_that_a_fine_grid_finds() {
        let triangle = polygon([(0.0, 0.0), (1.5, 0.2), (0.3, 1.0)]).unwrap();
        let segment = Shape::segment(Vec2::new(0.0, 0.1), Vec2::new(1.0, 0.8)).unwrap();
        for core in [triangle, segment] {
            let covers = |point: Vec2| {
                core.edges().all(|(a, b)| (b - a).cross(point - a) > 0.0)
                    || core.edges().any(|(a, b)| {
                        let share = ((point - a).dot(b - a) / (b - a).dot(b - a)).clamp(0.0, 1.0);
                        (point - a - (b - a) * share).length() < 0.4
                    })
            };
            let at = |cell: u32| (cell as f32 + 0.5) * 0.005 - 0.5;
            let cells = (0..250_000).map(|cell| Vec2::new(at(cell % 500), at(cell / 500)));
            let shape = core.rounded(0.4).unwrap();
            let mut sums = [0.0f64; 4];
            for offset in cells
                .filter(|&at| covers(at))
                .map(|at| at - shape.centroid())
            {
                let terms = [1.0, offset.x, offset.y, offset.dot(offset)];
                (0..4).for_each(|index| sums[index] += f64::from(terms[index]));
            }
            let [count, x, y, squared] = sums;
            assert!((count * 25e-6 / f64::from(shape.area()) - 1.0).abs() < 2e-3);
            assert!(x.hypot(y) / count < 2e-3);
            assert!((squared / count / f64::from(shape.inertia_per_mass()) - 1.0).abs() < 2e-3);
        }
    }

    #[test]
    fn stars_lines_and_repeats_are_refused() {
        let star = [
            (0.0, 1.0),
            (0.6, -0.8),
            (-0.95, 0.3),
            (0.95, 0.3),
            (-0.6, -0.8),
        ];
        assert_eq!(polygon(star), Err(ShapeError::NotConvex));
        assert_eq!(
            polygon([(0.0, 0.0), (0.1, 0.3), (0.2, 0.6)]),
            Err(ShapeError::NoArea)
        );
        let twice = [
            (0.0, 0.0),
            (1.0, 0.0),
            (0.0, 1.0),
            (0.0, 0.0),
            (1.0, 0.0),
            (0.0, 1.0),
        ];
        assert_eq!(polygon(twice), Err(ShapeError::NotConvex));
    }
}
