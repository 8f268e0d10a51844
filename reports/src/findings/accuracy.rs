//! What accuracy each solver setting buys for its cost.

use super::gap::{Gap, REMEDY, Standing};
use super::{Finding, Tone};
use crate::run::{Case, StepRow};
use crate::study::Study;
use crate::study::sweep::{self, Axis, Slice, passes, show_cost};
use crate::words::{self, Quantity};

/// A scene in which some case keeps every body this near its start, in metres, is meant to be still.
const STILL: f64 = 0.5;
/// A peak that is this many times what nine steps in ten stay under says little of the run.
const BRIEF: f64 = 10.0;

/// A measure of error in `steps.csv`, in metres.
#[derive(Clone, Copy)]
pub(crate) struct ErrorMeasure {
    pub name: &'static str,
    pub meaning: &'static str,
    pub of: fn(&StepRow) -> Option<f64>,
    /// An error that heals is judged at its worst, and one that adds up at the end.
    heals: bool,
}

const DRIFT: ErrorMeasure = ErrorMeasure {
    name: "drift",
    meaning: "The farthest that a dynamic body is from where it was made.",
    of: |row| row.drift,
    heals: false,
};
const FALL_ERROR: ErrorMeasure = ErrorMeasure {
    name: "fall error",
    meaning: "The farthest that a dynamic body is from its exact path under gravity alone.",
    of: |row| row.fall_error,
    heals: false,
};
const PENETRATION: ErrorMeasure = ErrorMeasure {
    name: "penetration",
    meaning: "The deepest overlap of two bodies.",
    of: |row| row.penetration,
    heals: true,
};
const JOINT_GAP: ErrorMeasure = ErrorMeasure {
    name: "joint gap",
    meaning: "The farthest that a joint has come apart.",
    of: |row| row.joint_gap,
    heals: true,
};

impl ErrorMeasure {
    /// `peak penetration` or `final drift`.
    pub fn title(self) -> String {
        format!(
            "{} {}",
            if self.heals { "peak" } else { "final" },
            self.name
        )
    }

    /// The one figure by which a case is ranked.
    pub fn value(self, case: &Case) -> Option<f64> {
        let mut values = case.steps.iter().filter_map(self.of);
        let value = match self.heals {
            true => values.reduce(f64::max),
            false => values.next_back(),
        };
        value.filter(|value| value.is_finite())
    }

    /// What nine steps in ten stay under, if the peak stands far above it.
    fn usual(self, case: &Case) -> Option<f64> {
        let peak = self.value(case).filter(|_| self.heals)?;
        let mut values: Vec<f64> = case.steps.iter().filter_map(self.of).collect();
        let rank = (values.len() * 9).div_ceil(10) - 1;
        let usual = *values.select_nth_unstable_by(rank, f64::total_cmp).1;
        (peak > BRIEF * usual).then_some(usual)
    }

    /// The [`value`](Self::value), and beside a brief peak the usual level.
    pub fn show(self, case: &Case) -> String {
        let value = Quantity::Length.show_or_dash(self.value(case));
        match self.usual(case) {
            Some(usual) => format!("{value} (mostly ≤ {})", Quantity::Length.show(usual)),
            None => value,
        }
    }

    /// Says when the peak came and what is usual, if the two are far apart.
    pub fn brief_peak(self, case: &Case) -> Option<String> {
        let (peak, usual) = (self.value(case)?, self.usual(case)?);
        let row = case.steps.iter().find(|row| (self.of)(row) == Some(peak))?;
        let [peak, usual] = [peak, usual].map(|metres| Quantity::Length.show(metres));
        Some(format!(
            "peak of {peak}, at step {}, is brief: nine steps in ten have at most {usual}",
            words::count(row.step)
        ))
    }

    /// The measures that are errors in this scene, the most telling first. A body that is meant to
    /// move drifts by design, and one that collides or hangs leaves the path of free fall.
    pub fn relevant_to(slice: &Slice) -> Vec<Self> {
        let checks = |measure: &'static str| {
            let all = slice.cases().flat_map(|case| &case.checks);
            all.filter(move |check| check.measure == measure)
        };
        let jointed = slice.cases().any(|case| JOINT_GAP.value(case).is_some());
        let collides = slice.cases().any(sweep::collides);
        let falls = !(collides || jointed) || checks("FallError").next().is_some();
        let allowed = checks("Drift").filter_map(|check| check.max);
        let allowed = allowed.fold(STILL, f64::max);
        let peak = ErrorMeasure {
            heals: true,
            ..DRIFT
        };
        let stays = |case| peak.value(case).is_some_and(|drift| drift <= allowed);
        let still = (!falls && slice.cases().any(stays)) || checks("Drift").any(|it| !it.passed);
        let drift_first = checks("Drift").next().is_some();
        let measures = [
            (FALL_ERROR, falls),
            (JOINT_GAP, jointed),
            (DRIFT, still && drift_first),
            (PENETRATION, collides),
            (DRIFT, still && !drift_first),
        ];
        let relevant = measures.into_iter().filter(|(_, relevant)| *relevant);
        relevant.map(|(measure, _)| measure).collect()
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
    let place = |case| sweep::cost(case).zip(error.value(case));
    place(case).is_some_and(|ours| {
        let mut others = settings.cases().filter_map(place);
        !others.any(|theirs| theirs.0 <= ours.0 && theirs.1 <= ours.1 && theirs != ours)
    })
}

pub(super) fn finding(study: &Study, slice: &Slice) -> Option<Finding> {
    let all = settings(slice)?;
    let settings = all.filter(|case| !sweep::is_peer(case)).unwrap_or(all);
    let ranked = sweep::ranked(settings.cases());
    let place = study.place(settings.first());
    let error = ErrorMeasure::relevant_to(&settings)[0];
    let names = |cases: &[&Case]| words::list(cases.iter().map(|case| settings.label(case)), 6);

    let mut detail = settings.caveat_in(slice);
    let headline = match ranked.iter().position(|case| passes(case)) {
        None => format!("No solver setting passes every check{place}."),
        Some(rank) => {
            let best = ranked[rank];
            let standing = |other| Gap::between(best, other, ranked.len() - 1).standing();
            let those = |wanted| {
                let others = ranked[rank + 1..].iter().copied();
                let others = others.filter(|other| passes(other) && standing(other) == wanted);
                Some(names(&others.collect::<Vec<_>>())).filter(|names| !names.is_empty())
            };
            if let Some(tied) = those(Standing::Tied) {
                detail += &format!("Its lead over {tied} is within the noise. ");
            }
            if let Some(unplaced) = those(Standing::TooNoisy) {
                detail += &format!("Too noisy to place against it: {unplaced}. {REMEDY} ");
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
            Quantity::Length.show_or_dash(error.value(case))
        )
    });
    let front = words::list(front, 6);
    if !front.is_empty() {
        detail += &format!(
            "The least {} for the cost comes from {front}.",
            error.title()
        );
    }
    Some(Finding::new(Tone::Plain, headline, detail))
}
