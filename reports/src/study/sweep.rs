//! Cuts a sweep into slices small enough to draw.

use std::collections::BTreeSet;
use std::hash::Hash;

use indexmap::IndexMap;

use super::axes::{AXES, Effect, varying_params};
pub(crate) use super::axes::{Axis, collides, design, is_on_device, is_peer, param};
use crate::plots::palette::{self, Pen};
use crate::run::Case;
use crate::table::Unit;
use crate::words::Quantity;

/// Cases with the same outcome ended in the same bits, and so have the same curves and replay.
pub(crate) fn outcome(case: &Case) -> impl Eq + Hash {
    (case.summary.problem(), case.summary.hash)
}

pub(crate) fn pen(case: &Case) -> Pen {
    palette::of_design(&design(case))
}

/// `physlab (soa)`, or a peer's name.
pub(crate) fn engine_and_design(case: &Case) -> String {
    match is_peer(case) || case.summary.layout.is_empty() {
        true => design(case),
        false => format!("physlab ({})", design(case)),
    }
}

pub(crate) fn passes(case: &Case) -> bool {
    case.checks.iter().all(|check| check.passed)
}

/// The median cost of a step, if the case ran and the figure makes sense.
pub(crate) fn cost(case: &Case) -> Option<f64> {
    let summary = &case.summary;
    summary
        .step_median
        .filter(|cost| summary.status.ran() && cost.is_normal() && *cost > 0.0)
}

/// The cost's 95% interval, if it has one.
pub(crate) fn interval(case: &Case) -> Option<(f64, f64)> {
    let ends = case.summary.step_low.zip(case.summary.step_high);
    ends.filter(|(low, high)| low.is_finite() && high.is_finite() && low < high)
}

pub(crate) fn cost_quantity(case: &Case) -> Quantity {
    Quantity::Cost(case.summary.unit)
}

/// The cost of a step with its unit.
pub(crate) fn show_cost(case: &Case) -> String {
    cost_quantity(case).show_or_dash(cost(case))
}

/// Groups in order of their first member.
pub(crate) fn group<T, K: Eq + Hash>(
    items: impl IntoIterator<Item = T>,
    key: impl Fn(&T) -> K,
) -> Vec<Vec<T>> {
    let mut groups: IndexMap<K, Vec<T>> = IndexMap::new();
    for item in items {
        groups.entry(key(&item)).or_default().push(item);
    }
    groups.into_values().collect()
}

/// The case's values on these axes, as in `soa · avx2`.
pub(crate) fn label(case: &Case, axes: &[Axis]) -> String {
    let values: Vec<String> = axes.iter().filter_map(|axis| axis.value(case)).collect();
    if values.is_empty() {
        design(case)
    } else {
        values.join(" · ")
    }
}

/// Some cases of one scenario; never none.
#[derive(Clone, Debug)]
pub(crate) struct Slice<'a> {
    cases: Vec<&'a Case>,
    /// The axes on which they differ.
    pub axes: Vec<Axis<'a>>,
    has_peers: bool,
}

impl<'a> Slice<'a> {
    pub fn new(cases: Vec<&'a Case>) -> Option<Self> {
        let varies = |axis: &Axis| {
            let mut values = cases.iter().filter_map(|case| axis.value(case));
            values
                .next()
                .is_some_and(|first| values.any(|value| value != first))
        };
        let listed = AXES.iter().map(|row| row.axis).filter(varies);
        let params = varying_params(&cases).into_iter().map(Axis::Param);
        let axes = listed.chain(params).collect();
        let has_peers = cases.iter().any(|case| is_peer(case));
        (!cases.is_empty()).then_some(Self {
            cases,
            axes,
            has_peers,
        })
    }

    /// The timed cases of a scenario, split so that costs are only ever set beside costs from the
    /// same target and machine.
    pub fn by_target(cases: &[&'a Case]) -> Vec<Self> {
        let timed = cases.iter().copied().filter(|case| cost(case).is_some());
        let place = |case: &&'a Case| {
            let machine = case
                .machine
                .as_ref()
                .filter(|_| case.summary.unit == Unit::Ns);
            (
                &case.summary.target,
                case.summary.unit.name(),
                machine.map(ToString::to_string),
            )
        };
        group(timed, place)
            .into_iter()
            .filter_map(Self::new)
            .collect()
    }

