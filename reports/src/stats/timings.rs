//! The cost of a case, estimated step by step.
//!
//! A step is the same work in every sample, and other work on the machine only adds to its time.
//! So each step's cost is taken across the samples, and the steps are added up: a pre-emption spoils
//! one timing of one step, while a step that is dear in every sample counts in full.

use super::weighted_median;

/// How many times its expected cost a step may take before that counts as a stall. A neighbour on
/// the same core, or a lower clock, stays below this.
const STALL: f64 = 2.0;
/// Samples past this many single steps are judged against the steps of those before them.
const MOST_COSTS: usize = 1 << 24;

/// The costs of a case's steps in one playing.
#[derive(Clone, Debug, Default)]
pub struct Sample {
    costs: Vec<f64>,
    /// Whether each came right after another case's turn, and so met caches that were not its own.
    is_cold: Vec<bool>,
}

impl From<Vec<f64>> for Sample {
    fn from(costs: Vec<f64>) -> Self {
        Self {
            is_cold: vec![false; costs.len()],
            costs,
        }
    }
}

impl Sample {
    /// Adds the steps of a turn, of which the first `cold` only warmed the caches again.
    pub fn add_turn(&mut self, costs: &[f64], cold: usize) {
        self.costs.extend(costs);
        self.is_cold
            .extend((0..costs.len()).map(|step| step < cold));
    }

    fn warm(&self) -> impl Iterator<Item = (usize, f64)> {
        let costs = self.costs.iter().copied().enumerate();
        costs.filter(|(step, _)| !self.is_cold[*step])
    }

    /// How many times the `typical` costs this sample's were: the median, with each step weighted
    /// by its cost.
    fn pace(&self, typical: &[f64]) -> f64 {
        let timed = self.warm().filter(|(step, _)| typical[*step] > 0.0);
        let paces = timed.map(|(step, cost)| (cost / typical[step], typical[step]));
        weighted_median(paces).unwrap_or(1.0)
    }

    fn steady(&self, typical: &[f64]) -> Steady {
        let pace = self.pace(typical);
        let steps = self.costs.iter().zip(typical).zip(&self.is_cold);
        let lost = steps.map(|((cost, typical), is_cold)| {
            // A step too short for the clock says nothing of what it may cost.
            let is_stall = *typical > 0.0 && *cost > STALL * pace * typical;
            if *is_cold || is_stall {
                (cost - pace * typical).max(0.0)
            } else {
                0.0
            }
        });
        let total: f64 = self.costs.iter().sum();
        Steady {
            mean: total / self.costs.len() as f64,
            lost: if total > 0.0 {
                lost.sum::<f64>() / total
            } else {
                0.0
            },
        }
    }
}

/// What one sample says of the whole case.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Steady {
    /// Its mean step, as timed.
    pub mean: f64,
    /// The share of that which went to stalls, and to warming the caches after a turn.
    pub lost: f64,
}

/// The samples of one case, all of the same steps.
#[derive(Clone, Debug, Default)]
pub struct Timings {
    kept: Vec<Sample>,
    /// Once no more are kept: the typical costs of those that are, and what the others said.
    overflow: Option<(Vec<f64>, Vec<Steady>)>,
    worst: f64,
}

impl Timings {
    /// The share of a step's timings that lie below its estimate. The median gives way once half of
    /// them are slowed, which is common on a shared machine, and the least falls with every sample added.
    pub const QUANTILE: f64 = 0.25;

    /// Adds a sample, unless it has no steps.
    pub fn add(&mut self, sample: Sample) {
        if sample.costs.is_empty() {
            return;
        }
        self.worst = sample
            .warm()
            .map(|(_, cost)| cost)
            .fold(self.worst, f64::max);
        if self.kept.len() * sample.costs.len() < MOST_COSTS {
            return self.kept.push(sample);
        }
        let (typical, mut rest) =
            (self.overflow.take()).unwrap_or_else(|| (self.steps(), Vec::new()));
        rest.push(sample.steady(&typical));
        self.overflow = Some((typical, rest));
    }

    /// The estimated cost of each step. It is empty if there is no sample.
    pub fn steps(&self) -> Vec<f64> {
        let mut costs = Vec::new();
        let typical = |step: usize| {
            let has_warm = self.kept.iter().any(|sample| !sample.is_cold[step]);
            let usable = self
                .kept
                .iter()
                .filter(|sample| !(has_warm && sample.is_cold[step]));
            costs.clear();
            costs.extend(usable.map(|sample| sample.costs[step]));
            // Not interpolated, since the next timing up may be a stall.
            let rank = ((costs.len() - 1) as f64 * Self::QUANTILE) as usize;
            *costs.select_nth_unstable_by(rank, f64::total_cmp).1
        };
        let steps = self.kept.first().map_or(0, |sample| sample.costs.len());
        (0..steps).map(typical).collect()
    }

    /// Each sample in order, judged against `steps`, the result of [`steps`](Self::steps).
    pub fn samples(&self, steps: &[f64]) -> Vec<Steady> {
        let rest = self.overflow.iter().flat_map(|(_, rest)| rest).copied();
        self.kept
            .iter()
            .map(|sample| sample.steady(steps))
            .chain(rest)
            .collect()
    }

    /// Every timing of a single step that was kept, stalls included.
    pub fn singles(&self) -> Vec<f64> {
        let warm = self.kept.iter().flat_map(Sample::warm);
        warm.map(|(_, cost)| cost).collect()
    }

    /// The dearest single step of all the samples.
    pub fn worst(&self) -> f64 {
        self.worst
    }
}
