//! The samples of one stage of the search. Only those of the same round are ever compared.

use std::collections::BTreeMap;

use physlab_reports::stats::{self, Estimate};

const CONFIDENCE: f64 = 0.95;

/// A candidate's place in the list of them.
pub type Id = usize;

/// For each candidate and round, the mean cost of a step in each scenario.
#[derive(Default)]
pub struct Ledger {
    costs: BTreeMap<Id, BTreeMap<usize, Vec<f64>>>,
    pub rounds: usize,
}

/// The geometric mean, so that a large scenario counts for no more than a small one.
fn overall(costs: &[f64]) -> f64 {
    (costs.iter().map(|cost| cost.ln()).sum::<f64>() / costs.len() as f64).exp()
}

fn median_ratio(bases: &[f64], own: &[f64]) -> Option<f64> {
    stats::median(&Vec::from_iter(
        own.iter().zip(bases).map(|(own, base)| own / base),
    ))
}

/// The interval is stretched to hold the figure that candidates are ranked by.
fn estimate((bases, own): (Vec<f64>, Vec<f64>)) -> Option<Estimate> {
    let value = median_ratio(&bases, &own)?;
    let Estimate { low, high, .. } = stats::fixed_paired_ratio(&bases, &own, CONFIDENCE)?;
    Some(Estimate {
        value,
        low: low.min(value),
        high: high.max(value),
    })
}

impl Ledger {
    pub fn add_round(&mut self, samples: impl Iterator<Item = (Id, Vec<f64>)>) {
        for (id, costs) in samples {
            self.costs.entry(id).or_default().insert(self.rounds, costs);
        }
        self.rounds += 1;
    }

    pub fn ids(&self) -> impl Iterator<Item = Id> {
        self.costs.keys().copied()
    }

    pub fn samples(&self, id: Id) -> usize {
        self.costs.get(&id).map_or(0, BTreeMap::len)
    }

    fn of(&self, id: Id) -> impl Iterator<Item = (&usize, &Vec<f64>)> {
        self.costs.get(&id).into_iter().flatten()
    }

    /// The median cost of a step.
    pub fn cost(&self, id: Id) -> Option<f64> {
        stats::median(&Vec::from_iter(self.of(id).map(|(_, it)| overall(it))))
    }

    fn pairs(&self, id: Id, base: Id, cost: impl Fn(&[f64]) -> f64) -> (Vec<f64>, Vec<f64>) {
        let pair = |(round, own): (&usize, &Vec<f64>)| {
            Some((cost(self.costs.get(&base)?.get(round)?), cost(own)))
        };
        self.of(id).filter_map(pair).unzip()
    }

    /// The median of its ratios to `base`, which is quick enough to sort by. Without any it is infinite.
    pub fn score(&self, id: Id, base: Id) -> f64 {
        let (bases, own) = self.pairs(id, base, overall);
        median_ratio(&bases, &own).unwrap_or(f64::INFINITY)
    }

    /// These candidates, the cheapest first.
    pub fn sorted(&self, ids: impl IntoIterator<Item = Id>, base: Id) -> Vec<Id> {
        let mut scored = Vec::from_iter(ids.into_iter().map(|id| (self.score(id, base), id)));
        scored.sort_by(|a, b| a.0.total_cmp(&b.0));
        scored.into_iter().map(|(_, id)| id).collect()
    }

    /// How many times the cost of `base` it has, with its 95% interval.
    pub fn ratio(&self, id: Id, base: Id) -> Option<Estimate> {
        estimate(self.pairs(id, base, overall))
    }

    /// The same in one of the scenarios.
    pub fn ratio_in(&self, scenario: usize, id: Id, base: Id) -> Option<Estimate> {
        estimate(self.pairs(id, base, |costs| costs[scenario]))
    }
}
