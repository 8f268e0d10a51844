//! The boxes around moving bodies.

use super::{Frame, OverBodies};
use crate::base::lanes::Lanes;
use crate::base::memory::Column;
use crate::bodies::layout::{Cursor, Group};
use crate::bodies::{bounds_of, number, odometer_after, reach_of};

/// It returns whether any body needs a sweep.
#[derive(Clone, Copy)]
pub(super) struct Bounds;

impl OverBodies for Bounds {
    #[inline(always)]
    unsafe fn apply<V: Lanes, L: Cursor>(self, cursor: &L, frame: &Frame, first: usize) -> bool {
        let bodies = frame.bodies;
        let boxes = bodies.moving_columns().bounds.raw();
        let [half_x, half_y, radius, middle_x, middle_y, ..] = &bodies.moving.numbers;
        // SAFETY: the rows exist in every column, and are this thread's.
        unsafe {
            let at = |column: &Column<f32>| column.raw().add(first);
            let extent = [
                V::load(at(half_x)),
                V::load(at(half_y)),
                V::load(at(radius)),
                V::load(at(middle_x)),
                V::load(at(middle_y)),
            ];
            let pose = cursor.load(Group::Pose);
            let bounds = bounds_of(pose, extent, V::splat(0.5 * bodies.margin));
            V::store_quads(bounds, |lane| boxes.add(first + lane).cast());
            let Some(fast) = bodies.moving.numbers.get(number::FAST) else {
                return false;
            };
            let [travel, swing] = reach_of(
                cursor.load(Group::Previous),
                pose,
                [extent[2], extent[3], extent[4]],
            );
            if let Some(odometer) = bodies.moving.numbers.get(number::ODOMETER) {
                odometer_after(V::load(at(odometer)), travel + swing).store(at(odometer));
            }
            (travel + swing).store(at(&bodies.moving.reaches));
            V::bits((travel + swing).above(V::load(at(fast)))) != 0
        }
    }
}
