//! Box2D and Rapier as values of `--engine`.

use physlab_peers::{Box2d, Rapier};
use physlab_scenarios::EngineError;

use super::{Adapter, Setup};

impl From<&Setup<'_>> for physlab_peers::Setup {
    fn from(setup: &Setup) -> Self {
        let mut theirs = Self::new(*setup.settings);
        (theirs.threads, theirs.observed) = (setup.threads, setup.observed);
        theirs
    }
}

impl Adapter for Box2d {
    const NAME: &'static str = "box2d";

    fn create(setup: &Setup) -> Result<Self, EngineError> {
        Self::new(setup.into())
    }

    fn simd() -> &'static str {
        width(cfg!(feature = "peers-avx2"))
    }

    fn warning() -> Option<String> {
        Self::build_warning()
    }
}

impl Adapter for Rapier {
    const NAME: &'static str = "rapier";

    fn create(setup: &Setup) -> Result<Self, EngineError> {
        Self::new(setup.into())
    }

    fn simd() -> &'static str {
        width(cfg!(target_feature = "avx2"))
    }

    fn warning() -> Option<String> {
        Self::build_warning()
    }
}

/// Both peers choose their instructions when they are built.
fn width(built_for_avx2: bool) -> &'static str {
    match std::env::consts::ARCH {
        "x86_64" if built_for_avx2 => "avx2",
        "x86_64" => "sse2",
        "aarch64" => "neon",
        _ => "scalar",
    }
}
