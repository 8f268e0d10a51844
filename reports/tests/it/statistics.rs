//! The statistics on seeded samples whose true answers are known.

use fastrand::Rng;
use physlab_reports::compare::is_clear;
use physlab_reports::stats::{self, Estimate};

/// A factor whose median is 1.
type Noise = fn(&mut Rng) -> f64;

fn normal(random: &mut Rng) -> f64 {
    (-2.0 * (1.0 - random.f64()).ln()).sqrt() * (std::f64::consts::TAU * random.f64()).cos()
}

fn mild(random: &mut Rng) -> f64 {
    (0.03 * normal(random)).exp()
}

/// Pareto with no finite variance, and only ever slow, as timings are: one sample in 200 takes twice as long.
fn heavy(random: &mut Rng) -> f64 {
    let delay = |share: f64| 1.0 + 0.03 * share.powf(-1.0 / 1.5);
    delay(1.0 - random.f64()) / delay(0.5)
}

fn draw(count: usize, cost: f64, noise: Noise, random: &mut Rng) -> Vec<f64> {
    (0..count).map(|_| cost * noise(random)).collect()
}

/// The share of seeds for which `trial` is true.
fn share(trials: u64, trial: impl Fn(&mut Rng) -> bool) -> f64 {
    (0..trials)
        .filter(|&seed| trial(&mut Rng::with_seed(seed)))
        .count() as f64
        / trials as f64
}

#[test]
fn quantiles_interpolate_and_ignore_what_is_no_number() {
    assert_eq!(stats::median(&[3.0, f64::NAN, 1.0, 10.0, 2.0]), Some(2.5));
    assert_eq!(stats::quantile(&[0.0, 100.0], 0.99), Some(99.0));
    assert_eq!(stats::median(&[]), None);
    assert_eq!(stats::median_interval(&[7.0]), Some(Estimate::exact(7.0)));
    assert_eq!(
        stats::median_interval(&[7.0; 3]),
        Some(Estimate::exact(7.0))
    );
}

#[test]
fn the_interval_of_a_median_has_the_ranks_of_the_binomial() {
    // For 10 fair coins P(at most 1) = 0.011 and P(at most 2) = 0.055; for 100, 39 and 40 lie either side of 0.025.
    for (count, low, high) in [(10, 2.0, 9.0), (100, 40.0, 61.0)] {
        let values: Vec<f64> = (1..=count).map(f64::from).collect();
        let found = stats::median_interval(&values).unwrap();
        assert_eq!((found.low, found.high), (low, high));
    }
}

#[test]
fn intervals_hold_the_truth_95_times_in_100() {
    // Two standard errors below 0.95, for 1,000 trials.
    const LEAST: f64 = 0.936;
    for noise in [mild, heavy] {
        for count in [3, 5, 10, 30] {
            let median = share(1000, |random| {
                stats::median_interval(&draw(count, 100.0, noise, random))
                    .unwrap()
                    .contains(100.0)
            });
            let ratio = share(1000, |random| {
                let (base, new) = (
                    draw(count, 100.0, noise, random),
                    draw(count, 120.0, noise, random),
                );
                stats::ratio(&base, &new, 0.95).unwrap().contains(1.2)
            });
            assert!(
                median >= LEAST && ratio >= LEAST,
                "{count} samples: {median}, {ratio}"
            );
        }
    }
}

#[test]
fn ten_samples_show_ten_percent_in_spite_of_heavy_tails() {
    let found = share(300, |random| {
        let (base, new) = (
            draw(10, 100.0, heavy, random),
            draw(10, 110.0, heavy, random),
        );
        stats::ratio(&base, &new, 0.95).unwrap().low > 1.0
    });
    assert!(found > 0.85, "{found}");
}

#[test]
fn the_allowance_keeps_many_cases_from_raising_an_alarm() {
    let alarms = |confidence| {
        share(100, |random| {
            (0..50).any(|_| {
                let (base, new) = (draw(10, 1.0, mild, random), draw(10, 1.0, mild, random));
                stats::ratio(&base, &new, confidence).unwrap().low > 1.0
            })
        })
    };
    assert!(alarms(0.95) > 0.4);
    assert!(alarms(stats::confidence_for(50)) <= 0.05);
}

#[test]
fn too_few_samples_bound_nothing() {
    let unbounded = Some(Estimate {
        value: 2.0,
        low: 0.0,
        high: f64::INFINITY,
    });
    assert_eq!(stats::ratio(&[1.0], &[2.0, 2.0], 0.95), unbounded);
    // The evidence of n pairs that all agree is 2^n / (n + 1), which first reaches 20 at n = 8.
    assert_eq!(stats::paired_ratio(&[1.0; 7], &[2.0; 7], 0.95), unbounded);
    assert_eq!(
        stats::paired_ratio(&[1.0; 8], &[2.0; 8], 0.95),
        Some(Estimate::exact(2.0))
    );
}

/// Takes pairs in random order, on a machine whose speed wanders by 30%, until `stop` or 200 pairs.
fn race(ratio: f64, noise: Noise, random: &mut Rng, stop: impl Fn(&Estimate) -> bool) -> Estimate {
    let (mut base, mut new) = (Vec::new(), Vec::new());
    let phase = random.f64() * 7.0;
    loop {
        let speed = |turn: bool| {
            1.0 + 0.3 * (phase + (2 * base.len() + usize::from(turn)) as f64 / 40.0).sin()
        };
        let base_first = random.bool();
        let (base_speed, new_speed) = (speed(!base_first), speed(base_first));
        base.push(base_speed * noise(random));
        new.push(ratio * new_speed * noise(random));
        let found = stats::paired_ratio(&base, &new, 0.95).unwrap();
        if stop(&found) || base.len() == 200 {
            return found;
        }
    }
}

#[test]
fn looking_after_every_pair_does_not_break_the_interval() {
    for noise in [mild, heavy] {
        let misses = share(100, |random| {
            !race(1.0, noise, random, |found| !found.contains(1.0)).contains(1.0)
        });
        assert!(misses <= 0.05, "{misses}");
    }
}

#[test]
fn pairs_tell_ten_percent_from_nothing_through_slow_drift() {
    for noise in [mild, heavy] {
        let slower = |ratio| {
            share(200, |random| {
                let found = race(ratio, noise, random, |found| is_clear(found, 0.05));
                found.low > 1.0 && found.value > 1.05
            })
        };
        assert!(slower(1.0) <= 0.01);
        assert!(slower(1.1) >= 0.99);
    }
}

#[test]
fn a_proportion_s_interval_is_exact_at_the_ends_and_covers_the_truth() {
    // With no hit in n trials, the upper end p is where (1 - p)^n is 2.5%.
    let edge = 1.0 - 0.025f64.powf(1.0 / 20.0);
    let (none, all) = (
        stats::proportion(0, 20).unwrap(),
        stats::proportion(20, 20).unwrap(),
    );
    assert!(
        none.low == 0.0 && (none.high - edge).abs() < 1e-4,
        "{none:?}"
    );
    assert!(
        all.high == 1.0 && (1.0 - all.low - edge).abs() < 1e-4,
        "{all:?}"
    );
    assert_eq!(
        [stats::proportion(0, 0), stats::proportion(3, 2)],
        [None; 2]
    );
    for truth in [0.02, 0.3] {
        let covered = share(500, |random| {
            let hits = (0..100).filter(|_| random.f64() < truth).count();
            stats::proportion(hits as u64, 100).unwrap().contains(truth)
        });
        assert!(covered >= 0.94, "{covered} at {truth}");
    }
}
