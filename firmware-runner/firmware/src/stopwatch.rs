//! Measures work in ticks, with the cost of measuring taken off.

use core::hint::black_box;

use physlab_engine::{Phase, Profiler};

use crate::chip::Timer;

/// The first tries fill a chip's caches and prefetch buffers; the cheapest try counts.
const CALIBRATION_TRIES: usize = 8;
const PHASES: usize = Phase::ALL.len();

pub struct Stopwatch {
    pub timer: Timer,
    time_overhead: u64,
    lap_overhead: u64,
}

impl Stopwatch {
    pub fn new(custom: Option<fn() -> u32>) -> Option<Self> {
        let mut stopwatch = Self {
            timer: Timer::find(custom)?,
            time_overhead: 0,
            lap_overhead: 0,
        };
        let (mut time, mut lap) = (u64::MAX, u64::MAX);
        for _ in 0..CALIBRATION_TRIES {
            time = time.min(stopwatch.time(black_box(&mut || {})));
            let phases = stopwatch.profile(&mut |profiler| {
                let profiler = black_box(profiler);
                profiler.enter(Phase::Bounds);
                profiler.enter(Phase::Pairs);
            });
            lap = lap.min(phases[Phase::Bounds as usize]);
        }
        (stopwatch.time_overhead, stopwatch.lap_overhead) = (time, lap);
        Some(stopwatch)
    }

    /// The cost of `work`.
    #[inline(never)]
    pub fn time(&self, work: &mut dyn FnMut()) -> u64 {
        let mut mark = self.start();
        work();
        let ticks = self.lap(&mut mark);
        self.timer.stop();
        ticks.saturating_sub(self.time_overhead)
    }

    /// The cost of each phase of `work`.
    #[inline(never)]
    pub fn profile(&self, work: &mut dyn FnMut(&mut dyn Profiler)) -> [u64; PHASES] {
        let mut laps = Laps {
            stopwatch: self,
            mark: self.start(),
            current: None,
            ticks: [0; PHASES],
        };
        work(&mut laps);
        self.timer.stop();
        laps.ticks
    }

    fn start(&self) -> u64 {
        self.timer.start();
        let mut mark = 0;
        self.lap(&mut mark);
        mark
    }

    /// The ticks since `mark`, which moves to now.
    #[inline(never)]
    fn lap(&self, mark: &mut u64) -> u64 {
        let (now, mask) = self.timer.read();
        now.wrapping_sub(core::mem::replace(mark, now)) & mask
    }
}

struct Laps<'a> {
    stopwatch: &'a Stopwatch,
    mark: u64,
    current: Option<Phase>,
    ticks: [u64; PHASES],
}

impl Laps<'_> {
    #[inline(never)]
    fn switch_to(&mut self, next: Option<Phase>) {
        let ticks = self
            .stopwatch
            .lap(&mut self.mark)
            .saturating_sub(self.stopwatch.lap_overhead);
        if let Some(ended) = core::mem::replace(&mut self.current, next) {
            self.ticks[ended as usize] += ticks;
        }
    }
}

impl Profiler for Laps<'_> {
    fn enter(&mut self, phase: Phase) {
        self.switch_to(Some(phase));
    }

    fn finish(&mut self) {
        self.switch_to(None);
    }
}
