//! One step, as the list of its phases.

use super::World;
use crate::base::error::StepError;
use crate::base::hash::unmix;
use crate::base::profiler::{Phase, Profiler, Unprofiled};
use crate::bodies::layout::Group;
use crate::bodies::{Place, check_finite};
use crate::collision;
use crate::collision::{Kind, ids_of};
use crate::contacts::field;
use crate::solver::kernels::BodyPass;

/// What a step has to say of the world's pools.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct StepReport {
    /// Contacts that did not fit a fixed world. They are tried again next step.
    pub refused_contacts: u32,
    /// Whether a pool had to grow, which is the only way that a step allocates.
    pub grew: bool,
}

impl World {
    /// Advances the world by `1 / hz` seconds. Allocates nothing while it is within its capacity.
    pub fn step(&mut self) -> Result<StepReport, StepError> {
        self.advance(&mut Unprofiled)
    }

    /// The same, telling a profiler where the step is.
    pub fn step_profiled(&mut self, profiler: &mut dyn Profiler) -> Result<StepReport, StepError> {
        self.workers.time_sharing(true);
        let outcome = self.advance(profiler);
        profiler.finish();
        if let Some(time) = self.workers.time_sharing(false) {
            profiler.shared(time);
        }
        outcome
    }

    /// Works out now how the static shapes cover each other's edges. Otherwise a step does that for each
    /// shape when it is first touched, which makes that step slower. It changes no result.
    pub fn prepare_ground(&mut self) {
        self.tidy_ground();
        collision::find_static_seams(&self.bodies);
    }

    fn advance<P: Profiler + ?Sized>(&mut self, profiler: &mut P) -> Result<StepReport, StepError> {
        self.check_finite()?;
        let (mut report, pools) = (StepReport::default(), self.late_pools());
        self.find_structures()?;
        self.find_pairs(profiler, &mut report)?;
        self.collide(profiler);
        self.plan();
        if self.bodies.moving.awake > 0 {
            self.solve(profiler);
            self.update_bounds(profiler, &mut report);
        }
        #[cfg(feature = "joints")]
        self.break_joints();
        self.count_step();
        self.sleep(profiler);
        #[cfg(feature = "queries")]
        if self.has_walkers {
            self.stop_walkers();
        }
        report.grew |= self.late_pools() != pools;
        self.check_finite().map(|()| report)
    }

    /// The size of what may also grow after the pairs are found, as events do when many contacts end at once.
    fn late_pools(&self) -> usize {
        self.direct_bytes() + self.contacts.events.capacity()
    }

    fn growing_pools(&self) -> (usize, usize) {
        let trees = self.finder.growing_bytes() + self.index.tree.bytes();
        (self.contacts.capacity, trees)
    }

    pub(super) fn tidy_ground(&mut self) {
        if self.bodies.statics.tree.is_untidy() {
            self.bodies.statics.tree.rebuild();
        }
    }

    /// Does all of a step that can fail or grow a pool, before anything has changed.
    fn find_pairs<P: Profiler + ?Sized>(
        &mut self,
        profiler: &mut P,
        report: &mut StepReport,
    ) -> Result<(), StepError> {
        if !self.finder.is_on() {
            return Ok(());
        }
        profiler.enter(Phase::Pairs);
        let pools = self.growing_pools();
        self.tidy_ground();
        let refused = self.finder.find(
            &mut self.bodies,
            &self.contacts,
            self.platform.simd,
            &mut self.workers,
        )?;
        let (old, new) = (self.contacts.graph.len, self.finder.pairs().len());
        // Few contacts end in one step, and the last step's events make way.
        self.contacts
            .reserve_total(old + new, (new + old / 8).saturating_sub(self.delivered))?;
        report.refused_contacts = refused.try_into().unwrap_or(u32::MAX);
        report.grew |= self.growing_pools() != pools;
        Ok(())
    }

