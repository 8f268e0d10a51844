//! How far a step has moved a body, and whether that needs a sweep.

use crate::base::math::{Pose, Vec2};
use crate::bodies::{Bodies, BodyKind, Place, number};
use crate::geometry::Hull;
use crate::geometry::cast::Path;
use crate::world::World;

/// Contacts push a shape back out from this share of its thickness, so it needs no sweep unless it
/// moves farther than that, and is not stopped unless it would sink deeper.
const HARMLESS: f32 = 0.25;

fn thickness(hull: &Hull) -> f32 {
    if hull.shape.area() > 0.0 {
        hull.thickness
    } else {
        0.0
    }
}

pub(super) fn harmless_depth(hull: &Hull) -> f32 {
    HARMLESS * thickness(hull)
}

/// What a step has done to an awake body.
#[derive(Clone, Copy)]
pub(super) struct Motion {
    pub place: Place,
    /// The poses of its centre.
    pub start: [f32; 4],
    pub end: [f32; 4],
    /// Bounds on how far its centre has moved, and its turn has moved any point.
    pub travel: f32,
    pub swing: f32,
}

impl Motion {
    #[inline(always)]
    pub fn new(bodies: &Bodies, place: Place, start: [f32; 4], end: [f32; 4]) -> Self {
        let change = |at: usize| (end[at] - start[at]).abs();
        let extent = |number: usize| bodies.moving.numbers[number][place.row()];
        let radius = extent(number::RADIUS)
            + (extent(number::MIDDLE).abs() + extent(number::MIDDLE + 1).abs());
        Self {
            place,
            start,
            end,
            travel: change(0) + change(1),
            swing: (change(2) + change(3)) * radius,
        }
    }

    /// No point of the body has moved farther.
    pub fn reach(&self) -> f32 {
        self.travel + self.swing
    }

    pub fn path(&self) -> Path {
        Path::new(Pose::from_quad(self.start), Pose::from_quad(self.end))
    }

    /// `others` is the farthest that anything which it may hit has moved.
    #[inline(always)]
    pub fn may_be_fast(&self, bodies: &Bodies, others: f32) -> bool {
        let (reach, tag) = (self.reach() + others, bodies.tag(self.place));
        // Within the margin a contact is there in time.
        reach > 0.5 * bodies.margin
            && tag.kind == BodyKind::Dynamic
            && (tag.is_compound() || reach > harmless_depth(bodies.hull(self.place)))
    }

    /// Whether it is fast and no bullet, and has passed any static shape. Most fast bodies have not.
    #[inline(always)]
    pub fn may_hit_ground(&self, world: &World) -> bool {
        let bodies = &world.bodies;
        self.may_be_fast(bodies, 0.0) && !bodies.tag(self.place).is_bullet() && {
            let back = Vec2::new(self.start[0] - self.end[0], self.start[1] - self.end[1]);
            let bounds = bodies.bounds(self.place);
            let swept = bounds.union(&bounds.shifted(back));
            world.has_ground_in(&swept.padded(self.swing + 0.5 * bodies.margin))
        }
    }

    pub fn mover(&self, others: f32) -> Mover {
        Mover {
            place: self.place,
            path: self.path(),
            motion: self.reach() + others,
        }
    }
}

/// A body that may be fast.
#[derive(Clone, Copy)]
pub(super) struct Mover {
    pub place: Place,
    /// Of its centre.
    pub path: Path,
    /// No point of it has moved farther than this against anything that it may hit.
    pub motion: f32,
}
