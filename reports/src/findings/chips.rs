//! Which chips can play a scene in real time.

use super::{Finding, Tone, device};
use crate::run::Case;
use crate::study::Study;
use crate::study::sweep::{self, Axis, Slice};
use crate::table::{Status, Unit};
use crate::words::{self, list};

/// Whether a chip keeps up with the scene, best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Fit {
    Fits,
    /// The least time that its instructions can take is within the frame.
    Possible,
    TooSlow,
    NoClock,
    /// The board has room for the engine, but not for the player that would time it.
    NoRoomForLab,
    /// Its note says why; usually the RAM or the flash is too small.
    DidNotRun,
}

impl Fit {
    pub fn of(case: &Case) -> Self {
        match frame_share(case) {
            _ if case.summary.status == Status::Skipped && case.summary.engine_fits() => {
                Self::NoRoomForLab
            }
            _ if !case.summary.status.ran() => Self::DidNotRun,
            None => Self::NoClock,
            Some(1.0..) => Self::TooSlow,
            Some(_) if case.summary.unit == Unit::Instructions => Self::Possible,
            Some(_) => Self::Fits,
        }
    }
}

/// The share of a frame that the worst step takes.
pub(crate) fn frame_share(case: &Case) -> Option<f64> {
    let summary = &case.summary;
    Some(device::nanoseconds(case, summary.step_max)? * summary.hz? / 1e9)
}

/// For each scene, each chip's case with the cheapest worst step. `None` unless chips are compared
/// with each other or with a frame.
pub(crate) fn side_by_side<'a>(study: &Study<'a>) -> Option<(Slice<'a>, Vec<Vec<&'a Case>>)> {
    let all = study.slice(|case| sweep::is_on_device(case) && !sweep::is_peer(case))?;
    let target = &all.first().summary.target;
    let is_telling = |case: &Case| case.summary.target != *target || frame_share(case).is_some();
    let best = |cases: Vec<&'a Case>| {
        let worst = |case: &Case| {
            let step = case.summary.step_max.filter(|_| case.summary.status.ran());
            step.unwrap_or(f64::INFINITY)
        };
        cases
            .into_iter()
            .min_by(|a, b| worst(a).total_cmp(&worst(b)))
    };
    let chips = |cases: Vec<&'a Case>| {
        let chips = sweep::group(cases, |case| &case.summary.target);
        chips.into_iter().filter_map(best).collect()
    };
    let scenes = sweep::group(all.cases(), |case| case.summary.problem());
    let (scenes, is_telling) = (
        scenes.into_iter().map(chips).collect(),
        all.cases().any(is_telling),
    );
    is_telling.then_some((all, scenes))
}

/// What tells one scene from another, as in `count=30 · soft:2`.
pub(crate) fn setting(all: &Slice, case: &Case) -> String {
    let axes = all
        .axes
        .iter()
        .filter(|axis| !matches!(axis, Axis::Design | Axis::Simd));
    let values: Vec<String> = axes.filter_map(|axis| axis.value(case)).collect();
    values.join(" · ")
}

pub(super) fn finding(study: &Study) -> Option<Finding> {
    let (all, scenes) = side_by_side(study)?;
    let lead = all.lead().summary.problem();
    let chips = scenes
        .iter()
        .find(|chips| chips[0].summary.problem() == lead)?;
    let hz = chips.iter().find_map(|case| case.summary.hz)?;
    let mut fits = sweep::group(chips.iter().copied(), |case| Fit::of(case));
    fits.sort_by_key(|cases| Fit::of(cases[0]));
    let clause = |cases: &Vec<&Case>| {
        let names = list(cases.iter().map(|case| case.summary.target.as_str()), 6);
        match Fit::of(cases[0]) {
            Fit::Fits => format!("the worst step fits the frame on {names}"),
            Fit::Possible => format!("the worst step may fit the frame on {names}"),
            Fit::TooSlow => format!("the worst step overruns the frame on {names}"),
            Fit::NoClock => format!("there is no time to set against the frame on {names}"),
            Fit::NoRoomForLab => {
                format!("the engine fits in memory on {names}, but the lab's player does not")
            }
            Fit::DidNotRun => format!("the scene does not run on {names}"),
        }
    };
    let setting = match setting(&all, chips[0]) {
        none if none.is_empty() => none,
        setting => format!(" and {setting}"),
    };
    let clauses: Vec<String> = fits.iter().map(clause).collect();
    let headline = format!(
        "At {} Hz{setting}, {}.",
        words::exact(hz),
        clauses.join("; ")
    );
    let shares = chips.iter().filter_map(|case| {
        let (share, target) = (
            words::figure(frame_share(case)? * 100.0),
            &case.summary.target,
        );
        Some(format!("{}{share}% on {target}", device::doubt(case).0))
    });
    let mut detail = match list(shares, 6) {
        none if none.is_empty() => none,
        shares => format!("Of the frame it takes {shares}. "),
    };
    for caveat in device::cache_caveats(chips.iter().copied()) {
        detail += &format!("{caveat} ");
    }
    if chips.iter().any(|case| Fit::of(case) == Fit::NoClock) {
        detail += "A time needs a clock, as in TARGET@MHZ, and on an emulator a core that runs at most one instruction a cycle.";
    }
    Some(Finding::new(Tone::Plain, headline, detail))
}
