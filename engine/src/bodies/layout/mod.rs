//! How moving bodies lie in memory.
//!
//! A layout only says where each number is, and does no arithmetic. The kernels are written once,
//! over [`View`], and solve in place.
#![allow(unsafe_code)]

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
        unsafe fn stream<V: Lanes>(self, group: Group, first: usize, fields: [V; 4]) {
            $choose!(self.stream(group, first, fields))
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

mod addresses;
mod aos;
mod aosoa;
mod declared;
mod heap;
mod hybrid;
mod soa;
mod table;

use crate::base::error::OutOfMemory;
use crate::base::lanes::{Lanes, MAX_WIDTH};
use crate::solver::kernels::{self, Frame, Task};
pub(crate) use addresses::Addresses;
use alloc::boxed::Box;
use core::fmt;
pub use declared::{Block, Declaration, DeclarationError, FieldGroup};
pub(crate) use table::Table;

/// A memory layout of the moving bodies. Only the layouts that a program names are linked into it.
#[derive(Clone, Copy)]
pub struct Layout {
    name: &'static str,
    table: MakeTable,
}

/// Never generic or inlined, or every crate that names a layout would compile its kernels.
#[derive(Clone, Copy)]
enum MakeTable {
    BuiltIn(fn(payload: usize) -> Box<dyn Table>),
    Declared(declared::MakeTable, &'static Declaration),
}

impl Layout {
    /// One allocation for each body.
    pub const HEAP: Self = Self {
        name: "heap",
        table: MakeTable::BuiltIn(heap::fresh),
    };
    /// The same, scattered as in a heap that has lived long.
    pub const HEAP_SHUFFLED: Self = Self {
        name: "heap-shuffled",
        table: MakeTable::BuiltIn(heap::shuffled),
    };
    /// One array of whole bodies, with the hot fields in one cache line.
    pub const AOS: Self = Self {
        name: "aos",
        table: MakeTable::BuiltIn(aos::table),
    };
    /// One array for each scalar.
    pub const SOA: Self = Self {
        name: "soa",
        table: MakeTable::BuiltIn(soa::table),
    };
    /// One array for each group of fields that is read together, and one of cold structs.
    pub const HYBRID: Self = Self {
        name: "hybrid",
        table: MakeTable::BuiltIn(hybrid::table),
    };
    /// Blocks of 8 bodies, each holding one short array for each scalar.
    pub const AOSOA: Self = Self {
        name: "aosoa",
        table: MakeTable::BuiltIn(aosoa::table),
    };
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
        let table = MakeTable::Declared(declared::table_for(declaration), declaration);
        Self { name, table }
    }

    /// The arrays that it consists of. The heap layouts have none.
    pub fn declaration(self) -> Option<Declaration> {
        if let MakeTable::Declared(_, declaration) = self.table {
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
        matches!(self.table, MakeTable::Declared(_, declaration) if declared::is_mixed(declaration))
    }

    /// The name: in lower case, for a built-in layout.
    pub const fn name(self) -> &'static str {
        self.name
    }

    pub(crate) fn table(self, payload: usize) -> Box<dyn Table> {
        match self.table {
            MakeTable::BuiltIn(make) => make(payload),
            MakeTable::Declared(make, declaration) => make(declaration, payload),
        }
    }
}

impl PartialEq for Layout {
    fn eq(&self, other: &Self) -> bool {
        let declared = |layout: &Self| match layout.table {
            MakeTable::BuiltIn(_) => None,
            MakeTable::Declared(_, declaration) => Some(declaration),
        };
        self.name == other.name && declared(self) == declared(other)
    }
}

impl Eq for Layout {}

impl fmt::Debug for Layout {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name)
    }
}

/// Up to four numbers of a body that are read together, the hottest first.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Group {
    /// x, y and spin.
    Velocity,
    /// How far the body has moved and turned in this step so far.
    Travel,
    /// x and y of the centre, cosine and sine.
    Pose,
    /// A [`Response`](super::Response).
    Mass,
    /// The pose before the last step.
    Previous,
    /// x, y and torque.
    Force,
    /// A [`Material`](super::Material).
    Material,
    /// The user value, 16 bits in each number so that none is a NaN.
    User,
}

