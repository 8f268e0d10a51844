//! Why one case costs more than another, from Callgrind's counts.

use crate::run::{Case, CounterRow};
use crate::study::Study;
use crate::study::axes::AXES;
use crate::study::sweep::{self, Axis};
use crate::table::Unit;
use crate::words::times;

const LINE_BYTES: f64 = 64.0;
/// A count that is less than this many times another's explains nothing.
const NOTABLE: f64 = 1.05;
/// Fewer misses than one in so many instructions cost next to nothing.
const RARE: f64 = 10_000.0;

pub(super) const SIMULATED: &str =
    "The misses are simulated, and a real processor hides many of them.";
pub(crate) const NO_PREFETCHER: &str = "A real processor sees when memory is read in order, and fetches the next lines early. Callgrind does not, \
    so it counts those misses, which cost little, along with scattered ones, which cost much.";
pub(crate) const TOUCHED: &str = "Touched bytes include padding that a wide load takes along, and data that all layouts store alike. \
    The pictures of the cache lines count only the numbers of a body that a phase needs, so their share can be lower.";

/// The counts of a whole step.
pub(crate) fn of_step(case: &Case) -> Option<&CounterRow> {
    let whole = |row: &&CounterRow| row.phase == CounterRow::STEP && row.instructions > 0.0;
    case.counters.iter().find(whole)
}

/// The share of the bytes fetched into the first cache that were read or written, as in `44%`.
pub(crate) fn used_share(row: &CounterRow) -> Option<String> {
    let unused = row.unused_bytes? / (row.l1_misses * LINE_BYTES);
    let misses_matter = row.l1_misses * RARE >= row.instructions;
    (misses_matter && (0.0..=1.0).contains(&unused))
        .then(|| format!("{:.0}%", 100.0 - unused * 100.0))
}

/// The case that counted what this one timed, which may be itself.
fn counted_twin<'a>(study: &Study<'a>, case: &Case) -> Option<&'a Case> {
    let is_twin = |other: &&Case| {
        of_step(other).is_some()
            && other.summary.problem() == case.summary.problem()
            && AXES.iter().all(|row| row.axis.matches(case, other))
    };
    let cases = study.cases.iter().copied();
    cases.filter(|_| !sweep::is_on_device(case)).find(is_twin)
}

/// What the counts say of the gap from `winner` to `loser`, if both were counted. `is_clear` is
/// whether their costs differ beyond the noise; counts have none, so they are worth giving either way.
pub(crate) fn explain(
    study: &Study,
    [winner, loser]: [&Case; 2],
    axis: Axis,
    is_clear: bool,
) -> Option<String> {
    let has_times = study.targets.iter().any(|slice| slice.unit() == Unit::Ns);
    if winner.summary.is_counted() && has_times {
        // The finding on the times says it.
        return None;
    }
    let [we, they] = [winner, loser].map(|case| sweep::label(case, &[axis]));
    let ours = of_step(counted_twin(study, winner)?)?;
    let theirs = of_step(counted_twin(study, loser)?)?;
    let instructions = theirs.instructions / ours.instructions;
    let mut sentence = format!(
        "{they} runs {} the instructions of {we}",
        times(instructions)
    );
    let mut explained = instructions >= NOTABLE;
    let mut misses = |ours: f64, their_misses: f64| {
        let common = ours.max(their_misses) * RARE >= theirs.instructions;
        let ratio = their_misses / ours.max(1.0);
        explained |= common && ratio >= NOTABLE;
        common.then(|| times(ratio))
    };
    let first = misses(ours.l1_misses, theirs.l1_misses);
    let last = misses(ours.last_misses, theirs.last_misses);
    sentence += &match (first, last) {
        (Some(first), Some(last)) => {
            format!(" and misses the first cache {first} as often, and the last {last}")
        }
        (Some(first), None) => format!(" and misses the first cache {first} as often"),
        (None, _) => ", and neither often misses a cache".to_owned(),
    };
    if let Some(share) = used_share(theirs) {
        sentence += &format!("; it touches {share} of the bytes that it fetches, padding included");
        sentence.extend(used_share(ours).map(|share| format!(", against {share}")));
    }
    if is_clear && !explained && loser.summary.unit == Unit::Ns {
        sentence += ". That does not explain its time, so look to what is not counted: prefetching, branches and stalls";
    }
    Some(sentence + ".")
}
