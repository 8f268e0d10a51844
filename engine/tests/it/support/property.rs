//! Property tests with a fixed seed, so that every run tries the same cases.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::ValueTree;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use physlab_engine::Solver;

use super::scene::SOLVERS;

fn runner(cases: u32) -> TestRunner {
    TestRunner::new(Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    })
}

/// Runs `test` on that many values. If it panics, this reports the simplest value on which it does.
#[track_caller]
pub fn check<S: Strategy>(cases: u32, values: S, test: impl Fn(S::Value)) {
    let outcome = runner(cases).run(&values, |value| {
        test(value);
        Ok(())
    });
    if let Err(failure) = outcome {
        panic!("{failure}");
    }
}

/// Some values, for a test of all of them together.
pub fn samples<S: Strategy>(count: u32, values: S) -> impl Iterator<Item = S::Value> {
    let mut runner = runner(count);
    (0..count).map(move |_| values.new_tree(&mut runner).unwrap().current())
}

/// A seed for [`Random`](super::random::Random). A smaller one is no simpler.
pub fn seeds() -> impl Strategy<Value = u64> {
    any::<u64>().no_shrink()
}

pub fn solvers() -> impl Strategy<Value = Solver> {
    select(&SOLVERS)
}
