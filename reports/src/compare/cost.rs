//! The verdict on the cost of a step.

use super::Verdict;
use crate::run::Change;
use crate::stats::Estimate;
use crate::table::Unit;

/// A difference that the timer itself can make, however large a share of a tiny step it is.
fn floor(unit: Unit) -> f64 {
    match unit {
        Unit::Ns => 5.0,
        Unit::Cycles => 20.0,
        Unit::Instructions => 0.0,
    }
}

pub(super) fn verdict(change: &Change, unit: Unit, threshold: f64) -> Verdict {
    let Estimate { value, low, high } = change.ratio;
    let above = 1.0 + threshold.max(floor(unit) / change.base);
    if low > 1.0 && value > above {
        Verdict::Slower
    } else if high < 1.0 && value < 1.0 / above {
        Verdict::Faster
    } else if high > above {
        Verdict::TooNoisy
    } else if change.ratio.contains(1.0) {
        Verdict::Unchanged
    } else {
        Verdict::WithinThreshold
    }
}

/// Whether more samples could no longer change the verdict on a ratio: its interval lies wholly
/// beyond the threshold on one side, or wholly within it.
pub fn is_clear(ratio: &Estimate, threshold: f64) -> bool {
    let (below, above) = (1.0 / (1.0 + threshold), 1.0 + threshold);
    ratio.low > above || ratio.high < below || (ratio.low >= below && ratio.high <= above)
}
