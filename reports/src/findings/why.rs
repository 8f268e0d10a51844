//! Why one case costs more than another: in which phase, and by instructions or by cache lines.

use super::counts::{self, NOTABLE, counted_twin};
use super::phases::{self, OUTSIDE};
use crate::run::Case;
use crate::study::Study;
use crate::study::passes::Walk;
use crate::study::sweep::{self, Axis};
use crate::table::Unit;
use crate::words::{list, percent, times};

/// The sentences on a contest. `others` are the cheapest first, each with whether it clearly lost.
pub(super) fn of_contest(
    study: &Study,
    winner: &Case,
    others: &[(&Case, bool)],
    axis: Axis,
) -> Vec<String> {
    let is_timed = winner.summary.unit == Unit::Ns;
    let are_layouts = axis == Axis::Design && !sweep::is_peer(winner);
    let gives_counts = !counts::go_with_times(study, winner);
    let (mut sentences, mut blamed, mut any_counts) = (Vec::new(), Vec::new(), false);
    for (loser, is_clear) in worth_explaining(winner, others) {
        let located = phases::locate(winner, loser, axis).filter(|_| is_clear);
        let part = located.as_ref().and_then(|it| it.part);
        // Noise is complained of once.
        let located = located.filter(|it| !it.is_noisy || sentences.is_empty());
        sentences.extend(located.map(|it| it.sentence));
        blamed.extend(part.map(|(name, _)| name));

        let pair = [winner, loser];
        let in_part = part.and_then(|(name, slower)| {
            counts::explain(study, pair, axis, Some(name), is_timed.then_some(slower))
        });
        let counted = in_part.or_else(|| of_whole_steps(study, pair, axis, is_clear));
        if let Some(counted) = counted {
            sentences.extend(gives_counts.then_some(counted));
            any_counts |= gives_counts;
        } else if let Some((name, _)) = part.filter(|_| is_timed && are_layouts) {
            let sentence = from_layouts(study, pair, name).filter(|it| !sentences.contains(it));
            sentences.extend(sentence);
        }
    }
    if are_layouts && gives_counts {
        let cases = others.iter().map(|(case, _)| *case).chain([winner]);
        sentences.extend(indifferent(study, &cases.collect::<Vec<_>>(), &blamed));
    }
    let is_countable = is_timed && axis == Axis::Design && winner.summary.threads == 1;
    if any_counts {
        sentences.push(counts::SIMULATED.to_owned());
    } else if is_countable && others.iter().any(|(_, is_clear)| *is_clear) {
        sentences.push("To learn why, count with --target host,valgrind.".to_owned());
    }
    sentences
}

/// The widest clear gap, and the narrowest that is notable. Counts have no noise, so they are worth
/// giving for unclear gaps too, where there is room.
fn worth_explaining<'a>(winner: &Case, others: &[(&'a Case, bool)]) -> Vec<(&'a Case, bool)> {
    let (mut clear, unclear): (Vec<(&Case, bool)>, Vec<_>) = others.iter().partition(|it| it.1);
    let (widest, notable) = (clear.pop(), sweep::cost(winner).map(|cost| NOTABLE * cost));
    let narrowest = clear.into_iter().find(|it| sweep::cost(it.0) >= notable);
    let all = widest
        .into_iter()
        .chain(narrowest)
        .chain(unclear.into_iter().rev());
    all.take(2).collect()
}

/// What the counts say of the gap from the first case to the second, if both were counted.
pub(super) fn of_whole_steps(
    study: &Study,
    pair: [&Case; 2],
    axis: Axis,
    is_clear: bool,
) -> Option<String> {
    let slower = sweep::cost(pair[1])? / sweep::cost(pair[0])?;
    let is_timed = pair[0].summary.unit == Unit::Ns;
    counts::explain(
        study,
        pair,
        axis,
        None,
        (is_clear && is_timed).then_some(slower),
    )
}

/// What can be said of a gap in this phase without counts.
fn from_layouts(study: &Study, [winner, loser]: [&Case; 2], phase: &str) -> Option<String> {
    let walk = Walk::of(winner, phase)?;
    let fits = |case: &Case| {
        let first = study.caches(case).iter().find(|cache| cache.level == 1);
        first
            .zip(case.summary.bytes)
            .is_some_and(|(cache, bytes)| bytes <= cache.bytes)
    };
    let [we, they] = [winner, loser].map(sweep::design);
    Some(match walk {
        Walk::Seldom => "That phase works mostly on data that all layouts store alike, so the cause is not known.".to_owned(),
        _ if fits(winner) && fits(loser) => {
            "The whole world fits the first cache, so cache lines are hardly the cause.".to_owned()
        }
        Walk::Gathered(_) => "That phase picks bodies out of order, so the layouts alone do not tell its cache lines.".to_owned(),
        Walk::InOrder(_) => {
            let info = &study.run.info;
            let (ours, theirs) = (walk.fetch(info, winner)?, walk.fetch(info, loser)?);
            let ratio = theirs.lines / ours.lines;
            let spans = format!(
                "Worked out from the layouts, the bodies of {they} take {} the cache lines of {we} there",
                times(ratio)
            );
            match ratio >= NOTABLE {
                true => format!(
                    "{spans}, of which it needs {} against {}; the instructions are not known.",
                    percent(theirs.needed),
                    percent(ours.needed)
                ),
                false => format!("{spans}, which does not explain the gap."),
            }
        }
    })
}

/// Names the phases that do not depend on the layout, but none that was `blamed` for a gap.
fn indifferent(study: &Study, cases: &[&Case], blamed: &[&str]) -> Option<String> {
    let twins: Option<Vec<&Case>> = cases.iter().map(|case| counted_twin(study, case)).collect();
    let mut phases = phases::notable(cases.iter().copied());
    phases.retain(|phase| *phase != OUTSIDE && !blamed.contains(phase));
    phases.retain(|phase| match &twins {
        Some(twins) => counts::are_alike(twins, phase),
        None => matches!(Walk::of(cases[0], phase), Some(Walk::Seldom)),
    });
    let names = list(phases.iter().copied(), phases.len());
    Some(match (twins, phases.len()) {
        (_, 0) => return None,
        (Some(_), 1) => format!("By the counts, the {names} phase does not depend on the layout."),
        (Some(_), _) => format!("By the counts, the {names} phases do not depend on the layout."),
        (None, 1) => format!(
            "The {names} phase hardly depends on the layout: all store most of its data alike."
        ),
        (None, _) => format!(
            "The {names} phases hardly depend on the layout: all store most of their data alike."
        ),
    })
}
