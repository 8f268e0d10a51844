//! Medians and intervals that survive the heavy tails of timings.
//!
//! Every function ignores values that are not finite, and gives `None` if too few are left.

mod timings;

use statrs::distribution::{Beta, Binomial, ContinuousCDF, DiscreteCDF, StudentsT};
use statrs::function::factorial::ln_binomial;

pub use timings::{Sample, Steady, Timings};

/// The chance of error that a whole set of statements is allowed.
const RISK: f64 = 0.05;

/// A value with its confidence interval.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct Estimate {
    /// The best guess.
    pub value: f64,
    /// The interval's lower end.
    pub low: f64,
    /// The interval's upper end.
    pub high: f64,
}

impl Estimate {
    /// A value that has no noise.
    pub fn exact(value: f64) -> Self {
        Self {
            value,
            low: value,
            high: value,
        }
    }

    /// A ratio of which the samples are too few to bound it.
    pub(crate) fn unbounded(value: f64) -> Self {
        Self {
            value,
            low: 0.0,
            high: f64::INFINITY,
        }
    }

    /// How far the interval reaches from the value on its wider side, as a share: a smaller change
    /// of a ratio could have gone unseen.
    pub fn reach(&self) -> f64 {
        (self.high / self.value).max(self.value / self.low) - 1.0
    }

    /// Whether the interval holds `value`.
    pub fn contains(&self, value: f64) -> bool {
        self.low <= value && value <= self.high
    }
}

/// The share of trials that were hits, with its 95% interval by Clopper and Pearson.
pub fn proportion(hits: u64, trials: u64) -> Option<Estimate> {
    let (hits, misses) = (hits as f64, trials.checked_sub(hits)? as f64);
    // With no hits, or no misses, there is no such distribution, and the interval reaches the end.
    let quantile = |a, b, q| Some(Beta::new(a, b).ok()?.inverse_cdf(q));
    (trials > 0).then(|| Estimate {
        value: hits / trials as f64,
        low: quantile(hits, misses + 1.0, RISK / 2.0).unwrap_or(0.0),
        high: quantile(hits + 1.0, misses, 1.0 - RISK / 2.0).unwrap_or(1.0),
    })
}

fn sorted(values: impl IntoIterator<Item = f64>) -> Vec<f64> {
    let mut values: Vec<f64> = values
        .into_iter()
        .filter(|value| value.is_finite())
        .collect();
    values.sort_by(f64::total_cmp);
    values
}

fn sorted_logs(values: &[f64]) -> Vec<f64> {
    sorted(values.iter().map(|value| value.ln()))
}

/// The value that the share `q` of the values lies below, interpolated between two of them.
pub fn quantile(values: &[f64], q: f64) -> Option<f64> {
    let values = sorted(values.iter().copied());
    let rank = q.clamp(0.0, 1.0) * values.len().checked_sub(1)? as f64;
    let (below, above) = (values[rank.floor() as usize], values[rank.ceil() as usize]);
    Some(below + (above - below) * rank.fract())
}

/// The middle value.
pub fn median(values: &[f64]) -> Option<f64> {
    quantile(values, 0.5)
}

/// The least value that, with those below it, holds half of the weight. Each pair is a value and its weight.
pub(crate) fn weighted_median(pairs: impl Iterator<Item = (f64, f64)>) -> Option<f64> {
    let mut pairs: Vec<_> = pairs.filter(|(value, _)| value.is_finite()).collect();
    pairs.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    let mut left = pairs.iter().map(|(_, weight)| weight).sum::<f64>() / 2.0;
    pairs.into_iter().find_map(|(value, weight)| {
        left -= weight;
        (left <= 0.0).then_some(value)
    })
}

/// The confidence that each of so many intervals needs for all to hold 95 times in 100 (Bonferroni).
pub fn confidence_for(comparisons: usize) -> f64 {
    1.0 - RISK / comparisons.max(1) as f64
}

/// The median with its 95% interval; a single value is its own interval.
///
/// The ends are order statistics, which hold for any distribution, where a bootstrap of a few
/// values falls well short of 95%. Under six values even their whole range does, so it is
/// widened to Student's interval of their logarithms.
pub fn median_interval(values: &[f64]) -> Option<Estimate> {
    quantile_interval(values, 0.5)
}

/// As [`median_interval`], for any [`quantile`]. Each end is widened if the values do not bound it.
pub fn quantile_interval(values: &[f64], q: f64) -> Option<Estimate> {
    let values = sorted(values.iter().copied());
    let value = quantile(&values, q)?;
    let count = values.len();
    // How many values lie beyond the quantile on a side that holds this share, all but surely.
    let beyond = |share| {
        let chance = Binomial::new(share, count as u64).ok()?;
        Some(
            (0..count as u64)
                .take_while(|&k| chance.cdf(k) <= RISK / 2.0)
                .count(),
        )
    };
    let logs = TrimmedMean::of(&sorted_logs(&values), 0);
    let reach = logs.map_or(0.0, |it| {
        student(1.0 - RISK, it.freedom) * it.variance.sqrt()
    });
    let low = match beyond(q)? {
        0 => values[0].min(value * (-reach).exp()),
        below => values[below - 1],
    };
    let high = match beyond(1.0 - q)? {
        0 => values[count - 1].max(value * reach.exp()),
        above => values[count - above],
    };
    Some(Estimate { value, low, high })
}

