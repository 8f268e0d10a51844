//! The loops of a step, each written once for every layout and width.
//!
//! A kernel decides for each body or contact, or for the whole world, and never by what a batch
//! happens to hold: that would make the bits depend on the width. Nothing here puts vector
//! arithmetic in a closure, which might not inline into the function that enables AVX2.
#![allow(unsafe_code)]

/// Runs a block for each point of a row. A build for size would not unroll a loop, and every
/// field's offset would then be looked up as it runs.
macro_rules! each_point {
    (|$index:tt, $point:ident| $body:block) => {{
        let ($index, $point) = (0, crate::contacts::field::POINTS[0]);
        $body
        if KIND != crate::collision::Kind::Round as u8 {
            let ($index, $point) = (1, crate::contacts::field::POINTS[1]);
            $body
        }
    }};
}

mod bounds;
mod constraint;
mod curve;
mod fetch;
mod integrate;
mod prepare;
mod renew;
mod solve;

use super::Tuning;
use crate::Simd;
use crate::base::lanes::{Kernel, Lanes, MAX_WIDTH};
use crate::base::prefetch;
use crate::bodies::Bodies;
use crate::bodies::layout::View;
use crate::collision::Kind;
use crate::contacts::{Block, Graph, Span, field};
use constraint::Row;
use core::ops::Range;
use core::sync::atomic::AtomicBool;
pub(super) use integrate::turn;

/// What the kernels of one step work on.
pub(crate) struct Frame<'a> {
    pub bodies: &'a Bodies,
    pub graph: &'a Graph,
    pub blocks: *mut Block,
    pub parted: *mut u8,
    pub turned: &'a AtomicBool,
    pub tuning: Tuning,
    pub simd: Simd,
    /// Whether any body has a force on it, or a gravity of its own.
    pub forces: bool,
    /// Whether negligible speeds become zero in this step.
    pub snap: bool,
    /// Whether the bodies are far too many for any cache.
    pub streaming: bool,
    /// Whether the contacts and joints are too many for the nearer caches.
    pub fetches: bool,
    /// Whether any contact has restitution.
    pub bouncy: bool,
}

// SAFETY: the pointers are written only by `run`, whose callers keep threads apart.
unsafe impl Sync for Frame<'_> {}

impl Frame<'_> {
    /// # Safety
    /// As for [`run`].
    pub unsafe fn run(&self, task: Task) -> bool {
        // SAFETY: the caller's promise is the same.
        unsafe { self.bodies.moving.table.run(self, task) }
    }
}

#[derive(Clone, Copy)]
pub(crate) enum BodyPass {
    /// The whole of a step that has no contacts.
    Coast,
    /// Accelerates for the first substep.
    Start,
    /// Accelerates and warm-starts for a later one.
    Restart,
    /// Travels for one substep.
    Advance,
    /// Turns the travel into a new pose.
    Finish,
    Bounds,
}

#[derive(Clone, Copy)]
pub(crate) enum ContactPass {
    /// Brings a row up to date with its bodies' poses.
    Prepare,
    /// Applies the last step's impulses.
    WarmStart,
    /// Pushes overlaps apart, softly.
    Push,
    /// Solves rigidly, with friction. After travel of `elapsed` seconds, if any, it first updates
    /// the separations. It starts the step's total impulses if `first`, and else adds to them.
    Relax {
        elapsed: f32,
        first: bool,
    },
    Bounce,
    /// Takes overlap out of the travel.
    Correct,
}

