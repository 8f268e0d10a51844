//! The addresses of a declared layout's numbers.
//!
//! A kernel that asked how each group lies, every time that it read one, would be slower than a
//! built-in layout's. So the kernels are compiled once for each way of lying, for the declarations
//! whose hot groups all lie that way with the same steps, and once more, with the question, for all others.

use super::super::addresses::Known;
use super::super::addresses::way::*;
use super::super::view::forward_view;
use super::super::{Addresses, Group, View};
use crate::base::lanes::Lanes;

/// How each group lies: a copy, which a kernel keeps in registers, or else the storage's own.
pub(crate) trait Source: Copy {
    /// # Safety
    /// The storage must be alive.
    unsafe fn of(self, group: Group) -> Addresses;
}

pub(crate) type AllAddresses = [Addresses; Group::ALL.len()];

impl Source for AllAddresses {
    #[inline(always)]
    unsafe fn of(self, group: Group) -> Addresses {
        self[group as usize]
    }
}

impl Source for *const AllAddresses {
    #[inline(always)]
    unsafe fn of(self, group: Group) -> Addresses {
        // SAFETY: the caller vouches for the storage.
        unsafe { (*self)[group as usize] }
    }
}

/// `WAY` is that of all the hot groups, or `ANY`.
#[derive(Clone, Copy)]
pub(crate) struct DeclaredView<L, const WAY: u8>(pub L);

/// Passes a call on to the view that knows the group's way.
macro_rules! known {
    ($view:ident.$method:ident($group:ident $(, $argument:ident)*)) => {{
        // SAFETY: the caller's promise is the same.
        unsafe {
            let addresses = $view.0.of($group);
            if WAY != ANY && $group.is_hot() {
                // With the same steps for all, a body's distance from a base is worked out once.
                let alike = Addresses { base: addresses.base, ..$view.0.of(Group::Velocity) };
                Known::<WAY>(alike).$method($group $(, $argument)*)
            } else if addresses.field_step == 1 {
                Known::<STRUCTS>(addresses).$method($group $(, $argument)*)
            } else if addresses.block_skip == 0 {
                Known::<COLUMNS>(addresses).$method($group $(, $argument)*)
            } else {
                Known::<BLOCKS>(addresses).$method($group $(, $argument)*)
            }
        }
    }};
}

impl<L: Source, const WAY: u8> View for DeclaredView<L, WAY> {
    const QUADS: bool = WAY <= STRUCTS;

    forward_view!(known);
}
