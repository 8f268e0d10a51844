//! The search, on a bench whose costs and noise are made up.

use std::collections::HashSet;

use physlab_engine::FieldGroup::{self, Cold, Force, Mass, Pose, Travel, Velocity};
use physlab_engine::{Block, Layout};
use physlab_reports::tuning::Verdict;
use physlab_scenarios::{Overrides, ScenarioFile};

use super::found::{Candidate, Found};
use super::ledger::Id;
use super::search::{Bench, search};
use super::space::{Arrangement, STRUCTS, Space};
use crate::base::error::CaseError;

struct Fake {
    truth: fn(&Candidate) -> f64,
    /// The spread of a sample, and of the luck that a candidate keeps in all of them.
    noise: f64,
    luck: f64,
    /// In plays: the budget, what is spent, what an admission takes, and when the user stops it.
    budget: usize,
    plays: usize,
    admission: usize,
    cancelled_at: usize,
    refuses: fn(&Candidate) -> bool,
    costs: Vec<f64>,
    samples: Vec<usize>,
    random: fastrand::Rng,
}

impl Fake {
    fn new(seed: u64, truth: fn(&Candidate) -> f64) -> Self {
        Self {
            truth,
            noise: 0.05,
            luck: 0.01,
            budget: 600,
            plays: 0,
            admission: 1,
            cancelled_at: usize::MAX,
            refuses: |_| false,
            costs: Vec::new(),
            samples: Vec::new(),
            random: fastrand::Rng::with_seed(seed),
        }
    }

    /// A factor whose logarithm is nearly normal.
    fn factor(&mut self, spread: f64) -> f64 {
        (spread * ((0..12).map(|_| self.random.f64()).sum::<f64>() - 6.0)).exp()
    }

    fn play(&mut self, plays: usize) -> Result<(), CaseError> {
        self.plays += plays;
        if self.plays > self.budget || self.is_cancelled() {
            self.plays = self.plays.min(self.budget);
            return Err(CaseError::Interrupted);
        }
        Ok(())
    }

    fn search(&mut self) -> Found {
        search(&falling(), self).unwrap()
    }
}

impl Bench for Fake {
    fn is_exact(&self) -> bool {
        self.noise == 0.0
    }

    fn spent(&self) -> f64 {
        self.plays as f64 / self.budget as f64
    }

    fn is_cancelled(&self) -> bool {
        self.plays >= self.cancelled_at
    }

    fn admit(&mut self, _: Id, candidate: &Candidate) -> Result<bool, CaseError> {
        self.play(self.admission)?;
        let luck = self.factor(self.luck);
        self.costs.push((self.truth)(candidate) * luck);
        self.samples.push(0);
        Ok(!(self.refuses)(candidate))
    }

    fn round(&mut self, ids: &[Id]) -> Result<Vec<Vec<f64>>, CaseError> {
        // The whole machine's pace changes far more than the layouts differ.
        let pace = self.factor(6.0 * self.noise);
        let sample = |id: &Id| {
            let is_stalled = !self.is_exact() && self.random.u8(..20) == 0;
            if !self.is_exact() {
                self.play(1)?;
            }
            self.samples[*id] += 1;
            let stall = if is_stalled { 2.0 } else { 1.0 };
            Ok(vec![
                self.costs[*id] * pace * stall * self.factor(self.noise),
            ])
        };
        ids.iter().map(sample).collect()
    }

    fn show(&self, _: &str) {}
}

fn falling() -> Space {
    Space::new(|group| ![Travel, Force, Cold].contains(&group), 5000)
}

fn block_of(arrangement: &Arrangement, group: FieldGroup) -> Block {
    arrangement
        .0
        .iter()
        .find(|it| it.groups.contains(&group))
        .unwrap()
        .block
}

/// Two choices that no built-in and no start has are worth a fifth each.
fn planted(candidate: &Candidate) -> f64 {
    let saving = |group, block| match &candidate.arrangement {
        Some(it) if block_of(it, group) == block => 0.8,
        _ => 1.0,
    };
    100.0 * saving(Pose, Block::Bodies(64)) * saving(Mass, Block::Bodies(16))
}

fn written(found: &Found) -> &Candidate {
    &found.candidates[found.written().unwrap()]
}

#[test]
fn a_planted_winner_is_found_and_its_choices_are_weighed() {
    for seed in 0..10 {
        let mut bench = Fake {
            budget: 2000,
            ..Fake::new(seed, planted)
        };
        let found = bench.search();
        assert_eq!(
            (found.verdict, planted(written(&found))),
            (Verdict::Win, 64.0),
            "seed {seed}"
        );
        assert!(bench.plays < bench.budget);

        for (choice, id) in &found.choices {
            let worth = found.worth.ratio(*id, found.written().unwrap()).unwrap();
            let truth = planted(&found.candidates[*id]) / 64.0;
            assert!(
                (worth.value / truth - 1.0).abs() < 0.1,
                "{}: {worth:?}",
                choice.made
            );
        }
        assert!(
            found
                .choices
                .iter()
                .any(|(it, _)| it.made.contains("Pose") && it.made.ends_with("blocks of 64"))
        );
        let dropped_at_once = bench.samples.iter().filter(|it| **it == 1).count();
        assert!(dropped_at_once * 3 > found.candidates.len());
    }
}

