//! The hash by which two runs are known to be the same.

use crate::adapter::Motion;

const MULTIPLIER: u64 = 0x9e37_79b9_7f4a_7c15;

/// A hash of pose and velocity bits. Stored baselines hold its values, so it must never change.
pub(crate) struct StateHash(u64);

impl StateHash {
    pub fn new() -> Self {
        Self(MULTIPLIER)
    }

    pub fn add(&mut self, motion: &Motion) {
        let (position, rotation) = (motion.pose.position, motion.pose.rotation);
        for (low, high) in [
            (position.x, position.y),
            (rotation.cos, rotation.sin),
            (motion.velocity.x, motion.velocity.y),
            (motion.spin, 0.0),
        ] {
            let word = u64::from(low.to_bits()) | u64::from(high.to_bits()) << 32;
            // A product carries differences upwards only; the shift brings them back down.
            let product = (self.0 ^ word).wrapping_mul(MULTIPLIER);
            self.0 = product ^ (product >> 29);
        }
    }

    pub fn finish(&self) -> u64 {
        self.0
    }
}
