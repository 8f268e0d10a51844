//! The layouts, each with the kernels that are compiled for it.
#![allow(unsafe_code)]

use super::kernels::{self, Frame, Kernels, Task};
use crate::base::error::OutOfMemory;
use crate::base::lanes::MAX_WIDTH;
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
    ($storage:ty, |$declaration:pat_param| $make:expr, $views:path) => {{
        #[inline(never)]
        fn make($declaration: Option<&'static Declaration>, payload: usize) -> Box<dyn Table> {
            table(payload, $make)
        }
        #[inline(never)]
        unsafe fn kernels(frame: &Frame, task: Task) -> bool {
            // SAFETY: the frame's table came from `make`, and the caller's promise covers the rest.
            unsafe {
                let storage = frame.storage.cast::<$storage>().as_ref();
                // A microcontroller has the flash for one view only.
                storage.is_some_and(|storage| match MAX_WIDTH {
                    1 => kernels::run(storage.view(), frame, task),
                    _ => kernels::run($views(storage), frame, task),
                })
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
            Declared::views
        )
    };
}

const fn whole(block: Block) -> Declaration {
    with_array(Declaration::new(), FieldGroup::ALL, block)
}

const fn with_array(declaration: Declaration, groups: &[FieldGroup], block: Block) -> Declaration {
    match declaration.with_array(groups, block) {
        Ok(longer) => longer,
        Err(_) => panic!("not a valid layout"),
    }
}

const APART: Declaration = {
    let (mut declaration, mut groups) = (Declaration::new(), FieldGroup::ALL);
    while let [group, rest @ ..] = groups {
        (declaration, groups) = (with_array(declaration, &[*group], Block::Bodies(1)), rest);
    }
    declaration
};

// Outside `impl Layout`, so that code which a target does not use is not compiled for it.
const AOS: Layout = Layout::arrays("aos", &whole(Block::Bodies(1)), code!(Aos));
const SOA: Layout = Layout::arrays("soa", &whole(Block::All), code!(Soa));
const HYBRID: Layout = Layout::arrays("hybrid", &APART, code!(Hybrid));
const AOSOA: Layout = Layout::arrays("aosoa", &whole(Block::Bodies(8)), code!(Aosoa));

/// A memory layout of the moving bodies. A microcontroller links only the layouts that its program names.
#[derive(Clone, Copy)]
pub struct Layout {
    name: &'static str,
    declaration: Option<&'static Declaration>,
    code: Code,
}

impl Layout {
    /// One allocation for each body.
    pub const HEAP: Self = Self::heap("heap", code!(Heap<false>));
    /// The same, scattered as in a heap that has lived long.
    pub const HEAP_SHUFFLED: Self = Self::heap("heap-shuffled", code!(Heap<true>));
    /// One array of whole bodies, with the hot fields in one cache line.
    pub const AOS: Self = AOS;
    /// One array for each scalar.
    pub const SOA: Self = SOA;
    /// One array for each group of fields that is read together, and one of cold structs.
    pub const HYBRID: Self = HYBRID;
    /// Blocks of 8 bodies, each holding one short array for each scalar.
    pub const AOSOA: Self = AOSOA;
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
        // In a constant, this choice links no other table, nor on a microcontroller other kernels.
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

    /// On a host it is its declaration and no more. A microcontroller saves flash by code of its own.
    const fn arrays(name: &'static str, declaration: &'static Declaration, code: Code) -> Self {
        let declared = Self::declared(name, declaration);
        match MAX_WIDTH {
            1 => Self { code, ..declared },
            _ => declared,
        }
    }

    const fn heap(name: &'static str, code: Code) -> Self {
        Self {
            name,
            declaration: None,
            code,
        }
    }

    /// The arrays that it consists of. The heap layouts have none.
    pub fn declaration(self) -> Option<Declaration> {
        self.declaration.copied()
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
