//! A case's cost, and the ratio of two: the one estimate that every command and page uses.

use super::{Case, SampleRow};
use crate::stats::{self, Estimate, Timings};
use crate::table::Unit;

/// How nearly Callgrind's counts repeat.
const COUNTS_REPEAT: f64 = 0.001;

/// What is known of how the samples of two cases were taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sampling {
    /// In two separate runs.
    Apart,
    /// In one run, and so in pairs if they have the same [`SampleRow::round`]s.
    InOneRun,
    /// In pairs, until the answer looked clear.
    UntilClear,
}

/// The cost of a step in two cases.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Change {
    /// The first one's.
    pub base: f64,
    /// The second one's.
    pub new: f64,
    /// New over base. If the samples are too few, its interval is from 0 to infinity.
    pub ratio: Estimate,
}

impl Case {
    /// The mean cost of a step in each sample, as timed.
    pub fn sample_means(&self) -> Vec<f64> {
        self.samples.iter().map(|row| row.step_mean).collect()
    }

    /// The same without the time that each [`lost`](SampleRow::lost).
    pub fn steady_means(&self) -> Vec<f64> {
        let steady = |row: &SampleRow| row.step_mean * (1.0 - row.lost.unwrap_or(0.0));
        self.samples.iter().map(steady).collect()
    }

    /// Whether its cost is [estimated step by step](crate::Estimator::StepByStep).
    pub fn is_stepwise(&self) -> bool {
        self.samples.first().is_some_and(|row| row.lost.is_some())
    }

    /// Stores samples of which only the means are known, with [their median](crate::Estimator::MedianOfMeans).
    pub fn set_samples(&mut self, step_means: &[f64]) {
        let rows = (1..).zip(step_means);
        let rows = rows.map(|(sample, &step_mean)| SampleRow {
            sample,
            step_mean,
            ..SampleRow::default()
        });
        self.samples = rows.collect();
        self.set_cost(stats::median_interval(step_means));
    }

    /// Stores the samples and the estimate that is made of them step by step. Gives each step's cost.
    pub fn set_timings(&mut self, timings: &Timings) -> Vec<f64> {
        let steps = timings.steps();
        let rows = (1..)
            .zip(timings.samples(&steps))
            .map(|(sample, steady)| SampleRow {
                sample,
                step_mean: steady.mean,
                lost: Some(steady.lost),
                round: None,
            });
        self.samples = rows.collect();
        let value = steps.iter().sum::<f64>() / steps.len() as f64;
        // The steps of one sample are slow together, so the estimate is as sure as the samples' quartile.
        let spread = stats::quantile_interval(&self.steady_means(), Timings::QUANTILE);
        self.set_cost(spread.map(|spread| match spread.value > 0.0 {
            true => Estimate {
                value,
                low: value * (spread.low / spread.value),
                high: value * (spread.high / spread.value),
            },
            false => Estimate::exact(value),
        }));
        steps
    }

    fn set_cost(&mut self, estimate: Option<Estimate>) {
        self.summary.samples = self.samples.len() as u64;
        self.summary.step_median = estimate.map(|estimate| estimate.value);
        self.summary.step_low = estimate.map(|estimate| estimate.low);
        self.summary.step_high = estimate.map(|estimate| estimate.high);
    }

    fn shares_rounds_with(&self, other: &Self) -> bool {
        let [ours, theirs] = [self, other].map(|case| case.samples.iter().map(|row| row.round));
        ours.clone().all(|round| round.is_some()) && ours.eq(theirs)
    }
}

impl Change {
    /// Of two cases of one unit, if both have a cost.
    ///
    /// If only one is estimated step by step, both are taken by the median of their samples' means.
    pub fn between(base: &Case, new: &Case, sampling: Sampling, confidence: f64) -> Option<Self> {
        let cases = [base, new];
        let is_exact = match base.summary.unit {
            Unit::Instructions => true,
            // A board's cycles hardly vary, so one sample of them is taken at its word.
            Unit::Cycles => cases.iter().any(|case| case.samples.len() < 2),
            Unit::Ns => false,
        };
        let is_stepwise = base.is_stepwise() && new.is_stepwise();
        let [olds, news] = cases.map(if is_stepwise {
            Case::steady_means
        } else {
            Case::sample_means
        });
        let (before, after) = match is_stepwise || is_exact {
            true => (base.summary.step_median?, new.summary.step_median?),
            false => (stats::median(&olds)?, stats::median(&news)?),
        };
        let value = if before == after { 1.0 } else { after / before };
        let ratio = if is_exact {
            let repeats = base.summary.is_counted() && (value - 1.0).abs() <= COUNTS_REPEAT;
            Estimate::exact(if repeats { 1.0 } else { value })
        } else {
            let test = match sampling {
                Sampling::UntilClear
                    if base.summary.unit == Unit::Ns && olds.len() == news.len() =>
                {
                    stats::paired_ratio
                }
                Sampling::InOneRun if base.shares_rounds_with(new) => stats::fixed_paired_ratio,
                _ => stats::ratio,
            };
            // The samples give the interval, which is stretched to hold the ratio of the estimates.
            let sampled = test(&olds, &news, confidence)?;
            Estimate {
                value,
                low: sampled.low.min(value),
                high: sampled.high.max(value),
            }
        };
        (value >= 0.0).then_some(Self {
            base: before,
            new: after,
            ratio,
        })
    }
}
