//! The few of Callgrind's events that the lab reports.

use std::ops::AddAssign;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Counts {
    pub instructions: u64,
    pub l1_misses: u64,
    pub last_misses: u64,
    pub unused_bytes: u64,
}

impl Counts {
    /// Reads a count for each of `events`. Callgrind leaves out the zeros at the end.
    pub fn parse(events: &[String], line: &str) -> Self {
        let mut all = Self::default();
        let counts = line
            .split_whitespace()
            .map_while(|it| it.parse::<u64>().ok());
        for (event, count) in events.iter().zip(counts) {
            match event.as_str() {
                "Ir" => all.instructions += count,
                "D1mr" | "D1mw" => all.l1_misses += count,
                "DLmr" | "DLmw" => all.last_misses += count,
                "SpLoss1" => all.unused_bytes += count,
                // Misses of instructions say nothing of a layout.
                _ => {}
            }
        }
        all
    }
}

impl AddAssign for Counts {
    fn add_assign(&mut self, more: Self) {
        self.instructions += more.instructions;
        self.l1_misses += more.l1_misses;
        self.last_misses += more.last_misses;
        self.unused_bytes += more.unused_bytes;
    }
}
