//! The two solvers, as sequences of passes, and the sharing of a pass among threads.
#![allow(unsafe_code)]

use crate::base::workers::{Workers, share};
use crate::bodies::Place;
use crate::contacts::{Contacts, Span, field};
use crate::solver::kernels::{BodyPass, ContactPass, Frame, Task};
use crate::{Phase, Profiler, Solver};

/// The fewest bodies that are worth a thread by themselves.
const LEAST_BODIES: usize = 8192;
/// A removal pulls its row out of another core's cache, which undoes the gain on this many bodies.
const BODIES_IN_A_REMOVAL: usize = 128;
/// Bodies are shared out in runs that fill whole cache lines in every layout.
const BODY_RUN: usize = 16;

/// The passes of one step, with the world to themselves.
pub(crate) struct Passes<'a> {
    pub frame: Frame<'a>,
    pub contacts: &'a Contacts,
    pub workers: &'a Workers,
    pub solver: Solver,
    pub most_extra_iterations: u8,
    pub removals: usize,
}

impl Passes<'_> {
    /// Moves the awake bodies through one step. Returns whether one is no longer finite.
    pub fn solve<P: Profiler + ?Sized>(&self, profiler: &mut P) -> bool {
        if self.contacts.schedule.solid().is_empty() {
            profiler.enter(Phase::Integrate);
            return self.bodies(BodyPass::Coast);
        }
        self.stage(BodyPass::Start, ContactPass::WarmStart, profiler);
        match self.solver {
            Solver::Soft { substeps } => self.soft(substeps, profiler),
            Solver::Impulse {
                velocity_iterations,
                position_iterations,
            } => {
                self.iterate(
                    ContactPass::Relax {
                        elapsed: 0.0,
                        first: true,
                    },
                    velocity_iterations,
                );
                profiler.enter(Phase::Integrate);
                self.bodies(BodyPass::Advance);
                profiler.enter(Phase::Solve);
                self.iterate(ContactPass::Correct, position_iterations);
            }
        }
        if self.frame.bouncy {
            self.contacts(None, ContactPass::Bounce);
        }
        profiler.enter(Phase::Integrate);
        self.bodies(BodyPass::Finish)
    }

    /// Each substep pushes overlaps apart, travels, and takes the push out of the velocities again.
    fn soft<P: Profiler + ?Sized>(&self, substeps: u8, profiler: &mut P) {
        self.contacts(None, ContactPass::Push);
        for substep in 1..=substeps {
            let (elapsed, first) = (f32::from(substep) * self.frame.tuning.substep, substep == 1);
            self.stage(
                BodyPass::Advance,
                ContactPass::Relax { elapsed, first },
                profiler,
            );
            if substep < substeps {
                self.stage(BodyPass::Restart, ContactPass::Push, profiler);
            }
        }
    }

    /// A pass over the bodies, then one over the contacts. Threads do both without pair, so the
    /// profiler then sees only the second.
    fn stage<P: Profiler + ?Sized>(
        &self,
        bodies: BodyPass,
        contacts: ContactPass,
        profiler: &mut P,
    ) {
        let divided = self.contacts.regions.count() > 0;
        if !divided {
            profiler.enter(Phase::Integrate);
            self.bodies(bodies);
        }
        profiler.enter(Phase::Solve);
        self.contacts(divided.then_some(bodies), contacts);
    }

    /// Repeats a pass over all contacts, and then over those whose bodies ask for more.
    fn iterate(&self, pass: ContactPass, iterations: u8) {
        for _ in 0..iterations {
            self.contacts(None, pass);
        }
        for extra in 0..self.most_extra_iterations {
            for span in self.contacts.schedule.solid() {
                for (first, row) in (span.first..).zip(span.rows()) {
                    let wants_more = |side| {
                        let place = Place(self.contacts.rows.word(row, side));
                        self.frame.bodies.material(place).extra_iterations > extra.into()
                    };
                    if wants_more(field::A) || wants_more(field::B) {
                        let end = first + 1;
                        self.alone(Task::Rows(
                            pass,
                            &[Span {
                                first,
                                end,
                                ..*span
                            }],
                        ));
                    }
                }
            }
        }
    }

    /// Refreshes every awake contact. Returns whether any has parted.
    pub fn prepare(&self) -> bool {
        self.contacts(None, ContactPass::Prepare)
    }

    pub fn bodies(&self, pass: BodyPass) -> bool {
        let (frame, awake, regions) = (
            &self.frame,
            self.frame.bodies.moving.awake,
            &self.contacts.regions,
        );
        let worth = awake.saturating_sub(self.removals.saturating_mul(BODIES_IN_A_REMOVAL));
        let parts = self.workers.parts(worth, LEAST_BODIES).max(regions.count());
        if parts == 1 {
            return self.alone(Task::Bodies(pass, 0..awake));
        }
        self.workers.run(parts, &|part| {
            // A region's bodies are in its thread's cache already.
            let rows = if parts == regions.count() {
                regions.rows(part, awake)
            } else {
                share(awake, BODY_RUN, part, parts)
            };
            // SAFETY: the parts are disjoint runs of awake rows.
            unsafe { frame.run(Task::Bodies(pass, rows)) }
        })
    }

    /// A pass over the contacts, after one over the bodies if there are regions to fuse them in.
    fn contacts(&self, before: Option<BodyPass>, pass: ContactPass) -> bool {
        let (
            frame,
            Contacts {
                schedule, regions, ..
            },
        ) = (&self.frame, self.contacts);
        let mut found = regions.count() > 0
            && self.workers.run(regions.count(), &move |region| {
                let rows = regions.rows(region, frame.bodies.moving.awake);
                // SAFETY: regions are disjoint, and a region's contacts move only its own bodies.
                unsafe {
                    if let Some(before) = before {
                        frame.run(Task::Bodies(before, rows));
                    }
                    frame.run(Task::Blocks(pass, schedule.region(region)))
                }
            });
        if regions.count() > 0 {
            self.alone(Task::Fetch(pass, &regions.border_rows));
        }
        if !schedule.border().is_empty() {
            found |= self.alone(Task::Blocks(pass, schedule.border()));
        }
        if !schedule.overflow().is_empty() {
            found |= self.alone(Task::Rows(pass, schedule.overflow()));
        }
        found
    }

    fn alone(&self, task: Task) -> bool {
        // SAFETY: the rows come from the schedule or are awake bodies, and no other task runs.
        unsafe { self.frame.run(task) }
    }
}
