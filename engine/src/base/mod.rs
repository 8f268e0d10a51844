//! What everything else is built from: numbers, memory, threads, and the plain public types.

pub(crate) mod buckets;
pub(crate) mod error;
pub(crate) mod event;
pub(crate) mod handle;
pub(crate) mod hash;
pub(crate) mod lanes;
pub(crate) mod math;
pub(crate) mod memory;
#[cfg(feature = "mint")]
mod mint;
pub(crate) mod pair_counts;
pub(crate) mod prefetch;
pub(crate) mod profiler;
pub(crate) mod rows;
mod sort;
pub(crate) mod stamps;
pub(crate) mod tape;
pub(crate) mod wide_math;
pub(crate) mod workers;

pub(crate) use sort::sort;

/// Overrules a function's `inline` in firmware with the feature `compact`, which then holds it once.
/// Without an FPU each operation on floats is a call, so even a short function is long.
macro_rules! compact {
    ($(#[doc = $doc:literal])* #[inline $(($how:ident))?] $function:item) => {
        $(#[doc = $doc])*
        #[cfg_attr(all(feature = "compact", target_os = "none"), inline(never))]
        #[cfg_attr(not(all(feature = "compact", target_os = "none")), inline $(($how))?)]
        $function
    };
}
pub(crate) use compact;
