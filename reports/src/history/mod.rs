//! Many runs in the order in which they were made, and the runs at which their cases changed.

pub(crate) mod causes;
mod change_points;
mod line;
mod pace;
pub(crate) mod reading;

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;

use indexmap::IndexMap;

use self::causes::Sources;
use self::pace::{at_usual_pace, paces};
use self::reading::{EXACT, Reading};
use crate::run::{Run, first_differing_step};
use crate::stats;
use crate::table::Unit;
use crate::words::{self, Quantity};
pub(crate) use change_points::SHORTEST_LEVEL;
pub use line::Line;

/// The chance of a false change of time in a whole history. It is a fifth of the usual 5%, since
/// real runs are neither independent nor normal.
const RISK: f64 = 0.01;
/// How many runs on the slower side of a change must each be slow, unless the history ends sooner.
/// A shorter spell is more likely a busy machine.
const SLOW_RUNS: usize = 5;

/// The figures of many runs, oldest first.
#[derive(Default)]
pub struct History {
    pub(crate) runs: Vec<Entry>,
}

pub(crate) struct Entry {
    pub label: String,
    pub started: u64,
    pub machine: String,
    sources: Sources,
    readings: Vec<Reading>,
}

/// A case's readings, each with its run's place in the history.
pub(crate) type Series<'a> = Vec<(usize, &'a Reading)>;

/// Something about a case that changed at a run.
#[derive(Clone, Debug, PartialEq)]
pub struct Change {
    /// The case's id.
    pub case: String,
    /// What changed, such as `time`, `instructions`, `memory` or `hash`.
    pub measure: &'static str,
    /// The place in the history of the first run that has the change, from 0.
    pub run: usize,
    /// That run's label.
    pub label: String,
    /// The figure before and after, if it is a number.
    pub values: Option<[f64; 2]>,
    /// The change in words. It may hold a user's text.
    pub text: String,
}

/// A change, before it is known where it belongs.
type Found = (&'static str, Option<[f64; 2]>, String);

impl History {
    /// Keeps the run's figures. Runs that began in the same second stay in the order given.
    pub fn add(&mut self, run: &Run) {
        let entry = Entry {
            sources: Sources::of(&run.info),
            label: run.info.name().to_owned(),
            started: run.info.started,
            machine: run.info.machine.to_string(),
            readings: run
                .cases
                .iter()
                .map(|case| Reading::of(run, case))
                .collect(),
        };
        let place = self.runs.partition_point(|it| it.started <= entry.started);
        self.runs.insert(place, entry);
    }

    /// The runs' labels, oldest first.
    pub fn labels(&self) -> impl Iterator<Item = &str> {
        self.runs.iter().map(|run| run.label.as_str())
    }

    /// Every change, by run. A time must move by more than `threshold`, a fraction, to be one.
    pub fn changes(&self, threshold: f64) -> Vec<Change> {
        let cases = self.cases();
        let mut found = Vec::new();
        let mut timed = Vec::new();
        for series in &cases {
            exact_changes(series, &mut found);
            let is_noisy = |series: &Series| series[0].1.summary.unit != Unit::Instructions;
            timed.extend(costs(series).into_iter().filter(is_noisy));
        }
        timed.retain(|series| series.len() >= 2 * SHORTEST_LEVEL);
        for series in &timed {
            found.extend(time_changes(series, RISK / timed.len() as f64, threshold));
        }
        self.add_edits(&cases, &mut found);
        let change =
            |((run, reading), (measure, values, text)): ((usize, &Reading), Found)| Change {
                case: reading.id.clone(),
                measure,
                run,
                label: self.runs[run].label.clone(),
                values,
                text,
            };
        let mut changes: Vec<_> = found.into_iter().map(change).collect();
        changes.sort_by_key(|change| change.run);
        changes
    }

    /// Each case's costs, apart by whatever makes them unlike.
    pub fn lines(&self) -> Vec<Line> {
        let all: Vec<_> = self.cases().iter().flat_map(costs).collect();
        let is_tested = |it: &&Series| {
            it[0].1.summary.unit != Unit::Instructions && it.len() >= 2 * SHORTEST_LEVEL
        };
        let risk = RISK / all.iter().filter(is_tested).count().max(1) as f64;
        all.iter().map(|series| Line::of(series, risk)).collect()
    }

    /// Adds what was edited, for each run at which a case has a change. Edits alone are no news.
    fn add_edits<'a>(&self, cases: &[Series<'a>], found: &mut Vec<((usize, &'a Reading), Found)>) {
        let changed: HashSet<_> = found.iter().map(|((run, it), _)| (*run, &it.id)).collect();
        let pairs = cases.iter().flat_map(|series| series.windows(2));
        for pair in pairs.filter(|pair| changed.contains(&(pair[1].0, &pair[1].1.id))) {
            let [old, new] = [0, 1].map(|side| &self.runs[pair[side].0].sources);
            for (measure, text) in new.edits_since(old, &pair[1].1.summary.scenario) {
                found.push((pair[1], (measure, None, text)));
            }
        }
    }

    /// Each case's series, in the order in which the cases first appear.
    pub(crate) fn cases(&self) -> Vec<Series<'_>> {
        let mut cases: IndexMap<_, Series> = IndexMap::new();
        for (run, entry) in self.runs.iter().enumerate() {
            for reading in &entry.readings {
                cases.entry(&reading.id).or_default().push((run, reading));
            }
        }
        cases.into_values().collect()
    }
}

