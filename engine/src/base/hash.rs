//! Integer hashes that are the same on every target.

const FACTOR: u64 = 0x9E37_79B9_7F4A_7C15;
const INVERSE: u64 = 0xF1DE_83E1_9937_733D;

/// Scrambles a number, one to one.
pub(crate) fn mix(value: u64) -> u64 {
    scramble(value, FACTOR)
}

/// Undoes [`mix`].
pub(crate) fn unmix(value: u64) -> u64 {
    scramble(value, INVERSE)
}

#[cfg_attr(target_os = "none", inline(never))]
fn scramble(value: u64, factor: u64) -> u64 {
    let fold = |value: u64| value ^ (value >> 32);
    fold(fold(fold(value).wrapping_mul(factor)).wrapping_mul(factor))
}

/// A quick hash for a table of `len` chains, which is a power of two.
pub(crate) fn chain_of(key: u64, len: usize) -> usize {
    (key.wrapping_mul(FACTOR) >> 32) as usize & (len - 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn unmix_undoes_mix() {
        for value in [0, 1, 7 << 32 | 9, u64::MAX] {
            assert_eq!(unmix(mix(value)), value);
        }
    }
}
