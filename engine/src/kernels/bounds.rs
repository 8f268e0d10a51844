//! The boxes around moving bodies.

use super::{Frame, OverBodies};
use crate::lanes::Lanes;
use crate::layout::{Group, View};
use crate::memory::Column;

/// The smaller of the boxes around a shape's turned box and around its circle, which is exact for
/// boxes and for circles.
#[inline(always)]
pub(crate) fn bounds_of<V: Lanes>([x, y, cos, sin]: [V; 4], extent: [V; 5], padding: V) -> [V; 4] {
    let [half_x, half_y, radius, middle_x, middle_y] = extent;
    let (x, y) = (
        x + (cos * middle_x - sin * middle_y),
        y + (sin * middle_x + cos * middle_y),
    );
    let (cos, sin) = (cos.magnitude(), sin.magnitude());
    let reach_x = (cos * half_x + sin * half_y).lesser(radius) + padding;
    let reach_y = (sin * half_x + cos * half_y).lesser(radius) + padding;
    [x - reach_x, y - reach_y, x + reach_x, y + reach_y]
}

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
