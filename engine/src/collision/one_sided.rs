//! From which side a shape has come to a one-sided segment.

use crate::base::lanes::Lanes;
use crate::base::math::{Pose, Vec2};
use crate::bodies::{Bodies, Collider};
use crate::geometry::Hull;

/// The edge of a one-sided segment that is solid.
pub(crate) const FRONT: usize = 1;
/// A shape that was no deeper than this behind the line has come from the front: in metres, or as
/// a share of its thickness if that is less. A body that rests on level ground sinks far less.
const SKIN: (f32, f32) = (0.02, 0.25);

pub(crate) fn skin(hull: &Hull) -> f32 {
    SKIN.0.lesser(SKIN.1 * hull.thickness)
}

/// A shape as a one-sided segment sees it: x runs along the segment from 0, and y out of its front.
pub(crate) struct Visit<'a> {
    hull: &'a Hull,
    length: f32,
    /// Of the shape, now and before the last step.
    now: Pose,
    before: Pose,
}

impl<'a> Visit<'a> {
    pub fn new(bodies: &'a Bodies, [segment, shape]: [Collider; 2]) -> Self {
        let line = bodies.hull_of(segment);
        let (ends, along) = (line.shape.vertices(), -line.normals[FRONT].left());
        let frame = Pose::from_quad([ends[0].x, ends[0].y, along.x, along.y]);
        let seen = |segment: Pose, shape: Pose| segment.carry(frame).sees(shape);
        Self {
            hull: bodies.hull_of(shape),
            length: along.dot(ends[1] - ends[0]),
            now: seen(bodies.shape_pose(segment), bodies.shape_pose(shape)),
            before: seen(bodies.departure(segment), bodies.departure(shape)),
        }
    }

    /// How deep the shape was behind the segment before the last step, unless no part of it is over that
    /// now. The lesser of two counts: of what was over the segment then, and of what is over it now.
    pub fn depth_before(&self) -> Option<f32> {
        let [lowest, _] = self.ends_over(self.now)?;
        let height = self.before.apply(self.now.undo(lowest)).y;
        let height =
            (self.ends_over(self.before)).map_or(height, |[lowest, _]| lowest.y.greater(height));
        Some(self.hull.shape.any_radius() - height)
    }

    /// How deep a segment that holds the shape has let it get: the greater of those two counts, since
    /// its deepest part may just have moved on to the next segment.
    pub fn depth_held(&self) -> f32 {
        let radius = self.hull.shape.any_radius();
        let then = (self.ends_over(self.before)).map_or(0.0, |[lowest, _]| radius - lowest.y);
        self.depth_before()
            .map_or(then, |depth| depth.greater(then))
    }

    /// Whether the shape was deeper than its skin behind the segment then, and reached to `within` of it.
    pub fn was_crossing(&self, within: f32) -> bool {
        let (radius, skin) = (self.hull.shape.any_radius(), skin(self.hull));
        (self.ends_over(self.before)).is_some_and(|[lowest, highest]| {
            radius - lowest.y > skin && highest.y + radius + within > 0.0
        })
    }

    /// Whether any of the shape was deeper than its skin behind the segment's endless line.
    pub fn was_behind_line(&self) -> bool {
        let (radius, skin) = (self.hull.shape.any_radius(), skin(self.hull));
        (self.hull.core().iter()).any(|&vertex| radius - self.before.apply(vertex).y > skin)
    }

    /// The lowest and the highest point of the core that are over the segment.
    fn ends_over(&self, pose: Pose) -> Option<[Vec2; 2]> {
        let (core, mut ends) = (self.hull.core(), None::<[Vec2; 2]>);
        let mut note = |point: Vec2| {
            let [lowest, highest] = ends.get_or_insert([point; 2]);
            *lowest = if point.y < lowest.y { point } else { *lowest };
            *highest = if point.y > highest.y { point } else { *highest };
        };
        let mut from = pose.apply(core[core.len() - 1]);
        for to in core.iter().map(|&vertex| pose.apply(vertex)) {
            if (0.0..=self.length).contains(&to.x) {
                note(to);
            }
            for x in [0.0, self.length] {
                if (from.x < x) != (to.x < x) {
                    note(from + (to - from) * ((x - from.x) / (to.x - from.x)));
                }
            }
            from = to;
        }
        ends
    }
}