/// How many times `new` is `base`, from two separate sets of positive samples.
///
/// The value is the ratio of the medians. The interval is Yuen's, on logarithms with a fifth
/// trimmed from each end, stretched to hold that value. A side with under eight samples is not
/// trimmed, which makes it Welch's. With one sample on a side it is unbounded.
pub fn ratio(base: &[f64], new: &[f64], confidence: f64) -> Option<Estimate> {
    let value = median(new)? / median(base).filter(|&median| median > 0.0)?;
    let trimmed = |values| TrimmedMean::of_logs(&sorted_logs(values));
    let (Some(base), Some(new)) = (trimmed(base), trimmed(new)) else {
        return Some(Estimate::unbounded(value));
    };
    let variance = base.variance + new.variance;
    if variance == 0.0 {
        return Some(Estimate::exact(value));
    }
    let share = |side: &TrimmedMean| (side.variance / variance).powi(2) / side.freedom;
    let reach = student(confidence, 1.0 / (share(&base) + share(&new))) * variance.sqrt();
    let shift = new.mean - base.mean;
    Some(Estimate {
        value,
        low: value.min((shift - reach).exp()),
        high: value.max((shift + reach).exp()),
    })
}

/// How many times `new` is `base`, from a number of pairs that was fixed in advance.
///
/// This is the trimmed mean of the logarithms of the pairs' ratios, trimmed as in [`ratio`], with
/// Tukey and McLaughlin's interval. With one pair it is unbounded.
pub fn fixed_paired_ratio(base: &[f64], new: &[f64], confidence: f64) -> Option<Estimate> {
    let logs = sorted(base.iter().zip(new).map(|(base, new)| (new / base).ln()));
    let Some(shift) = TrimmedMean::of_logs(&logs) else {
        return Some(Estimate::unbounded(logs.first()?.exp()));
    };
    let reach = student(confidence, shift.freedom) * shift.variance.sqrt();
    Some(Estimate {
        value: shift.mean.exp(),
        low: (shift.mean - reach).exp(),
        high: (shift.mean + reach).exp(),
    })
}

/// How many times `new` is `base`, from samples taken in pairs: the median of the pairs' ratios.
///
/// The interval is a confidence sequence. It holds at every number of pairs at once, so sampling
/// may stop whenever the answer looks clear. It assumes that the pairs are independent and that
/// their ratios share one median, and nothing of the noise's shape. Under about ten pairs it is unbounded.
pub fn paired_ratio(base: &[f64], new: &[f64], confidence: f64) -> Option<Estimate> {
    let ratios = sorted(base.iter().zip(new).map(|(base, new)| new / base));
    let value = median(&ratios)?;
    let count = ratios.len() as u64;
    // Each pair falls below the true median as a fair coin does. This is the likelihood of `k` such
    // pairs under a coin of unknown bias over that under a fair one, a martingale that by Ville's
    // inequality ever reaches 1 / risk with a chance of at most that risk.
    let evidence =
        |k| count as f64 * 2_f64.ln() - ln_binomial(count, k) - (count as f64 + 1.0).ln();
    let needed = -(1.0 - confidence).ln();
    let outside = (0..count / 2)
        .take_while(|&k| evidence(k) >= needed)
        .count();
    Some(match outside.checked_sub(1) {
        Some(skip) => Estimate {
            value,
            low: ratios[skip],
            high: ratios[ratios.len() - 1 - skip],
        },
        None => Estimate::unbounded(value),
    })
}

/// Half the width of a two-sided interval, in standard errors.
pub(crate) fn student(confidence: f64, freedom: f64) -> f64 {
    let tail = (0.5 + confidence / 2.0).clamp(0.5, 1.0);
    StudentsT::new(0.0, 1.0, freedom).map_or(f64::INFINITY, |t| t.inverse_cdf(tail))
}

struct TrimmedMean {
    mean: f64,
    /// Of the mean, not of the values.
    variance: f64,
    freedom: f64,
}

impl TrimmedMean {
    fn of_logs(sorted: &[f64]) -> Option<Self> {
        // Five values less two would leave too little to learn their spread from.
        Self::of(
            sorted,
            if sorted.len() < 8 {
                0
            } else {
                sorted.len() / 5
            },
        )
    }

    /// The mean of sorted values without `trim` at each end.
    fn of(values: &[f64], trim: usize) -> Option<Self> {
        let kept = values
            .get(trim..values.len() - trim)
            .filter(|kept| kept.len() > 1)?;
        // Measured from the least, so that equal values have a variance of exactly zero.
        let (least, most) = (kept[0], kept[kept.len() - 1]);
        let winsorised = values.iter().map(|value| value.clamp(least, most) - least);
        let centre = winsorised.clone().sum::<f64>() / values.len() as f64;
        let squares: f64 = winsorised.map(|value| (value - centre).powi(2)).sum();
        let count = kept.len() as f64;
        Some(Self {
            mean: kept.iter().sum::<f64>() / count,
            variance: squares / (count * (count - 1.0)),
            freedom: count - 1.0,
        })
    }
}
