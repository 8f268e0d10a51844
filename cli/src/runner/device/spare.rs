//! The timed play that is part of observing a case on a chip, kept to serve as one of its samples.

pub struct SpareSample {
    case_id: String,
    costs: Option<Vec<f64>>,
    /// A board's first sample must really be played: how long it takes decides how many follow.
    is_due: bool,
}

impl SpareSample {
    pub fn new(case_id: &str, costs: Vec<f64>, is_the_only_sample: bool) -> Self {
        Self {
            case_id: case_id.to_owned(),
            costs: Some(costs),
            is_due: is_the_only_sample,
        }
    }

    /// The costs, if they answer this request for a sample.
    pub fn take(&mut self, case_id: &str, steps: u32) -> Option<Vec<f64>> {
        let is_due = std::mem::replace(&mut self.is_due, true);
        (self.costs)
            .take_if(|costs| is_due && self.case_id == case_id && costs.len() == steps as usize)
    }
}

#[cfg(test)]
mod tests {
    use super::SpareSample;

    #[test]
    fn a_board_plays_its_first_sample_and_an_emulator_none() {
        let served = |is_exact| {
            let mut spare = SpareSample::new("case", vec![1.0, 2.0], is_exact);
            [(); 3].map(|()| spare.take("case", 2).is_some())
        };
        assert_eq!(served(false), [false, true, false]);
        assert_eq!(served(true), [true, false, false]);
    }
}
