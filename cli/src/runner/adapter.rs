//! What the lab asks of another engine, beyond playing a scenario.

use physlab_engine::Settings;
use physlab_scenarios::{Engine, EngineError, Program};

/// An engine that the lab can make worlds of.
pub trait Adapter: Engine + Sized + 'static {
    /// Its value on the `--engine` axis, in lower case.
    const NAME: &'static str;

    /// Makes an empty world. This is not timed. [`EngineError::Unsupported`] skips the case.
    fn create(setup: &Setup) -> Result<Self, EngineError>;

    /// The SIMD width that it was built for, for the `simd` column.
    fn simd() -> &'static str {
        ""
    }

    /// What a reader of its times must know, such as that it was built without its best flags.
    fn warning() -> Option<String> {
        None
    }
}

/// What a world is made for.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Setup<'a> {
    /// Gravity, step rate, solver and the rest.
    pub settings: &'a Settings,
    /// What will be played, for an engine that must know in advance whether it can.
    pub program: &'a Program,
    /// How many threads to step with.
    pub threads: usize,
    /// False if nobody will read this world's events, as in every timed sample.
    pub observed: bool,
}
