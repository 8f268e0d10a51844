//! physlab against other engines.

use super::accuracy::ErrorMeasure;
use super::gap::{Gap, REMEDY, Standing, wording};
use super::{Finding, Tone, counts, why};
use crate::run::Case;
use crate::study::Study;
use crate::study::sweep::{self, Axis, Slice, is_peer, passes, show_cost};
use crate::table::Unit;
use crate::words::{Quantity, times};

/// A peer's case, and physlab's best under the same conditions.
pub(crate) struct PeerGap<'a> {
    pub ours: &'a Case,
    pub peer: &'a Case,
    /// The peer's cost over ours.
    pub gap: Gap,
}

/// The axes on which physlab and a peer must be alike to be compared.
pub(crate) fn conditions<'a>(slice: &Slice<'a>) -> Vec<Axis<'a>> {
    let axes = slice.axes.iter().copied();
    axes.filter(|axis| axis.binds_peers()).collect()
}

pub(crate) fn matches<'a>(slice: &Slice<'a>) -> Vec<PeerGap<'a>> {
    let conditions = conditions(slice);
    let key = |case: &&Case| {
        (
            sweep::collides(case),
            conditions
                .iter()
                .map(|axis| axis.value(case))
                .collect::<Vec<_>>(),
        )
    };
    let mut matches = Vec::new();
    for cases in sweep::group(slice.cases(), key) {
        let (peers, own): (Vec<&Case>, Vec<&Case>) =
            cases.into_iter().partition(|case| is_peer(case));
        let Some(ours) = sweep::cheapest(own.iter().copied()) else {
            continue;
        };
        let comparisons = own.len() * peers.len();
        let against = |peer| PeerGap {
            ours,
            peer,
            gap: Gap::between(ours, peer, comparisons),
        };
        matches.extend(sweep::ranked(peers).into_iter().map(against));
    }
    matches
}

pub(super) fn findings(study: &Study, slice: &Slice) -> Vec<Finding> {
    let (matches, conditions, lead) = (matches(slice), conditions(slice), slice.lead());
    let mut findings = Vec::new();
    for all in sweep::group(&matches, |pair| sweep::design(pair.peer)) {
        // A lead at a setting that fails its checks is no lead. Of those that pass, the least counts.
        let merit = |pair: &PeerGap| {
            let as_lead = |axis: &Axis| *axis == Axis::Solver || axis.matches(pair.ours, lead);
            let same_work = sweep::collides(pair.ours) == sweep::collides(lead);
            let passing = (passes(pair.ours), passes(pair.peer));
            (same_work, conditions.iter().all(as_lead), passing)
        };
        let better = |a: &&PeerGap, b: &&PeerGap| {
            (merit(a).cmp(&merit(b))).then(b.gap.0.value.total_cmp(&a.gap.0.value))
        };
        let pair = all
            .iter()
            .copied()
            .max_by(better)
            .expect("no group is empty");
        let mut place = study.place(lead);
        if !conditions.is_empty() {
            place += &format!(" at {}", sweep::label(pair.ours, &conditions));
        }
        place += &match (passes(pair.ours), passes(pair.peer)) {
            (true, true) => String::new(),
            (true, false) => format!(", where {} fails a check", pair.peer.summary.engine),
            (false, true) => ", where physlab fails a check".to_owned(),
            (false, false) => ", where both fail a check".to_owned(),
        };
        let mut finding = verdict(pair, &place, &ErrorMeasure::relevant_to(slice));
        let ranked = match pair.gap.0.value >= 1.0 {
            true => [pair.ours, pair.peer],
            false => [pair.peer, pair.ours],
        };
        let standing = pair.gap.standing();
        let counted = why::of_whole_steps(study, ranked, Axis::Design, standing == Standing::Clear)
            .filter(|_| !counts::go_with_times(study, pair.ours));
        (finding.detail).extend(counted.map(|why| format!(" {why} {}", counts::SIMULATED)));
        if standing == Standing::TooNoisy {
            finding.detail += &format!(" {REMEDY}");
        }
        if all.len() > 1 {
            let count = |ahead| {
                all.iter()
                    .filter(|pair| pair.gap.is_clear() && (pair.gap.0.value > 1.0) == ahead)
                    .count()
            };
            finding.detail += &format!(
                " Of the {} settings, physlab is clearly ahead in {} and behind in {}.",
                all.len(),
                count(true),
                count(false)
            );
        }
        findings.push(finding);
    }
    findings
}

fn verdict(
    &PeerGap { ours, peer, gap }: &PeerGap,
    place: &str,
    errors: &[ErrorMeasure],
) -> Finding {
    let (we, they) = (sweep::engine_and_design(ours), sweep::design(peer));
    let unit = ours.summary.unit;
    let (ahead, behind, lead) = if gap.0.value >= 1.0 {
        (&we, &they, gap)
    } else {
        (&they, &we, gap.inverse())
    };
    let ratio = times(lead.0.value);
    let headline = match () {
        () if !gap.is_bounded() => format!(
            "{behind} took {ratio} {} as {ahead}{place}, but one sample cannot tell that from noise.",
            wording(unit).as_much
        ),
        () if gap.standing() == Standing::TooNoisy => {
            format!(
                "{we} and {they} are too noisy to place{place}: {behind} took {ratio} as long{}.",
                lead.interval()
            )
        }
        () if !gap.is_clear() => {
            format!("{we} and {they} are within the noise of each other{place}.")
        }
        () if unit == Unit::Ns => format!(
            "{ahead} is {ratio} as fast as {behind}{}{place}.",
            lead.interval()
        ),
        () => format!(
            "{behind} takes {ratio} {} of {ahead}{place}.",
            wording(unit).as_much
        ),
    };
    let mut detail = format!(
        "A step of physlab takes {} against {}",
        show_cost(ours),
        show_cost(peer)
    );
    if let Some((ours, theirs)) = ours.summary.bytes.zip(peer.summary.bytes) {
        let [ours, theirs] = [ours, theirs].map(|bytes| Quantity::Bytes.show(bytes as f64));
        detail += &format!(", in {ours} against {theirs}");
    }
    for error in errors {
        let values = error.value(ours).zip(error.value(peer));
        if values.is_some_and(|values| values != (0.0, 0.0)) {
            let [ours, theirs] = [ours, peer].map(|case| error.show(case));
            detail += &format!("; its {} is {ours} against {theirs}", error.title());
        }
    }
    Finding::new(Tone::Plain, headline, detail + ".")
}
