//! Comparisons on the bits. Positive floats are ordered as their bits are, and negative ones the
//! other way round.

use crate::{INFINITY, SIGN, is_nan, is_zero};

#[inline(always)]
pub fn less(a: u32, b: u32) -> bool {
    if (a | b) & SIGN == 0 {
        a < b && b <= INFINITY
    } else {
        a > b && a <= SIGN | INFINITY && !is_nan(b) && !is_zero(a | b)
    }
}

#[inline(always)]
pub fn at_most(a: u32, b: u32) -> bool {
    if (a | b) & SIGN == 0 {
        a <= b && b <= INFINITY
    } else {
        a >= b && a <= SIGN | INFINITY && !is_nan(b) || is_zero(a | b)
    }
}

#[inline(always)]
pub fn equal(a: u32, b: u32) -> bool {
    a == b && !is_nan(a) || is_zero(a | b)
}
