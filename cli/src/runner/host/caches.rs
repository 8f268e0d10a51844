//! `--cache cold`.

use std::hint::black_box;
use std::sync::LazyLock;

/// The shortest line of any host, so that a step of this size also meets each of Apple's 128 bytes.
const LINE_BYTES: usize = 64;
/// Stands for the largest cache where the system does not give its size.
const ASSUMED_CACHE_BYTES: u64 = 32 << 20;

/// Twice the largest cache, since no cache evicts in exactly the order of use.
static BALLAST: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let caches = crate::machine::caches();
    let largest = caches.iter().map(|cache| cache.bytes).max();
    // Not zeros: untouched pages of zeros are all one page, which would evict nothing.
    vec![1; 2 * largest.unwrap_or(ASSUMED_CACHE_BYTES) as usize]
});

/// Pushes everything out of the data caches that this core sees, by reading something else.
pub fn flush() {
    let lines = black_box(&*BALLAST).iter().step_by(LINE_BYTES);
    black_box(lines.fold(0u8, |sum, byte| sum.wrapping_add(*byte)));
}
