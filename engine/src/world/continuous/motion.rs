//! How far a step has moved a body, and whether that needs a sweep.

use crate::base::math::{Pose, Vec2};
use crate::bodies::{Bodies, Place, number, reach_of};
use crate::geometry::cast::Path;
use crate::world::World;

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
        let number = |column: usize| bodies.moving.numbers[column][place.row()];
        let extent = [
            number(number::RADIUS),
            number(number::MIDDLE),
            number(number::MIDDLE + 1),
        ];
        let [travel, swing] = reach_of(start, end, extent);
        Self {
            place,
            start,
            end,
            travel,
            swing,
        }
    }

    /// No point of the body has moved farther.
    pub fn reach(&self) -> f32 {
        self.travel + self.swing
    }

    pub fn path(&self) -> Path {
        Path::new(Pose::from_quad(self.start), Pose::from_quad(self.end))
    }

    #[inline(always)]
    pub fn is_fast(&self, bodies: &Bodies) -> bool {
        self.reach() > bodies.moving.numbers[number::FAST][self.place.row()]
    }

    /// Whether it is fast, and has passed any static shape.
    #[inline(always)]
    pub fn may_hit_ground(&self, world: &World) -> bool {
        let bodies = &world.bodies;
        self.is_fast(bodies) && {
            let back = Vec2::new(self.start[0] - self.end[0], self.start[1] - self.end[1]);
            let bounds = bodies.bounds(self.place);
            let swept = bounds.union(&bounds.shifted(back));
            !(bodies.statics.tree)
                .query(&swept.padded(self.swing + 0.5 * bodies.margin), &mut |_| {
                    false
                })
        }
    }

    pub fn mover(&self) -> Mover {
        Mover {
            place: self.place,
            path: self.path(),
            motion: self.reach(),
        }
    }
}

/// A body that may be fast.
#[derive(Clone, Copy)]
pub(super) struct Mover {
    pub place: Place,
    /// Of its centre.
    pub path: Path,
    /// No point of it has moved farther than this.
    pub motion: f32,
}
