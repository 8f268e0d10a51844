//! Manifolds for a vector of pairs in which A is a polygon, rounded or not. Each lane does the
//! arithmetic of `polygon`, `rounded` or `circle`, and so gets its bits. A few rare cases are left to
//! those, and they stay the only way on a target without vectors, where early exits are worth more.
#![allow(unsafe_code)]

mod circle;
mod points;
mod polygon;
mod polygons;

use crate::base::lanes::Lanes;
use crate::base::wide_math::WideVec;
pub(crate) use points::{Shapes, WideManifold};
use polygons::Polygons;

/// No shape may have more than `N` vertices, an even number.
#[inline(always)]
pub(crate) fn manifolds<V: Lanes, const N: usize>(
    shapes: &Shapes<V>,
    margin: f32,
) -> WideManifold<V> {
    let a = Polygons::load::<N>(&shapes.hulls[0], shapes.counts[0], None);
    let mut manifold = WideManifold::single(WideVec::zero(), WideVec::zero(), V::zero());
    if shapes.lanes != shapes.circles {
        manifold = polygon::against_polygons::<V, N>(&a, shapes, margin);
    }
    if shapes.circles != 0 {
        let of_circles = circle::against_polygons::<V, N>(&a, shapes, margin);
        let is_circle = shapes.counts[1].at_most(V::zero());
        manifold = WideManifold::select(is_circle, &of_circles, &manifold);
    }
    manifold.apart &= shapes.lanes;
    manifold.found &= shapes.lanes;
    manifold
}
