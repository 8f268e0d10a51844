//! Box2D and Rapier as values of `--engine`.

use physlab_peers::{Box2d, Rapier};

use super::{Runner, Setup, host};

pub fn box2d() -> Box<dyn Runner> {
    let (simd, warning) = (width(cfg!(feature = "peers-avx2")), Box2d::build_warning());
    host::foreign_runner(|setup| Box2d::new(theirs(setup)), simd, warning, true)
}

pub fn rapier() -> Box<dyn Runner> {
    let (simd, warning) = (
        width(cfg!(target_feature = "avx2")),
        Rapier::build_warning(),
    );
    host::foreign_runner(|setup| Rapier::new(theirs(setup)), simd, warning, true)
}

fn theirs(setup: &Setup) -> physlab_peers::Setup {
    physlab_peers::Setup {
        settings: *setup.settings,
        threads: setup.threads,
        observed: setup.observed,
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
