//! Where two convex shapes touch, written once for any number of lanes.
//!
//! A lane's manifold follows from its own pair alone. Work is passed over only when no lane needs it.
#![allow(unsafe_code)]

mod circle;
mod clip;
mod points;
mod polygons;

use super::{Hull, MAX_VERTICES};
use crate::base::lanes::{Lanes, MAX_WIDTH};
use crate::base::wide_math::{WidePose, WideVec};
pub(crate) use points::{ABSENT, Manifold, NO_EDGE, NUMBERS};
use polygons::Polygons;

/// Without them no shape has a radius.
const CIRCLES: bool = cfg!(feature = "circles");

/// Two shapes for each of some lanes. Where only one is a circle, that is stored second.
pub(crate) struct Shapes<'a> {
    hulls: [[&'a Hull; MAX_WIDTH]; 2],
    /// One bit for each lane that has a pair.
    pub lanes: u32,
    most_vertices: usize,
    /// The two numbers of vertices and the two radii. Then the lesser thickness, and whether A and B
    /// have changed places.
    sizes: [[[f32; 4]; 2]; MAX_WIDTH],
}

impl<'a> Shapes<'a> {
    /// Lanes without a pair compute on `filler`, and are ignored.
    #[inline(always)]
    pub fn new(filler: &'a Hull) -> Self {
        Self {
            hulls: [[filler; MAX_WIDTH]; 2],
            lanes: 0,
            most_vertices: 0,
            sizes: [[[0.0; 4]; 2]; MAX_WIDTH],
        }
    }

    pub fn clear(&mut self) {
        (self.lanes, self.most_vertices) = (0, 0);
    }

    #[inline(always)]
    pub fn add(&mut self, lane: usize, a: &'a Hull, b: &'a Hull) {
        let count = |hull: &Hull| hull.shape.padded_vertices().1;
        let is_flipped = CIRCLES && count(a) == 0 && count(b) > 0;
        let (a, b) = if is_flipped { (b, a) } else { (a, b) };
        (self.hulls[0][lane], self.hulls[1][lane]) = (a, b);
        self.sizes[lane] = [
            [
                (count(a) as u8).into(),
                (count(b) as u8).into(),
                a.shape.any_radius(),
                b.shape.any_radius(),
            ],
            [
                a.thickness.lesser(b.thickness),
                u8::from(is_flipped).into(),
                0.0,
                0.0,
            ],
        ];
        self.most_vertices = self.most_vertices.max(count(a)).max(count(b));
        self.lanes |= 1 << lane;
    }

    /// The manifolds of a vector of lanes from `first` on, given each B's pose in the coordinates of
    /// its A. Those of shapes farther apart than the margin may have only absent points. With them
    /// comes a bound below each pair's distance, which alone may depend on the other lanes.
    #[inline(always)]
    pub fn manifolds<V: Lanes>(
        &self,
        first: usize,
        b: WidePose<V>,
        margin: f32,
    ) -> (Manifold<V>, V) {
        match self.most_vertices {
            ..=4 if V::WIDTH > 1 => self.of_at_most::<V, 4>(first, b, margin),
            5..=6 if V::WIDTH > 1 => self.of_at_most::<V, 6>(first, b, margin),
            _ => self.of_at_most::<V, MAX_VERTICES>(first, b, margin),
        }
    }

    #[inline(always)]
    fn of_at_most<V: Lanes, const N: usize>(
        &self,
        first: usize,
        pose: WidePose<V>,
        margin: f32,
    ) -> (Manifold<V>, V) {
        let (zero, sizes) = (V::zero(), &self.sizes[first..][..V::WIDTH]);
        // SAFETY: each is four numbers.
        let (
            [counts, radii],
            [
                WideVec {
                    x: thickness,
                    y: flipped,
                },
                _,
            ],
        ) = unsafe {
            (
                WideVec::<V>::load_two(|lane| sizes[lane][0].as_ptr()),
                WideVec::<V>::load_two(|lane| sizes[lane][1].as_ptr()),
            )
        };
        let (is_circle, is_flipped) = (counts.y.at_most(zero), flipped.above(zero));
        let (radius, lanes) = (
            radii.x + radii.y,
            self.lanes >> first & ((1 << V::WIDTH) - 1),
        );
        let rounded = if CIRCLES { radius } else { zero }.above(zero);

        let a = Polygons::<V, N>::load(&self.hulls[0][first..][..V::WIDTH], counts.x, None);
        let (mut manifold, mut clearance) = (Manifold::apart(), zero);
        let polygons = lanes & !V::bits(is_circle);
        if polygons != 0 {
            let b = Polygons::load(&self.hulls[1][first..][..V::WIDTH], counts.y, Some(pose));
            (manifold, clearance) = clip::polygons(
                [&a, &b],
                polygons,
                rounded,
                thickness,
                V::splat(margin) + radius,
            );
        }
        if CIRCLES && polygons != lanes {
            let center = WideVec::select(is_flipped, pose.undo(WideVec::zero()), pose.position);
            manifold.replace(is_circle, &circle::center(&a, center, radii.y));
            clearance = V::select(is_circle, manifold.points[0].1, clearance);
        }
        if V::bits(rounded) != 0 {
            for (point, separation) in &mut manifold.points {
                *point = WideVec::select(rounded, *point - manifold.normal * radii.y, *point);
                *separation = V::select(rounded, *separation - radius, *separation);
            }
        }
        if CIRCLES && V::bits(is_flipped) != 0 {
            // A's surface is curved, so the normal does not hold once B has moved.
            manifold.replace(
                is_flipped,
                &Manifold {
                    slack: zero,
                    ..manifold.flipped(pose)
                },
            );
        }
        (manifold, clearance - radius)
    }
}
