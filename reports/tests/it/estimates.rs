//! The estimate that is made step by step, on a simulated machine whose true costs are known.

use physlab_reports::compare::{Options, Verdict, compare};
use physlab_reports::stats::{Sample, Timings};
use physlab_reports::{Case, Change, Hash, Sampling};

use crate::samples::{assert_says, case, run};

const STEPS: usize = 400;
const TURN: usize = 40;

/// Takes the core away for 8 ms after each 4 ms, and is 1.6 times as slow in spells of about 0.2 s.
struct Machine {
    random: fastrand::Rng,
    has_spells: bool,
    is_slow: bool,
}

impl Machine {
    fn new(seed: u64, has_spells: bool) -> Self {
        Self {
            random: fastrand::Rng::with_seed(seed),
            has_spells,
            is_slow: false,
        }
    }

    fn time(&mut self, cost: f64) -> f64 {
        self.is_slow ^= self.has_spells && self.random.f64() < cost / 70e6;
        let cost = cost * if self.is_slow { 1.6 } else { 1.0 } * (0.99 + 0.02 * self.random.f64());
        cost + if self.random.f64() < cost / 4e6 {
            8e6
        } else {
            0.0
        }
    }

    /// Plays two cases in turns. The first step of a turn takes half as long again.
    fn play(&mut self, costs: [&dyn Fn(usize) -> f64; 2], samples: usize) -> [Case; 2] {
        let mut timings: [Timings; 2] = Default::default();
        for number in 0..samples {
            let (mut samples, mut done): ([Sample; 2], _) = Default::default();
            for end in (1 + 7 * number % TURN..STEPS).step_by(TURN).chain([STEPS]) {
                for (sample, cost) in samples.iter_mut().zip(costs) {
                    let mut turn: Vec<_> = (done..end).map(|step| self.time(cost(step))).collect();
                    turn[0] *= if done > 0 { 1.5 } else { 1.0 };
                    sample.add_turn(&turn, (done > 0).into());
                }
                done = end;
            }
            timings
                .iter_mut()
                .zip(samples)
                .for_each(|(all, sample)| all.add(sample));
        }
        timings.map(|timings| {
            let mut case = case("a", 1.0);
            case.set_timings(&timings);
            case.samples
                .iter_mut()
                .for_each(|row| row.round = Some(Hash(row.sample)));
            case
        })
    }
}

/// From 30 to 70 µs, with a mean of 50.
fn rising(step: usize) -> f64 {
    30e3 + 40e3 * step as f64 / (STEPS - 1) as f64
}

fn change([base, new]: &[Case; 2], sampling: Sampling) -> Change {
    Change::between(base, new, sampling, 0.95).unwrap()
}

#[test]
fn pre_emptions_that_triple_the_samples_leave_the_estimate_alone() {
    for seed in 0..20 {
        let [case, _] = Machine::new(seed, false).play([&rising, &rising], 10);
        assert!(case.sample_means().iter().sum::<f64>() / 10.0 > 100e3);
        assert!((case.summary.step_median.unwrap() / 50e3 - 1.0).abs() < 0.01);
        assert!(
            case.steady_means()
                .iter()
                .all(|mean| (mean / 50e3 - 1.0).abs() < 0.01)
        );
    }
}

#[test]
fn slow_spells_hit_both_sides_of_a_ratio() {
    let changes = (0..100).map(|seed| {
        let cases = Machine::new(seed, true).play([&rising, &|step| 1.2 * rising(step)], 10);
        change(&cases, Sampling::InOneRun).ratio
    });
    let ratios: Vec<_> = changes.collect();
    assert!(
        ratios
            .iter()
            .filter(|it| (it.value / 1.2 - 1.0).abs() < 0.05)
            .count()
            >= 95
    );
    assert!(
        ratios
            .iter()
            .filter(|it| it.contains(1.2) && it.low > 1.0)
            .count()
            >= 95
    );
}

#[test]
fn equal_builds_are_seldom_told_apart_and_one_dear_step_in_a_hundred_is_caught() {
    let dear = |step| if step % 100 == 50 { 20.0 * 50e3 } else { 50e3 };
    let mut alarms = 0;
    for seed in 0..20 {
        let mut machine = Machine::new(seed, true);
        let same = change(&machine.play([&rising, &rising], 20), Sampling::UntilClear);
        alarms += u32::from(!same.ratio.contains(1.0));
        let slower = change(&machine.play([&|_| 50e3, &dear], 20), Sampling::UntilClear).ratio;
        assert!(
            slower.low > 1.05 && (slower.value - 1.19).abs() < 0.06,
            "{slower:?}"
        );
    }
    assert!(alarms <= 1);
}

#[test]
fn a_step_that_began_a_turn_counts_only_where_it_has_no_other_timing() {
    let mut timings = Timings::default();
    for (first, second) in [(&[10.0][..], &[1.0, 30.0][..]), (&[10.0, 20.0], &[99.0])] {
        let mut sample = Sample::from(first.to_vec());
        sample.add_turn(second, 1);
        sample.add_turn(&[40.0], 1);
        timings.add(sample);
    }
    assert_eq!(timings.steps(), [10.0, 20.0, 30.0, 40.0]);
    assert_eq!(timings.worst(), 30.0);
}

#[test]
fn a_run_with_the_older_estimate_is_compared_by_plain_means_on_both_sides() {
    let [new, _] = Machine::new(1, false).play([&rising, &rising], 10);
    let mut old = new.clone();
    old.set_samples(&new.sample_means());
    assert!(old.summary.step_median.unwrap() > 2.0 * new.summary.step_median.unwrap());
    let comparison = compare(&run(vec![old]), &run(vec![new]), &Options::default()).unwrap();
    assert_eq!(comparison.cases[0].cost.unwrap().ratio.value, 1.0);
    assert_says(&comparison.warnings[0], "plain means");
}

#[test]
fn unchanged_is_said_only_of_an_interval_that_holds_zero_and_with_what_it_could_hide() {
    let judge = |factor: f64| {
        let [base, new] = [1.0, factor].map(|factor| {
            let mut case = case("a", 1.0);
            case.set_samples(&[995.0, 998.0, 1000.0, 1002.0, 1005.0].map(|it| it * factor));
            run(vec![case])
        });
        compare(&base, &new, &Options::default()).unwrap()
    };
    for factor in [0.97, 1.034] {
        assert_eq!(judge(factor).cases[0].verdict, Verdict::WithinThreshold);
    }
    assert_eq!(judge(1.001).cases[0].verdict, Verdict::Unchanged);
    // Student's 2.306 for 8 degrees of freedom, times 0.381% × √(2/5).
    assert_says(&judge(1.0).headline(), "a change of more than 0.55");
}