/// Every group of one body, indexed by [`Group`].
pub(crate) type Record = [[f32; 4]; Group::ALL.len()];

impl Group {
    /// During a solve: the velocity that the body would have without this substep's contacts. It
    /// borrows the place of the previous pose, which the end of the step writes anew.
    pub const FREE_VELOCITY: Self = Self::Previous;

    pub const ALL: [Self; 8] = [
        Self::Velocity,
        Self::Travel,
        Self::Pose,
        Self::Mass,
        Self::Previous,
        Self::Force,
        Self::Material,
        Self::User,
    ];
    /// The numbers in all groups together.
    const SCALARS: usize = 29;

    pub const fn width(self) -> usize {
        match self {
            Self::Velocity | Self::Travel | Self::Force => 3,
            _ => 4,
        }
    }

    /// Whether the kernels read it.
    const fn is_hot(self) -> bool {
        (self as usize) < Self::Material as usize
    }

    /// The numbers in the groups before this one.
    const fn first_scalar(self) -> usize {
        [0, 3, 6, 10, 14, 18, 21, 25][self as usize]
    }
}

/// The memory of one layout.
trait Storage: Send + Sync + Sized + 'static {
    type View: View;

    fn view(&self) -> Self::View;
    fn addresses(&self, group: Group) -> Addresses;
    /// Where the payload of a row that exists begins.
    fn payload(&self, row: usize) -> *mut f32;
    fn bytes(&self) -> usize;

    /// # Safety
    /// As for [`kernels::run`].
    #[inline(always)]
    unsafe fn run(&self, frame: &Frame, task: Task) -> bool {
        // SAFETY: the caller's promise is the same.
        unsafe { kernels::run(self.view(), frame, task) }
    }

    /// Grows to `rows` bodies where it stands, or returns `None` if it must be copied instead.
    fn extend(&mut self, _rows: usize) -> Option<Result<(), OutOfMemory>> {
        None
    }

    /// Exchanges two bodies without moving their numbers, if it can.
    fn relink(&mut self, _a: usize, _b: usize) -> bool {
        false
    }
}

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

/// The addresses of a layout's numbers.
///
/// Every method is unsafe for one reason: its rows must exist in the storage that gave the view,
/// and no other thread may be writing them.
pub(crate) trait View: Copy {
    /// Whether a group's numbers are adjacent and padded to four. If not, each number is adjacent
    /// to that of the next body, within aligned runs of 8.
    const QUADS: bool;

    unsafe fn at(self, group: Group, field: usize, row: usize) -> *mut f32;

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

    /// Stores a group that is not needed soon. [`Lanes::end_streams`] must follow.
    #[inline(always)]
    unsafe fn stream<V: Lanes>(self, group: Group, first: usize, fields: [V; 4]) {
        // SAFETY: see the trait. A run of adjacent numbers starts at a multiple of 32 bytes.
        unsafe {
            if Self::QUADS {
                return self.store(group, first, fields);
            }
            each_field!(group, (), |field| fields[field]
                .stream(self.at(group, field, first)));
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

/// The words in a cache line.
const LINE: usize = 16;

/// The words from one column to the next: an odd number of cache lines, so that the same row of
/// many columns does not fall in one cache set. A microcontroller spends only what aligns them.
fn column_stride(words: usize) -> usize {
    if MAX_WIDTH > 1 {
        (words.div_ceil(LINE) | 1) * LINE
    } else {
        words.next_multiple_of(LINE / 2)
    }
}

/// Zeroed words for `count` items.
fn words(count: usize, each: usize) -> Result<crate::base::memory::Column<f32>, OutOfMemory> {
    let mut words = crate::base::memory::Column::default();
    words.lengthen(count.checked_mul(each).ok_or(OutOfMemory)?)?;
    Ok(words)
}
