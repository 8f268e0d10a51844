//! A pass over the joints, colour by colour.
#![allow(unsafe_code)]

use super::frames;
use super::row::{Motion, Row, Source};
use super::solve::{Iteration, Rule};
use crate::base::lanes::{Kernel, Lanes, MAX_WIDTH, Simd};
use crate::base::prefetch;
use crate::base::workers::Workers;
use crate::bodies::layout::Group;
use crate::joints::{Class, Family, Joints, Rows, Span, field};
use crate::solver::kernels::Frame;
use crate::solver::tuning::{JOINT_HERTZ, MAX_JOINT_CORRECTION, Softness};

const DAMPING_RATIO: f32 = 2.0;
/// The fastest that it pulls an error in, in metres or radians a second.
const MAX_PULL_SPEED: f32 = 200.0;

/// What nets and chains are made of.
const FREE_HINGE: Class = Class {
    family: Family::Hinge,
    dynamic: [true; 2],
};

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
    push: Rule,
    poses: Source<'a>,
    travels: Source<'a>,
    velocities: Source<'a>,
    free: Source<'a>,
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
    pass: JointPass,
    rule: Rule,
    /// The seconds for which the bodies have travelled in this step.
    elapsed: f32,
    substep: f32,
    fetches: bool,
    /// The group that the pass changes.
    motions: &'a Source<'a>,
}

impl<'a> Sweeps<'a> {
    pub fn new(frame: &Frame<'a>) -> Self {
        let (source, tuning) = (|group| Source::new(frame.bodies, group), &frame.tuning);
        let hertz = JOINT_HERTZ.lesser(0.25 * tuning.substep_hz);
        Self {
            push: Rule {
                softness: Softness::new(hertz, DAMPING_RATIO, tuning.substep),
                closing_rate: tuning.substep_hz,
                max_bias: MAX_PULL_SPEED,
                on_velocities: true,
            },
            poses: source(Group::Pose),
            travels: source(Group::Travel),
            velocities: source(Group::Velocity),
            free: source(Group::FREE_VELOCITY),
        }
    }

    /// # Safety
    /// The schedule must be up to date, the joints must be of the frame's bodies, and nothing else may
    /// use either until this returns.
    pub unsafe fn run(
        &self,
        joints: &Joints,
        frame: &Frame,
        workers: &mut Workers,
        pass: JointPass,
    ) {
        let rigid = |rate| Softness { rate, gain: 1.0 };
        let relax = Rule {
            softness: rigid(0.0),
            ..self.push
        };
        let correct = Rule {
            softness: rigid(1.0),
            closing_rate: 1.0,
            max_bias: MAX_JOINT_CORRECTION,
            on_velocities: false,
        };
        let (rule, elapsed, motions) = match pass {
            JointPass::Relax { elapsed } => (relax, elapsed, &self.velocities),
            JointPass::Correct => (correct, frame.tuning.step, &self.travels),
            JointPass::WarmStart | JointPass::Restart | JointPass::Push => {
                (self.push, 0.0, &self.velocities)
            }
        };
        let schedule = &joints.schedule;
        let sweep = Sweep {
            all: self,
            pools: &joints.pools,
            pass,
            rule,
            elapsed,
            substep: frame.tuning.substep,
            fetches: frame.fetches,
            motions,
        };
        // SAFETY: a region's joints move only its own bodies, those of one colour share none, and a block's
        // empty lanes name the bodies of its last row.
        let run = |spans| unsafe {
            match pass {
                _ if MAX_WIDTH == 1 => frame.simd.run(Spans::<{ known::NOTHING }>(&sweep, spans)),
                JointPass::Restart => frame.simd.run(Spans::<{ known::RESTART }>(&sweep, spans)),
                JointPass::Push => frame.simd.run(Spans::<{ known::PUSH }>(&sweep, spans)),
                JointPass::Relax { .. } if elapsed > 0.0 => {
                    frame.simd.run(Spans::<{ known::RELAX }>(&sweep, spans))
                }
                _ => frame.simd.run(Spans::<{ known::NOTHING }>(&sweep, spans)),
            }
        };
        schedule.share(workers, false, &|region| {
            run(schedule.region(region));
            false
        });
        run(schedule.border());
        if !schedule.overflow().is_empty() {
            // SAFETY: these spans are single rows, and the regions' tasks have ended.
            unsafe { Simd::Scalar.run(Spans::<{ known::NOTHING }>(&sweep, schedule.overflow())) };
        }
    }
}

