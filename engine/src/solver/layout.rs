//! The layouts, each with the kernels that are compiled for it.
#![allow(unsafe_code)]

use super::kernels::{self, Frame, Kernels, Task};
use crate::base::error::OutOfMemory;
use crate::bodies::layout::{
    Aos, Aosoa, Block, Declaration, Declared, FieldGroup, Heap, Hybrid, Soa, Storage, Table, table,
    way, way_of,
};
use alloc::boxed::Box;
use core::fmt;

/// How a layout's table is made, and the kernels that work on that table.
#[derive(Clone, Copy)]
struct Code {
    table: fn(Option<&'static Declaration>, payload: usize) -> Box<dyn Table>,
    kernels: Kernels,
}

/// The code of a storage, from how it is made and how the kernels view it. Its functions are never
/// generic or inlined, or every crate that names a layout would compile its kernels.
macro_rules! code {
    ($storage:ty) => {
        code!($storage, |_| <$storage>::with_rows, Storage::view)
    };
    ($storage:ty, |$declaration:pat_param| $make:expr, $view:path) => {{
        #[inline(never)]
        fn make($declaration: Option<&'static Declaration>, payload: usize) -> Box<dyn Table> {
            table(payload, $make)
        }
        #[inline(never)]
        unsafe fn kernels(frame: &Frame, task: Task) -> bool {
            // SAFETY: the frame's table came from `make`, and the caller's promise covers the rest.
            unsafe {
                let storage = frame.storage.cast::<$storage>().as_ref();
                storage.is_some_and(|storage| kernels::run($view(storage), frame, task))
            }
        }
        Code {
            table: make,
            kernels,
        }
    }};
}

macro_rules! declared_code {
    ($way:ident) => {
        code!(
            Declared<{ way::$way }>,
            |declaration| move |rows, payload| {
                let declaration = declaration.ok_or(OutOfMemory)?;
                Declared::<{ way::$way }>::with_rows(declaration, rows, payload)
            },
            Declared::copied_view
        )
    };
}

/// A memory layout of the moving bodies. Only the layouts that a program names are linked into it.
#[derive(Clone, Copy)]
pub struct Layout {
    name: &'static str,
    declaration: Option<&'static Declaration>,
    code: Code,
}

impl Layout {
    /// One allocation for each body.
    pub const HEAP: Self = Self::built_in("heap", code!(Heap<false>));
    /// The same, scattered as in a heap that has lived long.
    pub const HEAP_SHUFFLED: Self = Self::built_in("heap-shuffled", code!(Heap<true>));
    /// One array of whole bodies, with the hot fields in one cache line.
    pub const AOS: Self = Self::built_in("aos", code!(Aos));
    /// One array for each scalar.
    pub const SOA: Self = Self::built_in("soa", code!(Soa));
    /// One array for each group of fields that is read together, and one of cold structs.
    pub const HYBRID: Self = Self::built_in("hybrid", code!(Hybrid));
    /// Blocks of 8 bodies, each holding one short array for each scalar.
    pub const AOSOA: Self = Self::built_in("aosoa", code!(Aosoa));
    /// Every built-in layout.
    pub const ALL: [Self; 6] = [
        Self::HEAP,
        Self::HEAP_SHUFFLED,
        Self::AOS,
        Self::SOA,
        Self::HYBRID,
        Self::AOSOA,
    ];

    /// A layout of the caller's own, which gives the same bits as every other.
    pub const fn declared(name: &'static str, declaration: &'static Declaration) -> Self {
        // In a constant, this choice links no other kernels.
        let code = match way_of(declaration) {
            way::PACKED => declared_code!(PACKED),
            way::STRUCTS => declared_code!(STRUCTS),
            way::COLUMNS => declared_code!(COLUMNS),
            way::EIGHTS => declared_code!(EIGHTS),
            _ => declared_code!(ANY),
        };
        Self {
            name,
            declaration: Some(declaration),
            code,
        }
    }

    const fn built_in(name: &'static str, code: Code) -> Self {
        Self {
            name,
            declaration: None,
            code,
        }
    }

    /// The arrays that it consists of. The heap layouts have none.
    pub fn declaration(self) -> Option<Declaration> {
        if let Some(declaration) = self.declaration {
            return Some(*declaration);
        }
        let whole = |block| Declaration::new().with_array(FieldGroup::ALL, block);
        let declaration = match self.name {
            "aos" => whole(Block::Bodies(1)),
            "soa" => whole(Block::All),
            "aosoa" => whole(Block::Bodies(8)),
            "hybrid" => (FieldGroup::ALL.iter()).try_fold(Declaration::new(), |all, &group| {
                all.with_array(&[group], Block::Bodies(1))
            }),
            _ => return None,
        };
        declaration.ok()
    }

    /// Whether its kernels work out how each group lies as they run. A part of its time then goes to
    /// that, and not to where its numbers are. A declared layout is free of it if its groups,
    /// Cold apart, share one array with a block of 1 or 8, or each have an array of structs to
    /// themselves, or all have a block of `All`.
    pub const fn has_overhead(self) -> bool {
        matches!(self.declaration, Some(declaration) if way_of(declaration) == way::ANY)
    }

    /// The name: in lower case, for a built-in layout.
    pub const fn name(self) -> &'static str {
        self.name
    }

    pub(crate) fn table(self, payload: usize) -> Box<dyn Table> {
        (self.code.table)(self.declaration, payload)
    }

    /// They must be given a table of this layout.
    pub(crate) fn kernels(self) -> Kernels {
        self.code.kernels
    }
}

impl PartialEq for Layout {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name && self.declaration == other.declaration
    }
}

impl Eq for Layout {}

impl fmt::Debug for Layout {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name)
    }
}
