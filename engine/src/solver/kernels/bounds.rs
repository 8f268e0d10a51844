//! The boxes around moving bodies.

use super::{Frame, OverBodies};
use crate::base::lanes::Lanes;
use crate::base::memory::Column;
use crate::bodies::bounds_of;
use crate::bodies::layout::{Group, View};

#[derive(Clone, Copy)]
pub(super) struct Bounds;

impl OverBodies for Bounds {
    #[inline(always)]
    unsafe fn apply<V: Lanes, L: View>(self, view: L, frame: &Frame, first: usize) -> bool {
        let bodies = frame.bodies;
        let boxes = bodies.moving_columns().bounds.raw();
        let [half_x, half_y, radius, middle_x, middle_y, _] = &bodies.moving.numbers;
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
            let bounds = bounds_of(
                view.load(Group::Pose, first),
                extent,
                V::splat(0.5 * bodies.margin),
            );
            V::store_quads(bounds, |lane| boxes.add(first + lane).cast());
        }
        false
    }
}
