//! Every case, slowly: subnormal numbers, infinities, NaNs, overflow and underflow.

use crate::{INFINITY, LEADING, SIGN, exponent, is_nan, is_zero, quotient, round, significand};

const NAN: u32 = INFINITY | LEADING >> 1;

fn is_infinite(bits: u32) -> bool {
    bits & !SIGN == INFINITY
}

/// The biased exponent and the 24-bit significand of a finite number other than zero.
#[inline(never)]
fn unpack(bits: u32) -> (i32, u32) {
    if exponent(bits) != 0 {
        return (exponent(bits) as i32, significand(bits));
    }
    let shift = (bits << 8).leading_zeros();
    (1 - shift as i32, (bits & !SIGN) << shift)
}

/// Shifts right, and sets the lowest bit if any that was set is lost.
#[inline(never)]
fn shift_sticky(bits: u32, shift: u32) -> u32 {
    let kept = bits.unbounded_shr(shift);
    kept | u32::from(kept.unbounded_shl(shift) != bits)
}

/// The nearest float to `bits`, not zero, whose bit 31 stands for the biased exponent `scale`.
#[inline(never)]
fn pack(sign: u32, scale: i32, bits: u32) -> u32 {
    let zeros = bits.leading_zeros();
    let (scale, bits) = (scale - zeros as i32, bits << zeros);
    if scale >= 255 {
        return sign | INFINITY;
    }
    let bits = shift_sticky(bits, (1 - scale).max(0) as u32);
    round(
        sign + (((scale - 1).max(0) as u32) << 23) + (bits >> 8),
        bits << 24,
    )
}

/// `large` is not zero, and not smaller in size than `small`.
#[cold]
#[inline(never)]
pub fn add(large: u32, small: u32) -> u32 {
    if large ^ small == SIGN {
        return if exponent(large) == 255 { NAN } else { 0 };
    }
    if exponent(large) == 255 || is_zero(small) {
        return large;
    }
    let ((scale, left), (lower, right)) = (unpack(large), unpack(small));
    let right = shift_sticky(right << 7, (scale - lower) as u32);
    let bits = if (large ^ small) & SIGN == 0 {
        (left << 7) + right
    } else {
        (left << 7) - right
    };
    pack(large & SIGN, scale + 1, bits)
}

/// Neither factor is a zero, unless the other is an infinity or a NaN.
#[cold]
#[inline(never)]
pub fn multiply(a: u32, b: u32) -> u32 {
    let sign = (a ^ b) & SIGN;
    if is_nan(a) || is_nan(b) || is_zero(a) || is_zero(b) {
        return NAN;
    }
    if is_infinite(a) || is_infinite(b) {
        return sign | INFINITY;
    }
    let ((left, a), (right, b)) = (unpack(a), unpack(b));
    let product = u64::from(a) * u64::from(b);
    let bits = (product >> 16) as u32 | u32::from(product as u16 != 0);
    pack(sign, left + right - 126, bits)
}

#[cold]
#[inline(never)]
pub fn divide<const DIVIDES: bool>(a: u32, b: u32) -> u32 {
    let sign = (a ^ b) & SIGN;
    if is_nan(a) || is_nan(b) || is_zero(a | b) || is_infinite(a) && is_infinite(b) {
        return NAN;
    }
    if is_zero(a) || is_infinite(b) {
        return sign;
    }
    if is_infinite(a) || is_zero(b) {
        return sign | INFINITY;
    }
    let ((left, a), (right, b)) = (unpack(a), unpack(b));
    let shift = u32::from(a < b);
    let (bits, remainder) = quotient::<DIVIDES>(a << shift, b);
    pack(
        sign,
        left - right + 127 - shift as i32,
        bits << 7 | u32::from(remainder != 0),
    )
}
