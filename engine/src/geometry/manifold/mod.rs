//! Where two convex shapes touch, written once for any number of lanes.
//!
//! A lane's manifold follows from its own pair alone. Work is passed over only when no lane needs it.
#![allow(unsafe_code)]

mod circle;
mod clip;
mod points;
mod polygons;

use super::{Hull, MAX_VERTICES};
use crate::base::lanes::Lanes;
use crate::base::wide_math::{WidePose, WideVec};
pub(crate) use points::{ABSENT, Manifold, NO_EDGE, NUMBERS};
use polygons::Polygons;

/// Without them no shape has a radius.
const CIRCLES: bool = cfg!(feature = "circles");

/// Whether a pair's shapes must change places. Where only one is a circle, that comes second.
#[inline(always)]
pub(crate) fn must_flip(a: &Hull, b: &Hull) -> bool {
    a.shape.radius().is_some() && b.shape.radius().is_none()
}

/// Four numbers of each lane's hull: the first, or the next.
#[inline(always)]
pub(crate) fn numbers_of<V: Lanes, const QUAD: usize>(hulls: &[&Hull]) -> [WideVec<V>; 2] {
    const { assert!(QUAD < 2) };
    // SAFETY: a hull begins with eight numbers.
    unsafe {
        WideVec::load_two(|lane| core::ptr::from_ref(hulls[lane]).cast::<f32>().add(4 * QUAD))
    }
}

/// Two shapes for each lane of a vector.
pub(crate) struct Shapes<'a, V: Lanes> {
    pub hulls: [&'a [&'a Hull]; 2],
    /// One bit for each lane that has a pair.
    pub lanes: u32,
    /// Where A and B have changed places.
    pub is_flipped: V::Mask,
}

impl<V: Lanes> Shapes<'_, V> {
    /// The manifolds, given each B's pose in the coordinates of its A. Those of shapes farther apart than the
    /// margin may have only absent points. With them comes a bound below each pair's distance, which alone may
    /// depend on the other lanes.
    #[inline(always)]
    pub fn manifolds(&self, b: WidePose<V>, margin: f32) -> (Manifold<V>, V) {
        let sizes = [
            numbers_of::<V, 0>(self.hulls[0]),
            numbers_of::<V, 0>(self.hulls[1]),
        ];
        let most = sizes[0][0].x.greater(sizes[1][0].x);
        if V::WIDTH == 1 || V::bits(most.above(V::splat(6.0))) & self.lanes != 0 {
            self.of_at_most::<MAX_VERTICES>(sizes, b, margin)
        } else if V::bits(most.above(V::splat(4.0))) & self.lanes != 0 {
            self.of_at_most::<6>(sizes, b, margin)
        } else {
            self.of_at_most::<4>(sizes, b, margin)
        }
    }

    #[inline(always)]
    fn of_at_most<const N: usize>(
        &self,
        [of_a, of_b]: [[WideVec<V>; 2]; 2],
        pose: WidePose<V>,
        margin: f32,
    ) -> (Manifold<V>, V) {
        let (hulls, lanes, is_flipped, zero) = (self.hulls, self.lanes, self.is_flipped, V::zero());
        let (count_b, radius_b) = (of_b[0].x, of_b[0].y);
        let (radius, thickness) = (of_a[0].y + radius_b, of_a[1].x.lesser(of_b[1].x));
        let (is_circle, reach) = (count_b.at_most(zero), V::splat(margin) + radius);
        let rounded = if CIRCLES { radius } else { zero }.above(zero);

        let a = Polygons::<V, N>::load(hulls[0], of_a[0].x, None);
        let (mut manifold, mut clearance) = (Manifold::apart(), zero);
        let polygons = lanes & !V::bits(is_circle);
        if polygons != 0 {
            let b = Polygons::load(hulls[1], count_b, Some(pose));
            (manifold, clearance) = clip::polygons([&a, &b], polygons, rounded, thickness, reach);
        }
        if CIRCLES && polygons != lanes {
            let center = WideVec::select(is_flipped, pose.undo(WideVec::zero()), pose.position);
            manifold.replace(is_circle, &circle::center(&a, center, radius_b));
            clearance = V::select(is_circle, manifold.points[0].1, clearance);
        }
        if V::bits(rounded) != 0 {
            for (point, separation) in &mut manifold.points {
                *point = WideVec::select(rounded, *point - manifold.normal * radius_b, *point);
                *separation = V::select(rounded, *separation - radius, *separation);
            }
        }
        if CIRCLES && V::bits(is_flipped) != 0 {
            // A's surface is curved, so the normal does not hold once B has moved.
            let mut flipped = manifold.flipped(pose);
            flipped.slack = zero;
            manifold.replace(is_flipped, &flipped);
        }
        (manifold, clearance - radius)
    }
}
