//! The two solvers, as sequences of passes, and the sharing of a pass among threads.
#![allow(unsafe_code)]

use super::World;
use crate::bodies::Place;
use crate::contacts::{Contacts, Span, field};
use crate::kernels::{BodyPass, ContactPass, Frame, Task};
use crate::lanes::MAX_WIDTH;
use crate::layout::Group;
use crate::workers::{Workers, share};
use crate::{Phase, Profiler, Solver};

/// The fewest bodies that are worth a thread by themselves.
const LEAST_BODIES: usize = 8192;
/// The fewest contacts that are worth a thread, and the fewest of one colour.
const LEAST_CONTACTS: usize = 1024;
const LEAST_OF_COLOUR: usize = 64;
/// Bodies are shared out in runs that fill whole cache lines in every layout.
const BODY_RUN: usize = 16;

/// The passes of one step, with the world to themselves.
pub(super) struct Passes<'a> {
    frame: Frame<'a>,
    contacts: &'a Contacts,
    workers: &'a Workers,
    solver: Solver,
    most_extra_iterations: u8,
    /// How many threads the contacts keep busy.
    team: usize,
}

impl World {
    /// The schedule must be up to date.
    pub(super) fn solver(&mut self) -> Passes<'_> {
        let contacts = &self.contacts;
        assert!(!contacts.rows.changed);
        Passes {
            frame: Frame {
                bodies: &self.bodies,
                blocks: contacts.rows.blocks.raw(),
                parted: contacts.rows.parted.raw(),
                tuning: self.tuning,
                simd: self.platform.simd,
                forces: self.forces,
                bouncy: contacts.bouncy > 0,
            },
            contacts,
            workers: &self.workers,
            solver: self.settings.solver,
            most_extra_iterations: self.most_extra_iterations,
            team: self.workers.parts(
                contacts.schedule.coloured().len() * MAX_WIDTH,
                LEAST_CONTACTS,
            ),
        }
    }
}

impl Passes<'_> {
    /// Moves the awake bodies through one step. Returns whether one is no longer finite.
    pub fn solve<P: Profiler + ?Sized>(&self, profiler: &mut P) -> bool {
        profiler.enter(Phase::Integrate);
        if self.contacts.schedule.solid().is_empty() {
            return self.bodies(BodyPass::Coast);
        }
        self.bodies(BodyPass::Start);
        profiler.enter(Phase::Solve);
        self.contacts(ContactPass::WarmStart);
        match self.solver {
            Solver::Soft { substeps } => {
                (1..=substeps).for_each(|substep| self.soft_substep(substep, profiler))
            }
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
                self.integrate(BodyPass::Advance, profiler);
                self.iterate(ContactPass::Correct, position_iterations);
            }
        }
        if self.frame.bouncy {
            self.contacts(ContactPass::Bounce);
        }
        profiler.enter(Phase::Integrate);
        self.bodies(BodyPass::Finish)
    }

    /// Pushes overlaps apart, travels, and takes the push out of the velocities again.
    fn soft_substep<P: Profiler + ?Sized>(&self, substep: u8, profiler: &mut P) {
        if substep > 1 {
            self.integrate(BodyPass::Restart, profiler);
        }
        self.contacts(ContactPass::Push);
        self.integrate(BodyPass::Advance, profiler);
        self.contacts(ContactPass::Relax {
            elapsed: f32::from(substep) * self.frame.tuning.substep,
            first: substep == 1,
        });
    }

    fn integrate<P: Profiler + ?Sized>(&self, pass: BodyPass, profiler: &mut P) {
        profiler.enter(Phase::Integrate);
        self.bodies(pass);
        profiler.enter(Phase::Solve);
    }

    /// Repeats a pass over all contacts, and then over those whose bodies ask for more.
    fn iterate(&self, pass: ContactPass, iterations: u8) {
        (0..iterations).for_each(|_| self.contacts(pass));
        for extra in 0..self.most_extra_iterations {
            for span in self.contacts.schedule.solid() {
                for (first, row) in (span.first..).zip(span.rows()) {
                    let wants_more = |side| {
                        let place = Place(self.contacts.rows.word(row, side));
                        self.frame.bodies.group(Group::Material, place)[3] > extra.into()
                    };
                    if wants_more(field::A) || wants_more(field::B) {
                        self.alone(Task::Rows(
                            pass,
                            &[Span {
                                first,
                                end: first + 1,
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
        let schedule = &self.contacts.schedule;
        let overflow = !schedule.overflow().is_empty()
            && self.alone(Task::Rows(ContactPass::Prepare, schedule.overflow()));
        overflow | self.coloured(ContactPass::Prepare)
    }

    pub fn bodies(&self, pass: BodyPass) -> bool {
        let (frame, awake) = (&self.frame, self.frame.bodies.moving.awake);
        // While threads share the contacts, the bodies are in their caches already.
        let parts = self.workers.parts(awake, LEAST_BODIES).max(self.team);
        if parts == 1 {
            return self.alone(Task::Bodies(pass, 0..awake));
        }
        self.workers.run(parts, &|part| {
            let rows = share(awake, BODY_RUN, part, parts);
            // SAFETY: the parts are disjoint runs of awake rows.
            unsafe {
                frame
                    .bodies
                    .moving
                    .table
                    .run(frame, Task::Bodies(pass, rows))
            }
        })
    }

    fn contacts(&self, pass: ContactPass) {
        let overflow = self.contacts.schedule.overflow();
        if !overflow.is_empty() {
            self.alone(Task::Rows(pass, overflow));
        }
        self.coloured(pass);
    }

    fn coloured(&self, pass: ContactPass) -> bool {
        let (frame, schedule) = (&self.frame, &self.contacts.schedule);
        if self.workers.threads() == 1 || self.team == 1 {
            return !schedule.coloured().is_empty()
                && self.alone(Task::Blocks(pass, schedule.coloured()));
        }
        let mut found = false;
        for spans in schedule.colours().filter(|spans| !spans.is_empty()) {
            let parts = self
                .workers
                .parts(spans.len() * MAX_WIDTH, LEAST_OF_COLOUR)
                .min(self.team);
            found |= self.workers.run(parts, &|part| {
                let spans = &spans[share(spans.len(), 1, part, parts)];
                // SAFETY: the parts are disjoint blocks of one colour, so they share no dynamic body.
                unsafe {
                    frame
                        .bodies
                        .moving
                        .table
                        .run(frame, Task::Blocks(pass, spans))
                }
            });
        }
        found
    }

    fn alone(&self, task: Task) -> bool {
        // SAFETY: the rows come from the schedule or are awake bodies, and no other task runs.
        unsafe { self.frame.bodies.moving.table.run(&self.frame, task) }
    }
}