/// The readings that have a cost, apart by machine and by whatever else makes costs unlike.
pub(crate) fn costs<'a>(series: &Series<'a>) -> Vec<Series<'a>> {
    let mut alike: BTreeMap<_, Series> = BTreeMap::new();
    for &(run, reading) in series {
        if reading.summary.status.ran() && reading.cost.is_some() {
            let key = (reading.summary.unit, &reading.conditions);
            alike.entry(key).or_default().push((run, reading));
        }
    }
    alike.into_values().collect()
}

fn exact_changes<'a>(series: &Series<'a>, found: &mut Vec<((usize, &'a Reading), Found)>) {
    for pair in series.windows(2) {
        if let Some((measure, text)) = causes::outcome(pair[0].1, pair[1].1) {
            found.push((pair[1], (measure, None, text)));
        }
    }
    let ran: Series = series
        .iter()
        .copied()
        .filter(|(_, it)| it.summary.status.ran())
        .collect();
    for pair in ran.windows(2) {
        found.extend(
            differences(pair[0].1, pair[1].1)
                .into_iter()
                .map(|it| (pair[1], it)),
        );
    }
}

fn differences(old: &Reading, new: &Reading) -> Vec<Found> {
    let (before, after) = (&old.summary, &new.summary);
    let mut found = Vec::new();
    let same_length = before.steps == after.steps;
    let step = first_differing_step(&old.hashes, &new.hashes);
    if step.is_some() || (same_length && before.hash != after.hash) {
        let mut text = format!("differs from step {}", step.unwrap_or(after.steps));
        if old.scenario_text != new.scenario_text {
            text += ", and the scenario was edited";
        }
        found.push(("hash", None, text));
    }
    if same_length && old.events != new.events {
        found.push(("events", None, "other events were delivered".to_owned()));
    }
    // After either of these, the other figures no longer measure the same work.
    if !same_length {
        found.push(moved(
            "steps",
            Quantity::Count,
            [before.steps as f64, after.steps as f64],
        ));
    } else if before.has_other_rust_target(after) {
        let text = format!("from {} to {}", before.rust_target, after.rust_target);
        found.push(("rust_target", None, text));
    } else {
        for figure in EXACT {
            let values = (figure.value)(old).zip((figure.value)(new));
            let values = values.filter(|(old, new)| old.total_cmp(new).is_ne());
            found.extend(values.map(|values| moved(figure.name, figure.quantity, values.into())));
        }
    }
    found
}

fn moved(measure: &'static str, quantity: Quantity, values: [f64; 2]) -> Found {
    let [mut old, mut new] = values.map(|value| quantity.show(value));
    if old == new || quantity == Quantity::Count {
        [old, new] = values.map(|value| value.to_string());
    }
    let mut text = format!("from {old} to {new}");
    if values[0] > 0.0 {
        text += &format!(" ({})", words::change(values[1] / values[0]));
    }
    (measure, Some(values), text)
}

fn time_changes<'a>(
    series: &Series<'a>,
    risk: f64,
    threshold: f64,
) -> Vec<((usize, &'a Reading), Found)> {
    let costs = at_usual_pace(series, |it| it.cost);
    let middles = at_usual_pace(series, |it| it.middle);
    let scatters: Vec<_> = middles.iter().zip(&costs).map(|(a, b)| a / b).collect();
    let level = |runs: Range<usize>, of: &[f64]| stats::median(&of[runs]).unwrap_or(f64::NAN);
    let matters = |before: Range<usize>, after: Range<usize>| {
        let place = after.start;
        let is_rise = level(after.clone(), &costs) > level(before.clone(), &costs);
        let (fast, slow, nearest) = match is_rise {
            true => (before, after, place..series.len().min(place + SLOW_RUNS)),
            false => (after, before, place.saturating_sub(SLOW_RUNS)..place),
        };
        let ratio = |of| level(slow.clone(), of) / level(fast.clone(), of);
        let (halfway, fast_level) = (1.0 + threshold / 2.0, level(fast.clone(), &costs));
        // A busy machine raises the cost too, but gives itself away by slowing most samples more.
        ratio(&costs) > level(slow.clone(), &scatters).max(1.0 + threshold)
            // A slower build slows every sample.
            && ratio(&middles) > halfway
            && costs[nearest].iter().all(|cost| *cost > fast_level * halfway)
    };
    let logs: Vec<_> = costs.iter().map(|cost| cost.ln()).collect();
    let places = change_points::find(&logs, risk, &matters);
    let ends = [&[0], &places[..], &[series.len()]].concat();
    let unit = series[0].1.summary.unit;
    let measure = if unit == Unit::Ns {
        "time"
    } else {
        unit.name()
    };
    let change = |ends: &[usize]| {
        let levels = [ends[0]..ends[1], ends[1]..ends[2]].map(|runs| level(runs, &costs));
        let (measure, values, mut text) = moved(measure, Quantity::Cost(unit), levels);
        if paces(series).is_some() {
            text += ", at the machine's usual pace";
        }
        (series[ends[1]], (measure, values, text))
    };
    ends.windows(3).map(change).collect()
}
