//! One case, played by both builds.

use std::time::{Duration, Instant};

use physlab_reports::compare::is_clear;
use physlab_reports::stats::Sample;
use physlab_reports::{Change, Estimator, RunInfo, Sampling, Unit};

use super::observation::{Observation, load_request};
use crate::base::error::{CaseError, Error, Exit};
use crate::plan::{Case, Record};
use crate::runner::SweepArgs;
use crate::runner::worker::Build;
use crate::runner::worker::protocol::Request;
use crate::sweep::Measurement;
use crate::sweep::turns::{stretch_for, turns};

/// Judging reads every sample again, so it waits until the pairs have grown by one part in so many.
const JUDGING_GROWTH: usize = 16;

/// No pulse comes from the first release, nor from any build while it is timed. So without
/// `--timeout`, a build may be silent for this many times what the new one took for the whole case.
const SLOWEST: u32 = 20;

/// In each pair of things, the base build's comes first.
pub struct Duel {
    load: Request,
    /// The least silence that counts as a hang.
    patience: Duration,
    measurements: [Measurement; 2],
    pairs: usize,
    /// The samples and estimates that it was last judged by.
    judged: [Record; 2],
    /// How many steps both builds time as one.
    stretch: u32,
    /// The mean step of the slower build, if both can be timed on the host.
    step_cost: Option<f64>,
    /// The steps of the whole case.
    length: u32,
    /// How many of them a sample times.
    steps: u32,
    /// Whether cases like it widen each other's intervals.
    pub is_noisy: bool,
    pub spent: Duration,
}

impl Duel {
    /// Has each build measure the case, and gives what each says of itself.
    pub fn observe(
        builds: &[Build; 2],
        case: &Case,
        sweep: &SweepArgs,
        replay: bool,
    ) -> Result<(Self, [Option<RunInfo>; 2]), Error> {
        let (load, start) = (load_request(case, sweep), Instant::now());
        let new = Observation::take(&builds[1], case, &load, replay)?;
        let patience = match sweep.timeout.is_none() && new.stop.is_none() {
            true => SLOWEST * start.elapsed(),
            false => Duration::ZERO,
        };
        let base = Observation::take(&builds[0].waiting(patience), case, &load, false)?;
        let both_ran = base.stop.is_none() && new.stop.is_none();
        let unit = new.record.summary.unit;
        let costs = base
            .record
            .summary
            .step_median
            .zip(new.record.summary.step_median);
        let step_cost = costs
            .filter(|_| both_ran && unit == Unit::Ns)
            .map(|(base, new)| base.max(new).max(1.0));
        // A build from before this estimate reads the clock after every step, so then both do.
        let can_stretch =
            (base.info.as_ref()).is_some_and(|info| info.estimate == Estimator::StepByStep);
        let duel = Self {
            load,
            patience,
            measurements: [
                Measurement::of(case, base.record, base.stop),
                Measurement::of(case, new.record, new.stop),
            ],
            pairs: 0,
            judged: Default::default(),
            stretch: step_cost.filter(|_| can_stretch).map_or(1, stretch_for),
            step_cost,
            length: case.steps(),
            steps: case.steps(),
            is_noisy: both_ran && unit != Unit::Instructions,
            spent: Duration::ZERO,
        };
        Ok((duel, [base.info, new.info]))
    }

    pub fn pairs(&self) -> usize {
        self.pairs
    }

    /// The seconds that the steps of one pair of samples take.
    pub fn pair_time(&self) -> f64 {
        2e-9 * self.step_cost.unwrap_or_default() * f64::from(self.steps)
    }

    /// Makes a pair take about `seconds` at most, by timing only the first steps. Gives how many, if that is fewer.
    pub fn shorten_to(&mut self, seconds: f64) -> Option<u32> {
        let share = (seconds / self.pair_time()).min(1.0);
        self.steps = ((f64::from(self.length) * share) as u32).max(1);
        (self.steps < self.length).then_some(self.steps)
    }

    /// Whether more pairs could still change its verdict.
    pub fn is_open(&self, confidence: f64, threshold: f64) -> bool {
        let [base, new] = &self.judged;
        let change = Change::between(base, new, Sampling::UntilClear, confidence);
        self.step_cost.is_some() && !change.is_some_and(|it| is_clear(&it.ratio, threshold))
    }

    /// Takes one pair of samples. A build that fails at it closes the case.
    pub fn sample(&mut self, builds: &[Build; 2]) -> Result<(), Error> {
        let start = Instant::now();
        match self.pair(builds) {
            Ok(samples) => {
                for (measurement, sample) in self.measurements.iter_mut().zip(samples) {
                    measurement.add_sample(sample, None);
                }
                self.pairs += 1;
                if self.pairs - self.judged[0].samples.len() > self.pairs / JUDGING_GROWTH {
                    self.judged = self.measurements.each_ref().map(Measurement::costs);
                }
            }
            Err((_, CaseError::Interrupted)) => return Err(Error::Interrupted),
            Err((side, error)) => {
                self.measurements[side].stop_with(error);
                self.step_cost = None;
            }
        }
        self.spent += start.elapsed();
        Ok(())
    }

    /// The cost of each step in both builds, or the side that failed.
    fn pair(&self, builds: &[Build; 2]) -> Result<[Sample; 2], (usize, CaseError)> {
        // A process keeps its luck with addresses for life, and that can be worth several percent.
        // Fresh ones for each pair turn that luck into noise, which the interval allows for.
        let mut order = if self.pairs().is_multiple_of(2) {
            [0, 1]
        } else {
            [1, 0]
        };
        let start = |side: usize| {
            builds[side]
                .waiting(self.patience)
                .start()
                .map_err(|error| (side, error))
        };
        let mut workers = [start(order[0])?, start(order[1])?];
        workers.swap(0, order[0]);
        let mut ask = |side: usize, request: &Request| {
            workers[side].ask(request).map_err(|error| (side, error))
        };

        let (step_cost, stretch) = (self.step_cost.unwrap_or_default(), Some(self.stretch));
        let begin = |steps| Request::Begin { steps, stretch };
        // As long in every pair, so that an engine that counts its steps is dear in the same ones.
        let steps = turns(step_cost, self.steps, 0)[0].min(self.steps.div_ceil(4));
        for request in [&self.load, &begin(steps), &Request::Advance { steps }] {
            order
                .iter()
                .try_for_each(|&side| ask(side, request).map(drop))?;
        }
        let mut samples: [Sample; 2] = Default::default();
        for (turn, steps) in turns(step_cost, self.steps, self.pairs)
            .into_iter()
            .enumerate()
        {
            for side in order {
                // The world is built right before its first step, which so meets its own caches.
                let cold = match turn {
                    0 => ask(side, &begin(self.steps)).map(|_| 0)?,
                    _ => self.stretch as usize,
                };
                samples[side].add_turn(&ask(side, &Request::Advance { steps })?, cold);
            }
            // ABBA: each build goes first equally often, and a steady drift cancels.
            order.reverse();
        }
        Ok(samples)
    }

    /// Both records, and what the way in which the new build stopped means for the exit status.
    pub fn finish(mut self) -> ([Record; 2], Exit) {
        if self.steps < self.length {
            let text = format!("only the first {} steps were timed", self.steps);
            (self.measurements.iter_mut()).for_each(|side| side.notes.warn(&text));
        }
        let [base, new] = self.measurements.map(Measurement::finish);
        // The verdict tells of a fault in the base build, since `--accept` may let that through.
        let exit = if new.exit == Exit::Machine {
            Exit::Machine
        } else {
            Exit::Held
        };
        ([base.record, new.record], exit)
    }
}
