//! The distance between two convex shapes by brute force, in `f64`.

use physlab_engine::{Handle, Pose, Shape, Vec2, World};

type Point = [f64; 2];

/// A shape in the world: the hull of `points`, grown by `radius`.
pub struct Placed {
    points: Vec<Point>,
    radius: f64,
}

impl Placed {
    pub fn new(shape: &Shape, Pose { position, rotation }: Pose) -> Self {
        let (cos, sin) = (f64::from(rotation.cos), f64::from(rotation.sin));
        let place = |local: &Vec2| {
            let (x, y) = (f64::from(local.x), f64::from(local.y));
            [
                f64::from(position.x) + cos * x - sin * y,
                f64::from(position.y) + sin * x + cos * y,
            ]
        };
        match shape.radius() {
            Some(radius) => Self {
                points: vec![place(&Vec2::ZERO)],
                radius: radius.into(),
            },
            None => Self {
                points: shape.vertices().iter().map(place).collect(),
                radius: shape.rounding().into(),
            },
        }
    }

    pub fn of(world: &World, handle: Handle) -> Self {
        Self::new(
            &world.shape(handle).unwrap(),
            world.body(handle).unwrap().pose,
        )
    }

    pub fn point(point: Vec2) -> Self {
        Self {
            points: vec![[point.x.into(), point.y.into()]],
            radius: 0.0,
        }
    }

    /// How far `other` lies beyond this shape along `direction`.
    pub fn gap_along(&self, other: &Self, direction: Vec2) -> f32 {
        self.gap(other, [direction.x.into(), direction.y.into()]) as f32
    }

    /// The distance to `other` or, below zero, the shortest move that parts them.
    ///
    /// Either is the widest gap in any direction, and that direction is normal to an edge or joins
    /// two vertices, so trying all of those finds it.
    pub fn distance(&self, other: &Self) -> f32 {
        let joins = self.points.iter().flat_map(|from| {
            other
                .points
                .iter()
                .map(move |to| [to[0] - from[0], to[1] - from[1]])
        });
        joins
            .chain(self.normals())
            .chain(other.normals())
            .chain([[1.0, 0.0]])
            .filter(|direction| *direction != [0.0, 0.0])
            .flat_map(|[x, y]| [self.gap(other, [x, y]), self.gap(other, [-x, -y])])
            .fold(f64::NEG_INFINITY, f64::max) as f32
    }

    /// Whether the shapes are plainly more than `distance` apart, which saves the full search.
    pub fn is_far_from(&self, other: &Self, distance: f32) -> bool {
        [[1.0, 0.0], [-1.0, 0.0], [0.0, 1.0], [0.0, -1.0]]
            .into_iter()
            .any(|axis| self.gap(other, axis) > distance.into())
    }

    fn normals(&self) -> impl Iterator<Item = Point> {
        let next = self.points.iter().cycle().skip(1);
        self.points
            .iter()
            .zip(next)
            .map(|(from, to)| [to[1] - from[1], from[0] - to[0]])
    }

    fn gap(&self, other: &Self, [x, y]: Point) -> f64 {
        -(self.reach([x, y]) + other.reach([-x, -y]))
    }

    fn reach(&self, [x, y]: Point) -> f64 {
        let along = self.points.iter().map(|point| point[0] * x + point[1] * y);
        along.fold(f64::NEG_INFINITY, f64::max) / (x * x + y * y).sqrt() + self.radius
    }
}
