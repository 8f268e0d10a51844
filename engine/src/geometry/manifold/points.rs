//! What a manifold holds.

use crate::base::lanes::Lanes;
use crate::base::math::{Pose, Vec2};

/// What a manifold's normal comes from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Source {
    EdgeOfA(u8),
    EdgeOfB(u8),
    /// The line between two corners, or centres.
    Points,
}

impl Source {
    /// The same with A and B exchanged.
    pub fn flipped(self) -> Self {
        match self {
            Self::EdgeOfA(edge) => Self::EdgeOfB(edge),
            Self::EdgeOfB(edge) => Self::EdgeOfA(edge),
            Self::Points => Self::Points,
        }
    }
}

/// Where two shapes touch, in the coordinates of shape A.
#[derive(Clone, Copy)]
pub(crate) struct Manifold {
    /// From A to B.
    pub normal: Vec2,
    /// On B's surface, each with its separation. Two are ordered along the tangent.
    pub points: [(Vec2, f32); 2],
    pub source: Source,
    /// The edges that gave it. While they stay the same, the points keep their impulses.
    pub features: u8,
    /// How far B may move against A before the manifold must be made anew.
    pub slack: f32,
    /// How far B may slide without turning before a point leaves the edge of A that it is on.
    pub room: f32,
    /// Whether two corners only just meet, as diagonal neighbours in a wall do. They touch, but no
    /// normal is right for them, and any would wedge the wall apart, so they bear no load yet.
    pub grazing: bool,
}

/// The separation of a point that is not there. It is too far away ever to be pushed.
pub(crate) const ABSENT: f32 = 1e12;

impl Manifold {
    pub fn single(normal: Vec2, point: Vec2, separation: f32, slack: f32) -> Self {
        Self {
            normal,
            points: [(point, separation), (point, ABSENT)],
            source: Source::Points,
            features: u8::MAX,
            grazing: false,
            room: 0.0,
            slack,
        }
    }

    pub fn within(self, margin: f32) -> Option<Self> {
        (self.points[0].1.lesser(self.points[1].1) <= margin).then_some(self)
    }

    /// The manifold of two cores, once a radius is added around each.
    pub fn grown(mut self, radius_a: f32, radius_b: f32) -> Self {
        for (point, separation) in &mut self.points {
            *point = *point - self.normal * radius_b;
            *separation -= radius_a + radius_b;
        }
        self
    }

    /// The same with A and B exchanged, given the pose of A in the coordinates of B.
    pub fn flipped(self, a: Pose) -> Self {
        let flip = |(point, separation)| (a.apply(point - self.normal * separation), separation);
        let [first, second] = self.points;
        let first = flip(first);
        Self {
            normal: -a.rotation.apply(self.normal),
            points: if second.1 < ABSENT {
                [flip(second), first]
            } else {
                [first, (first.0, ABSENT)]
            },
            source: self.source.flipped(),
            features: self.features.rotate_left(4),
            room: 0.0,
            ..self
        }
    }

    /// The points on A's surface that are within the margin.
    pub fn on_a(&self, margin: f32) -> impl Iterator<Item = Vec2> {
        let near = self
            .points
            .iter()
            .filter(move |(_, separation)| *separation <= margin);
        near.map(|&(point, separation)| point - self.normal * separation)
    }
}
