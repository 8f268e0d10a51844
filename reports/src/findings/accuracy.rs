//! What accuracy each solver setting buys for its cost.

use super::contest::Gap;
use super::{Finding, Tone};
use crate::study::Study;
use crate::study::sweep::{self, Axis, Slice, show_cost};
use crate::words::{self, Quantity};
use crate::{Case, StepRow};

/// A measure of error in `steps.csv`, in metres.
#[derive(Clone, Copy)]
pub(crate) struct ErrorMeasure {
    pub name: &'static str,
    pub of: fn(&StepRow) -> Option<f64>,
}

pub(crate) const DRIFT: ErrorMeasure = ErrorMeasure {
    name: "drift",
    of: |row| row.drift,
};
pub(crate) const FALL_ERROR: ErrorMeasure = ErrorMeasure {
    name: "fall error",
    of: |row| row.fall_error,
};
pub(crate) const PENETRATION: ErrorMeasure = ErrorMeasure {
    name: "penetration",
    of: |row| row.penetration,
};

impl ErrorMeasure {
    /// Its value at the last step that has one.
    pub fn at_end(self, case: &Case) -> Option<f64> {
        case.steps
            .iter()
            .rev()
            .find_map(self.of)
            .filter(|value| value.is_finite())
    }

    /// The two measures that mean something for this case, the more telling first. A falling
    /// body drifts by design; one that collides leaves the path of free fall by design.
    pub fn relevant_to(case: &Case) -> &'static [Self] {
        let checks_drift = case
            .checks
            .iter()
            .any(|check| check.measure.eq_ignore_ascii_case("drift"));
        match (sweep::collides(case), checks_drift) {
            (false, _) => &[FALL_ERROR],
            (true, true) => &[DRIFT, PENETRATION],
            (true, false) => &[PENETRATION, DRIFT],
        }
    }
}

/// One case for each engine and solver setting of one scene, if solvers were swept.
pub(crate) fn settings<'a>(slice: &Slice<'a>) -> Option<Slice<'a>> {
    let lead = slice.lead();
    let held = slice.hold(&slice.axes_but(&[Axis::Solver, Axis::Design]));
    let settings = held.filter(|case| sweep::is_peer(case) || Axis::Design.matches(case, lead))?;
    settings.axes.contains(&Axis::Solver).then_some(settings)
}

/// Whether no other setting is at once as cheap and as accurate, and better in one of the two.
pub(crate) fn is_on_front(settings: &Slice, case: &Case, error: ErrorMeasure) -> bool {
    let place = |case| sweep::cost(case).zip(error.at_end(case));
    place(case).is_some_and(|ours| {
        let mut others = settings.cases().filter_map(place);
        !others.any(|theirs| theirs.0 <= ours.0 && theirs.1 <= ours.1 && theirs != ours)
    })
}

pub(crate) fn passes(case: &Case) -> bool {
    case.checks.iter().all(|check| check.passed)
}

pub(super) fn finding(study: &Study, slice: &Slice) -> Option<Finding> {
    let all = settings(slice)?;
    let settings = all.filter(|case| !sweep::is_peer(case)).unwrap_or(all);
    let ranked = sweep::ranked(settings.cases());
    let (lead, place) = (settings.first(), study.place(settings.first()));
    let error = ErrorMeasure::relevant_to(lead)[0];
    let names = |cases: &[&Case]| words::list(cases.iter().map(|case| settings.label(case)), 6);

    let mut detail = settings.caveat_in(slice);
    let headline = match ranked.iter().position(|case| passes(case)) {
        None => format!("No solver setting passes every check{place}."),
        Some(rank) => {
            let best = ranked[rank];
            let tied = |other: &&Case| {
                passes(other) && !Gap::between(best, other, ranked.len() - 1).is_clear()
            };
            let tied: Vec<&Case> = ranked[rank + 1..].iter().copied().filter(tied).collect();
            if !tied.is_empty() {
                detail += &format!("Its lead over {} is within the noise. ", names(&tied));
            }
            if rank > 0 {
                detail += &format!("Cheaper, but failing a check: {}. ", names(&ranked[..rank]));
            }
            let passing = if best.checks.is_empty() {
                ""
            } else {
                " that passes every check"
            };
            format!(
                "{} is the cheapest solver setting{passing}{place}: {} a step.",
                settings.label(best),
                show_cost(best)
            )
        }
    };
    let front = ranked
        .iter()
        .filter(|case| is_on_front(&settings, case, error));
    let front = front.map(|case| {
        format!(
            "{} ({})",
            settings.label(case),
            Quantity::Length.show_or_dash(error.at_end(case))
        )
    });
    let front = words::list(front, 6);
    if !front.is_empty() {
        detail += &format!("The least {} for the cost comes from {front}.", error.name);
    }
    Some(Finding::new(Tone::Plain, headline, detail))
}
