//! The colours of constraints.
//!
//! No two of one colour share a dynamic body, so a colour can be solved in any order, on any number of
//! lanes. Each body has a bit for each colour. A constraint's colour affects the bits; its bucket never does.

use crate::bodies::{Bodies, Place};
use core::ops::Range;

/// For contacts of two dynamic bodies.
pub(crate) const PAIRS: Range<u8> = 0..16;
/// For those against a static or kinematic body. They are solved last, so that the ground has the last word.
pub(crate) const ANCHORED: Range<u8> = 16..22;
pub(crate) const JOINTS: Range<u8> = 22..32;
/// The colour of a constraint that found no free one, or that moves nothing.
pub(crate) const UNCOLOURED: u8 = 32;

/// The first of these colours that none of the bodies has.
pub(crate) fn first_free(
    bodies: &Bodies,
    moved: impl Iterator<Item = Place>,
    mut colours: Range<u8>,
) -> u8 {
    let taken = moved.fold(0, |taken, place| taken | bodies.moving.colours[place.row()]);
    colours
        .find(|colour| taken & 1 << colour == 0)
        .unwrap_or(UNCOLOURED)
}

/// Only one of these colours, which a snapshot has named, or none.
pub(crate) fn only(wanted: u8, colours: Range<u8>) -> Range<u8> {
    wanted..wanted + u8::from(colours.contains(&wanted))
}

/// Marks a colour on a moving body, or frees it again.
pub(crate) fn toggle(bodies: &mut Bodies, place: Place, colour: u8) {
    if colour != UNCOLOURED {
        bodies.moving.colours[place.row()] ^= 1 << colour;
    }
}

/// Whether a moving body has just two of these colours.
#[inline(always)]
pub(crate) fn has_two(bodies: &Bodies, row: usize, colours: Range<u8>) -> bool {
    let all = (bodies.moving.colours[row] >> colours.start) & ((1 << colours.len()) - 1);
    let rest = all & all.wrapping_sub(1);
    rest != 0 && rest & (rest - 1) == 0
}