    /// Makes, refreshes and drops contacts.
    fn collide<P: Profiler + ?Sized>(&mut self, profiler: &mut P) {
        if !self.finder.is_on() {
            return;
        }
        profiler.enter(Phase::Collide);
        self.contacts.events.drain(..self.delivered);
        let first_begin = self.contacts.events.len();
        if !self.finder.pairs().is_empty() {
            self.wake_the_touched();
            self.contacts
                .begin(&mut self.bodies, self.finder.take_pairs());
        }
        self.contacts.plan();
        let any_parted = !self.contacts.schedule.spans.is_empty()
            && (self.solver().prepare() | (cfg!(feature = "sensors") && self.check_sensors()));
        #[cfg(feature = "impacts")]
        self.describe_impacts(first_begin);
        if any_parted {
            self.contacts.drop_parted(&mut self.bodies);
            self.finder.parted(&self.bodies, &self.contacts.keys);
            self.contacts.plan();
        }
        self.delivered = self.contacts.events.len();
    }

    fn solve<P: Profiler + ?Sized>(&mut self, profiler: &mut P) {
        self.validate_schedules();
        self.contacts.join_runs(&self.bodies, &mut self.island);
        self.not_finite = self.solver().solve(profiler);
        self.contacts.part_runs();
    }

    /// Puts a box around each body that has moved, and sweeps the fast ones.
    fn update_bounds<P: Profiler + ?Sized>(&mut self, profiler: &mut P, report: &mut StepReport) {
        if !self.finder.is_on() {
            return;
        }
        profiler.enter(Phase::Bounds);
        let any_fast = self.solver().bodies(BodyPass::Bounds);
        #[cfg(feature = "continuous")]
        if any_fast && self.continuous && !self.not_finite {
            self.sweep_fast_bodies(report);
        }
    }

    fn count_step(&mut self) {
        (self.steps, self.forces) = (self.steps.wrapping_add(1), false);
        self.workers.end_step();
    }

    fn sleep<P: Profiler + ?Sized>(&mut self, profiler: &mut P) {
        if self.settings.sleeps() && !self.not_finite {
            profiler.enter(Phase::Sleep);
            self.put_islands_to_sleep();
        }
    }

    /// Wakes the sleepers that a new contact will push.
    fn wake_the_touched(&mut self) {
        for index in 0..self.finder.pairs().len() {
            if !self.bodies.has_sleepers() {
                break;
            }
            let [a, b] =
                ids_of(unmix(self.finder.pairs()[index])).map(|id| self.bodies.collider(id));
            let (kind, pair) = collision::roles(&self.bodies, a, b);
            let places = pair.map(|collider| collider.place);
            if let Some(side) = kind
                .pushed_sides()
                .find(|&side| !self.bodies.is_awake(places[side]))
            {
                self.wake(self.bodies.tag(places[side]).slot);
            }
        }
    }

    /// Marks the sensor overlaps that have ended, and returns whether any has.
    fn check_sensors(&mut self) -> bool {
        let mut any = false;
        for span in self.contacts.schedule.sensors() {
            for (lane, row) in span.rows().enumerate() {
                let id = self.contacts.rows.word(row, field::CONTACT);
                let pair = self.contacts.graph.colliders(&self.bodies, id);
                if !collision::touching(&self.bodies, Kind::Sensor, pair) {
                    self.contacts.parted[span.block as usize] |= 1 << lane;
                    any = true;
                }
            }
        }
        any
    }

    fn check_finite(&mut self) -> Result<(), StepError> {
        if !self.not_finite {
            return Ok(());
        }
        let bodies = &self.bodies;
        let is_broken = |&place: &Place| {
            let numbers = [Group::Pose, Group::Velocity].map(|group| bodies.group(group, place));
            check_finite(numbers.as_flattened()).is_err()
        };
        if let Some(slot) = (0..bodies.moving.len)
            .map(Place::moving)
            .filter(is_broken)
            .map(|place| bodies.tag(place).slot)
            .min()
        {
            return Err(StepError::NotFinite {
                body: bodies.slots.handle(slot),
                step: self.steps,
            });
        }
        self.contacts.forget_impulses();
        if !self.joints.is_empty() {
            self.joints.forget_impulses();
        }
        self.not_finite = false;
        Ok(())
    }
}
