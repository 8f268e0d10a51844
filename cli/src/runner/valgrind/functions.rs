//! Shares the counts in Callgrind's dumps among the functions that ran.

use std::collections::HashMap;
use std::path::Path;

use itertools::Itertools;
use physlab_reports::FunctionRow;

use super::counts::Counts;

#[derive(Debug, Default)]
pub struct Functions {
    /// By file and function.
    own: HashMap<(String, String), Counts>,
    /// Of the lines that are being read.
    current: (String, String),
    /// The line after `calls=` is the cost of the callee, which has lines of its own.
    is_call: bool,
}

impl Functions {
    /// Takes the next line of a dump whose columns are `events`.
    pub fn read(&mut self, line: &str, events: &[String]) {
        if let Some(path) = line.strip_prefix("ob=") {
            let name = Path::new(path).file_name().unwrap_or_default();
            self.current.0 = name.to_string_lossy().into_owned();
        } else if let Some(name) = line.strip_prefix("fn=") {
            name.clone_into(&mut self.current.1);
        } else if line.starts_with("calls=") {
            self.is_call = true;
        } else if line.starts_with(|first: char| first.is_ascii_digit() || "+-*".contains(first))
            && !std::mem::take(&mut self.is_call)
            && let Some((_position, counts)) = line.split_once(' ')
        {
            let own = self.own.entry(self.current.clone()).or_default();
            *own += Counts::parse(events, counts);
        }
    }

    /// The rows of `functions.csv` for a case of so many steps, the dearest first.
    pub fn rows(&self, steps: usize) -> Vec<FunctionRow> {
        let mean = |total: u64| total as f64 / steps.max(1) as f64;
        let ran = self
            .own
            .iter()
            .filter(|(_, counts)| counts.instructions > 0);
        let ranked = ran.sorted_by_key(|(name, counts)| (u64::MAX - counts.instructions, *name));
        let rows = ranked.map(|((file, function), counts)| {
            let mut row = FunctionRow::default();
            (row.function, row.file) = (function.clone(), file.clone());
            row.instructions = mean(counts.instructions);
            (row.l1_misses, row.last_misses) = (mean(counts.l1_misses), mean(counts.last_misses));
            row
        });
        rows.collect()
    }
}
