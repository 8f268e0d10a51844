//! Continuous collision. After the solver, a fast body that has run into something is put back where
//! it first touched it. It keeps its velocity and loses the rest of the step, and the next step's
//! contact answers.
//!
//! Other bodies are swept against static shapes, and bullets after them, against all but bullets. So
//! no sweep reads what another of its round writes, and their order changes no bit.

mod impact;
mod joined;
mod sensors;

use super::query::Set;
use super::{StepReport, World, snapshot};
use crate::base::lanes::Lanes;
use crate::bodies::layout::Group;
use crate::bodies::{Bodies, Place, number};
use crate::geometry::cast::Path;
use crate::{BodyKind, Pose, SetupError, Vec2};

/// The bodies whose poses are read at once.
const BATCH: usize = 16;

/// The phase of a step. Only `set_continuous` names it, so other programs do not link it.
pub(super) type Sweeps = fn(&mut World, &mut StepReport);

/// What a step has done to an awake body.
#[derive(Clone, Copy)]
struct Motion {
    place: Place,
    /// The poses of its centre.
    start: [f32; 4],
    end: [f32; 4],
    /// Bounds on how far its centre has moved, and its turn has moved any point.
    travel: f32,
    swing: f32,
}

impl Motion {
    #[inline(always)]
    fn new(bodies: &Bodies, place: Place, start: [f32; 4], end: [f32; 4]) -> Self {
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
    fn reach(&self) -> f32 {
        self.travel + self.swing
    }

    fn path(&self) -> Path {
        Path::new(Pose::from_quad(self.start), Pose::from_quad(self.end))
    }

    /// `others` is the farthest that anything which it may hit has moved.
    #[inline(always)]
    fn may_be_fast(&self, bodies: &Bodies, others: f32) -> bool {
        let (reach, tag) = (self.reach() + others, bodies.tag(self.place));
        // Within the margin a contact is there in time.
        reach > 0.5 * bodies.margin
            && tag.kind == BodyKind::Dynamic
            && (tag.is_compound() || reach > impact::harmless_depth(bodies.hull(self.place)))
    }

    /// Whether it is fast and no bullet, and has passed any static shape. Most fast bodies have not.
    #[inline(always)]
    fn may_hit_ground(&self, world: &World) -> bool {
        let bodies = &world.bodies;
        self.may_be_fast(bodies, 0.0) && !bodies.tag(self.place).is_bullet() && {
            let back = Vec2::new(self.start[0] - self.end[0], self.start[1] - self.end[1]);
            let bounds = bodies.bounds(self.place);
            let swept = bounds.union(&bounds.shifted(back));
            world.has_ground_in(&swept.padded(self.swing + 0.5 * bodies.margin))
        }
    }

    fn mover(&self, others: f32) -> Mover {
        Mover {
            place: self.place,
            path: self.path(),
            motion: self.reach() + others,
        }
    }
}

/// A body that may be fast.
#[derive(Clone, Copy)]
struct Mover {
    place: Place,
    /// Of its centre.
    path: Path,
    /// No point of it has moved farther than this against anything that it may hit.
    motion: f32,
}

impl World {
    /// Switches continuous collision on or off. It is off in a new world.
    ///
    /// It keeps a fast dynamic body from passing through static shapes, and a
    /// [`bullet`](crate::BodyDef::bullet) from passing through any body that is not a bullet. A
    /// sensor that they cross within one step reports a begin and an end in that step.
    ///
    /// A fixed world takes the memory for it here.
    pub fn set_continuous(&mut self, on: bool) -> Result<(), SetupError> {
        if on && self.settings.limits().is_some() {
            self.prepare_index(Set::Awake, 0)?;
        }
        self.sections.add(&snapshot::CONTINUOUS);
        self.sweeps = on.then_some(Self::sweep_fast_bodies);
        Ok(())
    }

    /// Whether continuous collision is on.
    pub fn is_continuous(&self) -> bool {
        self.sweeps.is_some()
    }

    fn sweep_fast_bodies(&mut self, report: &mut StepReport) {
        let memory = self.index.bytes() + self.contacts.keys.capacity();
        let mut crossings = sensors::Crossings::begin(self);
        let (bullets, farthest) = self.stop_at_ground();
        if self.bodies.statics.sensors > 0 {
            self.each_motion(&mut |world, motion| {
                if motion.may_hit_ground(world) {
                    crossings.find(world, &motion.mover(0.0), None);
                }
            });
        }
        if bullets > 0 {
            // The index is of this moment alone. Without memory for it, bullets look at every body.
            self.finder.moved[Set::Awake as usize] = true;
            let _ = self.prepare_index(Set::Awake, bullets);
            self.each_motion(&mut |world, motion| {
                let is_bullet = world.bodies.tag(motion.place).is_bullet();
                if is_bullet && motion.may_be_fast(&world.bodies, farthest) {
                    let mover = world.stop_bullet(motion.mover(farthest), farthest);
                    crossings.find(world, &mover, Some(farthest));
                }
            });
        }
        crossings.announce(self, report);
        report.grew |= self.index.bytes() + self.contacts.keys.capacity() != memory;
    }

    /// Sweeps all but the bullets. Returns how many those are, and the farthest that any other body
    /// has moved.
    fn stop_at_ground(&mut self) -> (usize, f32) {
        let (mut bullets, mut farthest, mut any_held) = (0, 0.0f32, false);
        self.each_motion(&mut |world, motion| {
            if world.bodies.tag(motion.place).is_bullet() {
                return bullets += 1;
            }
            farthest = farthest.greater(motion.reach());
            if motion.may_hit_ground(world)
                && let Some(impact) = world.first_impact(&motion.mover(0.0), None, None)
            {
                world.hold_back(motion.place, impact.fraction);
                any_held = true;
            }
        });
        if any_held {
            self.put_back();
        }
        (bullets, farthest)
    }

    /// Returns the bullet with the path that it has really gone.
    #[inline(never)]
    fn stop_bullet(&mut self, mut mover: Mover, farthest: f32) -> Mover {
        let mut impact = self.first_impact(&mover, None, None);
        let limit = impact.map(|it| it.fraction);
        if let Some(sooner) = self.first_impact(&mover, Some(farthest), limit) {
            // What it hit has carried it along, and must not take it through a wall.
            mover.path = Path::new(mover.path.start, sooner.pose);
            impact = self.first_impact(&mover, None, None).or(Some(sooner));
        }
        if let Some(impact::Impact { pose, .. }) = impact {
            self.stop_at(mover.place, pose);
            mover.path = Path::new(mover.path.start, pose);
        }
        mover
    }

    #[cfg_attr(not(target_os = "none"), inline(always))]
    fn each_motion(&mut self, visit: &mut dyn FnMut(&mut Self, &Motion)) {
        let (mut starts, mut ends) = ([[0.0; 4]; BATCH], [[0.0; 4]; BATCH]);
        let awake = self.bodies.moving.awake;
        for first in (0..awake).step_by(BATCH) {
            let (table, count) = (&self.bodies.moving.table, BATCH.min(awake - first));
            table.read_rows(Group::Previous, first, &mut starts[..count]);
            table.read_rows(Group::Pose, first, &mut ends[..count]);
            for (row, (&start, &end)) in (first..first + count).zip(starts.iter().zip(&ends)) {
                let motion = Motion::new(&self.bodies, Place::moving(row), start, end);
                visit(self, &motion);
            }
        }
    }
}
