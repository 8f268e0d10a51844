//! A layout's addresses as data, for code that is compiled once for all layouts, and so is linked
//! only by the programs that use it.

use super::view::forward_view;
use super::{Group, View};
use crate::base::lanes::{Lanes, MAX_WIDTH};

/// On a 32-bit target, a run of 8 rows times a reciprocal, shifted by this, is its block. That is exact for the most
/// rows that a world may have and the largest block.
const RECIPROCAL_SHIFT: u32 = 38;

/// The same word, of which the compiler knows nothing. It would otherwise take a sum apart, keep a
/// register for each number of each lane, and spend more on spilling them than on the physics.
macro_rules! opaque {
    ($word:expr) => {{
        #[allow(unused_mut, reason = "other targets leave it as it is")]
        let mut word = $word;
        #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
        #[allow(unused_unsafe, clippy::pointers_in_nomem_asm_block, reason = "it reads nothing")]
        // SAFETY: it is no instruction.
        unsafe {
            core::arch::asm!("/* {0} */", inout(reg) word, options(pure, nomem, nostack, preserves_flags));
        }
        word
    }};
}

pub(super) use opaque;

/// Where one group of every body lies. Distances are in words.
#[derive(Clone, Copy)]
pub(crate) struct Addresses {
    /// The first number of the first body. With `bodies`, only its distance from null counts.
    pub(super) base: *mut f32,
    /// A pointer to each body, or null.
    pub(super) bodies: *const *mut f32,
    /// From one body to the next: 0 with `bodies`, 1 in columns and blocks, and at least 4 in structs.
    pub(super) row_step: usize,
    /// From one number to the next; 1 for a group that is padded to four adjacent numbers.
    pub field_step: usize,
    /// What lies between the last body of a block and the first of the next; 0 without blocks.
    pub(super) block_skip: usize,
    pub(super) reciprocal: u64,
}

// SAFETY: reading or writing through it is the caller's unsafe act.
unsafe impl Send for Addresses {}
// SAFETY: as above.
unsafe impl Sync for Addresses {}

impl Addresses {
    pub(super) const NOWHERE: Self = Self::structs(core::ptr::null_mut(), 0);

    pub(super) const fn structs(base: *mut f32, stride: usize) -> Self {
        Self {
            base,
            bodies: core::ptr::null(),
            row_step: stride,
            field_step: 1,
            block_skip: 0,
            reciprocal: 0,
        }
    }

    pub(super) fn columns(base: *mut f32, stride: usize) -> Self {
        Self {
            field_step: stride,
            ..Self::structs(base, 1)
        }
    }

    #[inline]
    pub(super) fn blocks(base: *mut f32, block: usize, stride: usize) -> Self {
        Self {
            block_skip: stride - block,
            reciprocal: match usize::BITS {
                64 => u64::MAX / block as u64 + 1,
                _ => (8u64 << RECIPROCAL_SHIFT).div_ceil(block as u64),
            },
            ..Self::columns(base, block)
        }
    }

    /// Of the group that lies `offset` words into each of some bodies.
    pub(super) fn pointers(bodies: *const *mut f32, offset: usize) -> Self {
        Self {
            bodies,
            ..Self::structs(core::ptr::without_provenance_mut(4 * offset), 0)
        }
    }

    #[inline(always)]
    pub(super) fn block_of(&self, row: usize) -> usize {
        match usize::BITS {
            // The high half of a product takes no shifts.
            64 => ((row as u128 * u128::from(self.reciprocal)) >> 64) as usize,
            _ => ((row as u64 / 8 * self.reciprocal) >> RECIPROCAL_SHIFT) as usize,
        }
    }

    /// Whether the formula of a way finds this group of an array.
    pub(super) fn lies(&self, way: u8) -> bool {
        match way {
            way::PACKED => self.row_step == 4,
            way::STRUCTS => self.field_step == 1,
            way::COLUMNS => self.field_step > 1 && self.block_skip == 0,
            way::EIGHTS => self.field_step == 8,
            way::BLOCKS => self.field_step > 1,
            _ => false,
        }
    }

    /// The group's first number.
    ///
    /// # Safety
    /// The row must exist.
    #[inline(always)]
    pub unsafe fn first(&self, row: usize) -> *mut f32 {
        // SAFETY: the caller's promise is the same. The group's name is not looked at.
        unsafe {
            if !self.bodies.is_null() {
                Known::<{ way::POINTERS }>(*self).at(Group::Pose, 0, row)
            } else if self.block_skip == 0 {
                Known::<{ way::STRUCTS }>(*self).at(Group::Pose, 0, row)
            } else {
                Known::<{ way::BLOCKS }>(*self).at(Group::Pose, 0, row)
            }
        }
    }
}

/// The ways in which a group may lie.
pub(crate) mod way {
    /// An array of structs that holds this group and nothing else.
    pub const PACKED: u8 = 0;
    pub const STRUCTS: u8 = 1;
    /// Structs behind pointers.
    pub const POINTERS: u8 = 2;
    /// One array for each number.
    pub const COLUMNS: u8 = 3;
    /// Blocks of 8 bodies.
    pub const EIGHTS: u8 = 4;
    /// Blocks of any size.
    pub const BLOCKS: u8 = 5;
    pub const ANY: u8 = 6;
}

/// A group that is known to lie in a certain way.
#[derive(Clone, Copy)]
pub(super) struct Known<const WAY: u8>(pub Addresses);

impl<const WAY: u8> View for Known<WAY> {
    const QUADS: bool = WAY <= way::POINTERS;

    #[inline(always)]
    unsafe fn at(self, _: Group, field: usize, row: usize) -> *mut f32 {
        let Addresses {
            base,
            row_step,
            field_step,
            block_skip,
            ..
        } = self.0;
        // What is constant comes last, where it costs no instruction and no register.
        let at = |first, then| base.wrapping_add(first).wrapping_add(then);
        match WAY {
            way::PACKED => at(row * 4, field),
            way::STRUCTS => at(row * row_step, field),
            // SAFETY: the row exists, and its body holds the group.
            way::POINTERS => unsafe { (*self.0.bodies.add(row)).byte_add(base.addr()).add(field) },
            way::COLUMNS => at(field * field_step, row),
            way::EIGHTS => at(opaque!(row + row / 8 * block_skip), field * 8),
            way::BLOCKS => at(
                field * field_step,
                opaque!(row + self.0.block_of(row) * block_skip),
            ),
            // SAFETY: the row exists.
            _ => unsafe { self.0.first(row).add(field * field_step) },
        }
    }
}

/// Passes a call on to the view that knows the way. One body at a time, the smallest code is best.
macro_rules! by_way {
    ($addresses:ident.$method:ident($($argument:ident),*)) => {
        // SAFETY: the caller's promise is the same.
        unsafe {
            if MAX_WIDTH == 1 {
                Known::<{ way::ANY }>($addresses).$method($($argument),*)
            } else if $addresses.row_step > 1 {
                Known::<{ way::STRUCTS }>($addresses).$method($($argument),*)
            } else if $addresses.row_step == 0 {
                Known::<{ way::POINTERS }>($addresses).$method($($argument),*)
            } else if $addresses.block_skip == 0 {
                Known::<{ way::COLUMNS }>($addresses).$method($($argument),*)
            } else {
                Known::<{ way::BLOCKS }>($addresses).$method($($argument),*)
            }
        }
    };
}

/// The group that a call names must be the one that these are of.
impl View for Addresses {
    const QUADS: bool = false;

    forward_view!(by_way);
}
