//! Which layout, or width, or thread count won, and whether it really did.

use super::{Finding, Tone, phases};
use crate::stats::{self, Estimate};
use crate::study::Study;
use crate::study::axes::{AXES, AxisRow, Effect};
use crate::study::sweep::{self, Axis, Slice, collides, cost, is_peer, show_cost};
use crate::words::{self, list, times};
use crate::{Case, Unit};

/// How many times the cost of one case another costs.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Gap(pub Estimate);

impl Gap {
    /// The interval allows for this being one of so many `comparisons`.
    pub fn between(base: &Case, other: &Case, comparisons: usize) -> Self {
        let value = cost(other)
            .zip(cost(base))
            .map_or(f64::NAN, |(other, base)| other / base);
        if base.summary.unit == Unit::Instructions {
            return Self(Estimate::exact(value));
        }
        let confidence = stats::confidence_for(comparisons);
        let sampled = stats::ratio(&base.sample_means(), &other.sample_means(), confidence);
        let (low, high) = sampled.map_or((0.0, f64::INFINITY), |ratio| (ratio.low, ratio.high));
        Self(Estimate {
            value,
            low: low.min(value),
            high: high.max(value),
        })
    }

    pub fn inverse(self) -> Self {
        let Estimate { value, low, high } = self.0;
        Self(Estimate {
            value: value.recip(),
            low: high.recip(),
            high: low.recip(),
        })
    }

    pub fn is_clear(self) -> bool {
        !self.0.contains(1.0)
    }

    /// False when there were too few samples to measure the noise.
    pub fn is_bounded(self) -> bool {
        self.0.high.is_finite()
    }

    /// ` (1.25–1.35)`, or nothing if there is no interval to give.
    pub fn interval(self) -> String {
        let Estimate { low, high, .. } = self.0;
        if self.is_bounded() && low < high {
            format!(" ({}–{})", words::ratio(low), words::ratio(high))
        } else {
            String::new()
        }
    }
}

/// Cases that do the same work in different ways.
pub(crate) struct Contest<'a> {
    pub winner: &'a Case,
    /// Cheapest first, each with its gap to the winner.
    pub others: Vec<(&'a Case, Gap)>,
}

impl<'a> Contest<'a> {
    pub fn among(cases: impl IntoIterator<Item = &'a Case>) -> Option<Self> {
        let ranked = sweep::ranked(cases);
        let (&winner, others) = ranked.split_first()?;
        // The winner is picked after the fact, so any pair might have been the one compared.
        let pairs = ranked.len() * others.len() / 2;
        let others = others
            .iter()
            .map(|&other| (other, Gap::between(winner, other, pairs)));
        Some(Self {
            winner,
            others: others.collect(),
        })
    }

    pub fn is_clear(&self) -> bool {
        self.others.iter().all(|(_, gap)| gap.is_clear())
    }

    pub fn gap_of(&self, case: &Case) -> Option<Gap> {
        self.others
            .iter()
            .find(|(other, _)| std::ptr::eq(*other, case))
            .map(|(_, gap)| *gap)
    }

    fn cases(&self) -> impl Iterator<Item = &'a Case> {
        [self.winner]
            .into_iter()
            .chain(self.others.iter().map(|(case, _)| *case))
    }
}

/// The words for more and less of a unit. Instructions are not time, so they are never "fast".
pub(crate) struct Wording {
    pub best: &'static str,
    pub better: &'static str,
    pub as_much: &'static str,
}

pub(crate) fn wording(unit: Unit) -> Wording {
    let (best, better, as_much) = match unit {
        Unit::Ns => ("fastest", "faster", "as long"),
        Unit::Cycles => ("cheapest", "cheaper", "the cycles"),
        Unit::Instructions => ("cheapest", "cheaper", "the instructions"),
    };
    Wording {
        best,
        better,
        as_much,
    }
}

pub(super) fn findings(study: &Study, slice: &Slice) -> Vec<Finding> {
    // An engine that runs alone, through an adapter, has its own contests.
    let own = slice
        .filter(|case| !is_peer(case))
        .unwrap_or_else(|| slice.clone());
    let mut findings = Vec::new();
    let contested = |row: &&AxisRow| row.effect != Effect::Result && own.axes.contains(&row.axis);
    for &AxisRow { axis, noun, .. } in AXES.iter().filter(contested) {
        let noun = if axis == Axis::Design && is_peer(own.first()) {
            "engine"
        } else {
            noun
        };
        // With collisions off a step does other work, so that is no rival to a broad phase.
        let groups = own.split(&[axis]).into_iter();
        let groups = groups.flat_map(|cases| sweep::group(cases, |case| collides(case)));
        let mut contests: Vec<Contest> = groups.filter_map(Contest::among).collect();
        contests.retain(|contest| !contest.others.is_empty());
        let lead = own.lead();
        let leading = contests
            .iter()
            .find(|contest| contest.cases().any(|case| std::ptr::eq(case, lead)));
        let Some(contest) = leading.or(contests.last()) else {
            continue;
        };

        let rest = own.axes_but(&[axis]);
        let mut place = study.place(lead);
        if !rest.is_empty() {
            place += &format!(" at {}", sweep::label(contest.winner, &rest));
        }
        let mut finding = verdict(contest, axis, noun, &place);
        let dearest = contest.others.iter().rfind(|(_, gap)| gap.is_clear());
        let reason = dearest.and_then(|(loser, _)| phases::explain(contest.winner, loser, axis));
        for sentence in reason.into_iter().chain(tally(&contests, axis, &rest)) {
            finding.detail = format!("{} {sentence}", finding.detail).trim().to_owned();
        }
        findings.push(finding);
    }
    findings
}

