//! Which layout, or width, or thread count won, and whether it really did.

use super::gap::{Gap, REMEDY, Standing, Wording, wording};
use super::{Finding, Tone, why};
use crate::run::Case;
use crate::study::Study;
use crate::study::axes::{AXES, AxisRow, Effect};
use crate::study::sweep::{self, Axis, Slice, collides, is_peer, show_cost};
use crate::table::Unit;
use crate::words::{list, times};

/// How many of the cheapest cases each other case is tested against.
const MOST_RIVALS: usize = 12;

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

    /// A case is clearly behind if any other beats it, though the winner be too noisy to.
    pub fn standing_of(&self, case: &Case, gap: Gap) -> Standing {
        let pairs = self.others.len() * (self.others.len() + 1) / 2;
        let cheaper = self.others.iter().map(|(other, _)| *other);
        let mut rivals = cheaper
            .take_while(|other| !std::ptr::eq(*other, case))
            .take(MOST_RIVALS);
        if gap.is_clear() || rivals.any(|rival| Gap::between(rival, case, pairs).is_clear()) {
            return Standing::Clear;
        }
        gap.standing()
    }

    /// The cases other than the winner that stand so, cheapest first.
    pub fn those(&self, standing: Standing) -> Vec<&'a Case> {
        let others = self.others.iter();
        others
            .filter(|(case, gap)| self.standing_of(case, *gap) == standing)
            .map(|(case, _)| *case)
            .collect()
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
        let others = contest
            .others
            .iter()
            .map(|(case, gap)| (*case, gap.is_clear()));
        let reasons = why::of_contest(study, contest.winner, &others.collect::<Vec<_>>(), axis);
        for sentence in reasons.into_iter().chain(tally(&contests, axis, &rest)) {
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
    let [tied, unplaced] = [Standing::Tied, Standing::TooNoisy].map(|it| contest.those(it));
    let names = |cases: &[&Case]| list(cases.iter().map(|case| name(case)), 6);
    let leaders = names(&[&[contest.winner], &tied[..]].concat());
    let none_behind = tied.len() + unplaced.len() == contest.others.len();
    let headline = if contest.others.iter().all(|(_, gap)| !gap.is_bounded()) {
        format!(
            "{winner} measured {best}{place}, at {step} a step, but one sample cannot tell that from noise."
        )
    } else if !unplaced.is_empty() {
        let are = if unplaced.len() == 1 { "is" } else { "are" };
        let doubt = format!(
            "{} {are} too noisy to place against {winner}",
            names(&unplaced)
        );
        if none_behind {
            format!("No {noun} is clearly {better}{place}: {doubt}, which measured {step} a step.")
        } else {
            format!("{winner} measured {best}{place}, at {step} a step, but {doubt}.")
        }
    } else if tied.is_empty() {
        // The values of the other axes say what they are: "2 threads", "warm cache".
        let noun = if matches!(axis, Axis::Design | Axis::Simd) {
            format!(" {noun}")
        } else {
            String::new()
        };
        format!("{winner} is the {best}{noun}{place}: {step} a step.")
    } else if contest.winner.summary.unit == Unit::Instructions {
        format!("{leaders} cost the same{place}: {step} a step.")
    } else if none_behind {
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
    let remedy = if unplaced.is_empty() { "" } else { REMEDY };
    let detail = format!("Against {winner}, {}. {remedy}", list(gaps, 6));
    Finding::new(Tone::Plain, headline, detail)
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
