//! Reads Callgrind's dumps, a line at a time, into the counts of each step and phase.

use physlab_engine::Phase;
use physlab_reports::CounterRow;

use super::counts::Counts;
use super::functions::Functions;
use super::marks::END_OF_STEP;

const PHASES: usize = Phase::ALL.len();

/// The instructions of one step.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Step {
    pub whole: f64,
    pub phases: [f64; PHASES],
}

#[derive(Debug, Default)]
pub struct Tally {
    pub steps: Vec<Step>,
    pub functions: Functions,
    whole: Counts,
    phases: [Counts; PHASES],
    /// Of the step and the dump that are being read.
    step: Step,
    label: Option<u8>,
    events: Vec<String>,
}

impl Tally {
    /// Takes the next line. Those outside the dumps of steps are passed over.
    pub fn read(&mut self, line: &str) {
        if let Some(trigger) = line.strip_prefix("desc: Trigger: ") {
            let label = trigger.strip_prefix("Client Request: ");
            self.label = label.and_then(|label| label.bytes().next());
        } else if let Some(events) = line.strip_prefix("events: ") {
            self.events = events.split_whitespace().map(str::to_owned).collect();
        } else if let Some(totals) = line.strip_prefix("totals: ")
            && let Some(label) = self.label.take()
        {
            self.add(label, totals);
        } else if self.label.is_some() {
            self.functions.read(line, &self.events);
        }
    }

    fn add(&mut self, label: u8, totals: &str) {
        let phase = Some(usize::from(label.wrapping_sub(b'0'))).filter(|phase| *phase < PHASES);
        let counts = Counts::parse(&self.events, totals);
        self.whole += counts;
        self.step.whole += counts.instructions as f64;
        if let Some(phase) = phase {
            self.phases[phase] += counts;
            self.step.phases[phase] += counts.instructions as f64;
        }
        if label == END_OF_STEP {
            self.steps.push(std::mem::take(&mut self.step));
        }
    }

    /// The rows of `counters.csv`. An engine that reports no phase gets only that of the whole step.
    pub fn rows(&self) -> Vec<CounterRow> {
        let mean = |total: u64| total as f64 / self.steps.len().max(1) as f64;
        let row = |phase: &str, counts: &Counts| {
            let mut row = CounterRow::default();
            row.phase = phase.to_owned();
            row.instructions = mean(counts.instructions);
            (row.l1_misses, row.last_misses) = (mean(counts.l1_misses), mean(counts.last_misses));
            // Waste is known only when a line leaves the cache, often in a later phase. But Callgrind
            // charges it to the code that fetched the line, and dumps that code only once it has run again.
            row.unused_bytes = Some(mean(counts.unused_bytes));
            row
        };
        let mut rows = Vec::new();
        if self.phases.iter().any(|phase| phase.instructions > 0) {
            let phases = Phase::ALL.iter().zip(&self.phases);
            rows.extend(phases.map(|(phase, counts)| row(phase.name(), counts)));
        }
        rows.push(row(CounterRow::STEP, &self.whole));
        rows
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dumps_add_up_by_phase_and_step_and_the_exit_is_left_out() {
        let dumps = [
            ("Client Request: -", "10"),
            ("Client Request: 3", "100 9 4 3 1 0 64"),
            ("Client Request: 3", "200 9 2"),
            ("Client Request: $", "5"),
            ("Client Request: 4", "80"),
            ("Client Request: $", "5"),
            ("Program termination", "9999"),
        ];
        let mut tally = Tally::default();
        for (trigger, totals) in dumps {
            tally.read(&format!("desc: Trigger: {trigger}"));
            tally.read("events: Ir I1mr D1mr D1mw DLmr DLmw SpLoss1");
            tally.read("0 77 77");
            tally.read(&format!("totals: {totals}"));
        }
        let wholes: Vec<f64> = tally.steps.iter().map(|step| step.whole).collect();
        assert_eq!(wholes, [315.0, 85.0]);
        assert_eq!(tally.steps[0].phases[Phase::Solve as usize], 300.0);
        let rows = tally.rows();
        let figures = |phase: &str| {
            let row = rows.iter().find(|row| row.phase == phase).unwrap();
            (
                row.instructions,
                row.l1_misses,
                row.last_misses,
                row.unused_bytes,
            )
        };
        assert_eq!(figures("solve"), (150.0, 4.5, 0.5, Some(32.0)));
        assert_eq!(figures("integrate"), (40.0, 0.0, 0.0, Some(0.0)));
        assert_eq!(figures("step"), (200.0, 4.5, 0.5, Some(32.0)));
    }
}
