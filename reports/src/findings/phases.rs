//! Where a step's cost goes, and which phase makes one case cost more than another.

use crate::run::{Case, StepRow};
use crate::study::sweep::{self, Axis};
use crate::table::Unit;

/// The part of a step that is in none of the engine's phases.
pub(crate) const OUTSIDE: &str = "outside the phases";

/// The case's cost of a step, divided among the phases and what lies [`OUTSIDE`] them. Empty
/// without a profile.
///
/// The profile is one pass, which the machine may have run faster or slower than the samples. So it
/// gives only the shares.
pub(crate) fn breakdown(case: &Case) -> Vec<(&str, f64)> {
    let mut parts = profile(case);
    let total: f64 = parts.iter().map(|(_, cost)| cost).sum();
    let scale = sweep::cost(case).map_or(1.0, |cost| cost / total);
    parts.iter_mut().for_each(|(_, cost)| *cost *= scale);
    parts
}

/// The parts that take a hundredth of a step or more in one of these cases, the dearest first.
pub(crate) fn notable<'a>(cases: impl IntoIterator<Item = &'a Case>) -> Vec<&'a str> {
    let mut parts = Vec::new();
    for case in cases {
        let least = sweep::cost(case).unwrap_or(0.0) / 100.0;
        parts.extend(
            breakdown(case)
                .into_iter()
                .filter(|(_, cost)| *cost >= least),
        );
    }
    parts.sort_by(|a, b| b.1.total_cmp(&a.1));
    let alike = sweep::group(parts, |(name, _)| *name);
    alike.iter().map(|parts| parts[0].0).collect()
}

/// The mean cost of each part in the profiled pass.
fn profile(case: &Case) -> Vec<(&str, f64)> {
    let in_phases = |row: &StepRow| row.phases.iter().sum::<f64>();
    let whole =
        |row: &&StepRow| row.phases.len() == case.phases.len() && in_phases(row).is_finite();
    let mut rows: Vec<&StepRow> = case.steps.iter().filter(whole).collect();
    if !rows.iter().any(|row| in_phases(row) > 0.0) {
        return Vec::new();
    }
    // Whole steps are timed in other passes than phases are, so only their means can be subtracted.
    let mut times: Vec<f64> = rows
        .iter()
        .filter_map(|row| row.time)
        .filter(|time| time.is_finite())
        .collect();
    if case.summary.unit == Unit::Ns {
        // In a single pass, one pre-emption can outweigh a hundred steps.
        rows.sort_by(|a, b| in_phases(a).total_cmp(&in_phases(b)));
        rows.truncate(rows.len() - rows.len() / 20);
        times.sort_by(f64::total_cmp);
        times.truncate(times.len() - times.len() / 20);
    }
    let mean =
        |values: Vec<f64>| (values.iter().sum::<f64>() / values.len().max(1) as f64).max(0.0);
    let mut profile: Vec<(&str, f64)> = (case.phases.iter().enumerate())
        .map(|(index, name)| {
            (
                name.as_str(),
                mean(rows.iter().map(|row| row.phases[index]).collect()),
            )
        })
        .collect();
    let outside = mean(times) - profile.iter().map(|(_, cost)| cost).sum::<f64>();
    profile.push((OUTSIDE, outside.max(0.0)));
    profile
}

/// Where the gap between two cases is.
pub(super) struct Located<'a> {
    pub sentence: String,
    pub is_noisy: bool,
    /// The part that has most of the gap, and the ratio of the two costs in it.
    pub part: Option<(&'a str, f64)>,
}

/// Names the phase behind the gap, if the profile shows the gap that the samples do.
pub(super) fn locate<'a>(winner: &'a Case, loser: &Case, axis: Axis) -> Option<Located<'a>> {
    let (ours, theirs) = (breakdown(winner), breakdown(loser));
    let theirs = |name| Some(theirs.iter().find(|(other, _)| *other == name)?.1);
    let mut pairs: Vec<(&str, f64, f64)> = (ours.into_iter())
        .filter_map(|(name, ours)| Some((name, ours, theirs(name)?)))
        .collect();
    pairs.sort_by(|a, b| (b.2 - b.1).total_cmp(&(a.2 - a.1)));
    let [first, second, ..] = pairs[..] else {
        return None;
    };

    let total = |case| profile(case).iter().map(|(_, cost)| cost).sum::<f64>();
    let profiled = total(loser) / total(winner) - 1.0;
    let timed = sweep::cost(loser)? / sweep::cost(winner)? - 1.0;
    let loser_name = sweep::label(loser, &[axis]);
    if !(0.4 * timed..=2.5 * timed).contains(&profiled) {
        let sentence =
            format!("The profile is too noisy to say which phase makes the gap to {loser_name}.");
        return Some(Located {
            sentence,
            is_noisy: true,
            part: None,
        });
    }
    // What the loser wins back in one phase must not let two others each pass for most of the gap.
    let gap: f64 = pairs
        .iter()
        .map(|(_, ours, theirs)| (theirs - ours).max(0.0))
        .sum();
    let show = |cost| sweep::cost_quantity(winner).show(cost);
    let share = |(_, ours, theirs): (&str, f64, f64)| (theirs - ours) / gap * 100.0;
    let named = |name| {
        if name == OUTSIDE {
            "what lies outside the phases, such as the scenario's actions".to_owned()
        } else {
            format!("the {name} phase")
        }
    };
    let (name, ours, theirs) = (named(first.0), show(first.1), show(first.2));
    let sentence = match share(first) {
        99.5.. => format!("All of the gap to {loser_name} is in {name}: {ours} against {theirs}."),
        most @ 50.0.. => {
            format!("{most:.0}% of the gap to {loser_name} is in {name}: {ours} against {theirs}.")
        }
        most => format!(
            "No one phase explains the gap to {loser_name}: {most:.0}% is in {name} and {:.0}% in {}.",
            share(second),
            named(second.0),
        ),
    };
    let part = (share(first) >= 50.0).then_some((first.0, first.2 / first.1));
    Some(Located {
        sentence,
        is_noisy: false,
        part,
    })
}
