//! What `f32`'s operators give for every pair, whatever carries them out.

use core::hint::black_box;

/// The operators, in the order of [`digests`].
pub const OPERATORS: [&str; 5] = ["+", "-", "*", "/", "the comparisons"];

pub fn digests() -> [u32; OPERATORS.len()] {
    let mut digests = [0u32; OPERATORS.len()];
    crate::pairs::each(|a, b| {
        let (x, y) = (f32::from_bits(a), f32::from_bits(b));
        // Hidden, so that the compiler derives no comparison from another.
        let z = || black_box(y);
        let flags = [x < z(), x <= z(), x > z(), x >= z(), x == z(), x != z()];
        let results = [
            bits(x + y),
            bits(x - y),
            bits(x * y),
            bits(x / y),
            flags.iter().fold(0, |all, &it| all << 1 | u32::from(it)),
        ];
        for (digest, result) in digests.iter_mut().zip(results) {
            *digest = (digest.rotate_left(5) ^ result).wrapping_mul(0x9E37_79B1);
        }
    });
    digests
}

/// All NaNs count as one.
fn bits(value: f32) -> u32 {
    let bits = value.to_bits();
    if bits << 1 > 0xFF << 24 {
        0xFFFF_FFFF
    } else {
        bits
    }
}
