//! A pass over the joints, colour by colour.
#![allow(unsafe_code)]

use super::frames;
use super::row::{Motion, Row, Sources};
use super::solve::{Iteration, Rule};
use crate::base::lanes::{Kernel, Lanes, MAX_WIDTH};
use crate::base::prefetch;
use crate::base::workers::Workers;
use crate::joints::{Class, Family, Joints, Rows, Span, field};
use crate::solver::kernels::Frame;
use crate::solver::tuning::{JOINT_HERTZ, MAX_JOINT_CORRECTION, Softness};

const DAMPING_RATIO: f32 = 2.0;
/// The fastest that it pulls an error in, in metres or radians a second.
const MAX_PULL_SPEED: f32 = 200.0;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum JointPass {
    /// Reads the poses, and applies the last step's impulses.
    WarmStart,
    /// Completes the warm start that `Restart` has begun. It needs a pass of its own: if a joint were
    /// solved before its neighbours had been given theirs, a taut net would begin to shake.
    Restart,
    /// Pulls errors in, softly.
    Push,
    /// Solves rigidly. After travel of `elapsed` seconds, if any, it first follows the bodies.
    Relax { elapsed: f32 },
    /// Takes errors out of the travel.
    Correct,
}

/// What the joints' passes of one step have in common.
pub(crate) struct Sweeps<'a> {
    pub sources: Sources<'a>,
    softness: Softness,
}

/// The passes that `Soft` repeats are compiled by themselves, without the branches of the others.
mod known {
    pub const NOTHING: u8 = 0;
    pub const RESTART: u8 = 1;
    pub const PUSH: u8 = 2;
    /// After travel.
    pub const RELAX: u8 = 3;
}

struct Spans<'a, const KNOWN: u8>(&'a Sweep<'a>, &'a [Span]);

#[derive(Clone, Copy)]
struct Sweep<'a> {
    all: &'a Sweeps<'a>,
    pools: &'a [Rows; 2],
    frame: &'a Frame<'a>,
    pass: JointPass,
}

impl<'a> Sweeps<'a> {
    pub fn new(frame: &Frame<'a>) -> Self {
        let hertz = JOINT_HERTZ.lesser(0.25 * frame.tuning.substep_hz);
        Self {
            sources: Sources::new(frame.bodies),
            softness: Softness::new(hertz, DAMPING_RATIO, frame.tuning.substep),
        }
    }

    /// # Safety
    /// The schedule must be up to date, the joints must be of the frame's bodies, and nothing else may
    /// use either until this returns.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub unsafe fn run(
        &self,
        joints: &Joints,
        frame: &Frame,
        workers: &mut Workers,
        pass: JointPass,
    ) {
        let (all, pools, schedule) = (self, &joints.pools, &joints.schedule);
        let sweep = Sweep {
            all,
            pools,
            frame,
            pass,
        };
        // SAFETY: a region's joints move only its own bodies, and the rest follow when those tasks have ended.
        unsafe {
            if schedule.regions.count() > 0 {
                schedule.share(workers, false, &|region| {
                    sweep.run(schedule.region(region));
                    false
                });
            }
            sweep.run(schedule.unshared());
        }
    }
}

impl<const KNOWN: u8> Kernel for Spans<'_, KNOWN> {
    type Output = ();

    #[inline(always)]
    unsafe fn run<V: Lanes>(self) {
        let Self(&sweep, spans) = self;
        let starts = [sweep.pools[0].address(0, 0), sweep.pools[1].address(0, 0)];
        let words_of = |span: &Span| {
            let (start, fields) = match span.kind.family.pool() {
                0 => (starts[0], field::COUNT),
                _ => (starts[1], field::HINGE_COUNT),
            };
            start.wrapping_add(span.block as usize * fields * MAX_WIDTH + usize::from(span.first))
        };
        let fetches = V::WIDTH > 1 && sweep.frame.fetches;
        let fetched = if fetches { spans } else { &[] };
        for (index, span) in spans.iter().enumerate() {
            match fetched
                .get(index + 1)
                .map(|next| (next.kind.family, words_of(next)))
            {
                Some((Family::Hinge, words)) => prefetch::block(words, field::HINGE_COUNT),
                Some((_, words)) => prefetch::block(words, field::AXIS),
                None => {}
            }
            let (words, Class { family, dynamic }) = (words_of(span), span.kind);
            let count = match MAX_WIDTH {
                1 => 1,
                _ => usize::from(span.end - span.first),
            };
            // The same code is compiled for each common class, without the branches and registers of the others.
            macro_rules! each {
                ($lanes:ty, $family:expr, $dynamic:expr) => {{
                    let mut lane = 0;
                    while lane < count {
                        // SAFETY: see `Sweep::run`.
                        let row = unsafe { Row::new(words.wrapping_add(lane), $family, $dynamic) };
                        sweep.visit::<$lanes, KNOWN>(row);
                        lane += <$lanes>::WIDTH;
                    }
                }};
            }
            // A row or two are quicker alone, and one of the overflow must be.
            match (family, count, dynamic) {
                _ if V::WIDTH == 1 => each!(V, family, dynamic),
                (Family::Hinge, ..=2, _) => each!(f32, Family::Hinge, dynamic),
                (Family::Hinge, _, [true, true]) => each!(V, Family::Hinge, [true; 2]),
                (Family::DrivenHinge, 1, _) => each!(f32, Family::DrivenHinge, dynamic),
                (Family::DrivenHinge, _, [true, true]) => each!(V, Family::DrivenHinge, [true; 2]),
                (Family::Wheel, 1, _) => each!(f32, Family::Wheel, dynamic),
                (_, 1, _) => each!(f32, family, dynamic),
                _ => each!(V, family, dynamic),
            }
        }
    }
}

