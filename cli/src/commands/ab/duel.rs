//! One case, played by both builds.

use std::time::{Duration, Instant};

use physlab_reports::compare::is_clear;
use physlab_reports::{RunInfo, Unit, stats};

use super::observation::{Observation, load_request};
use super::stalls::Stalls;
use crate::base::error::{CaseError, Error, Exit};
use crate::plan::{Case, Record};
use crate::runner::SweepArgs;
use crate::runner::worker::Build;
use crate::runner::worker::protocol::Request;
use crate::sweep::Measurement;

/// How long one build runs before the other has its turn, in nanoseconds: far shorter than the
/// moods of a shared machine, and far longer than it takes to refill the caches.
const SLICE: f64 = 2e6;

/// No pulse comes from the first release, nor from any build while it is timed. So without
/// `--timeout`, a build may be silent for this many times what the new one took for the whole case.
const SLOWEST: u32 = 20;

/// In each pair of things, the base build's comes first.
pub struct Duel {
    load: Request,
    /// The least silence that counts as a hang.
    patience: Duration,
    measurements: [Measurement; 2],
    /// The mean step of each sample, in pairs.
    means: [Vec<f64>; 2],
    /// Not with threads, whose waiting for each other may be the very regression.
    stalls: Option<[Stalls; 2]>,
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
        let duel = Self {
            load,
            patience,
            measurements: [
                Measurement::of(case, base.record, base.stop),
                Measurement::of(case, new.record, new.stop),
            ],
            means: Default::default(),
            stalls: (case.axes.threads == 1).then(Default::default),
            step_cost,
            length: case.steps(),
            steps: case.steps(),
            is_noisy: both_ran && unit != Unit::Instructions,
            spent: Duration::ZERO,
        };
        Ok((duel, [base.info, new.info]))
    }

    pub fn pairs(&self) -> usize {
        self.means[0].len()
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
        let ratio = stats::paired_ratio(&self.means[0], &self.means[1], confidence);
        self.step_cost.is_some() && !ratio.is_some_and(|ratio| is_clear(&ratio, threshold))
    }

    /// Takes one pair of samples. A build that fails at it closes the case.
    pub fn sample(&mut self, builds: &[Build; 2]) -> Result<(), Error> {
        let start = Instant::now();
        match self.pair(builds) {
            Ok(mut costs) => {
                for (side, costs) in costs.iter_mut().enumerate() {
                    if let Some(stalls) = &mut self.stalls {
                        stalls[side].remove_from(costs);
                    }
                    self.measurements[side].add_sample(costs);
                    self.means[side].push(costs.iter().sum::<f64>() / costs.len() as f64);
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
    fn pair(&self, builds: &[Build; 2]) -> Result<[Vec<f64>; 2], (usize, CaseError)> {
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

        let slice =
            ((SLICE / self.step_cost.unwrap_or(SLICE)) as u32).clamp(1, self.steps.div_ceil(4));
        let warm_up = [
            &self.load,
            &Request::Begin {
                steps: slice,
                stretch: None,
            },
            &Request::Advance { steps: slice },
        ];
        for request in warm_up.into_iter().chain([&Request::Begin {
            steps: self.steps,
            stretch: None,
        }]) {
            order
                .iter()
                .try_for_each(|&side| ask(side, request).map(drop))?;
        }
        let mut costs = [Vec::new(), Vec::new()];
        for done in (0..self.steps).step_by(slice as usize) {
            let advance = Request::Advance {
                steps: slice.min(self.steps - done),
            };
            for side in order {
                costs[side].extend(ask(side, &advance)?);
            }
            // ABBA: each build goes first equally often, and a steady drift cancels.
            order.reverse();
        }
        Ok(costs)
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
