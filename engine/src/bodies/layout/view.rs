//! How the kernels reach a layout's numbers.

use super::Group;
use crate::base::lanes::{Lanes, MAX_WIDTH};

/// Implements a [`View`] by handing each call to a macro, which chooses the view to make it on.
macro_rules! forward_view {
    ($choose:ident) => {
        #[inline(always)]
        unsafe fn at(self, group: Group, field: usize, row: usize) -> *mut f32 {
            $choose!(self.at(group, field, row))
        }

        #[inline(always)]
        unsafe fn load<V: Lanes>(self, group: Group, first: usize) -> [V; 4] {
            $choose!(self.load(group, first))
        }

        #[inline(always)]
        unsafe fn store<V: Lanes>(self, group: Group, first: usize, fields: [V; 4]) {
            $choose!(self.store(group, first, fields))
        }

        #[inline(always)]
        unsafe fn gather<V: Lanes>(self, group: Group, row: impl Fn(usize) -> usize) -> [V; 4] {
            $choose!(self.gather(group, row))
        }

        #[inline(always)]
        unsafe fn scatter<V: Lanes>(self, group: Group, row: impl Fn(usize) -> usize, to: [V; 4]) {
            $choose!(self.scatter(group, row, to))
        }
    };
}

pub(super) use forward_view;

/// The value of an expression for each field of a group. A loop would do only if it were unrolled
/// early, and without that the scalar layouts run ten times as slowly.
macro_rules! each_field {
    ($group:expr, $padding:expr, |$field:ident| $value:expr) => {
        [
            each_field!(0, $field, $value;),
            each_field!(1, $field, $value;),
            each_field!(2, $field, $value;),
            if $group.width() > 3 { each_field!(3, $field, $value;) } else { $padding },
        ]
    };
    ($index:literal, $field:ident, $value:expr;) => {{
        let $field = $index;
        $value
    }};
}

pub(super) use each_field;

/// The addresses of a layout's numbers.
///
/// Every method is unsafe for one reason: its rows must exist in the storage that gave the view,
/// and no other thread may be writing them.
pub(crate) trait View: Copy {
    /// Whether a group's numbers are adjacent and padded to four. If not, each number is adjacent
    /// to that of the next body, within aligned runs of 8.
    const QUADS: bool;

    unsafe fn at(self, group: Group, field: usize, row: usize) -> *mut f32;

    /// The same view, with all that it needs in itself. No store through a raw pointer can change
    /// that, so a loop keeps it in registers.
    #[inline(always)]
    fn copied(self) -> impl View {
        self
    }

    #[inline(always)]
    fn cursor(self, first: usize) -> impl Cursor {
        (self, first)
    }

    /// Reads a group of the bodies from `first` on, which is a multiple of the width.
    #[inline(always)]
    unsafe fn load<V: Lanes>(self, group: Group, first: usize) -> [V; 4] {
        // SAFETY: see the trait.
        unsafe {
            if Self::QUADS {
                return self.gather(group, |lane| first + lane);
            }
            each_field!(group, V::zero(), |field| V::load(
                self.at(group, field, first)
            ))
        }
    }

    #[inline(always)]
    unsafe fn store<V: Lanes>(self, group: Group, first: usize, fields: [V; 4]) {
        // SAFETY: see the trait.
        unsafe {
            if Self::QUADS {
                return self.scatter(group, |lane| first + lane, fields);
            }
            each_field!(group, (), |field| fields[field]
                .store(self.at(group, field, first)));
        }
    }

    /// Reads a group of any bodies.
    #[inline(always)]
    unsafe fn gather<V: Lanes>(self, group: Group, row: impl Fn(usize) -> usize) -> [V; 4] {
        // SAFETY: see the trait.
        unsafe {
            if Self::QUADS {
                return V::load_quads(|lane| self.at(group, 0, row(lane)));
            }
            each_field!(group, V::zero(), |field| V::load_each(|lane| self.at(
                group,
                field,
                row(lane)
            )))
        }
    }

    /// Where lanes name the same row, the first lane wins.
    #[inline(always)]
    unsafe fn scatter<V: Lanes>(self, group: Group, row: impl Fn(usize) -> usize, fields: [V; 4]) {
        // Read before the first store, which the compiler must assume may change them.
        let mut rows = [0; MAX_WIDTH];
        for (lane, entry) in rows[..V::WIDTH].iter_mut().enumerate() {
            *entry = row(lane);
        }
        // SAFETY: see the trait.
        unsafe {
            if Self::QUADS && V::WIDTH > 1 {
                return V::store_quads(fields, |lane| self.at(group, 0, rows[lane]));
            }
            each_field!(group, (), |field| fields[field]
                .store_each(|lane| self.at(group, field, rows[lane])));
        }
    }
}

/// A place in a walk over the rows. Its methods are unsafe as those of a [`View`] are.
pub(crate) trait Cursor {
    /// By the width, of which every place is a multiple.
    fn advance(&mut self, rows: usize);
    unsafe fn load<V: Lanes>(&self, group: Group) -> [V; 4];
    unsafe fn store<V: Lanes>(&self, group: Group, fields: [V; 4]);
    /// Stores a group that is not needed soon. [`Lanes::end_streams`] must follow.
    #[inline(always)]
    unsafe fn stream<V: Lanes>(&self, group: Group, fields: [V; 4]) {
        // SAFETY: the caller's promise is the same.
        unsafe { self.store(group, fields) }
    }
}

impl<L: View> Cursor for (L, usize) {
    #[inline(always)]
    fn advance(&mut self, rows: usize) {
        self.1 += rows;
    }

    #[inline(always)]
    unsafe fn load<V: Lanes>(&self, group: Group) -> [V; 4] {
        // SAFETY: the caller's promise is the same.
        unsafe { self.0.load(group, self.1) }
    }

    #[inline(always)]
    unsafe fn store<V: Lanes>(&self, group: Group, fields: [V; 4]) {
        // SAFETY: the caller's promise is the same.
        unsafe { self.0.store(group, self.1, fields) }
    }
}
