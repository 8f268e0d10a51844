//! What Callgrind's counts say of the gap between two cases.

use super::gap::ALIKE;
use super::phases::OUTSIDE;
use crate::run::{Case, CounterRow};
use crate::study::Study;
use crate::study::axes::AXES;
use crate::study::sweep::{self, Axis};
use crate::table::Unit;
use crate::words::{percent, times};

const LINE_BYTES: f64 = 64.0;
/// About how many lines a first cache holds.
const CACHED_LINES: f64 = 512.0;
/// A count that is less than this many times another's explains nothing.
pub(super) const NOTABLE: f64 = 1.05;

pub(super) const SIMULATED: &str =
    "The caches are simulated, and a real processor hides many misses.";
pub(crate) const NO_PREFETCHER: &str = "A real processor sees when memory is read in order, and fetches the next lines early. Callgrind does not, \
    so it counts those lines, which cost little, along with scattered ones, which cost much.";

/// One of the things that are counted.
#[derive(Clone, Copy)]
pub(crate) enum Count {
    Instructions,
    /// Those fetched into the first cache.
    Lines,
    /// Those of them that the last cache lacked too.
    FromMemory,
}

impl Count {
    const ALL: [Self; 3] = [Self::Instructions, Self::Lines, Self::FromMemory];

    pub fn of(self, row: &CounterRow) -> f64 {
        match self {
            Self::Instructions => row.instructions,
            Self::Lines => row.l1_misses,
            Self::FromMemory => row.last_misses,
        }
    }

    /// Whether there are enough to take about a hundredth of the time. A line costs some ten
    /// instructions from the next cache, and some hundred from memory.
    fn weighs(self, count: f64, instructions: f64) -> bool {
        match self {
            Self::Instructions => true,
            Self::Lines => count * 1e3 >= instructions,
            Self::FromMemory => count * 1e4 >= instructions,
        }
    }

    pub fn matters(self, row: &CounterRow) -> bool {
        self.weighs(self.of(row), row.instructions)
    }

    /// The second's count over the first's, if either matters.
    fn ratio(self, [ours, theirs]: &[CounterRow; 2]) -> Option<f64> {
        (self.matters(ours) || self.matters(theirs))
            .then(|| self.of(theirs) / self.of(ours).max(1.0))
    }
}

/// The counts of a whole step.
pub(crate) fn of_step(case: &Case) -> Option<&CounterRow> {
    let whole = |row: &&CounterRow| row.phase == CounterRow::STEP && row.instructions > 0.0;
    case.counters.iter().find(whole)
}

/// The counts of a phase, of the whole step, or of what lies [`OUTSIDE`] the phases.
pub(crate) fn of_part(case: &Case, part: &str) -> Option<CounterRow> {
    if part != OUTSIDE {
        let row = case.counters.iter().find(|row| row.phase == part);
        return row.filter(|row| row.instructions > 0.0).cloned();
    }
    let mut rest = of_step(case)?.clone();
    for phase in case
        .counters
        .iter()
        .filter(|row| row.phase != CounterRow::STEP)
    {
        rest.instructions -= phase.instructions;
        rest.l1_misses -= phase.l1_misses;
        rest.last_misses -= phase.last_misses;
        rest.unused_bytes = rest
            .unused_bytes
            .zip(phase.unused_bytes)
            .map(|(all, its)| all - its);
    }
    (case.counters.len() > 1 && rest.instructions > 0.0).then_some(rest)
}

/// The share of the bytes fetched into the first cache that were read or written, as in `44%`.
pub(crate) fn used_share(case: &Case, row: &CounterRow) -> Option<String> {
    let unused = row.unused_bytes? / (row.l1_misses * LINE_BYTES);
    // The lines that are still cached at the end pass for used, so they must be a small part.
    let is_known =
        row.l1_misses * case.summary.steps as f64 >= 10.0 * row.l1_misses.min(CACHED_LINES);
    (is_known && Count::Lines.matters(row) && (0.0..=1.0).contains(&unused))
        .then(|| percent(1.0 - unused))
}

/// Whether they differ in nothing but the target.
fn are_twins(a: &Case, b: &Case) -> bool {
    a.summary.problem() == b.summary.problem() && AXES.iter().all(|row| row.axis.matches(a, b))
}

/// The case that counted what this one timed, which may be itself.
pub(crate) fn counted_twin<'a>(study: &Study<'a>, case: &'a Case) -> Option<&'a Case> {
    let is_twin = |other: &&Case| of_step(other).is_some() && are_twins(case, other);
    let cases = [case].into_iter().chain(study.cases.iter().copied());
    cases.filter(|_| !sweep::is_on_device(case)).find(is_twin)
}

