//! Random choices that are the same on every machine: integers, and decimals made from them.

use crate::random::{Random, mix};

pub(super) struct Dice(Random);

impl Dice {
    /// Each family has a stream of its own, so that adding one changes no other.
    pub fn new(family: &str, seed: u32) -> Self {
        let name = family
            .bytes()
            .fold(0, |all, byte| mix(all ^ u32::from(byte)));
        Self(Random::new(name ^ mix(seed)))
    }

    /// From `low` to `high`, both included.
    pub fn count(&mut self, low: u32, high: u32) -> u32 {
        low + self.0.below(high - low + 1)
    }

    /// A whole number of hundredths, from about `low` to about `high`.
    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        let share = f64::from(self.0.below(1 << 20)) / f64::from(1 << 20);
        ((low + (high - low) * share) * 100.0).round() / 100.0
    }

    /// From `low` to `high`, evenly in the logarithm.
    pub fn spread(&mut self, low: f64, high: f64) -> f64 {
        low * libm::pow(high / low, self.between(0.0, 1.0))
    }

    /// Up to `most` on either side of 0.
    pub fn within(&mut self, most: f64) -> f64 {
        self.between(-most, most)
    }

    pub fn one_in(&mut self, cases: u32) -> bool {
        self.0.below(cases) == 0
    }

    pub fn sign(&mut self) -> f64 {
        self.pick(&[-1.0, 1.0])
    }

    pub fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.0.below(options.len() as u32) as usize]
    }
}
