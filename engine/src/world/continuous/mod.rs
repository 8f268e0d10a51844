//! Continuous collision. After the solver, a fast body that has run into something is put back where
//! it first touched it. It loses the rest of the step, with the speed that gravity gave it for
//! that, and the next step's contact answers.
//!
//! Other bodies are swept against static shapes, and bullets after them, against all but bullets. So
//! no sweep reads what another of its round writes, and their order changes no bit.

mod impact;
mod joined;
mod motion;
mod sensors;
mod strike;

use super::{StepReport, World};
use crate::base::error::SetupError;
use crate::base::lanes::Lanes;
use crate::base::memory::NONE;
use crate::bodies::Place;
use crate::bodies::layout::Group;
use crate::geometry::cast::Path;
use core::mem::take;
use core::ops::{Deref, Range};
use motion::{Motion, Mover};

/// The bodies whose poses are read at once.
const BATCH: usize = 16;

/// What the first round of sweeps has seen.
#[derive(Clone, Copy, Default)]
struct Tally {
    bullets: usize,
    /// How far any other body has moved.
    farthest: f32,
    /// Whether a fast one is a sensor.
    any_sensor: bool,
    any_held: bool,
}

impl Tally {
    fn and(self, other: Self) -> Self {
        Self {
            bullets: self.bullets + other.bullets,
            farthest: self.farthest.greater(other.farthest),
            any_sensor: self.any_sensor | other.any_sensor,
            any_held: self.any_held | other.any_held,
        }
    }
}

impl World {
    /// Switches continuous collision on or off. It is on in a new world.
    ///
    /// It keeps a fast dynamic body from passing through static shapes, and a
    /// [`bullet`](crate::BodyDef::bullet) from passing through any body that is not a bullet. A
    /// sensor that they cross within one step, or that is itself that fast, reports a begin and an end in that step.
    pub fn set_continuous(&mut self, on: bool) -> Result<(), SetupError> {
        self.continuous = on;
        Ok(())
    }

    /// Whether continuous collision is on.
    pub fn is_continuous(&self) -> bool {
        self.continuous
    }

    pub(super) fn sweep_fast_bodies(&mut self, report: &mut StepReport) {
        let awake = 0..self.bodies.moving.awake;
        let memory = self.index.tree.bytes() + self.contacts.keys.capacity();
        let mut crossings = sensors::Crossings::begin(self);
        let tally = self.stop_at_ground();
        let (bullets, farthest) = (tally.bullets, tally.farthest);
        if self.bodies.statics.sensors > 0 || tally.any_sensor {
            each_motion(&mut &mut *self, awake.clone(), &mut |world, motion| {
                if !world.bodies.tag(motion.place).is_bullet() && motion.may_hit_ground(world) {
                    crossings.find(world, &motion.mover(), None);
                }
            });
        }
        if bullets > 0 {
            // The index is of this moment alone. Without memory for it, bullets look at every body.
            self.finder.moved = true;
            let _ = self.prepare_index(bullets);
            each_motion(&mut &mut *self, awake, &mut |world, motion| {
                let is_bullet = world.bodies.tag(motion.place).is_bullet();
                if is_bullet
                    && motion.is_fast(&world.bodies)
                    && motion.reach() + farthest > 0.5 * world.bodies.margin
                {
                    let mover = world.stop_bullet(motion.mover(), farthest);
                    crossings.find(world, &mover, Some(farthest));
                }
            });
        }
        crossings.announce(self, report);
        report.grew |= self.index.tree.bytes() + self.contacts.keys.capacity() != memory;
    }

    fn stop_at_ground(&mut self) -> Tally {
        let mut stops = take(&mut self.island);
        stops.clear();
        stops.resize(self.bodies.moving.awake, NONE);
        let (mut workers, regions) = (take(&mut self.workers), &self.contacts.schedule.regions);
        let find = |_, rows: Range<usize>, stops: &mut [u32]| self.find_stops(rows.start, stops);
        let tallies = regions.share_rows(&mut workers, stops.len(), (&mut stops, |row| row), find);
        let tally = tallies.into_iter().fold(Tally::default(), Tally::and);
        self.workers = workers;
        if tally.any_held {
            for (row, &stop) in stops.iter().enumerate().filter(|it| *it.1 != NONE) {
                self.hold_back(Place::moving(row), f32::from_bits(stop));
            }
            self.put_back();
        }
        self.island = stops;
        tally
    }

    /// Sweeps the rows from `first` on, and writes the bits of the fraction at which each must stop.
    /// It leaves out the free bullets. A joined one must take its neighbours with it.
    fn find_stops(&self, first: usize, stops: &mut [u32]) -> Tally {
        let mut tally = Tally::default();
        each_motion(&mut &*self, first..first + stops.len(), &mut |_, motion| {
            let tag = self.bodies.tag(motion.place);
            if tag.is_bullet() {
                tally.bullets += 1;
            } else {
                tally.farthest = tally.farthest.greater(motion.reach());
            }
            if (!tag.is_bullet() || self.joints.has_any(tag.slot)) && motion.may_hit_ground(self) {
                tally.any_sensor |= tag.sensor;
                if let Some(impact) = self.first_impact(&motion.mover(), None, None) {
                    stops[motion.place.row() - first] = impact.fraction.to_bits();
                    tally.any_held = true;
                }
            }
        });
        tally
    }

    /// Returns the bullet with the path that it has really gone.
    #[inline(never)]
    fn stop_bullet(&mut self, mut mover: Mover, farthest: f32) -> Mover {
        let mut impact = self.first_impact(&mover, None, None);
        let sooner = self.first_impact(&mover, Some(farthest), impact.map(|it| it.fraction));
        if let Some(sooner) = sooner {
            // What it hit has carried it along, and must not take it through a wall.
            mover.path = Path::new(mover.path.start, sooner.pose);
            mover.motion += farthest;
            impact = self.first_impact(&mover, None, None).or(Some(sooner));
        }
        if let Some(impact::Impact { pose, .. }) = impact {
            self.stop_at(mover.place, pose);
            mover.path = Path::new(mover.path.start, pose);
        }
        if let Some(blow) = impact.filter(|it| !it.pair[1].place.is_static()) {
            self.strike(&blow);
        }
        mover
    }
}

#[cfg_attr(not(target_os = "none"), inline(always))]
fn each_motion<W: Deref<Target = World>>(
    world: &mut W,
    rows: Range<usize>,
    visit: &mut dyn FnMut(&mut W, &Motion),
) {
    let (mut starts, mut ends) = ([[0.0; 4]; BATCH], [[0.0; 4]; BATCH]);
    for first in rows.clone().step_by(BATCH) {
        let (table, count) = (&world.bodies.moving.table, BATCH.min(rows.end - first));
        table.read_rows(Group::Previous, first, &mut starts[..count]);
        table.read_rows(Group::Pose, first, &mut ends[..count]);
        for (row, (&start, &end)) in (first..first + count).zip(starts.iter().zip(&ends)) {
            let motion = Motion::new(&world.bodies, Place::moving(row), start, end);
            visit(world, &motion);
        }
    }
}
