//! The addresses of a declared layout's numbers.

use super::super::addresses::Known;
use super::super::addresses::way::*;
use super::super::view::forward_view;
use super::super::{Cursor, Group, View};
use super::cursor::Pointers;
use super::ways::{AllAddresses, Ways};
use crate::base::lanes::Lanes;
use core::borrow::Borrow;
use core::marker::PhantomData;

/// It borrows the storage's addresses, or has a copy of them.
#[derive(Clone, Copy)]
pub(crate) struct DeclaredView<A, W>(pub A, pub PhantomData<W>);

/// Passes a call on to the view that knows the group's way.
macro_rules! known {
    ($view:ident.$method:ident($group:ident $(, $argument:ident)*)) => {{
        let (way, of) = W::find($view.0.borrow(), $group);
        // SAFETY: the caller's promise is the same.
        unsafe {
            if const { W::USED & 1 << PACKED != 0 } && way == PACKED {
                Known::<PACKED>(of).$method($group $(, $argument)*)
            } else if const { W::USED & 1 << EIGHTS != 0 } && way == EIGHTS {
                Known::<EIGHTS>(of).$method($group $(, $argument)*)
            } else if way == STRUCTS || way == ANY && of.field_step == 1 {
                Known::<STRUCTS>(of).$method($group $(, $argument)*)
            } else if way == COLUMNS || way == ANY && of.block_skip == 0 {
                Known::<COLUMNS>(of).$method($group $(, $argument)*)
            } else {
                Known::<BLOCKS>(of).$method($group $(, $argument)*)
            }
        }
    }};
}

impl<A: Borrow<AllAddresses> + Copy, W: Ways> View for DeclaredView<A, W> {
    const QUADS: bool = false;

    forward_view!(known);

    #[inline(always)]
    fn copied(self) -> impl View {
        DeclaredView::<AllAddresses, W>(*self.0.borrow(), PhantomData)
    }

    #[inline(always)]
    fn cursor(self, first: usize) -> impl Cursor {
        Pointers::<W>::new(self.0.borrow(), first)
    }
}
