//! One sample of each of several cases, taken in short turns so that a slow second hits them all.

use std::hash::{BuildHasher, RandomState};
use std::time::{Duration, Instant};

use physlab_reports::{Hash, stats};

use super::measure::Measurement;
use super::reference;
use super::turns::{stretch_for, turns};
use crate::base::error::CaseError;
use crate::plan::Case;
use crate::runner::{Runners, Sample};

/// Cases that take turns hold their worlds at once, so they are few, and small enough together.
const MOST_CASES: usize = 16;
const MOST_BYTES: u64 = 512 << 20;
/// With fewer, a step that begins a turn would have no better timing to fall back on.
const FEWEST_SAMPLES: u32 = 3;

/// The places of the cases that take turns with each other, if each gets at most so many samples.
pub fn groups(cases: &[&Case], measurements: &[Measurement], samples: u32) -> Vec<Vec<usize>> {
    let (mut groups, mut open, mut held) = (Vec::new(), Vec::new(), 0);
    for (place, (case, measurement)) in cases.iter().zip(measurements).enumerate() {
        // A paused world's threads spin for a while and then sleep, and both would show in the times.
        if samples < FEWEST_SAMPLES || case.axes.threads > 1 {
            groups.push(vec![place]);
            continue;
        }
        if open.len() == MOST_CASES || held + measurement.bytes() > MOST_BYTES {
            groups.push(std::mem::take(&mut open));
            held = 0;
        }
        open.push(place);
        held += measurement.bytes();
    }
    groups.push(open);
    groups
}

/// A case's sample under way.
struct Player<'a> {
    case: &'a Case,
    measurement: &'a mut Measurement,
    sample: Option<Box<dyn Sample + 'a>>,
    costs: stats::Sample,
    /// For each step, the time of the reference work right after its turn.
    reference: Vec<f64>,
    took: Duration,
}

impl Player<'_> {
    fn take_turn(&mut self, runners: &mut Runners, steps: u32) -> Result<(), CaseError> {
        let (case, start) = (self.case, Instant::now());
        let stretch = self.measurement.step_cost().map_or(1, stretch_for);
        // The world is built right before its first step, which so meets the caches that it would alone.
        let (sample, cold) = match &mut self.sample {
            Some(sample) => (sample, stretch),
            empty => (
                empty.insert(runners.get(&case.axes).begin(case, case.steps(), stretch)?),
                0,
            ),
        };
        self.costs.add_turn(&sample.advance(steps)?, cold as usize);
        self.took += start.elapsed();
        if has_reference(runners, case) {
            let done = self.reference.len() + steps as usize;
            self.reference.resize(done, reference::time());
        }
        Ok(())
    }
}

/// The reference work speaks only for the core that it runs on.
fn has_reference(runners: &mut Runners, case: &Case) -> bool {
    case.axes.threads == 1 && runners.get(&case.axes).plays_here()
}

/// Samples these cases, which all have the same steps and have not stopped. `round` counts from 0.
pub fn play<'a>(
    runners: &mut Runners,
    cases: Vec<(&'a Case, &'a mut Measurement)>,
    round: usize,
    rounds: u32,
) {
    let costs = cases.iter().filter_map(|(_, it)| it.step_cost());
    let (lengths, id) = match (&cases[..], costs.reduce(f64::min)) {
        ([], _) => return,
        ([(case, _), _, ..], Some(fastest)) => (
            turns(fastest, case.steps(), round),
            Some(Hash(RandomState::new().hash_one(round))),
        ),
        ([(case, _)], Some(cost)) if rounds >= FEWEST_SAMPLES && has_reference(runners, case) => {
            (turns(cost, case.steps(), round), None)
        }
        ([(case, _), ..], _) => (vec![case.steps()], None),
    };
    let players = cases.into_iter().map(|(case, measurement)| Player {
        case,
        measurement,
        sample: None,
        costs: stats::Sample::default(),
        reference: Vec::new(),
        took: Duration::ZERO,
    });
    let mut players: Vec<_> = players.collect();
    // Each round starts one case later, so that none is always first.
    let first = round % players.len();
    players.rotate_left(first);
    for steps in lengths {
        players.retain_mut(|player| {
            let played = player.take_turn(runners, steps);
            played
                .map_err(|error| player.measurement.stop_with(error))
                .is_ok()
        });
    }
    for Player {
        measurement,
        costs,
        reference,
        took,
        ..
    } in players
    {
        measurement.add_sample(costs, id);
        measurement.reference.add(reference.into());
        measurement.last_sample_took = took;
    }
}