fn verdict(contest: &Contest, axis: Axis, noun: &str, place: &str) -> Finding {
    let Wording {
        best,
        better,
        as_much,
    } = wording(contest.winner.summary.unit);
    let name = |case: &Case| sweep::label(case, &[axis]);
    let (winner, step) = (name(contest.winner), show_cost(contest.winner));
    let tied: Vec<_> = contest
        .others
        .iter()
        .filter(|(_, gap)| !gap.is_clear())
        .collect();
    let leaders = list(
        [winner.clone()]
            .into_iter()
            .chain(tied.iter().map(|(case, _)| name(case))),
        6,
    );
    let headline = if tied.is_empty() {
        // The values of the other axes say what they are: "2 threads", "warm cache".
        let noun = if matches!(axis, Axis::Design | Axis::Simd) {
            format!(" {noun}")
        } else {
            String::new()
        };
        format!("{winner} is the {best}{noun}{place}: {step} a step.")
    } else if tied.iter().any(|(_, gap)| !gap.is_bounded()) {
        format!(
            "{winner} measured {best}{place}, at {step} a step, but one sample cannot tell that from noise."
        )
    } else if contest.winner.summary.unit == Unit::Instructions {
        format!("{leaders} cost exactly the same{place}: {step} a step.")
    } else if tied.len() == contest.others.len() {
        format!(
            "No {noun} is clearly {better}{place}: {leaders} are within the noise of each other. The best measured {step} a step."
        )
    } else {
        format!(
            "{leaders} are the {best}{place}, within the noise of each other. The best measured {step} a step."
        )
    };
    let gaps = contest
        .others
        .iter()
        .enumerate()
        .map(|(rank, (case, gap))| {
            let (name, ratio, interval) = (name(case), times(gap.0.value), gap.interval());
            match rank {
                0 => format!("{name} takes {ratio} {as_much}{interval}"),
                _ => format!("{name} {ratio}{interval}"),
            }
        });
    Finding::new(
        Tone::Plain,
        headline,
        format!("Against {winner}, {}.", list(gaps, 6)),
    )
}

/// Whether the ranking holds over all the settings of the other axes.
fn tally(contests: &[Contest], axis: Axis, rest: &[Axis]) -> Option<String> {
    let outcome = |contest: &&Contest| {
        contest
            .is_clear()
            .then(|| sweep::label(contest.winner, &[axis]))
    };
    let mut outcomes = sweep::group(contests, outcome);
    outcomes.sort_by_key(|group| (!group[0].is_clear(), usize::MAX - group.len()));
    let settings = contests.len();
    let share = |group: &Vec<&Contest>| {
        let who = outcome(&group[0]).map_or("there is no clear winner".to_owned(), |name| {
            format!("{name} wins")
        });
        let places = group
            .iter()
            .map(|contest| sweep::label(contest.winner, rest));
        match group.len() {
            count if count == settings && !group[0].is_clear() => {
                "none has a clear winner".to_owned()
            }
            count if count == settings => format!("{who} in all of them"),
            count if count > 3 || (count > 2 && rest.len() > 1) => format!("{who} in {count}"),
            _ => format!("{who} at {}", list(places, 3)),
        }
    };
    let shares: Vec<String> = outcomes.iter().map(share).collect();
    (settings > 1).then(|| format!("Of the {settings} settings, {}.", shares.join("; ")))
}

/// For a slice in which nothing was compared.
pub(super) fn lone_cost(study: &Study, slice: &Slice) -> Finding {
    let lead = slice.lead();
    let headline = format!(
        "A step takes {}{}, with {}.",
        show_cost(lead),
        study.place(lead),
        slice.label(lead)
    );
    let detail = match sweep::interval(lead) {
        Some((low, high)) => format!(
            "The 95% interval is {}.",
            sweep::cost_quantity(lead).show_range(low, high)
        ),
        None if lead.summary.samples < 2 => "One sample gives no interval.".to_owned(),
        None => String::new(),
    };
    Finding::new(Tone::Plain, headline, detail)
}
