//! A body's way through one step, and when a shape that goes that way reaches another.

use super::Convex;
use crate::base::lanes::Lanes;
use crate::base::math::{Pose, Rotation, Vec2};

/// Only a shape that spins as it skims another needs more.
const MOST_ROUNDS: usize = 24;

/// A straight line, with a turn the short way round at a nearly even rate.
#[derive(Clone, Copy)]
pub(crate) struct Path {
    pub start: Pose,
    pub end: Pose,
    pub travel: Vec2,
    /// The cosine and sine of half the turn.
    half_turn: Vec2,
}

/// When a shape comes within some distance of another.
#[derive(Clone, Copy)]
pub(crate) enum Arrival {
    Never,
    At(f32),
    /// It is too costly to find out.
    Unknown,
}

impl Path {
    pub fn new(start: Pose, end: Pose) -> Self {
        let turn = start.rotation.undo(end.rotation.axis());
        let halfway = Vec2::new(turn.x.greater(-1.0) + 1.0, turn.y).direction();
        Self {
            start,
            end,
            travel: end.position - start.position,
            half_turn: halfway.map_or(Vec2::new(0.0, 1.0), |(halfway, _)| halfway),
        }
    }

    /// The same path in the coordinates of something that stands still.
    pub fn seen_from(&self, frame: Pose) -> Self {
        let (start, end) = (frame.sees(self.start), frame.sees(self.end));
        Self {
            start,
            end,
            travel: end.position - start.position,
            ..*self
        }
    }

    /// No point within a radius of the centre moves farther.
    pub fn reach(&self, radius: f32) -> f32 {
        self.travel.x.abs() + self.travel.y.abs() + self.turn_rate() * radius
    }

    /// Squaring a complex number doubles its angle, so this needs no trigonometry.
    pub fn at(&self, fraction: f32) -> Pose {
        let Vec2 { x, y } = Vec2::new(1.0 - fraction, 0.0) + self.half_turn * fraction;
        let turn = Vec2::new(x * x - y * y, 2.0 * x * y) * (1.0 / (x * x + y * y));
        Pose {
            position: self.start.position + self.travel * fraction,
            rotation: Rotation::from_axis(self.start.rotation.apply(turn)),
        }
    }

    /// The highest rate at which `at` turns, in radians for the whole path.
    pub fn turn_rate(&self) -> f32 {
        4.0 * self.half_turn.y.abs() / (1.0 + self.half_turn.x)
    }

    /// A quick bound below the gap anywhere on the way. No point strays from the straight line
    /// between its ends by more than the bulge of its arc.
    pub fn least_gap(&self, shape: &Convex, target: &Convex) -> f32 {
        let bulge = 0.25 * self.turn_rate() * self.turn_rate() * shape.core_reach();
        target.gap_to_both(shape, [self.start, self.end]) - bulge
    }

    /// Conservative advancement from the fraction `from`: each round goes as far as the shape surely
    /// can, by the gap and the highest speed at which any of its points could close it. The goal is a distance, and
    /// how far past that to aim so as to get there in a few rounds.
    pub fn arrival(&self, shape: &Convex, target: &Convex, from: f32, goal: [f32; 2]) -> Arrival {
        let [distance, overshoot] = goal;
        let (mut fraction, whirl) = (from, self.turn_rate() * shape.core_reach());
        for _ in 0..MOST_ROUNDS {
            let gap = target.gap(&shape.placed(self.at(fraction)));
            if gap.distance <= distance {
                return Arrival::At(fraction);
            }
            let left = gap.distance - distance;
            let approach = whirl - gap.normal.dot(self.travel);
            if approach * (1.0 - fraction) < left {
                return Arrival::Never;
            }
            fraction = (fraction + (left + overshoot) / approach).lesser(1.0);
        }
        Arrival::Unknown
    }
}
