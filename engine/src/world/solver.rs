//! Lends the world to the solver.

use super::World;
use crate::base::error::OutOfMemory;
use crate::base::lanes::MAX_WIDTH;
use crate::graph;
use crate::solver::{Options, Passes};

/// Without contacts, a speed takes many steps to fall from negligible to denormal.
const SNAP_PERIOD: u64 = 32;
/// Integration touches over 100 MB of this many bodies.
const UNCACHED_BODIES: usize = 2_000_000;
/// This many rows of contacts and joints take a megabyte, which fills the second cache of most CPUs.
const DISTANT_ROWS: usize = 5_000;
/// A debug build checks the schedule once in this many steps, and in each while threads share it.
const CHECK_PERIOD: u64 = 32;

impl World {
    /// The schedule must be up to date.
    pub(super) fn solver(&mut self) -> Passes<'_> {
        self.solver_with(self.solver_options())
    }

    /// Both schedules must be up to date.
    pub(super) fn validate_schedules(&self) {
        if cfg!(debug_assertions)
            && (self.contacts.schedule.regions.count() > 0
                || self.steps.is_multiple_of(CHECK_PERIOD))
        {
            graph::validate(&self.contacts, &self.bodies);
            if !self.joints.is_empty() {
                graph::validate(&*self.joints, &self.bodies);
            }
        }
    }

    /// Finds the structures of joints, and makes room to choose among them.
    pub(super) fn find_structures(&mut self) -> Result<(), OutOfMemory> {
        if self.joints.is_empty() {
            return Ok(());
        }
        self.joints.find_structures(&self.bodies);
        self.direct.reserve(
            self.joints.structures.all.len(),
            self.bodies.slots.all.len(),
        )
    }

    /// The memory of the direct solver, which grows as it works.
    pub(super) fn direct_bytes(&self) -> usize {
        if self.joints.is_empty() {
            0
        } else {
            self.direct.bytes()
        }
    }

    fn solver_with(&mut self, options: Options) -> Passes<'_> {
        Passes::new(
            &mut self.bodies,
            &mut self.contacts,
            &mut self.joints,
            &mut self.direct,
            &mut self.workers,
            options,
        )
    }

    /// Nearly enough, for a hint.
    fn awake_rows(&self) -> usize {
        (self.contacts.schedule.solid().len() + self.joints.schedule.spans.len()) * MAX_WIDTH
    }

    fn solver_options(&self) -> Options {
        Options {
            kernels: self.platform.layout.kernels(),
            solver: self.settings.solver,
            tuning: self.tuning,
            simd: self.platform.simd,
            step: self.steps,
            most_extra_iterations: self.most_extra_iterations,
            forces: self.forces || self.bodies.moving.scaled,
            snap: !self.contacts.schedule.solid().is_empty()
                || self.steps.is_multiple_of(SNAP_PERIOD),
            streaming: cfg!(target_arch = "x86_64") && self.bodies.moving.awake >= UNCACHED_BODIES,
            fetches: cfg!(target_arch = "x86_64") && self.awake_rows() >= DISTANT_ROWS,
        }
    }
}

#[cfg(all(test, feature = "std"))]
mod tests {
    use crate::base::profiler::Unprofiled;
    use crate::contacts::field;
    use crate::{BodyDef, Layout, Platform, Settings, Shape, Simd, Vec2, World};

    /// A row of spinning balls, each `spacing` from the last.
    fn balls(platform: Platform, count: u16, spacing: f32) -> World {
        let mut world = World::with_platform(Settings::default(), platform).unwrap();
        let mut def = BodyDef::new(Shape::circle(0.5).unwrap());
        for index in (0..count).map(f32::from) {
            (def.position, def.spin) = (Vec2::new(spacing * index, 0.0), 1.0);
            world.insert(&def).unwrap();
        }
        world
    }

    /// Only millions of bodies would switch them on, so the test does.
    #[test]
    fn streaming_stores_write_the_previous_pose() {
        let widths = Simd::ALL.into_iter().filter(|simd| simd.is_available());
        let small = widths.flat_map(|simd| Layout::ALL.map(|layout| (layout, simd, 1, 37)));
        for (layout, simd, threads, count) in small.chain([(Layout::SOA, Simd::best(), 2, 16_411)])
        {
            let platform = Platform {
                simd,
                threads,
                ..Platform::new(layout)
            };
            let mut world = balls(platform, count, 2.0);
            let mut options = world.solver_options();
            options.streaming = true;
            world.solver_with(options).solve(&mut Unprofiled);
            let bodies = |world: &World| -> alloc::vec::Vec<_> {
                world
                    .handles()
                    .filter_map(|handle| world.body(handle))
                    .collect()
            };
            let before = bodies(&world);
            world.solver_with(options).solve(&mut Unprofiled);
            for (before, after) in before.iter().zip(bodies(&world)) {
                assert_eq!(after.previous_pose, before.pose, "{layout:?} {simd:?}");
                assert_ne!(before.previous_pose, before.pose);
            }
        }
    }

    #[test]
    #[should_panic(expected = "names other bodies")]
    fn the_check_of_the_schedule_finds_a_row_that_names_the_wrong_body() {
        let mut world = balls(Platform::default(), 4, 1.0);
        world.step().unwrap();
        let row = world.contacts.schedule.solid()[0].rows().start;
        let wrong = world.contacts.rows.word(row, field::A);
        world.contacts.rows.set_word(row, field::B, wrong);
        crate::graph::validate(&world.contacts, &world.bodies);
    }
}
