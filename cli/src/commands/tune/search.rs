//! Finds the cheapest layout within a budget. It measures nothing itself; `docs/tuning.md` has the method.

use std::collections::{HashMap, HashSet};

use physlab_engine::Layout;
use physlab_reports::tuning::Verdict;

use super::found::{Candidate, FEWEST_ROUNDS, Found};
use super::ledger::Id;
use super::space::{Arrangement, Space};
use crate::base::error::CaseError;

/// With the leaders and the anchor, no more than may take turns with each other.
const NEWCOMERS: usize = 12;
const LEADERS: usize = 2;
const FINALISTS: usize = 8;
/// The most rounds of the opening, of each cut of the final, and of a stage in fresh samples.
const OPENING_ROUNDS: usize = 8;
const FINAL_ROUNDS: usize = 30;
const FRESH_ROUNDS: usize = 200;
/// Among more, the best would mostly be the luckiest.
const MOST_CANDIDATES: usize = 2000;
/// A built-in that surely costs this many times the challenger needs no more samples.
const OUT_OF_REACH: f64 = 1.15;

/// The shares of the budget at which the stages end, and how far ahead a winner must surely be.
pub struct Rules {
    opening: f64,
    heats: f64,
    last_heat: f64,
    confirmation: f64,
    choices: f64,
    pub margin: f64,
}

/// Where a layout's arrays and code happen to lie can be worth several percent in every sample of a process.
const TIMED: Rules = Rules {
    opening: 0.08,
    heats: 0.52,
    last_heat: 0.62,
    confirmation: 0.82,
    choices: 0.96,
    margin: 0.05,
};
/// Counts repeat, so only a new candidate takes time.
const COUNTED: Rules = Rules {
    opening: 0.0,
    heats: 0.75,
    last_heat: 0.0,
    confirmation: 0.0,
    choices: 0.98,
    margin: 0.01,
};

/// What plays candidates. Once the budget is spent, or the user asks to stop, it gives `Interrupted`.
pub trait Bench {
    /// Whether a candidate's cost is known once it is admitted, and the same in every round.
    fn is_exact(&self) -> bool;

    /// The share of the budget that is spent.
    fn spent(&self) -> f64;

    /// Whether the user has asked to stop.
    fn is_cancelled(&self) -> bool;

    /// Plays a new candidate once, and says whether it can run and gives the right bits.
    fn admit(&mut self, id: Id, candidate: &Candidate) -> Result<bool, CaseError>;

    /// One sample of each, taken in turns: the cost of a step in each scenario.
    fn round(&mut self, ids: &[Id]) -> Result<Vec<Vec<f64>>, CaseError>;

    /// Says what is going on.
    fn show(&self, stage: &str);
}

#[derive(Clone, Copy)]
enum Stage {
    Race,
    Confirmation,
    Choices,
}

pub fn rules(is_exact: bool) -> &'static Rules {
    if is_exact { &COUNTED } else { &TIMED }
}

struct Search<'a, B> {
    space: &'a Space,
    bench: &'a mut B,
    rules: &'static Rules,
    random: fastrand::Rng,
    found: Found,
    /// By its description, each arrangement that was tried, with its candidate if that can run.
    tried: HashMap<String, Option<Id>>,
    /// Candidates all of whose neighbours were tried.
    explored: HashSet<Id>,
    /// As shares of the budget: the longest admission, which may have built an image, and a recent sample.
    admission: f64,
    sample: f64,
}

/// The seed is fixed, so that a second search on a chip finds the first one's images in the cache.
pub fn search(space: &Space, bench: &mut impl Bench) -> Result<Found, CaseError> {
    let mut search = Search {
        space,
        rules: rules(bench.is_exact()),
        bench,
        random: fastrand::Rng::with_seed(0),
        found: Found::default(),
        tried: HashMap::new(),
        explored: HashSet::new(),
        admission: 0.0,
        sample: 0.0,
    };
    // A stage that is cut short leaves what it has found, and the next may need no time.
    let cut_short = |played| match played {
        Err(CaseError::Interrupted) => Ok(true),
        played => played.map(|()| false),
    };
    let lacks_built_ins = cut_short(search.admit_built_ins())?;
    cut_short(search.open())?;
    if search.found.race.rounds > 0 && !lacks_built_ins {
        cut_short(search.heats().and_then(|()| search.last_heat()))?;
        search.found.challenger = search.found.challenger.or(search.found.leaders(1).pop());
        cut_short(search.confirm())?;
    }
    search.found.verdict = search.verdict();
    if matches!(search.found.verdict, Verdict::Win | Verdict::NoClearWin) {
        cut_short(search.weigh_choices())?;
    }
    Ok(search.found)
}

