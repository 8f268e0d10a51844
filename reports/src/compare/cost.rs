//! The verdict on the cost of a step.

use super::{Change, Verdict};
use crate::run::Case;
use crate::stats::{self, Estimate};
use crate::table::Unit;

/// A difference that the timer itself can make, however large a share of a tiny step it is.
fn floor(unit: Unit) -> f64 {
    match unit {
        Unit::Ns => 5.0,
        Unit::Cycles => 20.0,
        Unit::Instructions => 0.0,
    }
}

/// The change between two cases of one unit, if both have a cost.
pub(super) fn change(old: &Case, new: &Case, paired: bool, confidence: f64) -> Option<Change> {
    let (olds, news) = (old.sample_means(), new.sample_means());
    let counted = match old.summary.unit {
        Unit::Instructions => true,
        // A board's cycles hardly vary, so one sample of them is taken at its word.
        Unit::Cycles => olds.len() < 2 || news.len() < 2,
        Unit::Ns => false,
    };
    if counted {
        let (base, new) = (old.summary.step_median?, new.summary.step_median?);
        let ratio = if base == new { 1.0 } else { new / base };
        return (ratio >= 0.0).then_some(Change {
            base,
            new,
            ratio: Estimate::exact(ratio),
        });
    }
    let in_pairs = paired && old.summary.unit == Unit::Ns && olds.len() == news.len();
    let test = if in_pairs {
        stats::paired_ratio
    } else {
        stats::ratio
    };
    let ratio = test(&olds, &news, confidence)?;
    Some(Change {
        base: stats::median(&olds)?,
        new: stats::median(&news)?,
        ratio,
    })
}

pub(super) fn verdict(change: &Change, unit: Unit, threshold: f64) -> Verdict {
    let Estimate { value, low, high } = change.ratio;
    let above = 1.0 + threshold.max(floor(unit) / change.base);
    if low > 1.0 && value > above {
        Verdict::Slower
    } else if high < 1.0 && value < 1.0 / above {
        Verdict::Faster
    } else if high <= above {
        Verdict::Unchanged
    } else {
        Verdict::TooNoisy
    }
}

/// Whether more samples could no longer change the verdict on a ratio: its interval lies wholly
/// beyond the threshold on one side, or wholly within it.
pub fn is_clear(ratio: &Estimate, threshold: f64) -> bool {
    let (below, above) = (1.0 / (1.0 + threshold), 1.0 + threshold);
    ratio.low > above || ratio.high < below || (ratio.low >= below && ratio.high <= above)
}