/// Whether this case's counts are given beside times, so that its own target need not repeat them.
pub(crate) fn go_with_times(study: &Study, case: &Case) -> bool {
    let timed = study
        .targets
        .iter()
        .filter(|slice| slice.unit() == Unit::Ns);
    let mut timed = timed.flat_map(|slice| slice.cases());
    case.summary.is_counted() && timed.any(|timed| are_twins(case, timed))
}

/// Whether no count of this part differs notably among these counted cases.
pub(super) fn are_alike(cases: &[&Case], part: &str) -> bool {
    let rows: Option<Vec<_>> = cases.iter().map(|case| of_part(case, part)).collect();
    rows.is_some_and(|rows| {
        Count::ALL.into_iter().all(|count| {
            let least = rows
                .iter()
                .map(|row| count.of(row))
                .fold(f64::INFINITY, f64::min);
            rows.iter().all(|row| {
                count.of(row) < NOTABLE * least
                    || !count.weighs(count.of(row) - least, row.instructions)
            })
        })
    })
}

/// What the counts say of the gap from the first case to the second, if both were counted: in one
/// `part` of the step, which the sentence before names, or else in the whole. `slower` is the ratio
/// of their times there, if that gap is clear.
pub(super) fn explain(
    study: &Study,
    [winner, loser]: [&Case; 2],
    axis: Axis,
    part: Option<&str>,
    slower: Option<f64>,
) -> Option<String> {
    let twins = [counted_twin(study, winner)?, counted_twin(study, loser)?];
    let rows_of = |part| Some([of_part(twins[0], part)?, of_part(twins[1], part)?]);
    let rows = rows_of(part.unwrap_or(CounterRow::STEP))?;
    let [instructions, lines, from_memory] = Count::ALL.map(|count| count.ratio(&rows));
    let is_more = |ratio: Option<f64>| ratio.is_some_and(|ratio| ratio >= NOTABLE);
    // In a whole step, the phase that has most of what the loser has more of.
    let mostly = |count: Count| {
        let extra = |[ours, theirs]: &[CounterRow; 2]| count.of(theirs) - count.of(ours);
        let phases = twins[1].counters.iter().map(|row| row.phase.as_str());
        let phases = phases.filter(|phase| *phase != CounterRow::STEP);
        let extras = phases.filter_map(|phase| Some((phase, extra(&rows_of(phase)?))));
        match extras.max_by(|a, b| a.1.total_cmp(&b.1)) {
            Some((phase, most))
                if part.is_none() && is_more(count.ratio(&rows)) && most > extra(&rows) / 2.0 =>
            {
                format!(" (the extra mostly in {phase})")
            }
            _ => String::new(),
        }
    };

    let [we, they] = [winner, loser].map(|case| sweep::label(case, &[axis]));
    let mut figures = format!(
        "{they} runs {} the instructions of {we}{}",
        times(instructions?),
        mostly(Count::Instructions)
    );
    figures += &match lines {
        Some(lines) => format!(
            " and fetches {} the cache lines{}",
            times(lines),
            mostly(Count::Lines)
        ),
        None => ", and neither often misses a cache".to_owned(),
    };
    let shares = [0, 1].map(|side| used_share(twins[side], &rows[side]));
    if let [Some(ours), Some(theirs)] = shares {
        figures += &format!(", of which it uses {theirs} against {ours}");
    }
    if let Some(ratio) = from_memory.filter(|ratio| !(NOTABLE.recip()..NOTABLE).contains(ratio)) {
        figures += &format!("; {} as many come from memory", times(ratio));
    }
    let place = if part.is_some() { "there" } else { "in a step" };
    let Some(slower) = slower else {
        return Some(format!(
            "{}{} {figures}.",
            place[..1].to_uppercase(),
            &place[1..]
        ));
    };

    let elsewhere = "Look to what is not counted: prefetching, branches and stalls.";
    let cause = match (
        is_more(instructions),
        is_more(lines) || is_more(from_memory),
    ) {
        (true, true) => "more instructions and more lines",
        (true, false) => "more instructions",
        (false, true) => "more lines",
        (false, false) => {
            return Some(format!(
                "The counts do not explain the gap: {place} {figures}. {elsewhere}"
            ));
        }
    };
    // Whatever each thing costs, their sum cannot grow by more than the one that grows most.
    let most = [instructions, lines, from_memory]
        .into_iter()
        .flatten()
        .fold(0.0, f64::max);
    Some(match slower > ALIKE * most {
        true => format!(
            "The counts show {cause}, but too few for {} the time: {place} {figures}. {elsewhere}",
            times(slower)
        ),
        false => format!("The counts point to {cause}: {place} {figures}."),
    })
}
