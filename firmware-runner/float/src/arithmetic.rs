//! The common cases, in which operands and result are normal. The rest go to [`general`].

use crate::{LEADING, SIGN, exponent, general, is_zero, quotient, round, significand};

/// With exponents further apart than this, the smaller term is under a quarter of a last place.
const WIDEST_GAP: u32 = 25;
const BIAS: u32 = 127;

#[inline(always)]
pub fn add(a: u32, b: u32) -> u32 {
    let (large, small) = if a << 1 < b << 1 { (b, a) } else { (a, b) };
    let gap = exponent(large) - exponent(small);
    if gap > WIDEST_GAP {
        return large;
    }
    // In this range `small` is normal, and the sum can neither overflow nor be subnormal.
    if !(WIDEST_GAP + 1..254).contains(&exponent(large)) {
        return if is_zero(large) {
            large & small
        } else {
            general::add(large, small)
        };
    }
    // The aligned term is added to `large` as it is packed, which is right unless the exponent moves.
    let term = significand(small);
    let (whole, rest) = (term >> gap, term << 1 << (31 - gap));
    let head = large >> 23;
    if (large ^ small) & SIGN == 0 {
        let sum = large.wrapping_add(whole);
        if sum >> 23 == head {
            return round(sum, rest);
        }
        let doubled = sum.wrapping_sub(head << 23) + LEADING;
        return round((head << 23) + (doubled >> 1), doubled << 31 | rest >> 1);
    }
    let (difference, rest) = (large - whole - u32::from(rest != 0), rest.wrapping_neg());
    if difference >> 23 == head {
        return round(difference, rest);
    }
    let base = (head - 1) << 23;
    let doubled = (difference - base) << 1 | rest >> 31;
    if doubled >= LEADING {
        return round(base - LEADING + doubled, rest << 1);
    }
    cancelled(base - LEADING, doubled)
}

/// Packs a difference that lost several leading bits, and so is exact.
#[inline(always)]
fn cancelled(mut base: u32, mut bits: u32) -> u32 {
    if bits == 0 {
        return 0;
    }
    for shift in [16, 8, 4, 2, 1] {
        if bits >> (24 - shift) == 0 {
            bits <<= shift;
            base -= shift << 23;
        }
    }
    base + bits
}

#[inline(always)]
pub fn multiply(a: u32, b: u32) -> u32 {
    let (left, right) = (exponent(a), exponent(b));
    let sign = (a ^ b) & SIGN;
    // One less than the result's exponent, since the significand's leading bit is added to it.
    let mut scale = (left + right).wrapping_sub(BIAS + 1);
    if left.wrapping_sub(1) >= 254 || right.wrapping_sub(1) >= 254 || scale >= 253 {
        let vanishes = is_zero(a) && right != 255 || is_zero(b) && left != 255;
        return if vanishes {
            sign
        } else {
            general::multiply(a, b)
        };
    }
    let product = u64::from(a << 8 | SIGN) * u64::from(b << 8 | SIGN);
    let (mut high, low) = ((product >> 32) as u32, product as u32);
    if high & SIGN == 0 {
        high <<= 1;
    } else {
        scale += 1;
    }
    round(sign + (scale << 23) + (high >> 8), high << 24 | low >> 8)
}

/// `DIVIDES` says that the core has an instruction that divides integers.
#[inline(always)]
pub fn divide<const DIVIDES: bool>(a: u32, b: u32) -> u32 {
    let (left, right) = (exponent(a), exponent(b));
    let sign = (a ^ b) & SIGN;
    let mut scale = (left + BIAS - 2).wrapping_sub(right);
    if left.wrapping_sub(1) >= 254 || right.wrapping_sub(1) >= 254 || scale >= 253 {
        return general::divide::<DIVIDES>(a, b);
    }
    let (mut dividend, divisor) = (significand(a), significand(b));
    if dividend < divisor {
        dividend <<= 1;
    } else {
        scale += 1;
    }
    let (bits, remainder) = quotient::<DIVIDES>(dividend, divisor);
    round(sign + (scale << 23) + (bits >> 1), bits << 31 | remainder)
}
