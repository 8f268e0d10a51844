//! The numbers of a row that outlive a step, and the joints that they break.

use super::{BrokenJoint, Family, JointHandle, JointState, Joints, State, field};
use crate::base::sort;
use crate::bodies::Bodies;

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

    /// Lists the awake joints whose load in this step was more than they can bear.
    pub fn list_broken(&mut self, bodies: &Bodies) {
        self.keys.clear();
        for span in &self.schedule.spans {
            let slots = span
                .rows()
                .map(|row| self.pools[span.kind.family.pool()].word(row, field::JOINT));
            self.keys.extend(
                slots
                    .filter(|&slot| self.all[slot as usize].def.can_break())
                    .map(u64::from),
            );
        }
        sort(&mut self.keys);
        for &slot in &self.keys {
            let JointState {
                a,
                b,
                def,
                force,
                torque,
                ..
            } = self.describe(bodies, slot as u32);
            if force.length() > def.break_force || torque.abs() > def.break_torque {
                let joint = JointHandle(self.slots.handle(slot as u32));
                self.broken.push(BrokenJoint {
                    joint,
                    a,
                    b,
                    force,
                    torque,
                });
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
        let (rows, row) = self.row(slot);
        let is_short = self.all[slot as usize].class.family == Family::Hinge;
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
