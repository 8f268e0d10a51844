//! How a world is stored and run.

use crate::base::error::SetupError;
use crate::base::lanes::Simd;
use crate::solver::Layout;

/// How a world is stored and run. Nothing here changes a bit of any result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Platform {
    /// How moving bodies lie in memory.
    pub layout: Layout,
    /// The width of the kernels.
    pub simd: Simd,
    /// Threads that work on a step, the caller's included: 1 to 256. More than one needs `std`.
    pub threads: usize,
    /// Bytes of the caller's own data kept with each moving body's cold fields, up to 65,536.
    pub payload: usize,
}

impl Platform {
    /// That layout, at this CPU's best width, on one thread.
    pub fn new(layout: Layout) -> Self {
        Self {
            layout,
            simd: Simd::best(),
            threads: 1,
            payload: 0,
        }
    }

    pub(crate) fn validate(&self) -> Result<(), SetupError> {
        if !(1..=256).contains(&self.threads) {
            Err(SetupError::Invalid("threads"))
        } else if self.payload > 1 << 16 {
            Err(SetupError::Invalid("payload"))
        } else if self.simd.is_available() {
            Ok(())
        } else {
            Err(SetupError::SimdUnavailable)
        }
    }
}

impl Default for Platform {
    fn default() -> Self {
        Self::new(Layout::HYBRID)
    }
}
