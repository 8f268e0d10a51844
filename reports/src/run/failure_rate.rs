//! How often an engine broke a rule of physics in random scenes.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::stats::{self, Estimate};

/// How one engine did on one family of random scenes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct FailureRate {
    /// The family, or a name for several that are counted together.
    pub family: String,
    /// The engine.
    pub engine: String,
    /// The scenes that it played.
    pub played: u64,
    /// Those of them in which it broke a rule.
    pub failed: u64,
    /// The scenes that it does not support.
    pub skipped: u64,
    /// The failed scenes, by the gravest rule that each broke.
    pub rules: BTreeMap<String, u64>,
}

impl FailureRate {
    /// The share of scenes that fail, with its 95% interval.
    pub fn share(&self) -> Option<Estimate> {
        stats::proportion(self.failed, self.played)
    }

    /// As in `3/20 15% (3–38)`. The interval is rounded outwards.
    pub fn describe(&self) -> String {
        let Some(Estimate { value, low, high }) = self.share() else {
            return "unsupported".to_owned();
        };
        let digits = usize::from(self.played > 100);
        let scale = if digits == 0 { 1.0 } else { 10.0 };
        let (low, high) = ((100.0 * scale * low).floor(), (100.0 * scale * high).ceil());
        let (value, low, high) = (100.0 * value, low / scale, high / scale);
        let Self { failed, played, .. } = self;
        format!("{failed}/{played} {value:.digits$}% ({low}–{high})")
    }
}
