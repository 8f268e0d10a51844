//! The two solvers, as sequences of passes, and the sharing of a pass among threads.
#![allow(unsafe_code)]

use super::Tuning;
use super::direct::{Choice, Direct, Pass};
use super::joints::{JointPass, Sweeps};
use super::kernels::Kernels;
use crate::base::lanes::Simd;
use crate::base::profiler::{Phase, Profiler};
use crate::base::workers::{Workers, share};
use crate::bodies::{Bodies, Place};
use crate::contacts::{Contacts, Span, field};
use crate::joints::Joints;
use crate::settings::Solver;
use crate::solver::kernels::{BodyPass, ContactPass, Frame, Task};

/// The fewest bodies that are worth a thread by themselves.
const LEAST_BODIES: usize = 8192;
/// Bodies are shared out in runs that fill whole cache lines in every layout.
const BODY_RUN: usize = 16;

/// Contacts that rebound together need a few rounds, or a box that lands across a seam would spin.
const BOUNCE_ROUNDS: usize = 4;

/// What a world asks of one step's passes. The flags are those of [`Frame`].
#[derive(Clone, Copy)]
pub(crate) struct Options {
    /// Those of the bodies' layout.
    pub kernels: Kernels,
    pub solver: Solver,
    pub tuning: Tuning,
    pub simd: Simd,
    pub most_extra_iterations: u8,
    /// The count of steps.
    pub step: u64,
    pub forces: bool,
    pub snap: bool,
    pub streaming: bool,
    pub fetches: bool,
}

/// The passes of one step.
///
/// Kernels write bodies, contacts and joints through raw pointers. That is sound because this borrows
/// them uniquely, each pass borrows this uniquely, and no method lets its caller name a row.
pub(crate) struct Passes<'a> {
    frame: Frame<'a>,
    contacts: &'a Contacts,
    joints: &'a mut Joints,
    direct: &'a mut Direct,
    /// Once the solve has begun, if a joint is awake.
    sweeps: Option<Sweeps<'a>>,
    /// The seconds for which the bodies have travelled in the substeps so far.
    travelled: f32,
    workers: &'a mut Workers,
    solver: Solver,
    step: u64,
    most_extra_iterations: u8,
}

impl<'a> Passes<'a> {
    /// A schedule that is out of date is a panic.
    #[inline]
    pub fn new(
        bodies: &'a mut Bodies,
        contacts: &'a mut Contacts,
        joints: &'a mut Joints,
        direct: &'a mut Direct,
        workers: &'a mut Workers,
        options: Options,
    ) -> Self {
        assert!(!contacts.rows.changed);
        Self {
            frame: Frame {
                storage: bodies.moving.table.storage(),
                kernels: options.kernels,
                bodies,
                graph: &contacts.graph,
                blocks: contacts.rows.address(0, 0).cast(),
                parted: contacts.parted.raw(),

                tuning: options.tuning,
                simd: options.simd,
                forces: options.forces,
                snap: options.snap,
                streaming: options.streaming,
                fetches: options.fetches,
                bouncy: contacts.bouncy > 0,
                treads: contacts.has_treads(),
            },
            contacts,
            joints,
            direct,
            sweeps: None,
            travelled: 0.0,
            workers,
            solver: options.solver,
            step: options.step,
            most_extra_iterations: options.most_extra_iterations,
        }
    }
}