pub(crate) enum Task<'a> {
    /// Rows that start at a multiple of `MAX_WIDTH`.
    Bodies(BodyPass, Range<usize>),
    /// Spans that start at their block's first row.
    Blocks(ContactPass, &'a [Span]),
    /// Any spans, one row at a time.
    Rows(ContactPass, &'a [Span]),
    /// Asks for the cache lines that a pass will need of these bodies, all at once.
    Fetch(ContactPass, &'a [u32]),
}

/// A pass over bodies. It returns whether it has met something that is not finite.
trait OverBodies: Copy {
    /// Whether it is all that a step does, and so worth compiling twice.
    const WHOLE_STEP: bool = false;

    /// # Safety
    /// `WIDTH` rows from `first` on must exist, and be this thread's alone.
    unsafe fn apply<V: Lanes, L: View>(self, view: L, frame: &Frame, first: usize) -> bool;
}

/// A pass over contacts. It returns a bit for each lane whose bodies have parted.
trait OverContacts: Copy {
    /// It reads none of a row's fields from this one on.
    const FIELDS: usize = field::RESTITUTION;

    /// `lanes` counts the rows in use from `row` on; it may exceed the width.
    fn apply<V: Lanes, L: View, const KIND: u8>(
        self,
        row: Row<V, L, KIND>,
        frame: &Frame,
        lanes: usize,
    ) -> u32;
}

/// Does a task. Returns whether a body is not finite, or a contact has parted.
///
/// # Safety
/// `view` must be of the frame's bodies, and the task's rows must be in use. Tasks that run at the
/// same time must have other rows, and write no body that another one reads.
#[inline(always)]
pub(crate) unsafe fn run<L: View>(view: L, frame: &Frame, task: Task) -> bool {
    // SAFETY: the caller's promise covers each kernel's conditions.
    unsafe {
        match task {
            Task::Bodies(pass, rows) => match pass {
                BodyPass::Coast => over_bodies(integrate::Coast, view, frame, rows),
                BodyPass::Start => over_bodies(integrate::Start, view, frame, rows),
                BodyPass::Restart => over_bodies(integrate::Restart, view, frame, rows),
                BodyPass::Advance => over_bodies(integrate::Advance, view, frame, rows),
                BodyPass::Finish => over_bodies(integrate::Finish, view, frame, rows),
                BodyPass::Bounds => over_bodies(bounds::Bounds, view, frame, rows),
            },
            Task::Blocks(pass, spans) => over_contacts(pass, frame.simd, view, frame, spans),
            Task::Fetch(pass, rows) => fetch::bodies(view, pass, rows),
            Task::Rows(pass, spans) => over_contacts(pass, Simd::Scalar, view, frame, spans),
        }
    }
}

unsafe fn over_bodies<P: OverBodies, L: View>(
    pass: P,
    view: L,
    frame: &Frame,
    rows: Range<usize>,
) -> bool {
    let whole = rows.start..rows.start + rows.len() / MAX_WIDTH * MAX_WIDTH;
    let rest = whole.end..rows.end;
    // SAFETY: see `run`. Every width divides `MAX_WIDTH`.
    unsafe {
        (!whole.is_empty()
            && frame.simd.run(BodyLoop {
                pass,
                view,
                frame,
                rows: whole,
            }))
            | (!rest.is_empty()
                && Simd::Scalar.run(BodyLoop {
                    pass,
                    view,
                    frame,
                    rows: rest,
                }))
    }
}

unsafe fn over_contacts<L: View>(
    pass: ContactPass,
    simd: Simd,
    view: L,
    frame: &Frame,
    spans: &[Span],
) -> bool {
    // SAFETY: see `run`.
    unsafe {
        match pass {
            ContactPass::Prepare => simd.run(ContactLoop {
                pass: prepare::Prepare,
                view,
                frame,
                spans,
            }),
            ContactPass::WarmStart => simd.run(ContactLoop {
                pass: solve::WarmStart,
                view,
                frame,
                spans,
            }),
            ContactPass::Push => simd.run(ContactLoop {
                pass: solve::Push,
                view,
                frame,
                spans,
            }),
            ContactPass::Relax { elapsed, first } if MAX_WIDTH > 1 && elapsed > 0.0 => {
                simd.run(ContactLoop {
                    pass: solve::Relax::<false> { elapsed, first },
                    view,
                    frame,
                    spans,
                })
            }
            ContactPass::Relax { elapsed, first } => simd.run(ContactLoop {
                pass: solve::Relax::<true> { elapsed, first },
                view,
                frame,
                spans,
            }),
            ContactPass::Bounce => simd.run(ContactLoop {
                pass: solve::Bounce,
                view,
                frame,
                spans,
            }),
            ContactPass::Correct => simd.run(ContactLoop {
                pass: solve::Correct,
                view,
                frame,
                spans,
            }),
        }
    }
}

struct BodyLoop<'a, P, L> {
    pass: P,
    view: L,
    frame: &'a Frame<'a>,
    rows: Range<usize>,
}

impl<P: OverBodies, L: View> Kernel for BodyLoop<'_, P, L> {
    type Output = bool;

    #[inline(always)]
    unsafe fn run<V: Lanes>(self) -> bool {
        // A copy, which no store through a raw pointer can change, so its fields stay in registers.
        let mut frame = Frame { ..*self.frame };
        // SAFETY: see `run`.
        unsafe {
            if V::WIDTH > 1 && P::WHOLE_STEP && !(frame.forces || frame.snap || frame.tuning.sleep)
            {
                // The same loop, compiled without the branches and the registers that these would take.
                (frame.forces, frame.snap, frame.tuning.sleep) = (false, false, false);
                return self.each::<V>(&frame);
            }
            self.each::<V>(&frame)
        }
    }
}

