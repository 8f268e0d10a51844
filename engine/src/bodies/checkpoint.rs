//! The bodies' part in a checkpoint.

use super::layout::Group;
use super::moving::Moving;
use super::{Bodies, GravityScale};
use crate::base::tape::{Checkpointed, Tape};

/// The rows of a layout that are copied at once.
const BATCH: usize = 32;

impl Bodies {
    pub fn copy_statics(&mut self, tape: &mut Tape) {
        self.statics.copy(tape);
        if tape.is_restoring() {
            self.forget_all_seams();
        }
    }
}

/// Without the static bodies.
impl Checkpointed for Bodies {
    fn copy(&mut self, tape: &mut Tape) {
        let Self {
            slots,
            hulls,
            moving,
            pieces,
            groups,
            treads,
            joined,
            columns,
            statics: _,
            margin: _,
            flush: _,
            step: _,
        } = self;
        slots.copy(tape);
        hulls.copy(tape);
        pieces.copy(tape);
        moving.copy(tape);
        columns.copy(tape, moving.len);
        groups.copy_all(tape, &mut drop);
        if cfg!(feature = "surfaces") {
            treads.copy_all(tape, &mut drop);
        }
        joined.copy(tape);
    }
}

impl Checkpointed for Moving {
    fn copy(&mut self, tape: &mut Tape) {
        let Self {
            table,
            numbers,
            colours,
            gravity_scales,
            len,
            awake,
            capacity,
            scaled: _,
            reaches: _,
        } = self;
        tape.value(len);
        tape.value(awake);
        numbers
            .iter_mut()
            .for_each(|column| tape.first(column, *len));
        tape.first(colours, *len);
        tape.all(gravity_scales, GravityScale::default());
        let payload = if *capacity > 0 {
            table.payload(0).len()
        } else {
            0
        };
        let row_bytes = Group::ALL.len() * size_of::<[f32; 4]>() + payload;
        if tape.measures(*capacity * row_bytes) {
            return;
        }
        let mut batch = [[0.0; 4]; BATCH];
        for group in Group::ALL {
            for first in (0..*len).step_by(BATCH) {
                let count = BATCH.min(*len - first);
                if tape.is_restoring() {
                    tape.packed(&mut batch[..count]);
                    table.write_rows(group, first, &batch[..count]);
                } else {
                    table.read_rows(group, first, &mut batch[..count]);
                    tape.packed(&mut batch[..count]);
                }
            }
        }
        for row in 0..if payload > 0 { *len } else { 0 } {
            tape.packed(table.payload(row));
        }
    }
}
