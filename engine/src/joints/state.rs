//! The numbers of a row that outlive a step.

use super::{Family, Joints, State, field};

impl Joints {
    /// Zeroes every impulse, after a step whose numbers were not all finite.
    pub fn forget_impulses(&mut self) {
        for slot in 0..self.slots.all.len() as u32 {
            if self.is_living(slot) {
                let [.., angle] = self.state(slot);
                self.set_earlier(slot, [0.0; 3]);
                self.set_state(slot, [0.0, 0.0, 0.0, 0.0, 0.0, angle]);
            }
        }
    }

    pub fn state(&self, slot: u32) -> State {
        self.numbers(slot, &field::STATE)
    }

    pub fn set_state(&mut self, slot: u32, state: State) {
        self.set_numbers(slot, &field::STATE, &state);
    }

    /// The numbers of [`field::EARLIER`].
    pub fn earlier(&self, slot: u32) -> [f32; 3] {
        self.numbers(slot, &field::EARLIER)
    }

    pub fn set_earlier(&mut self, slot: u32, earlier: [f32; 3]) {
        self.set_numbers(slot, &field::EARLIER, &earlier);
    }

    /// A plain hinge has only the first two of the fields.
    fn numbers<const N: usize>(&self, slot: u32, fields: &[usize; N]) -> [f32; N] {
        let ((rows, row), is_short) = (
            self.row(slot),
            self.all[slot as usize].class.family == Family::Hinge,
        );
        core::array::from_fn(|index| {
            if is_short && index >= 2 {
                0.0
            } else {
                rows.get(row, fields[index])
            }
        })
    }

    fn set_numbers(&mut self, slot: u32, fields: &[usize], numbers: &[f32]) {
        let is_short = self.all[slot as usize].class.family == Family::Hinge;
        let (rows, row) = self.row_mut(slot);
        for (&field, &number) in fields
            .iter()
            .zip(if is_short { &numbers[..2] } else { numbers })
        {
            rows.set(row, field, number);
        }
    }
}
