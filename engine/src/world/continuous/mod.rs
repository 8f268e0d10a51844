//! Continuous collision. After the solver, a fast body that has run into something is put back where
//! it first touched it. It keeps its velocity and loses the rest of the step, and the next step's
//! contact answers.
//!
//! Other bodies are swept against static shapes, and bullets after them, against all but bullets. So
//! no sweep reads what another of its round writes, and their order changes no bit.

mod impact;
mod sensors;

use super::query::Set;
use super::{StepReport, World, snapshot};
use crate::base::lanes::Lanes;
use crate::bodies::layout::Group;
use crate::bodies::{Place, number};
use crate::geometry::cast::Path;
use crate::{BodyKind, Pose, SetupError};

/// The bodies whose poses are read at once.
const BATCH: usize = 16;

/// The phase of a step. Only `set_continuous` names it, so other programs do not link it.
pub(super) type Sweeps = fn(&mut World, &mut StepReport);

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
        let (mut bullets, mut farthest) = (0, 0.0f32);
        self.each_motion(&mut |world, place, poses, motion| {
            if world.bodies.tag(place).is_bullet() {
                bullets += 1;
            } else {
                farthest = farthest.greater(motion);
                world.sweep_body(place, poses, motion, None, &mut crossings);
            }
        });
        if bullets > 0 {
            // The index is of this moment alone. Without memory for it, bullets look at every body.
            self.finder.moved[Set::Awake as usize] = true;
            let _ = self.prepare_index(Set::Awake, bullets);
            self.each_motion(&mut |world, place, poses, motion| {
                if world.bodies.tag(place).is_bullet() {
                    world.sweep_body(
                        place,
                        poses,
                        motion + farthest,
                        Some(farthest),
                        &mut crossings,
                    );
                }
            });
        }
        crossings.announce(self, report);
        report.grew |= self.index.bytes() + self.contacts.keys.capacity() != memory;
    }

    /// Gives each awake body with its poses before and after the step, and a bound on how far any
    /// of its points has moved.
    #[inline(always)]
    fn each_motion(&mut self, visit: &mut impl FnMut(&mut Self, Place, &[[f32; 4]; 2], f32)) {
        let (mut starts, mut ends) = ([[0.0; 4]; BATCH], [[0.0; 4]; BATCH]);
        let awake = self.bodies.moving.awake;
        for first in (0..awake).step_by(BATCH) {
            let (table, count) = (&self.bodies.moving.table, BATCH.min(awake - first));
            table.read_rows(Group::Previous, first, &mut starts[..count]);
            table.read_rows(Group::Pose, first, &mut ends[..count]);
            for (row, (&start, &end)) in (first..first + count).zip(starts.iter().zip(&ends)) {
                let place = Place::moving(row);
                let [x, y, cos, sin] = [0, 1, 2, 3].map(|at| (end[at] - start[at]).abs());
                let extent = |number: usize| self.bodies.moving.numbers[number][row];
                let reach = extent(number::RADIUS)
                    + (extent(number::MIDDLE).abs() + extent(number::MIDDLE + 1).abs());
                let motion = (x + y) + (cos + sin) * reach;
                visit(self, place, &[start, end], motion);
            }
        }
    }

    /// A bullet comes with the farthest that any other body has moved.
    #[inline(always)]
    fn sweep_body(
        &mut self,
        place: Place,
        poses: &[[f32; 4]; 2],
        motion: f32,
        others: Option<f32>,
        crossings: &mut sensors::Crossings,
    ) {
        // Within the margin a contact is there in time.
        if motion > 0.5 * self.bodies.margin && self.may_be_fast(place, motion) {
            let [start, end] = poses.map(Pose::from_quad);
            let path = Path::new(start, end);
            self.stop_at_impact(
                Mover {
                    place,
                    path,
                    motion,
                },
                others,
                crossings,
            );
        }
    }

    fn may_be_fast(&self, place: Place, motion: f32) -> bool {
        let tag = self.bodies.tag(place);
        tag.kind == BodyKind::Dynamic
            && (tag.is_compound() || motion > impact::harmless_depth(self.bodies.hull(place)))
    }

    #[inline(never)]
    fn stop_at_impact(
        &mut self,
        mut mover: Mover,
        others: Option<f32>,
        crossings: &mut sensors::Crossings,
    ) {
        let mut impact = self.first_impact(&mover, None, None);
        if others.is_some()
            && let Some(sooner) = self.first_impact(&mover, others, impact.map(|it| it.fraction))
        {
            // What it hit has carried it along, and must not take it through a wall.
            mover.path = Path::new(mover.path.start, sooner.pose);
            impact = self.first_impact(&mover, None, None).or(Some(sooner));
        }
        if let Some(impact::Impact { pose, .. }) = impact {
            let table = &mut self.bodies.moving.table;
            table.set(Group::Pose, mover.place.row(), pose.quad());
            self.bodies.refit(mover.place, pose);
            mover.path = Path::new(mover.path.start, pose);
        }
        crossings.find(self, &mover, others);
    }
}
