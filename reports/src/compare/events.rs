//! Changes in the events that a case delivered.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use crate::run::Case;

/// A case with just this many rows was cut off there, and says nothing of its later steps.
const MOST_ROWS: usize = 1_000_000;

type Event<'a> = (u64, &'a str, [&'a str; 2]);

/// The events before step `end`, in an order of their own: an engine promises none within a step.
fn sorted(case: &Case, end: u64) -> Vec<Event<'_>> {
    let mut events = Vec::new();
    for row in case.events.iter().filter(|row| row.step < end) {
        let mut bodies = [&*row.a, &*row.b];
        // Only a sensor's event gives its two bodies different roles.
        if !row.event.starts_with("sensor") {
            bodies.sort_unstable();
        }
        events.push((row.step, &*row.event, bodies));
    }
    events.sort_unstable();
    events
}

/// Equal for two cases with the same events. It may differ between releases, so it is never saved.
pub(crate) fn fingerprint(case: &Case) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(sorted(case, u64::MAX))
}

/// The first event that only one of the two cases has.
pub(super) fn change(old: &Case, new: &Case) -> Option<String> {
    let cut_off = [old, new]
        .into_iter()
        .filter(|case| case.events.len() == MOST_ROWS);
    let ends = cut_off.filter_map(|case| case.events.iter().map(|row| row.step).max());
    let end = ends.min().unwrap_or(u64::MAX);
    let (before, after) = (sorted(old, end), sorted(new, end));
    let alike = before
        .iter()
        .zip(&after)
        .take_while(|(a, b)| a == b)
        .count();
    let ((step, kind, [a, b]), fate) = match (before.get(alike), after.get(alike)) {
        (Some(lost), other) if other.is_none_or(|it| lost < it) => (lost, "gone"),
        (_, added) => (added?, "new"),
    };
    Some(format!(
        "the events changed, from {} rows to {}: first, {kind} of {a} and {b} at step {step} is {fate}",
        before.len(),
        after.len(),
    ))
}
