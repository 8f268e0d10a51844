//! Takes out of a sample the time that the machine gave to somebody else.
//!
//! A step is the same work in every sample of a build. If it once takes far longer than it has been
//! seen to, the process was set aside, and one such stall can outweigh a whole sample. A step that
//! is dear in every sample keeps its cost.

/// How many times its best cost a step may count for. A machine's moods stay below this.
const MOST: f64 = 2.0;

/// The best cost of each step so far, in one build.
#[derive(Default)]
pub struct Stalls(Vec<f64>);

impl Stalls {
    pub fn remove_from(&mut self, costs: &mut [f64]) {
        self.0.resize(costs.len(), f64::INFINITY);
        for (cost, best) in costs.iter_mut().zip(&mut self.0) {
            // A step too short for the clock says nothing of what it may cost.
            if *cost > 0.0 {
                *best = best.min(*cost);
            }
            *cost = cost.min(MOST * *best);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Stalls;

    #[test]
    fn a_stall_is_cut_but_a_step_that_is_always_dear_is_not() {
        let mut stalls = Stalls::default();
        let mut samples = [[10.0, 900.0, 0.0], [5000.0, 950.0, 3.0], [13.0, 900.0, 4.0]];
        samples
            .iter_mut()
            .for_each(|costs| stalls.remove_from(costs));
        assert_eq!(
            samples,
            [[10.0, 900.0, 0.0], [20.0, 950.0, 3.0], [13.0, 900.0, 4.0]]
        );
    }
}
