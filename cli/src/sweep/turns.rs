//! How a sample is cut up: into stretches for the clock, and into turns with other cases.

/// The least that is timed as one, in nanoseconds: about a hundred readings of the clock.
const STRETCH: f64 = 2e3;
/// Bounds how many steps share the cost of a dear one among them.
const LONGEST_STRETCH: u32 = 64;
/// How long the fastest case plays before the next has its turn, in nanoseconds: far shorter than
/// the moods of a shared machine, and far longer than it takes to refill the caches.
const TURN: f64 = 2e6;
/// The first stretch of a turn is not used, so this leaves each step three timings in four.
const SHORTEST_TURN: u32 = 4;
/// Its multiples are spread evenly however few they are.
const GOLDEN_RATIO: f64 = 0.618_033_988_749_895;

/// How many steps of this mean cost are timed as one. A power of two, so that it divides any longer stretch.
pub fn stretch_for(step_cost: f64) -> u32 {
    1 << ((STRETCH / step_cost) as u32)
        .clamp(1, LONGEST_STRETCH)
        .ilog2()
}

/// The steps in each turn of the sample of this number, from 0, if the fastest case has this mean cost.
///
/// The turns begin at other steps in each sample, so every step is also timed in the middle of one.
pub fn turns(step_cost: f64, steps: u32, sample: usize) -> Vec<u32> {
    let stretch = stretch_for(step_cost);
    let stretches = (TURN / (step_cost * f64::from(stretch))) as u32;
    let stretches = stretches.min(steps.div_ceil(stretch)).max(SHORTEST_TURN);
    let offset = ((sample as f64 * GOLDEN_RATIO).fract() * f64::from(stretches)) as u32;
    let ends = ((stretches - offset) * stretch..steps).step_by((stretches * stretch) as usize);
    let mut done = 0;
    ends.chain([steps])
        .map(|end| end - std::mem::replace(&mut done, end))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_short_steps_are_timed_in_stretches() {
        assert_eq!(
            [0.0, 20.0, 300.0, 1001.0, 1e9].map(stretch_for),
            [64, 64, 4, 1, 1]
        );
    }

    #[test]
    fn turns_cover_the_case_in_whole_stretches_and_no_step_begins_one_in_most_samples() {
        for cost in [0.0, 20.0, 300.0, 25e3, 450e3, 1e9] {
            for steps in [1, 2, 5, 63, 600, 100_000] {
                let mut resumed = vec![0; steps as usize];
                for sample in 0..10 {
                    let mut done = 0;
                    for turn in turns(cost, steps, sample) {
                        assert!(turn > 0 && done % stretch_for(cost) == 0);
                        resumed[done as usize] += usize::from(done > 0);
                        done += turn;
                    }
                    assert_eq!(done, steps);
                    assert!(resumed.iter().all(|times| *times <= (sample + 2) / 2));
                }
                assert!(resumed.iter().all(|times| *times <= 3));
            }
        }
    }
}
