//! The hook through which a caller times the phases of a step.

use core::time::Duration;

/// A part of a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Phase {
    /// Boxes around the bodies that moved.
    Bounds,
    /// The broad phase, and the test of what it proposes.
    Pairs,
    /// Making, refreshing and dropping contacts.
    Collide,
    /// The passes over the contacts.
    Solve,
    /// The passes over the bodies.
    Integrate,
    /// Finding islands and putting them to sleep.
    Sleep,
}

impl Phase {
    /// Every phase, in the order of `phase as usize`.
    pub const ALL: [Self; 6] = [
        Self::Bounds,
        Self::Pairs,
        Self::Collide,
        Self::Solve,
        Self::Integrate,
        Self::Sleep,
    ];

    /// The name in lower case.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Bounds => "bounds",
            Self::Pairs => "pairs",
            Self::Collide => "collide",
            Self::Solve => "solve",
            Self::Integrate => "integrate",
            Self::Sleep => "sleep",
        }
    }
}

/// Is told where a step is. The profiler brings its own clock.
pub trait Profiler {
    /// A phase begins, and the one before it ends. A step may enter a phase several times.
    fn enter(&mut self, phase: Phase);
    /// The step's last phase ends.
    fn finish(&mut self);
    /// Follows `finish` if threads have shared any of the step, with how long those stages took. The rest ran on one thread.
    fn shared(&mut self, _time: Duration) {}
}

/// The profiler of a plain step, which compiles to nothing.
pub(crate) struct Unprofiled;

impl Profiler for Unprofiled {
    fn enter(&mut self, _: Phase) {}
    fn finish(&mut self) {}
}
