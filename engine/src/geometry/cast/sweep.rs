//! A box that moves in a straight line, which is what a query asks of a tree.

use crate::base::lanes::Lanes;
use crate::base::math::{Aabb, Vec2};

/// Takes an item whose box a sweep enters, and the fraction at which it does. Returns the fraction
/// beyond which no more items are wanted.
pub(crate) type Visit<'a> = &'a mut dyn FnMut(u32, f32) -> f32;

/// Stands in for the inverse of no travel, since an infinity times zero would be NaN.
const STEEPEST: f32 = 1e30;

/// A box is never entered later than one that it holds, even after rounding. So whatever tree leads
/// to an item, it is visited just if its own box is entered.
#[derive(Clone, Copy)]
pub(crate) struct Sweep {
    /// For x and y, as the rest: the side that leads, at the start.
    pub front: [f32; 2],
    pub back: [f32; 2],
    pub inverse_travel: [f32; 2],
    /// It enters no box that does not overlap this one.
    pub area: Aabb,
}

impl Sweep {
    /// The box is widened by what rounding may take from it.
    pub fn new(start: &Aabb, travel: Vec2) -> Self {
        let axis = |min: f32, max: f32, travel: f32| {
            let slack = 4.0 * f32::EPSILON * (min.abs().greater(max.abs()) + travel.abs());
            let inverse = (1.0 / travel).lesser(STEEPEST).greater(-STEEPEST);
            let (min, max) = (min - slack, max + slack);
            if inverse < 0.0 {
                (min, max, inverse)
            } else {
                (max, min, inverse)
            }
        };
        let x = axis(start.min_x, start.max_x, travel.x);
        let y = axis(start.min_y, start.max_y, travel.y);
        let area = start.union(&start.shifted(travel));
        Self {
            front: [x.0, y.0],
            back: [x.1, y.1],
            inverse_travel: [x.2, y.2],
            area: area.padded(area.rounding_error() + 1.0 / STEEPEST),
        }
    }

    /// Its box, if it does not move.
    pub fn standing(&self) -> Option<Aabb> {
        let ([min_x, min_y], [max_x, max_y]) = (self.back, self.front);
        (self.inverse_travel == [STEEPEST; 2])
            .then(|| Aabb::from_quad([min_x, min_y, max_x, max_y]))
    }

    /// Whether it meets a box's higher side first.
    pub fn is_reversed(&self, axis: usize) -> bool {
        self.inverse_travel[axis] < 0.0
    }

    /// When it enters some boxes and when it leaves them, given their near and far sides.
    #[inline(always)]
    pub fn span<V: Lanes>(&self, near: [V; 2], far: [V; 2]) -> (V, V) {
        let enters_x = (near[0] - V::splat(self.front[0])) * V::splat(self.inverse_travel[0]);
        let enters_y = (near[1] - V::splat(self.front[1])) * V::splat(self.inverse_travel[1]);
        let leaves_x = (far[0] - V::splat(self.back[0])) * V::splat(self.inverse_travel[0]);
        let leaves_y = (far[1] - V::splat(self.back[1])) * V::splat(self.inverse_travel[1]);
        let enters = enters_x.greater(enters_y).greater(V::zero());
        (enters, leaves_x.lesser(leaves_y))
    }

    /// The fraction at which it enters a box, if that is `limit` at most.
    #[inline]
    pub fn enters(&self, bounds: &Aabb, limit: f32) -> Option<f32> {
        if !self.area.overlaps(bounds) {
            return None;
        }
        let sides = |axis, min, max| match self.is_reversed(axis) {
            true => (max, min),
            false => (min, max),
        };
        let x = sides(0, bounds.min_x, bounds.max_x);
        let y = sides(1, bounds.min_y, bounds.max_y);
        let (enters, leaves) = self.span([x.0, y.0], [x.1, y.1]);
        (enters <= leaves && enters <= limit).then_some(enters)
    }
}