impl Passes<'_> {
    /// Moves the awake bodies through one step. Returns whether one is no longer finite.
    pub fn solve<P: Profiler + ?Sized>(&mut self, profiler: &mut P) -> bool {
        if !self.joints.is_empty() {
            assert!(!self.joints.pools.iter().any(|rows| rows.changed));
            self.sweeps =
                (!self.joints.schedule.spans.is_empty()).then(|| Sweeps::new(&self.frame));
            self.frame.snap |= self.sweeps.is_some();
            let pushes = matches!(self.solver, Solver::Soft { .. });
            self.direct.choose(
                self.joints,
                Choice {
                    bodies: self.frame.bodies,
                    contacts: self.contacts,
                    tuning: &self.frame.tuning,
                    pushes,
                    step: self.step,
                },
            );
        }
        if self.contacts.schedule.solid().is_empty() && self.sweeps.is_none() {
            profiler.enter(Phase::Integrate);
            return self.bodies(BodyPass::Coast);
        }
        self.stage(BodyPass::Start, ContactPass::WarmStart, profiler);
        match self.solver {
            Solver::Soft { substeps } => self.soft(substeps, profiler),
            Solver::Impulse { .. } if !cfg!(feature = "impulse") => unreachable!("it was refused"),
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
        if self.frame.is_bouncy() {
            for round in 1..=BOUNCE_ROUNDS {
                let (first, last) = (round == 1, round == BOUNCE_ROUNDS);
                self.contacts(None, ContactPass::Bounce { first, last });
            }
        }
        profiler.enter(Phase::Integrate);
        self.bodies(BodyPass::Finish)
    }

    /// Each substep pushes overlaps apart, travels, and takes the push out of the velocities again.
    fn soft<P: Profiler + ?Sized>(&mut self, substeps: u8, profiler: &mut P) {
        self.joints(ContactPass::Push);
        self.structures(ContactPass::Push);
        self.contacts(None, ContactPass::Push);
        for substep in 1..=substeps {
            let (elapsed, first) = (f32::from(substep) * self.frame.tuning.substep, substep == 1);
            self.travelled = elapsed;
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

    /// A pass over the bodies, then one over the joints and contacts. With no joints between them,
    /// threads do both without waiting for each other, so the profiler then sees only the second.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    fn stage<P: Profiler + ?Sized>(
        &mut self,
        bodies: BodyPass,
        contacts: ContactPass,
        profiler: &mut P,
    ) {
        let fused = self.contacts.schedule.regions.count() > 0 && self.sweeps.is_none();
        if !fused {
            profiler.enter(Phase::Integrate);
            self.bodies(bodies);
        }
        profiler.enter(Phase::Solve);
        if matches!(bodies, BodyPass::Restart) {
            self.joint_pass(JointPass::Restart);
        }
        self.joints(contacts);
        self.structures(contacts);
        self.contacts(fused.then_some(bodies), contacts);
    }

    /// Repeats a pass over all joints and contacts, and then over the contacts whose bodies ask for more.
    fn iterate(&mut self, pass: ContactPass, iterations: u8) {
        for left in (0..iterations).rev() {
            self.joints(pass);
            if left == 0 {
                self.structures(pass);
            }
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
                        let one = [Span {
                            first,
                            end,
                            ..*span
                        }];
                        // SAFETY: the row is in the schedule, and no other task runs.
                        unsafe { self.frame.run(Task::Rows(pass, &one)) };
                    }
                }
            }
        }
    }

    /// Refreshes every awake contact. Returns whether any has parted.
    pub fn prepare(&mut self) -> bool {
        self.contacts(None, ContactPass::Prepare)
    }

    pub fn bodies(&mut self, pass: BodyPass) -> bool {
        let (frame, awake, regions) = (
            &self.frame,
            self.frame.bodies.moving.awake,
            &self.contacts.schedule.regions,
        );
        let parts = self
            .workers
            .body_parts(awake, LEAST_BODIES)
            .max(regions.count());
        if parts == 1 {
            // SAFETY: the rows are awake, and no other task runs.
            return unsafe { frame.run(Task::Bodies(pass, 0..awake)) };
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

    /// The joints' part of a pass. It comes first, so that contacts have the last word.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    fn joints(&mut self, pass: ContactPass) {
        self.joint_pass(match pass {
            ContactPass::WarmStart => JointPass::WarmStart,
            ContactPass::Push => JointPass::Push,
            ContactPass::Relax { elapsed, .. } => JointPass::Relax { elapsed },
            ContactPass::Correct => JointPass::Correct,
            ContactPass::Prepare | ContactPass::Bounce { .. } => return,
        });
    }

    /// Solves the chosen structures exactly, after the joints' part of a pass.
    fn structures(&mut self, pass: ContactPass) {
        let has_work = cfg!(feature = "joints") && self.direct.has_work();
        let Some(sweeps) = self.sweeps.as_ref().filter(|_| has_work) else {
            return;
        };
        let (pushes, is_last) = match pass {
            ContactPass::Push => (true, false),
            // The next push does as well, unless the step ends here.
            ContactPass::Relax { elapsed, .. }
                if elapsed > 0.0
                    && elapsed + 0.5 * self.frame.tuning.substep < self.frame.tuning.step =>
            {
                return;
            }
            ContactPass::Relax { elapsed, .. } => (false, elapsed > 0.0),
            _ => return,
        };
        let pass = Pass {
            frame: &self.frame,
            contacts: self.contacts,
            sources: &sweeps.sources,
            pushes,
            travelled: self.travelled,
            only_parts: false,
            is_last,
        };
        // SAFETY: they were chosen in this step, and no other task runs.
        unsafe { self.direct.run(self.joints, pass) };
    }

    #[cfg_attr(not(target_os = "none"), inline(always))]
    fn joint_pass(&mut self, pass: JointPass) {
        if cfg!(feature = "joints")
            && let Some(sweeps) = &self.sweeps
        {
            // SAFETY: they have been planned, nothing has changed them since, and no other task runs.
            unsafe { sweeps.run(self.joints, &self.frame, self.workers, pass) };
        }
    }

    /// A pass over the contacts, after one over the bodies if there are regions to fuse them in.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    fn contacts(&mut self, before: Option<BodyPass>, pass: ContactPass) -> bool {
        let (frame, schedule) = (&self.frame, &self.contacts.schedule);
        let regions = &schedule.regions;
        let mut found = regions.count() > 0
            && schedule.share(self.workers, before.is_some(), &move |region| {
                let rows = regions.rows(region, frame.bodies.moving.awake);
                // SAFETY: regions are disjoint, and a region's contacts move only its own bodies.
                unsafe {
                    if let Some(before) = before {
                        frame.run(Task::Bodies(before, rows));
                    }
                    frame.run(Task::Blocks(pass, schedule.region(region)))
                }
            });
        // SAFETY: the rows are the schedule's, and the regions' tasks have ended.
        unsafe {
            if regions.count() > 0 {
                frame.run(Task::Fetch(pass, &regions.border_rows));
            }
            if let spans @ [_, ..] = schedule.border() {
                found |= frame.run(Task::Blocks(pass, spans));
            }
            if let spans @ [_, ..] = schedule.overflow() {
                found |= frame.run(Task::Rows(pass, spans));
            }
        }
        found
    }
}
