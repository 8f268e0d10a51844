//! Finds the places at which a noisy series moves to another level and stays there.
//!
//! This is seeded binary segmentation. The series, its overlapping halves, their halves and so on
//! are each split where two levels fit best. The split that Student's test finds least likely to be
//! chance is a change point, and each side is then searched in turn. The shorter stretches find a
//! rise that is later undone, which the whole would take for noise.

use std::ops::Range;

use statrs::distribution::{ContinuousCDF, StudentsT};

use crate::stats::student;

/// A level must last this many values: one or two slow runs may be a busy machine.
pub(crate) const SHORTEST_LEVEL: usize = 3;

/// The index of the first value of each new level, in order. `risk` bounds the chance of finding
/// any among independent normal values. `matters` may turn down a split of two stretches.
pub(super) fn find(
    values: &[f64],
    risk: f64,
    matters: &dyn Fn(Range<usize>, Range<usize>) -> bool,
) -> Vec<usize> {
    let (mut found, mut pending) = (Vec::new(), Vec::new());
    pending.push(0..values.len());
    while let Some(whole) = pending.pop() {
        let stretches = stretches(whole.clone());
        let tried = splits_in(&stretches);
        let splits = stretches.into_iter().filter_map(|Range { start, end }| {
            let (before, chance) = best_split(&values[start..end])?;
            let place = start + before;
            (chance * tried as f64 <= risk && matters(start..place, place..end))
                .then_some((place, chance))
        });
        if let Some((place, _)) = splits.min_by(|a, b| a.1.total_cmp(&b.1)) {
            found.push(place);
            pending.extend([whole.start..place, place..whole.end]);
        }
    }
    found.sort_unstable();
    found
}

/// The least step in the middle of these values that [`find`] would take for one, if they are enough.
pub(super) fn least_step(values: &[f64], risk: f64) -> Option<f64> {
    let tried = Some(splits_in(&stretches(0..values.len()))).filter(|tried| *tried > 0)?;
    let count = values.len() as f64;
    // From neighbours' differences, to which a real step adds only one.
    let squares: f64 = values.windows(2).map(|it| (it[1] - it[0]).powi(2)).sum();
    let variance = squares / (2.0 * (count - 1.0));
    Some(student(1.0 - risk / tried as f64, count - 2.0) * (4.0 * variance / count).sqrt())
}

/// How many splits are tried, among which Bonferroni's correction shares the risk.
fn splits_in(stretches: &[Range<usize>]) -> usize {
    stretches
        .iter()
        .map(|it| it.len() + 1 - 2 * SHORTEST_LEVEL)
        .sum()
}

/// The whole, and then stretches of half the length each time, which overlap by half.
fn stretches(whole: Range<usize>) -> Vec<Range<usize>> {
    let (mut all, mut length) = (Vec::new(), whole.len());
    while length >= 2 * SHORTEST_LEVEL {
        let last = whole.end - length;
        let starts = (whole.start..last).step_by(length / 2).chain([last]);
        all.extend(starts.map(|start| start..start + length));
        length = length.div_ceil(2);
    }
    all
}

/// How many values lie before the split that fits best, and its two-sided p-value.
fn best_split(values: &[f64]) -> Option<(usize, f64)> {
    let count = values.len() as f64;
    let mean = values.iter().sum::<f64>() / count;
    let total: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
    let sums = values.iter().scan(0.0, |sum, value| {
        *sum += value - mean;
        Some(*sum)
    });
    let explained = (1..values.len()).zip(sums).map(|(before, sum)| {
        let share = before as f64 / count;
        (before, sum * sum / (count * share * (1.0 - share)))
    });
    // Splits near the ends compete too. Left out, they would be named a run or two off.
    let (before, explained) = explained.max_by(|a, b| a.1.total_cmp(&b.1))?;
    if before.min(values.len() - before) < SHORTEST_LEVEL || explained <= 0.0 {
        return None;
    }
    let freedom = count - 2.0;
    let t = (explained * freedom / (total - explained).max(0.0)).sqrt();
    Some((before, 2.0 * StudentsT::new(0.0, 1.0, freedom).ok()?.sf(t)))
}