    pub fn cases(&self) -> impl ExactSizeIterator<Item = &'a Case> + Clone + use<'a, '_> {
        self.cases.iter().copied()
    }

    pub fn len(&self) -> usize {
        self.cases.len()
    }

    pub fn first(&self) -> &'a Case {
        self.cases[0]
    }

    pub fn unit(&self) -> Unit {
        self.first().summary.unit
    }

    pub fn label(&self, case: &Case) -> String {
        self.label_on(case, &self.axes)
    }

    /// As [`label`], but beside a peer a layout is also called by its engine.
    pub fn label_on(&self, case: &Case, axes: &[Axis]) -> String {
        let label = label(case, axes);
        match self.has_peers && (axes.is_empty() || axes.contains(&Axis::Design)) {
            true => label.replacen(&design(case), &engine_and_design(case), 1),
            false => label,
        }
    }

    pub fn filter(&self, keep: impl Fn(&Case) -> bool) -> Option<Self> {
        Self::new(self.cases().filter(|case| keep(case)).collect())
    }

    pub fn axes_but(&self, left_out: &[Axis]) -> Vec<Axis<'a>> {
        self.axes
            .iter()
            .copied()
            .filter(|axis| !left_out.contains(axis))
            .collect()
    }

    pub fn params(&self) -> Vec<&'a str> {
        let name = |axis: &Axis<'a>| {
            if let Axis::Param(name) = *axis {
                Some(name)
            } else {
                None
            }
        };
        self.axes.iter().filter_map(name).collect()
    }

    /// Groups of cases that differ on nothing but the `free` axes.
    pub fn split(&self, free: &[Axis]) -> Vec<Vec<&'a Case>> {
        let fixed = self.axes_but(free);
        group(self.cases(), |case| {
            fixed
                .iter()
                .map(|axis| axis.value(case))
                .collect::<Vec<_>>()
        })
    }

    /// The case that stands for the slice: the largest scene, under the first conditions asked
    /// for in which its checks pass, in the fastest way that physlab has of computing it.
    pub fn lead(&self) -> &'a Case {
        let size = |case: &&Case| (!is_peer(case), collides(case), case.summary.bodies);
        let largest = self
            .cases
            .iter()
            .copied()
            .rev()
            .max_by_key(|case| (size(case), passes(case)))
            .unwrap_or(self.first());
        let mut conditions = self.axes.clone();
        conditions.retain(|axis| axis.effect() != Effect::Method);
        let alike = self.cases().filter(|case| {
            size(case) == size(&largest)
                && conditions.iter().all(|axis| axis.matches(case, largest))
        });
        cheapest(alike).unwrap_or(largest)
    }

    /// The cases that match the lead on these axes, none of which varies any more.
    pub fn hold(&self, axes: &[Axis]) -> Self {
        let (lead, mut cases) = (self.lead(), self.cases.clone());
        for axis in axes {
            // Where the lead has no value, any one will do.
            let held = axis
                .value(lead)
                .or_else(|| cases.iter().find_map(|case| axis.value(case)));
            cases.retain(|case| axis.value(case).is_none_or(|value| Some(value) == held));
        }
        Self::new(cases).expect("the lead matches itself")
    }

    /// Holds the least telling axes at the lead's values until, the `free` axes aside, at most
    /// `limit` settings are left. The last axis is sampled evenly instead.
    pub fn narrow(&self, limit: usize, free: &[Axis]) -> Self {
        let mut slice = self.clone();
        loop {
            let (groups, axes) = (slice.split(free), slice.axes_but(free));
            if groups.len() <= limit {
                return slice;
            }
            let Some(&least) = axes.last().filter(|_| axes.len() > 1) else {
                return Self::new(spread(groups, limit).concat()).unwrap_or(slice);
            };
            slice = slice.hold(&[least]);
        }
    }

    /// At most `limit` cases to set side by side, all of one scene if anything else varies.
    pub fn focus(&self, limit: usize) -> Self {
        let params: Vec<Axis> = self.params().into_iter().map(Axis::Param).collect();
        let one_scene = params.len() < self.axes.len();
        let mut focus = self
            .hold(if one_scene { &params } else { &[] })
            .narrow(limit, &[]);
        if focus.len() > limit {
            focus.cases = spread(focus.cases, limit);
        }
        focus
    }

    /// What this part has in common that `whole` does not, as in `count=1,000 · avx2`.
    pub fn setting_in(&self, whole: &Slice) -> String {
        let held = whole.axes_but(&self.axes).into_iter();
        let values: Vec<String> = held
            .filter_map(|axis| self.cases().find_map(|case| axis.value(case)))
            .collect();
        values.join(" · ")
    }

    /// A sentence for a caption, if this part is not all of `whole`.
    pub fn caveat_in(&self, whole: &Slice) -> String {
        match self.setting_in(whole) {
            _ if self.len() == whole.len() => String::new(),
            setting if setting.is_empty() => {
                format!("Shows {} of the {} cases. ", self.len(), whole.len())
            }
            setting => format!("At {setting}. "),
        }
    }
}

/// The cheapest of the cases that have a cost.
pub(crate) fn cheapest<'a>(cases: impl IntoIterator<Item = &'a Case>) -> Option<&'a Case> {
    ranked(cases).first().copied()
}

/// The cases that have a cost, cheapest first.
pub(crate) fn ranked<'a>(cases: impl IntoIterator<Item = &'a Case>) -> Vec<&'a Case> {
    let mut costs: Vec<_> = cases
        .into_iter()
        .filter_map(|case| Some((cost(case)?, case)))
        .collect();
    costs.sort_by(|a, b| a.0.total_cmp(&b.0));
    costs.into_iter().map(|(_, case)| case).collect()
}

/// At most `limit` of the items, evenly spaced, with the first and the last.
pub(crate) fn spread<T>(items: Vec<T>, limit: usize) -> Vec<T> {
    let last = items.len().saturating_sub(1);
    let kept: BTreeSet<usize> = (0..limit)
        .map(|place| place * last / (limit - 1).max(1))
        .collect();
    (0..)
        .zip(items)
        .filter(|(index, _)| kept.contains(index))
        .map(|(_, item)| item)
        .collect()
}