impl<B: Bench> Search<'_, B> {
    fn admit(&mut self, candidate: Candidate) -> Result<Option<Id>, CaseError> {
        let (id, start) = (self.found.candidates.len(), self.bench.spent());
        let admitted = self.bench.admit(id, &candidate)?.then_some(id);
        self.admission = self.admission.max(self.bench.spent() - start);
        let described = candidate
            .arrangement
            .as_ref()
            .map(|it| self.space.describe(it));
        self.tried.extend(described.map(|it| (it, admitted)));
        self.found.candidates.push(candidate);
        Ok(admitted)
    }

    /// The candidate with this arrangement, be it a built-in or a new one.
    fn candidate(&mut self, arrangement: Arrangement) -> Result<Option<Id>, CaseError> {
        match self.tried.get(&self.space.describe(&arrangement)) {
            Some(known) => Ok(*known),
            None => self.admit(Candidate {
                built_in: None,
                arrangement: Some(arrangement),
            }),
        }
    }

    fn round(&mut self, stage: Stage, ids: &[Id]) -> Result<(), CaseError> {
        // The order decides whose turn follows whose, and where each world's memory lies.
        let (mut ids, start) = (ids.to_vec(), self.bench.spent());
        ids.sort_unstable();
        ids.dedup();
        self.random.shuffle(&mut ids);
        let costs = self.bench.round(&ids)?;
        self.sample = (self.bench.spent() - start) / ids.len() as f64;
        let ledger = match stage {
            Stage::Race => &mut self.found.race,
            Stage::Confirmation => &mut self.found.confirmation,
            Stage::Choices => &mut self.found.worth,
        };
        ledger.add_round(ids.into_iter().zip(costs));
        Ok(())
    }

    fn can_afford(&self, samples: usize, end: f64) -> bool {
        self.bench.spent() + samples as f64 * self.sample <= end
    }

    /// Plays so many rounds, or as many as there is time for until `end`.
    fn rounds(
        &mut self,
        stage: Stage,
        ids: &[Id],
        [fewest, most]: [usize; 2],
        end: f64,
    ) -> Result<(), CaseError> {
        for round in 0..most {
            if round >= fewest && !self.can_afford(ids.len(), end) {
                break;
            }
            self.round(stage, ids)?;
        }
        Ok(())
    }

    fn admit_built_ins(&mut self) -> Result<(), CaseError> {
        self.bench.show("the built-ins");
        // The likeliest to win come first, in case the budget does not reach to all.
        let mut layouts = Layout::ALL;
        layouts.sort_by_key(|it| (*it != Layout::HYBRID, it.declaration().is_none()));
        for layout in layouts {
            let arrangement = layout
                .declaration()
                .map(|it| self.space.arrangement_of(&it));
            let admitted = self.admit(Candidate {
                built_in: Some(layout),
                arrangement,
            })?;
            self.found.built_ins.extend(admitted);
        }
        Ok(())
    }

    fn open(&mut self) -> Result<(), CaseError> {
        let ids = self.found.built_ins.clone();
        let Some(&first) = ids.first() else {
            return Ok(());
        };
        let fewest = if self.bench.is_exact() {
            FEWEST_ROUNDS
        } else {
            1
        };
        let played = self.rounds(
            Stage::Race,
            &ids,
            [fewest, OPENING_ROUNDS],
            self.rules.opening,
        );
        self.found.anchor = self.found.race.sorted(ids, first)[0];
        played
    }

    /// Untried arrangements: the starts, and then the neighbours of the best that have any left.
    fn propose(&mut self, count: usize) -> Vec<Arrangement> {
        let (mut proposed, mut parents) = (Vec::new(), self.found.ranking().into_iter());
        let mut pool = self.space.starts();
        let mut parent = None;
        loop {
            pool.retain(|it| !self.tried.contains_key(&self.space.describe(it)));
            self.explored.extend(parent.filter(|_| pool.is_empty()));
            // Half from each parent, since the best so far may be a dead end.
            let enough = count.min(proposed.len() + NEWCOMERS / 2);
            for arrangement in pool {
                if proposed.len() < enough && !proposed.contains(&arrangement) {
                    proposed.push(arrangement);
                }
            }
            parent = parents.find(|id| !self.explored.contains(id));
            let Some(id) = parent.filter(|_| proposed.len() < count) else {
                return proposed;
            };
            let arrangement = self.found.candidates[id].arrangement.as_ref();
            pool = arrangement.map_or(Vec::new(), |it| self.space.neighbours(it));
            self.random.shuffle(&mut pool);
        }
    }

    /// Each heat halves its newcomers twice, and the leaders so far run beside them.
    fn heats(&mut self) -> Result<(), CaseError> {
        while self.found.candidates.len() < MOST_CANDIDATES {
            let (anchor, leaders) = (self.found.anchor, self.found.leaders(LEADERS));
            let veterans = (FEWEST_ROUNDS * (leaders.len() + 1)) as f64 * self.sample;
            let left = self.rules.heats - self.bench.spent() - veterans;
            let affordable = (left / (self.admission + 2.0 * self.sample)) as usize;
            let most = if self.bench.is_exact() { 1 } else { NEWCOMERS };
            let proposed = self.propose(affordable.min(most));
            if proposed.is_empty() {
                break;
            }
            let best = leaders.first().map(|id| self.found.race.score(*id, anchor));
            let best = best.map_or(String::new(), |it| {
                format!(", the best at {it:.2}× the best built-in")
            });
            self.bench
                .show(&format!("{} candidates{best}", self.found.candidates.len()));
            let mut field = Vec::new();
            for arrangement in proposed {
                field.extend(self.candidate(arrangement)?);
            }
            for round in 0..FEWEST_ROUNDS {
                self.round(Stage::Race, &[&field[..], &leaders, &[anchor]].concat())?;
                if round < 2 {
                    field = self.better_half(field);
                }
            }
        }
        Ok(())
    }

    fn better_half(&self, field: Vec<Id>) -> Vec<Id> {
        let mut field = self.found.ranked(field);
        field.truncate(field.len().div_ceil(2));
        field
    }

    /// Halves the best of all the heats, with an equal share of the time for each cut.
    fn last_heat(&mut self) -> Result<(), CaseError> {
        self.bench.show("the best of the candidates");
        let mut field = self.found.leaders(FINALISTS);
        while field.len() > 1 {
            let (now, cuts) = (self.bench.spent(), field.len().next_power_of_two().ilog2());
            let end = now + (self.rules.last_heat - now) / f64::from(cuts);
            let ids = [&field[..], &[self.found.anchor]].concat();
            self.rounds(Stage::Race, &ids, [0, FINAL_ROUNDS], end)?;
            field = self.better_half(field);
        }
        self.found.challenger = field.pop();
        Ok(())
    }

    /// Only the clock ends it: to stop when the answer looks good would spoil the intervals.
    fn confirm(&mut self) -> Result<(), CaseError> {
        let Some(challenger) = self.found.challenger else {
            return Ok(());
        };
        self.bench.show("confirming the best");
        let end = self.rules.confirmation;
        let mut ids = [&self.found.built_ins[..], &[challenger]].concat();
        self.rounds(
            Stage::Confirmation,
            &ids,
            [FEWEST_ROUNDS, 2 * FEWEST_ROUNDS],
            end,
        )?;
        let (best, ledger) = (self.found.built_ins_in_order()[0], &self.found.confirmation);
        let is_beaten = |id| {
            ledger
                .ratio(id, challenger)
                .is_some_and(|it| it.low > OUT_OF_REACH)
        };
        ids.retain(|id| *id == best || !is_beaten(*id));
        self.rounds(Stage::Confirmation, &ids, [0, FRESH_ROUNDS], end)
    }

    /// A win needs every one of its tests, so it is no likelier to be false than any one of them: 1 in 40.
    fn verdict(&self) -> Verdict {
        let Found {
            built_ins,
            confirmation,
            ..
        } = &self.found;
        let is_beaten = |id: &Id| {
            let ratio = self
                .found
                .challenger
                .and_then(|base| confirmation.ratio(*id, base));
            ratio.is_some_and(|it| it.low > 1.0 + self.rules.margin)
        };
        if self.bench.is_cancelled() {
            Verdict::Interrupted
        } else if confirmation.rounds < FEWEST_ROUNDS {
            Verdict::TooShort
        } else if built_ins.iter().all(is_beaten) {
            Verdict::Win
        } else {
            Verdict::NoClearWin
        }
    }

    /// Plays the written layout beside those that lack one of its choices.
    fn weigh_choices(&mut self) -> Result<(), CaseError> {
        let Some(written) = self.found.written() else {
            return Ok(());
        };
        self.bench.show("what each choice is worth");
        let arrangement = self.found.candidates[written].arrangement.as_ref();
        let choices = arrangement.map_or(Vec::new(), |it| self.space.choices(it));
        let (mut ids, end) = (vec![written], self.rules.choices);
        for choice in choices {
            let is_new = !self.tried.contains_key(&self.space.describe(&choice.other));
            let admission = if is_new { self.admission } else { 0.0 };
            if !self.can_afford(2 * (ids.len() + 1), end - admission) {
                continue;
            }
            match self.candidate(choice.other.clone()) {
                Ok(Some(id)) => {
                    ids.push(id);
                    self.found.choices.push((choice, id));
                }
                Ok(None) => {}
                Err(CaseError::Interrupted) => break,
                Err(error) => return Err(error),
            }
        }
        if self.found.choices.is_empty() {
            return Ok(());
        }
        self.rounds(Stage::Choices, &ids, [2, FRESH_ROUNDS / 2], end)
    }
}
