//! The random numbers behind jitter and churn.

/// A counter put through a bijective mixer: 32-bit arithmetic only, so it is cheap on a Cortex-M0.
pub(crate) struct Random(u32);

impl Random {
    pub fn new(seed: u32) -> Self {
        // Mixed, or the streams of nearby seeds would be related.
        Self(mix(seed))
    }

    #[inline]
    fn next(&mut self) -> u32 {
        self.0 = self.0.wrapping_add(0x9e37_79b9);
        mix(self.0)
    }

    /// In `0..bound`.
    #[inline]
    pub fn below(&mut self, bound: u32) -> u32 {
        ((u64::from(self.next()) * u64::from(bound)) >> 32) as u32
    }

    /// In `-1.0..1.0`.
    pub fn signed_unit(&mut self) -> f32 {
        (self.next() as i32 >> 8) as f32 * (1.0 / 8_388_608.0)
    }
}

#[inline]
pub(crate) fn mix(mut bits: u32) -> u32 {
    bits = (bits ^ (bits >> 16)).wrapping_mul(0x7feb_352d);
    bits = (bits ^ (bits >> 15)).wrapping_mul(0x846c_a68b);
    bits ^ (bits >> 16)
}
