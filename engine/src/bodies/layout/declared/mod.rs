//! Layouts that a user declares. All their arrays lie in one allocation, each from the start of a
//! cache line.

mod choice;
mod cursor;
mod declaration;
mod view;
mod ways;

use super::addresses::way::{ANY, COLUMNS, EIGHTS, PACKED, STRUCTS};
use super::{Addresses, Group, LINE, Storage, View, column_stride, words};
use crate::base::error::OutOfMemory;
use crate::base::memory::Column;
use choice::Arrangement;
pub(crate) use choice::{Choice, Eights, Exact, Gathered, Job, Structs, Views, Walked};
use core::marker::PhantomData;
pub use declaration::{Block, Declaration, DeclarationError, FieldGroup};
use view::DeclaredView;
use ways::{AllAddresses, With};

/// The way in which all the hot groups lie, if they also have the same steps.
pub(crate) const fn way_of(declaration: &Declaration) -> u8 {
    let (mut groups, mut ways) = (FieldGroup::ALL, 0u8);
    while let [group, rest @ ..] = groups {
        let together = declaration.share_array(*group, FieldGroup::Velocity);
        ways |= match (group, declaration.block_of(*group)) {
            (FieldGroup::Cold, _) => 0,
            (_, Block::All) => 1 << COLUMNS,
            (_, Block::Bodies(1)) if declaration.is_alone(*group) => 1 << PACKED,
            (_, Block::Bodies(1)) if together => 1 << STRUCTS,
            (_, Block::Bodies(8)) if together => 1 << EIGHTS,
            (_, Block::Bodies(_)) => 1 << ANY,
        };
        groups = rest;
    }
    if ways.is_power_of_two() {
        ways.trailing_zeros() as u8
    } else {
        ANY
    }
}

/// The engine's groups that make up some of the user's.
fn members(groups: &[FieldGroup]) -> impl Iterator<Item = Group> {
    groups.iter().flat_map(|&named| {
        let is_member = move |group: &Group| match named {
            FieldGroup::Cold => !group.is_hot(),
            _ => *group as usize == named as usize,
        };
        Group::ALL.into_iter().filter(is_member)
    })
}

/// The measures of one array, in words.
struct Array {
    /// Of its first number, but for the base.
    addresses: Addresses,
    size: usize,
}

impl Array {
    fn new(groups: &[FieldGroup], block: Block, rows: usize, payload: usize) -> Option<Self> {
        let is_structs = block == Block::Bodies(1);
        let payload = payload * usize::from(groups.contains(&FieldGroup::Cold));
        let numbers = members(groups).fold(payload, |sum, group| sum + width(group, is_structs));
        let base = core::ptr::null_mut();
        let (addresses, stride, count) = match block {
            Block::All => {
                let stride = column_stride(rows);
                (Addresses::columns(base, stride), stride, numbers)
            }
            Block::Bodies(1) => {
                // As in `aos`, a payload must not push hot numbers across two lines.
                let is_padded = payload > 0 && groups.len() > 1;
                let stride = numbers.next_multiple_of(if is_padded { LINE } else { 1 });
                (Addresses::structs(base, stride), stride, rows)
            }
            Block::Bodies(bodies) => {
                let bodies = bodies as usize;
                let stride = numbers
                    .checked_mul(bodies)?
                    .checked_next_multiple_of(LINE)?;
                (
                    Addresses::blocks(base, bodies, stride),
                    stride,
                    rows.div_ceil(bodies),
                )
            }
        };
        let size = stride.checked_mul(count)?;
        (size < usize::MAX / 8).then(|| Self {
            addresses,
            size: column_stride(size),
        })
    }
}

/// In a struct each group is padded to four numbers, so that one load reads it.
fn width(group: Group, in_struct: bool) -> usize {
    if in_struct { 4 } else { group.width() }
}

struct Arrays {
    words: Column<f32>,
    arrangement: Arrangement,
    /// The payloads lie after the last number of the array that holds the cold group, each whole.
    payloads: Addresses,
    payload: usize,
}

impl Arrays {
    fn new(declaration: &Declaration, rows: usize, payload: usize) -> Option<Self> {
        let array = |groups, block| Array::new(groups, block, rows, payload);
        let size = declaration.arrays().try_fold(0, |size, (groups, block)| {
            array(groups, block)?.size.checked_add(size)
        })?;
        let words = words(size, 1).ok()?;
        let (mut all, mut payloads) = ([Addresses::NOWHERE; Group::ALL.len()], Addresses::NOWHERE);
        let mut start = words.raw();
        for (groups, block) in declaration.arrays() {
            let Array {
                addresses: mut next,
                size,
            } = array(groups, block)?;
            next.base = start;
            for group in members(groups) {
                all[group as usize] = next;
                let numbers = width(group, block == Block::Bodies(1));
                next.base = next.base.wrapping_add(numbers * next.field_step);
            }
            if groups.contains(&FieldGroup::Cold) {
                payloads = next;
            }
            start = start.wrapping_add(size);
        }
        Some(Self {
            words,
            arrangement: Arrangement::new(all),
            payloads,
            payload,
        })
    }
}

/// `WAY` is what [`way_of`] gives for its declaration.
#[repr(transparent)]
pub(crate) struct Declared<const WAY: u8>(Arrays);

impl<const WAY: u8> Declared<WAY> {
    pub fn with_rows(
        declaration: &Declaration,
        rows: usize,
        payload: usize,
    ) -> Result<Self, OutOfMemory> {
        Arrays::new(declaration, rows, payload)
            .map(Self)
            .ok_or(OutOfMemory)
    }

    #[inline(always)]
    pub fn views(&self) -> impl Views {
        &self.0.arrangement
    }
}

impl<const WAY: u8> Storage for Declared<WAY> {
    fn view(&self) -> impl View {
        DeclaredView::<&AllAddresses, With<(), { Group::HOT }, WAY>>(
            &self.0.arrangement.groups,
            PhantomData,
        )
    }

    fn addresses(&self, group: Group) -> Addresses {
        self.0.arrangement.groups[group as usize]
    }

    fn payload(&self, row: usize) -> *mut f32 {
        let Arrays {
            payloads, payload, ..
        } = &self.0;
        payloads.base.wrapping_add(match payloads.field_step {
            1 => row * payloads.row_step,
            bodies => {
                // Columns count as one block.
                let block = payloads.block_of(row);
                block * (bodies + payloads.block_skip) + (row - block * bodies) * payload
            }
        })
    }

    fn bytes(&self) -> usize {
        self.0.words.bytes()
    }
}
