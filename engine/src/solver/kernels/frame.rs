//! What the kernels work on, and what they can be asked to do.

use crate::base::lanes::Simd;
use crate::bodies::Bodies;
use crate::contacts::{Block, Graph, Span};
use crate::solver::Tuning;
use core::ops::Range;

/// `kernels::run`, compiled for one layout.
pub(crate) type Kernels = unsafe fn(&Frame, Task) -> bool;

/// What the kernels of one step work on.
pub(crate) struct Frame<'a> {
    pub bodies: &'a Bodies,
    /// The storage of the bodies' table, and the kernels of its layout.
    pub storage: *const (),
    pub kernels: Kernels,
    pub graph: &'a Graph,
    pub blocks: *mut Block,
    pub parted: *mut u8,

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
    /// See [`Self::is_bouncy`].
    pub bouncy: bool,
    /// See [`Self::has_treads`].
    pub treads: bool,
}

// SAFETY: the pointers are written only by `run`, whose callers keep threads apart.
unsafe impl Sync for Frame<'_> {}

impl Frame<'_> {
    /// Whether any contact has a surface speed or rolling resistance.
    #[inline(always)]
    pub fn has_treads(&self) -> bool {
        cfg!(feature = "surfaces") && self.treads
    }

    /// Whether any contact has restitution.
    #[inline(always)]
    pub fn is_bouncy(&self) -> bool {
        cfg!(feature = "restitution") && self.bouncy
    }

    /// Whether it has vectors, and no forces, snapping or sleep timers.
    #[inline(always)]
    pub fn is_plain(&self) -> bool {
        self.simd != Simd::Scalar && !(self.forces || self.snap || self.tuning.sleep)
    }

    /// # Safety
    /// As for [`run`](super::run).
    pub unsafe fn run(&self, task: Task) -> bool {
        // SAFETY: the caller's promise is the same.
        unsafe { (self.kernels)(self, task) }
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
    Relax { elapsed: f32, first: bool },
    /// One round of restitution.
    Bounce { first: bool, last: bool },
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