impl Sweep<'_> {
    /// # Safety
    /// The spans must be of the schedule, and no other task may use their bodies. Joints of one colour share
    /// none, and a block's empty lanes name the bodies of its last row.
    #[inline(always)]
    unsafe fn run(&self, spans: &[Span]) {
        let simd = self.frame.simd;
        // SAFETY: the caller's promise is the same.
        unsafe {
            match self.pass {
                _ if MAX_WIDTH == 1 => simd.run(Spans::<{ known::NOTHING }>(self, spans)),
                JointPass::Restart => simd.run(Spans::<{ known::RESTART }>(self, spans)),
                JointPass::Push => simd.run(Spans::<{ known::PUSH }>(self, spans)),
                JointPass::Relax { elapsed } if elapsed > 0.0 => {
                    simd.run(Spans::<{ known::RELAX }>(self, spans))
                }
                _ => simd.run(Spans::<{ known::NOTHING }>(self, spans)),
            }
        }
    }

    #[inline(always)]
    fn visit<V: Lanes, const KNOWN: u8>(&self, row: Row<V>) {
        let pass = match (KNOWN, self.pass) {
            (known::RESTART, _) => JointPass::Restart,
            (known::PUSH, _) => JointPass::Push,
            (known::RELAX, JointPass::Relax { .. }) | (known::NOTHING, _) => self.pass,
            _ => unreachable!("it is another pass"),
        };
        let (sources, tuning) = (&self.all.sources, &self.frame.tuning);
        let (rigid, hz) = (|rate| Softness { rate, gain: 1.0 }, tuning.substep_hz);
        // The last is the seconds for which the bodies have travelled in this step.
        let (softness, closing_rate, max_bias, elapsed) = match pass {
            JointPass::Relax { elapsed } => (rigid(0.0), hz, MAX_PULL_SPEED, elapsed),
            JointPass::Correct => (rigid(1.0), 1.0, MAX_JOINT_CORRECTION, tuning.step),
            _ => (self.all.softness, hz, MAX_PULL_SPEED, 0.0),
        };
        let rule = &Rule {
            softness,
            closing_rate,
            max_bias,
            on_velocities: pass != JointPass::Correct,
        };
        let has_travelled = KNOWN == known::RELAX || elapsed > 0.0;
        let (changed, time) = match rule.on_velocities {
            true => (&sources.velocities, V::splat(tuning.substep)),
            false => (&sources.travels, V::splat(1.0)),
        };
        if pass == JointPass::WarmStart {
            frames::start(row, &sources.poses);
        }
        let spring_coordinate = frames::coordinate(row);
        if row.family == Family::Target {
            row.set_vector(field::SPRING_COORDINATE, row.vector(field::SEPARATION));
        }
        if has_travelled {
            if !matches!(row.family, Family::Hinge | Family::Target) {
                row.set(field::SPRING_COORDINATE, spring_coordinate);
            }
            // One that is not dynamic gives its velocity.
            let mut travels = [
                row.motion(&sources.travels, 0),
                row.motion(&sources.travels, 1),
            ];
            for (travel, is_dynamic) in travels.iter_mut().zip(row.dynamic) {
                if !is_dynamic {
                    travel.linear = travel.linear * V::splat(elapsed);
                    travel.angular = travel.angular * V::splat(elapsed);
                }
            }
            frames::follow_and_owe(row, travels);
        }
        let mut motions = [row.motion(changed, 0), row.motion(changed, 1)];
        let impulse = if pass == JointPass::WarmStart {
            frames::whole_impulse(row)
        } else if pass == JointPass::Restart {
            frames::count_substep(row);
            frames::owed(row)
        } else {
            let iteration = Iteration {
                row,
                rule,
                spring_coordinate,
            };
            iteration.solve(&if rule.on_velocities {
                motions
            } else {
                [Motion::zero(); 2]
            })
        };
        row.apply(&mut motions, impulse);
        if has_travelled {
            let turns = [motions[0].angular * time, motions[1].angular * time];
            frames::start_cold_if_wild(row, turns, tuning.substep, &sources.free);
        }
        row.set_motion(changed, 0, motions[0]);
        row.set_motion(changed, 1, motions[1]);
    }
}
