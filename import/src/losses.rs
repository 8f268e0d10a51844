//! Counts what an import drops or approximates.

use std::collections::BTreeMap;
use std::fmt;

pub const CUSTOM_PROPERTIES: &str = "custom properties";
pub const UNKNOWN_TILES: &str = "tiles that their tileset does not have";

/// Something of the file that the scenario lacks, or has only roughly.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Loss {
    /// Whether the scenario has something close in its place.
    pub approximated: bool,
    /// What was lost, in the plural.
    pub what: String,
    /// How many.
    pub count: usize,
}

impl fmt::Display for Loss {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let verb = if self.approximated {
            "approximated"
        } else {
            "dropped"
        };
        write!(f, "{verb} {}: {}", self.what, self.count)
    }
}

#[derive(Debug, Default)]
pub struct Losses(BTreeMap<(bool, String), usize>);

impl Losses {
    pub fn dropped(&mut self, count: usize, what: impl Into<String>) {
        self.add(false, count, what.into());
    }

    pub fn approximated(&mut self, count: usize, what: impl Into<String>) {
        self.add(true, count, what.into());
    }

    /// Adds the losses of something that was worked out once and is used `times` times.
    pub fn repeat(&mut self, other: &Self, times: usize) {
        for loss in other.list() {
            self.add(loss.approximated, loss.count * times, loss.what);
        }
    }

    pub fn list(&self) -> Vec<Loss> {
        let loss = |((approximated, what), count): (&(bool, String), &usize)| Loss {
            approximated: *approximated,
            what: what.clone(),
            count: *count,
        };
        self.0.iter().map(loss).collect()
    }

    fn add(&mut self, approximated: bool, count: usize, what: String) {
        if count > 0 {
            *self.0.entry((approximated, what)).or_default() += count;
        }
    }
}

/// `1 body`, `2 bodies`.
pub fn counted(count: usize, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}