impl<P: OverBodies, L: View> BodyLoop<'_, P, L> {
    #[inline(always)]
    unsafe fn each<V: Lanes>(self, frame: &Frame) -> bool {
        let (mut first, mut found) = (self.rows.start, false);
        while first < self.rows.end {
            // SAFETY: see `run`.
            found |= unsafe { self.pass.apply::<V, L>(self.view, frame, first) };
            first += V::WIDTH;
        }
        if frame.streaming {
            V::end_streams();
        }
        found
    }
}

struct ContactLoop<'a, P, L> {
    pass: P,
    view: L,
    frame: &'a Frame<'a>,
    spans: &'a [Span],
}

impl<P: OverContacts, L: View> Kernel for ContactLoop<'_, P, L> {
    type Output = bool;

    #[inline(always)]
    unsafe fn run<V: Lanes>(self) -> bool {
        let Self {
            pass,
            view,
            frame,
            spans,
        } = self;
        let mut found = false;
        for (index, span) in spans.iter().enumerate() {
            if V::WIDTH > 1
                && frame.fetches
                && let Some(next) = spans.get(index + 1)
            {
                let words = frame.blocks.wrapping_add(next.block as usize).cast();
                match next.kind {
                    Kind::Round => prefetch::block(words, field::RADIUS_A),
                    _ => prefetch::block(words, P::FIELDS),
                }
            }
            let block = frame.blocks.wrapping_add(span.block as usize);
            let (mut lane, end) = if MAX_WIDTH == 1 {
                (0, 1)
            } else {
                (usize::from(span.first), usize::from(span.end))
            };
            while lane < end {
                // SAFETY: see `run`; a block's empty lanes name the bodies of its last row.
                unsafe {
                    let parted = match span.kind {
                        Kind::Round => pass.apply(
                            Row::<V, L, { Kind::Round as u8 }>::new(view, block, lane),
                            frame,
                            end - lane,
                        ),
                        Kind::Pair => pass.apply(
                            Row::<V, L, { Kind::Pair as u8 }>::new(view, block, lane),
                            frame,
                            end - lane,
                        ),
                        _ => pass.apply(
                            Row::<V, L, { Kind::Anchored as u8 }>::new(view, block, lane),
                            frame,
                            end - lane,
                        ),
                    };
                    if parted != 0 {
                        *frame.parted.add(span.block as usize) |= (parted << lane) as u8;
                        found = true;
                    }
                }
                lane += V::WIDTH;
            }
        }
        found
    }
}
