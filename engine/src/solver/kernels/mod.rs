//! The loops of a step, each written once for every layout and width.
//!
//! A kernel decides for each body or contact, or for the whole world, and never by what a batch
//! happens to hold: that would make the bits depend on the width. Nothing here puts vector
//! arithmetic in a closure, which might not inline into the function that enables AVX2.
#![allow(unsafe_code)]

mod bounds;
mod choices;
mod constraint;
mod curve;
mod fetch;
mod frame;
mod integrate;
mod pass;
mod prepare;
mod renew;
mod solve;

use crate::base::lanes::{Kernel, Lanes, MAX_WIDTH, Simd};
use crate::base::prefetch;
use crate::bodies::layout::{Cursor, Job, View, Views};
use crate::collision::Kind;
use crate::contacts::{Span, field};
use choices::Reads;
use constraint::Row;
use core::ops::Range;
pub(crate) use frame::{BodyPass, ContactPass, Frame, Kernels, Task};
pub(super) use integrate::turn;
use pass::{OverBodies, OverContacts};

/// Does a task. Returns whether a body is not finite, or a contact has parted.
///
/// # Safety
/// `views` must be of the frame's bodies, and the task's rows must be in use. Tasks that run at the
/// same time must have other rows, and write no body that another one reads.
#[inline(always)]
pub(crate) unsafe fn run(views: impl Views, frame: &Frame, task: Task) -> bool {
    // SAFETY: the caller's promise covers each kernel's conditions.
    unsafe {
        match task {
            Task::Bodies(pass, rows) => match pass {
                BodyPass::Coast if MAX_WIDTH > 1 && frame.is_plain() => {
                    let whole = rows.start + rows.len() / MAX_WIDTH * MAX_WIDTH;
                    over_bodies(integrate::Coast::<true>, views, frame, rows.start..whole)
                        | over_bodies(integrate::Coast::<false>, views, frame, whole..rows.end)
                }
                BodyPass::Coast => over_bodies(integrate::Coast::<false>, views, frame, rows),
                BodyPass::Start => over_bodies(integrate::Start, views, frame, rows),
                BodyPass::Restart => over_bodies(integrate::Restart, views, frame, rows),
                BodyPass::Advance => over_bodies(integrate::Advance, views, frame, rows),
                BodyPass::Finish => over_bodies(integrate::Finish, views, frame, rows),
                BodyPass::Bounds => over_bodies(bounds::Bounds, views, frame, rows),
            },
            Task::Blocks(pass, spans) => over_contacts(pass, frame.simd, views, frame, spans),
            Task::Fetch(pass, rows) => fetch::bodies(frame, pass, rows),
            Task::Rows(pass, spans) => over_contacts(pass, Simd::Scalar, views, frame, spans),
        }
    }
}

unsafe fn over_bodies<P: OverBodies + Reads>(
    pass: P,
    views: impl Views,
    frame: &Frame,
    rows: Range<usize>,
) -> bool {
    let whole = rows.start..rows.start + rows.len() / MAX_WIDTH * MAX_WIDTH;
    let rest = whole.end..rows.end;
    let run = |simd, rows: Range<usize>| {
        // SAFETY: see `run`. Every width divides `MAX_WIDTH`.
        !rows.is_empty()
            && unsafe { views.give::<P::Choice>((simd, BodyLoop { pass, frame, rows })) }
    };
    run(frame.simd, whole) | run(Simd::Scalar, rest)
}

unsafe fn over_contacts(
    pass: ContactPass,
    simd: Simd,
    views: impl Views,
    frame: &Frame,
    spans: &[Span],
) -> bool {
    macro_rules! run {
        ($pass:expr) => {
            ContactLoop {
                pass: $pass,
                frame,
                spans,
            }
            .start(simd, views)
        };
    }
    // SAFETY: see `run`.
    unsafe {
        match pass {
            ContactPass::Prepare => run!(prepare::Prepare),
            ContactPass::WarmStart => run!(solve::WarmStart),
            ContactPass::Push => run!(solve::Push),
            ContactPass::Relax { elapsed, first }
                if MAX_WIDTH > 1 && elapsed > 0.0 && !frame.has_treads() =>
            {
                run!(solve::Relax::<false> { elapsed, first })
            }
            ContactPass::Relax { elapsed, first } => run!(solve::Relax::<true> { elapsed, first }),
            ContactPass::Bounce { first, last } => {
                frame.is_bouncy() && run!(solve::Bounce { first, last })
            }
            ContactPass::Correct => cfg!(feature = "impulse") && run!(solve::Correct),
        }
    }
}

/// A loop, which waits for a view and a width.
trait Loop {
    /// # Safety
    /// As for [`run`], and the CPU must have `V`.
    unsafe fn run<V: Lanes, L: View>(self, view: L) -> bool;
}

impl<K: Loop> Job for (Simd, K) {
    #[inline(always)]
    unsafe fn run(self, view: impl View) -> bool {
        // SAFETY: see `run`.
        unsafe { self.0.run((self.1, view)) }
    }
}

impl<K: Loop, L: View> Kernel for (K, L) {
    type Output = bool;

    #[inline(always)]
    unsafe fn run<V: Lanes>(self) -> bool {
        // SAFETY: see `run`.
        unsafe { self.0.run::<V, _>(self.1.copied()) }
    }
}

struct BodyLoop<'a, P> {
    pass: P,
    frame: &'a Frame<'a>,
    rows: Range<usize>,
}

impl<P: OverBodies> Loop for BodyLoop<'_, P> {
    #[inline(always)]
    unsafe fn run<V: Lanes, L: View>(self, view: L) -> bool {
        if const { P::PLAIN && V::WIDTH == 1 } {
            unreachable!("a plain frame has vectors");
        }
        // A copy, which no store through a raw pointer can change, so its fields stay in registers.
        let mut frame = Frame { ..*self.frame };
        if P::PLAIN {
            (frame.forces, frame.snap, frame.tuning.sleep) = (false, false, false);
        }
        let (mut first, mut found) = (self.rows.start, false);
        let mut cursor = view.cursor(first);
        while first < self.rows.end {
            // SAFETY: see `run`.
            found |= unsafe { self.pass.apply::<V, _>(&cursor, &frame, first) };
            first += V::WIDTH;
            cursor.advance(V::WIDTH);
        }
        if frame.streaming {
            V::end_streams();
        }
        found
    }
}

struct ContactLoop<'a, P> {
    pass: P,
    frame: &'a Frame<'a>,
    spans: &'a [Span],
}

impl<P: OverContacts + Reads> ContactLoop<'_, P> {
    #[inline(always)]
    unsafe fn start(self, simd: Simd, views: impl Views) -> bool {
        // SAFETY: see `run`.
        unsafe { views.give::<P::Choice>((simd, self)) }
    }
}

impl<P: OverContacts> Loop for ContactLoop<'_, P> {
    #[inline(always)]
    unsafe fn run<V: Lanes, L: View>(self, view: L) -> bool {
        let Self { pass, frame, spans } = self;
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
                        Kind::Round if cfg!(feature = "circles") => pass.apply(
                            Row::<V, L, { Kind::Round as u8 }>::new(view, block, lane),
                            frame,
                            end - lane,
                        ),
                        Kind::Pair => pass.apply(
                            Row::<V, L, { Kind::Pair as u8 }>::new(view, block, lane),
                            frame,
                            end - lane,
                        ),
                        Kind::Round | Kind::Sensor => break,
                        Kind::Anchored => pass.apply(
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
