//! Chooses a loop's code by how the groups that it reads lie.
//!
//! A loop that asked, each time that it read a group, would take up to twice the instructions. So it
//! is compiled for each case of a [`Choice`], and the question is put once, before it starts.

use super::super::addresses::way::*;
use super::super::{Addresses, View};
use super::view::DeclaredView;
use super::ways::{AllAddresses, Ways, With};
use crate::base::lanes::MAX_WIDTH;
use core::marker::PhantomData;

/// A loop that can be compiled for any view.
pub(crate) trait Job {
    /// # Safety
    /// The implementing type's own conditions must hold.
    unsafe fn run(self, view: impl View) -> bool;
}

/// What gives a job its view.
pub(crate) trait Views: Copy {
    /// # Safety
    /// As for [`Job::run`].
    unsafe fn give<C: Choice>(self, job: impl Job) -> bool;
}

/// A view of its own leaves nothing to choose.
impl<L: View> Views for L {
    #[inline(always)]
    unsafe fn give<C: Choice>(self, job: impl Job) -> bool {
        // SAFETY: the caller's promise is the same.
        unsafe { job.run(self) }
    }
}

impl Views for &Arrangement {
    #[inline(always)]
    unsafe fn give<C: Choice>(self, job: impl Job) -> bool {
        // SAFETY: the caller's promise is the same, and `()` fits all.
        unsafe { C::run::<()>(self, job) }
    }
}

/// How the groups of a declared layout lie.
pub(crate) struct Arrangement {
    pub(super) groups: AllAddresses,
    /// For each group and way, a bit for each group that this way finds with the first one's steps.
    served: [[u8; ANY as usize]; 8],
}

impl Arrangement {
    pub(super) fn new(groups: AllAddresses) -> Self {
        let mut served = [[0; ANY as usize]; 8];
        let steps = |of: &Addresses| (of.row_step, of.field_step, of.block_skip);
        for (first, served) in groups.iter().zip(&mut served).filter(|_| MAX_WIDTH > 1) {
            let alike = (groups.iter().rev()).fold(0, |bits, other| {
                bits << 1 | u8::from(steps(other) == steps(first))
            });
            for (way, bits) in (0..).zip(served) {
                *bits = if first.lies(way) { alike } else { 0 };
            }
        }
        Self { groups, served }
    }

    #[inline(always)]
    fn serves(&self, way: u8, groups: u8) -> bool {
        self.served[groups.trailing_zeros() as usize][usize::from(way)] & groups == groups
    }
}

/// The cases for which a loop is compiled. A group of which a case says nothing is asked as it is read.
pub(crate) trait Choice {
    /// Whether one of the cases holds.
    fn fits(arrangement: &Arrangement) -> bool;

    /// # Safety
    /// As for [`Job::run`], and `W` must hold.
    unsafe fn run<W: Ways>(arrangement: &Arrangement, job: impl Job) -> bool;
}

/// One case, which always holds.
impl Choice for () {
    #[inline(always)]
    fn fits(_: &Arrangement) -> bool {
        true
    }

    #[inline(always)]
    unsafe fn run<W: Ways>(arrangement: &Arrangement, job: impl Job) -> bool {
        // SAFETY: the caller's promise is the same.
        unsafe { job.run(DeclaredView::<_, W>(&arrangement.groups, PhantomData)) }
    }
}

/// The cases of `A`, and where none holds, those of `B`.
impl<A: Choice, B: Choice> Choice for (A, B) {
    #[inline(always)]
    fn fits(arrangement: &Arrangement) -> bool {
        A::fits(arrangement) || B::fits(arrangement)
    }

    #[inline(always)]
    unsafe fn run<W: Ways>(arrangement: &Arrangement, job: impl Job) -> bool {
        // SAFETY: the caller's promise is the same.
        unsafe {
            match A::fits(arrangement) {
                true => A::run::<W>(arrangement, job),
                false => B::run::<W>(arrangement, job),
            }
        }
    }
}

/// Defines a choice with a case for each way in which the groups with a bit in `GROUPS` may lie alike,
/// times the cases of `Then`. The first way that serves is taken.
macro_rules! choices {
    ($($(#[$doc:meta])* $name:ident: $($way:ident)*;)*) => {$(
        $(#[$doc])*
        pub(crate) struct $name<const GROUPS: u8, Then = ()>(PhantomData<Then>);

        impl<const GROUPS: u8, Then: Choice> Choice for $name<GROUPS, Then> {
            #[inline(always)]
            fn fits(arrangement: &Arrangement) -> bool {
                ($(arrangement.serves($way, GROUPS))||*) && Then::fits(arrangement)
            }

            #[inline(always)]
            unsafe fn run<W: Ways>(arrangement: &Arrangement, job: impl Job) -> bool {
                $(if arrangement.serves($way, GROUPS) {
                    // SAFETY: the caller's promise is the same, and the way has been checked.
                    return unsafe { Then::run::<With<W, GROUPS, $way>>(arrangement, job) };
                })*
                unreachable!("a loop's last choice must fit every declaration")
            }
        }
    )*};
}

choices! {
    /// The best code for each way.
    Exact: PACKED STRUCTS COLUMNS EIGHTS BLOCKS;
    /// Three that fit any group, for a cursor, to which columns are one long block.
    Walked: PACKED STRUCTS BLOCKS;
    /// Three that fit any group, for bodies that lie apart, where a constant stride gains nothing.
    Gathered: STRUCTS COLUMNS BLOCKS;
    Structs: STRUCTS;
    Eights: EIGHTS;
}
