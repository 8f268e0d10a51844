//! Plays a program, and streams out what the host asked to know. Nothing is kept from step to step.

use physlab_scenarios::{Depth, Engine, Observer, PlayError, Player, Program};

use crate::chip::{heap, mailbox, stack};
use crate::protocol::{Body, Reply, Task, Totals};
use crate::stopwatch::Stopwatch;

/// After this much work the host hears from the firmware even if the mailbox has room, so that
/// slow steps are not taken for a hang. It is 4 seconds at 8 MHz.
const HEARTBEAT_TICKS: u64 = 1 << 25;

struct Run<'a, E> {
    program: &'a Program,
    player: Player<'a, E>,
    stopwatch: &'a Stopwatch,
    unreported_ticks: u64,
}

#[inline(never)]
pub fn perform(
    task: Task,
    program: &Program,
    world: impl Engine,
    stopwatch: &Stopwatch,
    totals: &mut Totals,
) -> Result<(), PlayError> {
    let mut run = Run {
        program,
        player: Player::new(program, world)?,
        stopwatch,
        unreported_ticks: 0,
    };
    match task {
        Task::Time { steps } => {
            // Now, since a checkpoint that the player comes to hold is the engine's need.
            totals.lab_heap_bytes += run.player.memory() as u32;
            let before = heap::usage().allocations;
            run.time(steps, &mut |ticks| mailbox::send(&Reply::Cost(ticks)))?;
            totals.step_allocations = heap::usage().allocations.wrapping_sub(before);
            totals.engine_stack_bytes =
                stack::deepest_below_caller().max(totals.engine_stack_bytes);
        }
        Task::Bodies { step } => {
            run.time(step, &mut |_| {})?;
            run.send_frame();
        }
        Task::Observe {
            frame_every,
            contacts,
        } => {
            run.observe(frame_every, totals)?;
            if contacts {
                run.player
                    .contacts(&mut |a, b, &touch| mailbox::send(&Reply::Contact { a, b, touch }));
            }
        }
    }
    Ok(())
}

impl<E: Engine> Run<'_, E> {
    fn time(&mut self, steps: u32, report: &mut dyn FnMut(u64)) -> Result<(), PlayError> {
        for _ in 0..steps.min(self.program.steps()) {
            let mut stepped = Ok(());
            let ticks = self
                .stopwatch
                .time(&mut || stepped = self.player.step(None));
            stepped?;
            report(ticks);
            self.heartbeat(ticks);
        }
        Ok(())
    }

    fn observe(&mut self, frame_every: u32, totals: &mut Totals) -> Result<(), PlayError> {
        let mut observer = Observer::new(&mut self.player)?;
        let mut stepped = Ok(());
        while stepped.is_ok() && !self.player.is_finished() {
            if self.player.steps_done().checked_rem(frame_every) == Some(0) {
                self.send_frame();
            }
            let phases = self
                .stopwatch
                .profile(&mut |profiler| stepped = self.player.step(Some(profiler)));
            if stepped.is_ok() {
                let record = observer.observe(&mut self.player, Depth::Full, &mut |event| {
                    mailbox::send(&Reply::Event(event));
                });
                for &joint in self.player.broken_joints() {
                    mailbox::send(&Reply::Broken(joint));
                }
                mailbox::send(&Reply::Step {
                    record,
                    bodies: self.player.body_count(),
                    phases,
                    joint_gap: self.player.joint_gap(),
                });
                self.heartbeat(phases.iter().sum());
            }
        }
        totals.world_bytes = observer.peak_memory() as u32;
        totals.lacks_continuous = self.player.lacks_continuous();
        mailbox::send(&Reply::Refused(self.player.refusals()));
        for &outcome in observer.outcomes() {
            mailbox::send(&Reply::Check(outcome));
        }
        for joint in self.player.joints() {
            mailbox::send(&Reply::Joint(joint));
        }
        self.send_frame();
        stepped
    }

    fn send_frame(&self) {
        mailbox::send(&Reply::Frame(self.player.steps_done()));
        for body in self.player.bodies() {
            let (label, handle, motion) = (body.label, body.handle, body.motion);
            mailbox::send(&Reply::Body(Body {
                label,
                handle,
                makeup: body.makeup,
                motion,
            }));
        }
    }

    fn heartbeat(&mut self, ticks: u64) {
        self.unreported_ticks += ticks;
        if self.unreported_ticks >= HEARTBEAT_TICKS {
            self.unreported_ticks = 0;
            mailbox::flush();
        }
    }
}
