//! Counts events, and keeps the hardest impact, for the checks, at a cost that does not grow with the number of checks.

use alloc::vec::Vec;

use physlab_engine::EventKind;

use crate::adapter::EngineError;
use crate::play::player::Player;
use crate::play::room::cover;
use crate::play::roster::Label;
use crate::program::{Check, Measure, Program, Subject, Target};

const COUNTED: [(Measure, EventKind); 4] = [
    (Measure::TouchBegins, EventKind::TouchBegin),
    (Measure::TouchEnds, EventKind::TouchEnd),
    (Measure::SensorBegins, EventKind::SensorBegin),
    (Measure::SensorEnds, EventKind::SensorEnd),
];

/// A count of each kind of event, and then the bits of the greatest speed of impact.
type Row = [u32; COUNTED.len() + cfg!(feature = "impacts") as usize];
const IMPACT: usize = COUNTED.len();

pub struct Tallies {
    /// By group, then by named member, then by range: a row, if a check wants it.
    /// The list ends with the last that is wanted.
    counts: Vec<Option<Row>>,
    /// The ranges that have counts. Each is tried for each event.
    ranges: Vec<u32>,
    first_member: usize,
    first_range: usize,
}

impl Tallies {
    pub fn new(program: &Program) -> Result<Self, EngineError> {
        let first_member = program.group_peaks.len();
        let mut tallies = Self {
            counts: Vec::new(),
            ranges: Vec::new(),
            first_member,
            first_range: first_member + program.named_members.len(),
        };
        for check in &program.checks {
            if let Some((row, _)) = tallies.cell(check) {
                cover(&mut tallies.counts, row, None)?;
                let is_new = tallies.counts[row].replace(Row::default()).is_none();
                if is_new && row >= tallies.first_range {
                    tallies.ranges.try_reserve(1)?;
                    tallies.ranges.push((row - tallies.first_range) as u32);
                }
            }
        }
        Ok(tallies)
    }

    fn cell(&self, check: &Check) -> Option<(usize, usize)> {
        let column = COUNTED
            .iter()
            .position(|&(measure, _)| measure == check.measure)
            .or(
                (cfg!(feature = "impacts") && check.measure == Measure::ImpactSpeed)
                    .then_some(IMPACT),
            )?;
        let row = match check.of {
            Subject::Bodies(Target::Group(group)) => group as usize,
            Subject::Bodies(Target::Member(named)) => self.first_member + named as usize,
            Subject::Bodies(Target::Range(range)) => self.first_range + range as usize,
            _ => return None,
        };
        Some((row, column))
    }

    /// The value so far, if the check is of events.
    pub fn count(&self, check: &Check) -> Option<f32> {
        let (row, column) = self.cell(check)?;
        let word = self.counts[row]?[column];
        Some(if column == IMPACT {
            f32::from_bits(word)
        } else {
            word as f32
        })
    }

    pub fn add<E>(&mut self, player: &Player<E>, kind: EventKind, pair: [Label; 2]) {
        if let Some(column) = COUNTED.iter().position(|&(_, other)| other == kind) {
            self.update(player, pair, |row| {
                row[column] = row[column].saturating_add(1)
            });
        }
    }

    /// The bits of speeds are in the order of the speeds, with NaN above all.
    #[cfg(feature = "impacts")]
    pub fn add_impact<E>(&mut self, player: &Player<E>, speed: f32, pair: [Label; 2]) {
        let bits = if speed <= 0.0 { 0 } else { speed.to_bits() };
        self.update(player, pair, |row| row[IMPACT] = row[IMPACT].max(bits));
    }

    /// Changes each row that is of either body, once.
    fn update<E>(&mut self, player: &Player<E>, [a, b]: [Label; 2], change: impl Fn(&mut Row)) {
        let add_to = |row: Option<&mut Option<Row>>| {
            if let Some(Some(row)) = row {
                change(row);
            }
        };
        add_to(self.counts.get_mut(a.group as usize));
        if b.group != a.group {
            add_to(self.counts.get_mut(b.group as usize));
        }
        for Label { group, index } in [a, b] {
            if let Ok(named) = player.program.named_members.binary_search(&(group, index)) {
                add_to(self.counts.get_mut(self.first_member + named));
            }
        }
        for &range in &self.ranges {
            let involves = |label| player.roster.includes(Target::Range(range), label);
            if involves(a) || involves(b) {
                add_to(self.counts.get_mut(self.first_range + range as usize));
            }
        }
    }
}
