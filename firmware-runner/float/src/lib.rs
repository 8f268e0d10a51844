//! `f32` addition, multiplication, division and comparison for cores without an FPU.
//!
//! Link it with `use physlab_float as _;`. On a bare Cortex-M or 32-bit RISC-V target its routines
//! then replace the compiler's, which are written for every width of float and are slower. Anywhere
//! else it does nothing.
//!
//! Results are those of IEEE 754, rounded to nearest, with subnormal numbers. As on any FPU, the
//! sign and payload of a NaN are unspecified.

#![no_std]
#![cfg_attr(
    not(all(target_os = "none", target_has_atomic = "32")),
    allow(
        dead_code,
        reason = "a host calls none of the routines, and Armv6-M not all"
    )
)]

mod arithmetic;
mod compare;
#[cfg(target_os = "none")]
mod export;
mod general;
#[cfg(test)]
mod tests;

const SIGN: u32 = 1 << 31;
const INFINITY: u32 = 0xFF << 23;
/// The leading bit of a significand, which a normal number leaves out.
const LEADING: u32 = 1 << 23;

/// The biased exponent.
#[inline(always)]
fn exponent(bits: u32) -> u32 {
    bits << 1 >> 24
}

/// The 24 significant bits of a normal number.
#[inline(always)]
fn significand(bits: u32) -> u32 {
    (bits << 8 | SIGN) >> 8
}

#[inline(always)]
fn is_zero(bits: u32) -> bool {
    bits << 1 == 0
}

#[inline(always)]
fn is_nan(bits: u32) -> bool {
    bits << 1 > INFINITY << 1
}

/// Rounds to nearest, and a tie to even. `rest` is the fraction of a last place that `bits` lacks,
/// in units of 2⁻³². A carry runs on into the exponent, as it should.
#[inline(always)]
fn round(bits: u32, rest: u32) -> u32 {
    if rest & SIGN == 0 {
        bits
    } else if rest << 1 != 0 {
        bits + 1
    } else {
        (bits + 1) & !1
    }
}

/// 25 bits of a quotient from 1 up to 2, and the remainder.
#[inline(always)]
fn quotient<const DIVIDES: bool>(dividend: u32, divisor: u32) -> (u32, u32) {
    let (mut bits, mut remainder) = (1, dividend - divisor);
    for _ in 0..3 {
        if DIVIDES {
            remainder <<= 8;
            bits = bits << 8 | (remainder / divisor);
            remainder %= divisor;
            continue;
        }
        for _ in 0..8 {
            (bits, remainder) = (bits << 1, remainder << 1);
            if remainder >= divisor {
                (bits, remainder) = (bits + 1, remainder - divisor);
            }
        }
    }
    (bits, remainder)
}
