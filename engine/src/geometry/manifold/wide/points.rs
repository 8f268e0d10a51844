//! The shapes of a vector of pairs, and their manifolds.

use crate::base::lanes::{Lanes, MAX_WIDTH};
use crate::base::wide_math::{WidePose, WideVec};
use crate::geometry::Hull;
use crate::geometry::manifold::ABSENT;

/// The two shapes of each lane, A's first.
pub(crate) struct Shapes<'a, V> {
    pub hulls: &'a [[&'a Hull; MAX_WIDTH]; 2],
    /// One bit for each lane that has a pair, and one for each in which B is a circle.
    pub lanes: u32,
    pub circles: u32,
    /// Of vertices.
    pub counts: [V; 2],
    /// Of a circle, or of the rounding.
    pub radii: [V; 2],
    /// The lesser of the two.
    pub thickness: V,
    /// Of B in the coordinates of A.
    pub pose: WidePose<V>,
}

/// The fields mean what those of a [`Manifold`](super::super::Manifold) do.
#[derive(Clone, Copy)]
pub(crate) struct WideManifold<V: Lanes> {
    /// One bit for each lane whose shapes do not touch, and one for each whose manifold is here.
    pub apart: u32,
    pub found: u32,
    pub normal: WideVec<V>,
    pub points: [(WideVec<V>, V); 2],
    /// The edge that gives the normal, and one bit for each lane in which that is B's, and for each in
    /// which two points give it instead.
    pub edge: V,
    pub on_b: u32,
    pub of_points: u32,
    pub features: V,
    pub slack: V,
    pub room: V,
    pub grazing: V::Mask,
}

impl<V: Lanes> WideManifold<V> {
    /// With every bit clear.
    #[inline(always)]
    pub(super) fn single(normal: WideVec<V>, point: WideVec<V>, separation: V) -> Self {
        let zero = V::zero();
        Self {
            apart: 0,
            found: 0,
            normal,
            points: [(point, separation), (point, V::splat(ABSENT))],
            edge: zero,
            on_b: 0,
            of_points: 0,
            features: V::splat(u8::MAX.into()),
            slack: zero,
            room: zero,
            grazing: zero.above(zero),
        }
    }

    #[inline(always)]
    pub(super) fn select(mask: V::Mask, yes: &Self, no: &Self) -> Self {
        let (lanes, zero) = (V::bits(mask), V::zero());
        let bits = |yes: u32, no: u32| yes & lanes | no & !lanes;
        let mut points = no.points;
        for (point, yes) in points.iter_mut().zip(yes.points) {
            *point = (
                WideVec::select(mask, yes.0, point.0),
                V::select(mask, yes.1, point.1),
            );
        }
        let grazing = V::select(mask, flag::<V>(yes.grazing), flag::<V>(no.grazing));
        Self {
            apart: bits(yes.apart, no.apart),
            found: bits(yes.found, no.found),
            normal: WideVec::select(mask, yes.normal, no.normal),
            points,
            edge: V::select(mask, yes.edge, no.edge),
            on_b: bits(yes.on_b, no.on_b),
            of_points: bits(yes.of_points, no.of_points),
            features: V::select(mask, yes.features, no.features),
            slack: V::select(mask, yes.slack, no.slack),
            room: V::select(mask, yes.room, no.room),
            grazing: grazing.above(zero),
        }
    }

    #[inline(always)]
    pub(super) fn separation(&self) -> V {
        self.points[0].1.lesser(self.points[1].1)
    }

    /// Adds the radii in the lanes that are rounded.
    #[inline(always)]
    pub(super) fn grow(&mut self, rounded: V::Mask, [radius_a, radius_b]: [V; 2]) {
        for (point, separation) in &mut self.points {
            *point = WideVec::select(rounded, *point - self.normal * radius_b, *point);
            *separation = V::select(rounded, *separation - (radius_a + radius_b), *separation);
        }
    }

    /// Takes the lanes that are found, and whose shapes are farther apart than that, for apart.
    #[inline(always)]
    pub(super) fn keep_within(&mut self, margin: V) {
        self.apart |= self.found & !V::bits(self.separation().at_most(margin));
        self.found &= !self.apart;
    }
}

/// 1 where a mask holds, and else 0.
#[inline(always)]
pub(super) fn flag<V: Lanes>(mask: V::Mask) -> V {
    V::select(mask, V::splat(1.0), V::zero())
}

#[inline(always)]
pub(super) fn not<V: Lanes>(mask: V::Mask) -> V::Mask {
    flag::<V>(mask).at_most(V::zero())
}