impl<const KNOWN: u8> Kernel for Spans<'_, KNOWN> {
    type Output = ();

    #[inline(always)]
    unsafe fn run<V: Lanes>(self) {
        let Self(sweep, spans) = self;
        for (index, span) in spans.iter().enumerate() {
            if V::WIDTH > 1
                && sweep.fetches
                && let Some(next) = spans.get(index + 1)
            {
                let words = sweep.pools[next.kind.family.pool()].address(next.rows().start, 0);
                match next.kind.family {
                    Family::Hinge => prefetch::block(words, field::HINGE_COUNT),
                    _ => prefetch::block(words, field::AXIS),
                }
            }
            let words = sweep.pools[span.kind.family.pool()].address(span.rows().start, 0);
            let (mut lane, end) = (
                0,
                if MAX_WIDTH == 1 {
                    1
                } else {
                    usize::from(span.end - span.first)
                },
            );
            if V::WIDTH > 1 && end == 1 {
                // One row is quicker alone, and small worlds have many such spans.
                // SAFETY: see `run`.
                let row = |family| unsafe {
                    Row::<f32>::new(
                        words,
                        Class {
                            family,
                            ..span.kind
                        },
                    )
                };
                match span.kind.family {
                    family if KNOWN == known::NOTHING => sweep.visit::<f32, KNOWN>(row(family)),
                    Family::Hinge => sweep.visit::<f32, KNOWN>(row(Family::Hinge)),
                    Family::DrivenHinge => sweep.visit::<f32, KNOWN>(row(Family::DrivenHinge)),
                    Family::Wheel => sweep.visit::<f32, KNOWN>(row(Family::Wheel)),
                    family => sweep.visit::<f32, KNOWN>(row(family)),
                }
                continue;
            }
            while lane < end {
                // SAFETY: see `run`.
                let row = |class| unsafe { Row::<V>::new(words.wrapping_add(lane), class) };
                if V::WIDTH > 1 && span.kind == FREE_HINGE {
                    // The same code, compiled without the branches and registers of the others.
                    sweep.visit::<V, KNOWN>(row(FREE_HINGE));
                } else {
                    sweep.visit::<V, KNOWN>(row(span.kind));
                }
                lane += V::WIDTH;
            }
        }
    }
}

impl Sweep<'_> {
    #[inline(always)]
    fn visit<V: Lanes, const KNOWN: u8>(&self, row: Row<V>) {
        let (pass, has_travelled) = match KNOWN {
            known::RESTART => (JointPass::Restart, false),
            known::PUSH => (JointPass::Push, false),
            known::RELAX => (
                JointPass::Relax {
                    elapsed: self.elapsed,
                },
                true,
            ),
            _ => (self.pass, self.elapsed > 0.0),
        };
        let rule = &Rule {
            on_velocities: pass != JointPass::Correct,
            ..self.rule
        };
        if pass == JointPass::WarmStart {
            frames::start(row, &self.all.poses);
        }
        let spring_coordinate = frames::coordinate(row);
        if row.family == Family::Target {
            row.set_vector(field::SPRING_COORDINATE, row.vector(field::SEPARATION));
        }
        if has_travelled {
            if !matches!(row.family, Family::Hinge | Family::Target) {
                row.set(field::SPRING_COORDINATE, spring_coordinate);
            }
            frames::follow_and_owe(row, [self.travel(row, 0), self.travel(row, 1)]);
        }
        let mut motions = [row.motion(self.motions, 0), row.motion(self.motions, 1)];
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
            let time = V::splat(if rule.on_velocities {
                self.substep
            } else {
                1.0
            });
            let turns = [motions[0].angular * time, motions[1].angular * time];
            frames::start_cold_if_wild(row, turns, self.substep, &self.all.free);
        }
        row.set_motion(self.motions, 0, motions[0]);
        row.set_motion(self.motions, 1, motions[1]);
    }

    #[inline(always)]
    fn travel<V: Lanes>(&self, row: Row<V>, side: usize) -> Motion<V> {
        let motion = row.motion(&self.all.travels, side);
        if row.dynamic[side] {
            motion
        } else {
            motion.scaled(self.elapsed)
        }
    }
}