#[test]
fn among_equals_at_most_one_search_in_twenty_claims_a_win() {
    // The hardest case: one built-in equals the candidates, and the others are no obstacle.
    let truth = |it: &Candidate| {
        if it.built_in.is_some_and(|it| it != Layout::SOA) {
            2.0
        } else {
            1.0
        }
    };
    for (noise, luck) in [(0.02, 0.005), (0.05, 0.01), (0.3, 0.01)] {
        let verdicts = (0..60).map(|seed| {
            Fake {
                noise,
                luck,
                budget: 300,
                ..Fake::new(seed, truth)
            }
            .search()
        });
        let mut wins = 0;
        for found in verdicts {
            assert!(found.verdict.is_confirmed());
            wins += usize::from(found.verdict == Verdict::Win);
            assert_eq!(
                written(&found).built_in.is_none(),
                found.verdict == Verdict::Win
            );
        }
        assert!(wins <= 3, "{wins} wins of 60 at a noise of {noise}");
    }
}

#[test]
fn a_heap_that_wins_is_named_and_the_next_built_in_is_written() {
    let truth = |it: &Candidate| match it.built_in {
        Some(layout) if layout == Layout::HEAP => 1.0,
        Some(layout) if layout == Layout::AOSOA => 1.5,
        _ => 2.0,
    };
    let found = Fake::new(0, truth).search();
    assert_eq!(found.verdict, Verdict::NoClearWin);
    assert_eq!(
        found.candidates[found.built_ins_in_order()[0]].built_in,
        Some(Layout::HEAP)
    );
    assert_eq!(written(&found).built_in, Some(Layout::AOSOA));
}

#[test]
fn a_budget_of_any_size_gives_an_answer_also_where_each_candidate_needs_a_build() {
    for (noise, admission) in [(0.05, 1), (0.0, 10)] {
        let mut verdicts = Vec::new();
        for budget in (10..400).step_by(7) {
            let mut bench = Fake {
                noise,
                luck: 0.0,
                admission,
                budget,
                ..Fake::new(0, planted)
            };
            let found = bench.search();
            // Once there is room for a search, the stages end by themselves, and the last is not lost.
            assert!(
                budget < 200 || (bench.plays < budget && found.worth.rounds > 0),
                "{budget}"
            );
            assert!(found.written().is_some() || budget < 12);
            verdicts.push(found.verdict);
        }
        assert_eq!(
            (verdicts[0], verdicts[verdicts.len() - 1]),
            (Verdict::TooShort, Verdict::Win)
        );
    }
}

#[test]
fn an_interrupt_leaves_the_best_so_far_unconfirmed() {
    let found = Fake {
        cancelled_at: 280,
        ..Fake::new(0, planted)
    }
    .search();
    assert_eq!(found.verdict, Verdict::Interrupted);
    assert!(planted(written(&found)) < 100.0);
    assert_eq!(
        Fake {
            cancelled_at: 3,
            ..Fake::new(0, planted)
        }
        .search()
        .written(),
        None
    );
}

#[test]
fn a_candidate_that_is_not_admitted_is_never_sampled() {
    let refuses = |it: &Candidate| planted(it) < 100.0 || it.built_in == Some(Layout::HYBRID);
    let mut bench = Fake {
        refuses,
        ..Fake::new(0, planted)
    };
    let found = bench.search();
    assert_eq!(found.verdict, Verdict::NoClearWin);
    let refused = (0..).zip(&found.candidates).filter(|(_, it)| refuses(it));
    let samples = Vec::from_iter(refused.map(|(id, _): (Id, _)| bench.samples[id]));
    assert!(samples.len() > 1 && samples.iter().all(|it| *it == 0));
}

#[test]
fn a_small_space_is_searched_whole_and_each_arrangement_once() {
    let space = Space::new(|group| [Velocity, Pose].contains(&group), 10);
    let mut bench = Fake {
        budget: 100_000,
        ..Fake::new(0, |_| 1.0)
    };
    let found = search(&space, &mut bench).unwrap();
    let raced = found
        .race
        .ids()
        .filter_map(|id| found.candidates[id].arrangement.as_ref());
    let described = Vec::from_iter(raced.map(|it| space.describe(it)));
    // Apart, with three blocks each; together in two orders, as structs or in eights; aos and aosoa.
    assert_eq!(described.len(), 3 * 3 + 2 * 2 + 2);
    assert_eq!(
        described.iter().collect::<HashSet<_>>().len(),
        described.len()
    );
    assert!(bench.plays < bench.budget / 10);
    let soa = space.arrangement_of(&Layout::SOA.declaration().unwrap());
    assert_eq!(block_of(&soa, Cold), STRUCTS);
}

#[test]
fn the_idle_groups_follow_from_what_a_scenario_does() {
    let idle = |world: &str, body: &str, rest: &str| {
        let ball = format!(r#"Body(name: "a", shape: Circle(radius: 1), {body})"#);
        let text = format!("Scenario(steps: 9, world: ({world}), bodies: [{ball}], {rest})");
        let file = ScenarioFile::parse("scene.ron", text.as_bytes()).unwrap();
        Space::of(&[&file.resolve(&Overrides::default()).unwrap().program]).idle
    };
    let off = "broadphase: Off";
    assert_eq!(idle(off, "", ""), [Travel, Force, Cold]);
    assert_eq!(idle("", "", ""), [Force]);
    assert_eq!(idle(off, "gravity_scale: 2", ""), [Travel, Cold]);
    let at = |action| format!("actions: [At(step: 1, action: {action})]");
    assert_eq!(
        idle(off, "", &at(r#"Force(on: "a", force: (1, 0))"#)),
        [Travel, Cold]
    );
    assert_eq!(idle(off, "", &at(r#"Remove("a")"#)), []);
    assert_eq!(idle(off, r#"), Revolute(b: "a", at: (0, 1)"#, ""), [Force]);
}
