//! A walk over the bodies of a declared layout. Where a step is known only as the program runs,
//! moving a pointer on costs less than working out each address.

use super::super::addresses::way::*;
use super::super::addresses::{Known, opaque};
use super::super::view::each_field;
use super::super::{Addresses, Cursor, Group, View};
use super::ways::{AllAddresses, Ways};
use crate::base::lanes::Lanes;
use core::marker::PhantomData;

/// An array with a value for each group that the kernels read, without a loop.
macro_rules! each_hot_group {
    (|$group:ident| $value:block) => {
        each_hot_group!($group $value Velocity Travel Pose Mass Previous Force)
    };
    ($group:ident $value:block $($name:ident)*) => {
        [$({
            let $group = Group::$name;
            $value
        }),*]
    };
}

/// One group of the bodies at a cursor.
#[derive(Clone, Copy)]
struct Run {
    start: *mut f32,
    is_quads: bool,
    /// The bytes to the next body if `is_quads`, and else to the next number.
    step: usize,
    /// Whether the compiler knows the step.
    is_constant: bool,
}

impl Run {
    #[inline(always)]
    fn new(way: u8, of: Addresses, first: usize) -> Self {
        let is_quads = way <= STRUCTS || way == ANY && of.field_step == 1;
        // SAFETY: these ways only work out an address.
        let (start, step) = unsafe {
            match way {
                PACKED => (Known::<PACKED>(of).at(Group::Pose, 0, first), 16),
                COLUMNS => (
                    Known::<COLUMNS>(of).at(Group::Pose, 0, first),
                    4 * of.field_step,
                ),
                EIGHTS => (Known::<EIGHTS>(of).at(Group::Pose, 0, first), 32),
                _ if is_quads => (
                    opaque!(Known::<STRUCTS>(of).at(Group::Pose, 0, first)),
                    opaque!(4 * of.row_step),
                ),
                _ => (
                    opaque!(Known::<BLOCKS>(of).at(Group::Pose, 0, first)),
                    opaque!(4 * of.field_step),
                ),
            }
        };
        Self {
            start,
            is_quads,
            step,
            is_constant: way == PACKED,
        }
    }

    /// From two pointers and two multiples of the step, which is as few registers as x86 needs.
    #[inline(always)]
    fn at(self, index: usize) -> *mut f32 {
        let mut start = self.start.wrapping_byte_add(index / 4 * 4 * self.step);
        if index >= 4 && !self.is_constant {
            start = opaque!(start);
        }
        start.wrapping_byte_add(index % 4 * self.step)
    }

    #[inline(always)]
    unsafe fn load<V: Lanes>(self, group: Group) -> [V; 4] {
        // SAFETY: as for `View`.
        unsafe {
            if self.is_quads {
                return V::load_quads(
                    #[inline(always)]
                    |lane| self.at(lane),
                );
            }
            each_field!(group, V::zero(), |field| V::load(self.at(field)))
        }
    }

    #[inline(always)]
    unsafe fn store<V: Lanes>(self, group: Group, fields: [V; 4], streams: bool) {
        // SAFETY: as for `View`.
        unsafe {
            if !self.is_quads && streams {
                each_field!(group, (), |field| fields[field].stream(self.at(field)));
            } else if !self.is_quads {
                each_field!(group, (), |field| fields[field].store(self.at(field)));
            } else if V::WIDTH == 1 {
                each_field!(group, (), |field| fields[field]
                    .store(self.start.add(field)));
            } else {
                V::store_quads(
                    fields,
                    #[inline(always)]
                    |lane| self.at(lane),
                );
            }
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Pointers<W> {
    all: AllAddresses,
    first: usize,
    /// Of the groups that are known to lie in structs or blocks: their run, and the row that
    /// begins their next block.
    moving: [(Run, usize); 6],
    ways: PhantomData<W>,
}

impl<W: Ways> Pointers<W> {
    #[inline(always)]
    pub fn new(all: &AllAddresses, first: usize) -> Self {
        let moving = each_hot_group!(|group| {
            let (way, of) = W::find(all, group);
            // Columns are one block, which no row passes.
            (
                Run::new(way, of, first),
                (of.block_of(first) + 1) * of.field_step,
            )
        });
        Self {
            all: *all,
            first,
            moving,
            ways: PhantomData,
        }
    }

    #[inline(always)]
    fn run(&self, group: Group) -> Run {
        match W::find(&self.all, group) {
            (STRUCTS | BLOCKS, _) => self.moving[group as usize].0,
            (way, of) => Run::new(way, of, self.first),
        }
    }
}

impl<W: Ways> Cursor for Pointers<W> {
    #[inline(always)]
    fn advance(&mut self, rows: usize) {
        self.first += rows;
        self.moving = each_hot_group!(|group| {
            let (way, of) = W::find(&self.all, group);
            let mut run = self.moving[group as usize].0;
            let mut end = self.moving[W::OF[group as usize].1 as usize].1;
            run.start = run
                .start
                .wrapping_byte_add(rows * if way == BLOCKS { 4 } else { run.step });
            if way == BLOCKS && self.first == end {
                (run.start, end) = (run.start.wrapping_add(of.block_skip), end + of.field_step);
                seldom();
            }
            (run, end)
        });
    }

    #[inline(always)]
    unsafe fn load<V: Lanes>(&self, group: Group) -> [V; 4] {
        // SAFETY: the caller's promise is the same.
        unsafe { self.run(group).load(group) }
    }

    #[inline(always)]
    unsafe fn store<V: Lanes>(&self, group: Group, fields: [V; 4]) {
        // SAFETY: the caller's promise is the same.
        unsafe { self.run(group).store(group, fields, false) }
    }

    #[inline(always)]
    unsafe fn stream<V: Lanes>(&self, group: Group, fields: [V; 4]) {
        // SAFETY: the caller's promise is the same.
        unsafe { self.run(group).store(group, fields, true) }
    }
}

/// Keeps the branch that calls it a branch. A conditional move would cost more instructions in every round.
#[cold]
#[inline(always)]
fn seldom() {
    // SAFETY: it is no instruction.
    #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
    unsafe {
        core::arch::asm!("", options(nomem, nostack, preserves_flags))
    };
}
