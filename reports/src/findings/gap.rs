//! The ratio of two costs, and what the noise lets one say of it.

use crate::run::{Case, Change, Sampling};
use crate::stats::{self, Estimate};
use crate::study::sweep::cost;
use crate::table::Unit;
use crate::words;

/// Two costs are alike only if the interval of their ratio stays within this factor of 1.
pub(super) const ALIKE: f64 = 1.25;

pub(crate) const REMEDY: &str = "More --samples or a quieter machine would settle it, and --target valgrind counts without noise.";

/// What an interval says of two costs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    /// They differ.
    Clear,
    /// They are close, and neither is known to be less.
    Tied,
    /// They may be equal, or far apart.
    TooNoisy,
}

impl Standing {
    /// What goes before a ratio in a table.
    pub(crate) fn sign(self) -> &'static str {
        match self {
            Self::Clear => "",
            Self::Tied => "≈ ",
            Self::TooNoisy => "? ",
        }
    }
}

pub(crate) const SIGNS: &str = "≈ marks a gap within the noise, and ? a case too noisy to place.";

/// How many times the cost of one case another costs.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Gap(pub Estimate);

impl Gap {
    /// The interval allows for this being one of so many `comparisons`.
    pub fn between(base: &Case, other: &Case, comparisons: usize) -> Self {
        let confidence = stats::confidence_for(comparisons);
        let change = Change::between(base, other, Sampling::InOneRun, confidence);
        let value = cost(other)
            .zip(cost(base))
            .map_or(f64::NAN, |(other, base)| other / base);
        Self(change.map_or(Estimate::unbounded(value), |change| change.ratio))
    }

    pub fn inverse(self) -> Self {
        let Estimate { value, low, high } = self.0;
        Self(Estimate {
            value: value.recip(),
            low: high.recip(),
            high: low.recip(),
        })
    }

    pub fn is_clear(self) -> bool {
        !self.0.contains(1.0)
    }

    pub fn standing(self) -> Standing {
        match self.0 {
            _ if self.is_clear() => Standing::Clear,
            Estimate { low, high, .. } if low * ALIKE >= 1.0 && high <= ALIKE => Standing::Tied,
            _ => Standing::TooNoisy,
        }
    }

    /// False when there were too few samples to measure the noise.
    pub fn is_bounded(self) -> bool {
        self.0.high.is_finite()
    }

    /// ` (1.25–1.35)`, or nothing if there is no interval to give.
    pub fn interval(self) -> String {
        let Estimate { low, high, .. } = self.0;
        if self.is_bounded() && low < high {
            format!(" ({}–{})", words::ratio(low), words::ratio(high))
        } else {
            String::new()
        }
    }
}

/// The words for more and less of a unit. Instructions are not time, so they are never "fast".
pub(crate) struct Wording {
    pub best: &'static str,
    pub better: &'static str,
    pub as_much: &'static str,
}

pub(crate) fn wording(unit: Unit) -> Wording {
    let (best, better, as_much) = match unit {
        Unit::Ns => ("fastest", "faster", "as long"),
        Unit::Cycles => ("cheapest", "cheaper", "the cycles"),
        Unit::Instructions => ("cheapest", "cheaper", "the instructions"),
    };
    Wording {
        best,
        better,
        as_much,
    }
}
