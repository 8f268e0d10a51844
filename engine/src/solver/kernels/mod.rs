//! The loops of a step, each written once for every layout and width.
//!
//! A kernel decides for each body or contact, or for the whole world, and never by what a batch
//! happens to hold: that would make the bits depend on the width. Nothing here puts vector
//! arithmetic in a closure, which might not inline into the function that enables AVX2.
#![allow(unsafe_code)]

mod bounds;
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
use crate::bodies::layout::View;
use crate::collision::Kind;
use crate::contacts::{Span, field};
use constraint::Row;
use core::ops::Range;
pub(crate) use frame::{BodyPass, ContactPass, Frame, Kernels, Task};
pub(super) use integrate::turn;
use pass::{OverBodies, OverContacts};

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
            ContactPass::Relax { elapsed, first }
                if MAX_WIDTH > 1 && elapsed > 0.0 && !frame.has_treads() =>
            {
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
            ContactPass::Bounce { first, last } => simd.run(ContactLoop {
                pass: solve::Bounce { first, last },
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
