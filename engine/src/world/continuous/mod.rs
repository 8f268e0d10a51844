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
use crate::base::lanes::{Lanes, MAX_WIDTH};
use crate::base::math::Aabb;
use crate::base::memory::NONE;
use crate::bodies::{Place, number};
use crate::geometry::cast::Path;
use core::mem::take;
use core::ops::Range;
use motion::{Motion, Mover};

/// Neighbours in the table are mostly neighbours in the world, so this many ask together whether any ground is near.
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
        let awake = (0..self.bodies.moving.awake).map(Place::moving);
        let memory = self.index.tree.bytes() + self.contacts.keys.capacity();
        let mut crossings = sensors::Crossings::begin(self);
        let tally = self.stop_at_ground();
        let (bullets, farthest) = (tally.bullets, tally.farthest);
        if self.bodies.statics.sensors > 0 || tally.any_sensor {
            for place in awake.clone().filter(|&it| !self.bodies.tag(it).is_bullet()) {
                if let Some(mover) = self.near_ground(place) {
                    crossings.find(self, &mover, None);
                }
            }
        }
        if bullets > 0 {
            // The index is of this moment alone. Without memory for it, bullets look at every body.
            self.finder.moved = true;
            let _ = self.prepare_index(bullets);
            for place in awake {
                if self.bodies.tag(place).is_bullet()
                    && let motion = self.motion(place)
                    && motion.is_fast(&self.bodies)
                    && motion.reach() + farthest > 0.5 * self.bodies.margin
                {
                    let mover = self.stop_bullet(motion.mover(), farthest);
                    crossings.find(self, &mover, Some(farthest));
                }
            }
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
        let (mut tally, bodies) = (Tally::default(), &self.bodies);
        let (columns, moving) = (bodies.moving_columns(), &bodies.moving);
        for (first, stops) in (first..).step_by(BATCH).zip(stops.chunks_mut(BATCH)) {
            let rows = first..first + stops.len();
            let (reaches, tags) = (&moving.reaches[rows.clone()], &columns.tags[rows.clone()]);
            let (mut most, mut any_fast) = (0.0, false);
            for ((&reach, tag), &fast) in reaches
                .iter()
                .zip(tags)
                .zip(&moving.numbers[number::FAST][first..])
            {
                match tag.is_bullet() {
                    true => tally.bullets += 1,
                    false => tally.farthest = tally.farthest.greater(reach),
                }
                (most, any_fast) = (reach.greater(most), any_fast | (reach > fast));
            }
            if !any_fast || (MAX_WIDTH > 1 && self.is_clear(&columns.bounds[rows.clone()], most)) {
                continue;
            }
            for ((place, tag), stop) in rows.map(Place::moving).zip(tags).zip(stops) {
                if (!tag.is_bullet() || self.joints.has_any(tag.slot))
                    && let Some(mover) = self.near_ground(place)
                {
                    tally.any_sensor |= tag.sensor;
                    if let Some(impact) = self.first_impact(&mover, None, None) {
                        (*stop, tally.any_held) = (impact.fraction.to_bits(), true);
                    }
                }
            }
        }
        tally
    }

    /// Whether no static shape is within reach of some boxes.
    fn is_clear(&self, boxes: &[Aabb], reach: f32) -> bool {
        let all = boxes.iter().fold(boxes[0], |all, bounds| all.union(bounds));
        let all = all.padded(reach + self.bodies.margin);
        (self.bodies.statics.tree).query(&all.padded(all.rounding_error()), &mut |_| false)
    }

    /// An awake body, if it is fast and has passed any static shape. Most fast bodies have not.
    #[inline]
    fn near_ground(&self, place: Place) -> Option<Mover> {
        let moving = &self.bodies.moving;
        let is_fast = moving.reaches[place.row()] > moving.numbers[number::FAST][place.row()];
        let motion = is_fast.then(|| self.motion(place))?;
        motion.may_hit_ground(self).then(|| motion.mover())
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
