//! The host's timers, in nanoseconds and with their own cost taken off.

use std::hint::black_box;
use std::sync::LazyLock;
use std::time::Instant;

use physlab_engine::{Phase, Profiler};

/// What one reading of the clock adds to an interval. A step of ten bodies takes little longer.
static READING_COST: LazyLock<f64> = LazyLock::new(|| {
    const READINGS: u32 = 200;
    let batch = |_| {
        let start = Instant::now();
        for _ in 1..READINGS {
            black_box(Instant::now());
        }
        start.elapsed().as_nanos() as f64 / f64::from(READINGS)
    };
    // The least of several, so that an interruption cannot make steps look cheaper than they are.
    (0..20).map(batch).fold(f64::INFINITY, f64::min)
});

/// Times one interval after another with a single reading between each two.
pub struct Stopwatch {
    reading_cost: f64,
    last: Instant,
}

impl Stopwatch {
    pub fn start() -> Self {
        let reading_cost = *READING_COST;
        let last = Instant::now();
        Self { reading_cost, last }
    }

    /// Starts again after untimed work.
    pub fn restart(&mut self) {
        // The first reading brings the clock's own code back into the caches.
        black_box(Instant::now());
        self.last = Instant::now();
    }

    /// The time since the start or the lap before.
    pub fn lap(&mut self) -> f64 {
        let now = Instant::now();
        let elapsed = (now - self.last).as_nanos() as f64;
        self.last = now;
        (elapsed - self.reading_cost).round().max(0.0)
    }
}

/// Adds up the time of each phase of a step.
pub struct PhaseClock {
    stopwatch: Stopwatch,
    running: Option<Phase>,
    totals: [f64; Phase::ALL.len()],
    /// The time in no phase, such as that of the scenario's actions.
    outside: f64,
    /// Whether the engine has reported a phase at all.
    pub used: bool,
}

impl PhaseClock {
    pub fn new() -> Self {
        Self {
            stopwatch: Stopwatch::start(),
            running: None,
            totals: Default::default(),
            outside: 0.0,
            used: false,
        }
    }

    /// Call it just before a step.
    pub fn begin(&mut self) {
        self.stopwatch.restart();
    }

    /// The step's whole time, and that of each phase in the order of [`Phase::ALL`].
    pub fn take(&mut self) -> (f64, [f64; Phase::ALL.len()]) {
        self.switch(None);
        let phases = std::mem::take(&mut self.totals);
        (
            std::mem::take(&mut self.outside) + phases.iter().sum::<f64>(),
            phases,
        )
    }

    fn switch(&mut self, next: Option<Phase>) {
        let elapsed = self.stopwatch.lap();
        if let Some(phase) = std::mem::replace(&mut self.running, next) {
            self.totals[phase as usize] += elapsed;
        } else {
            self.outside += elapsed;
        }
    }
}

impl Profiler for PhaseClock {
    fn enter(&mut self, phase: Phase) {
        self.used = true;
        self.switch(Some(phase));
    }

    fn finish(&mut self) {
        self.switch(None);
    }
}
