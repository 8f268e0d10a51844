//! `narrow::cached_manifold` and `narrow::touching` for a vector of pairs, with the same bits.
#![allow(unsafe_code)]

use super::ground::needs_no_smoothing;
use super::narrow::LONGEST_SLIDE;
use crate::base::lanes::{Kernel, Lanes, MAX_WIDTH};
use crate::base::math::Pose;
use crate::base::wide_math::{WidePose, WideVec};
use crate::bodies::{Bodies, Collider, Side};
use crate::geometry::Hull;
use crate::geometry::manifold::Source;
use crate::geometry::manifold::wide::{Shapes, WideManifold, manifolds};

/// Fewer pairs than this are collided faster one by one.
pub(crate) const FEWEST_PAIRS: u32 = 2;

/// Some lanes' pairs, and what is gathered of them.
pub(crate) struct Pairs<'a> {
    bodies: &'a Bodies,
    /// One bit for each lane that has a pair.
    pub lanes: u32,
    /// And for each in which B is a circle.
    circles: u32,
    colliders: [[Collider; 2]; MAX_WIDTH],
    hulls: [[&'a Hull; MAX_WIDTH]; 2],
    most_vertices: usize,
    any_pieces: bool,
    /// For each lane, the groups of four numbers that [`quad`] names.
    quads: [[[f32; 4]; quad::COUNT]; MAX_WIDTH],
}

mod quad {
    /// Of the two bodies.
    pub const CENTERS: usize = 0;
    /// The two numbers of vertices, and the two radii of a circle or a rounding.
    pub const SIZES: usize = 1;
    /// The lesser thickness, the radius around a B that is no circle, and whether A is dynamic.
    pub const LIMITS: usize = 2;
    pub const PIECE_A: usize = 3;
    pub const PIECE_B: usize = 4;
    /// B's middle, and whether each shape is a piece.
    pub const PIECES: usize = 5;
    pub const COUNT: usize = 6;
}

/// The numbers of the lanes' cached manifolds, as `CachedManifold::numbers` orders them.
pub(crate) struct Renewed<V> {
    /// One bit for each lane whose shapes have parted, and one for each whose numbers are here.
    pub apart: u32,
    pub found: u32,
    pub numbers: [V; 16],
}

impl<'a> Pairs<'a> {
    /// Lanes without a pair compute on `filler`, and are ignored.
    #[inline(always)]
    pub fn new(bodies: &'a Bodies, filler: Collider) -> Self {
        Self {
            bodies,
            lanes: 0,
            circles: 0,
            colliders: [[filler; 2]; MAX_WIDTH],
            hulls: [[bodies.hull_of(filler); MAX_WIDTH]; 2],
            most_vertices: 0,
            any_pieces: false,
            quads: [[[0.0; 4]; quad::COUNT]; MAX_WIDTH],
        }
    }

    /// Takes a pair of solid shapes, unless A is a circle.
    #[inline(always)]
    pub fn add(&mut self, lane: usize, pair: [Collider; 2]) {
        let (a, b) = (self.bodies.side(pair[0]), self.bodies.side(pair[1]));
        let count = |side: Side| side.hull.shape.padded_vertices().1;
        if count(a) == 0 {
            return;
        }
        let flag = |holds: bool| f32::from(u8::from(holds));
        let quads = &mut self.quads[lane];
        quads[quad::CENTERS] = [a.center.x, a.center.y, b.center.x, b.center.y];
        quads[quad::SIZES] = [
            count(a) as u8 as f32,
            count(b) as u8 as f32,
            a.hull.shape.any_radius(),
            b.hull.shape.any_radius(),
        ];
        quads[quad::LIMITS] = [
            a.hull.thickness.lesser(b.hull.thickness),
            b.hull.radius * flag(count(b) > 0),
            flag(a.dynamic),
            0.0,
        ];
        if a.piece.is_some() || b.piece.is_some() {
            let pose = |side: Side| side.piece.map_or(Pose::default(), |piece| piece.pose);
            (quads[quad::PIECE_A], quads[quad::PIECE_B]) = (pose(a).quad(), pose(b).quad());
            quads[quad::PIECES] = [
                b.hull.middle.x,
                b.hull.middle.y,
                flag(a.piece.is_some()),
                flag(b.piece.is_some()),
            ];
            self.any_pieces = true;
        }
        self.circles |= u32::from(count(b) == 0) << lane;
        (self.hulls[0][lane], self.hulls[1][lane]) = (a.hull, b.hull);
        self.colliders[lane] = pair;
        self.most_vertices = self.most_vertices.max(count(a)).max(count(b));
        self.lanes |= 1 << lane;
    }

    #[inline(always)]
    fn vectors<V: Lanes>(&self, quad: usize) -> [WideVec<V>; 2] {
        // SAFETY: each is four numbers.
        unsafe { WideVec::load_two(|lane| self.quads[lane][quad].as_ptr()) }
    }

    /// In the coordinates of each shape A. `centered` is B's centre in the frame of A's centre.
    #[inline(always)]
    pub fn manifolds<V: Lanes>(&self, centered: WidePose<V>) -> WideManifold<V> {
        let [center_a, center_b] = self.vectors::<V>(quad::CENTERS);
        let mut pose =
            WidePose::new([centered.apply(center_b.negated()) + center_a, centered.axis]);
        if self.any_pieces {
            let is_piece = self.vectors::<V>(quad::PIECES)[1];
            let piece_a = WidePose::new(self.vectors(quad::PIECE_A));
            let piece_b = WidePose::new(self.vectors(quad::PIECE_B));
            pose = WidePose::select(is_piece.y.above(V::zero()), pose.carry(piece_b), pose);
            pose = WidePose::select(is_piece.x.above(V::zero()), piece_a.sees(pose), pose);
        }
        let [counts, radii] = self.vectors::<V>(quad::SIZES);
        let shapes = Shapes {
            hulls: &self.hulls,
            lanes: self.lanes,
            circles: self.circles,
            counts: [counts.x, counts.y],
            radii: [radii.x, radii.y],
            thickness: self.vectors::<V>(quad::LIMITS)[0].x,
            pose,
        };
        let mut manifold = match self.most_vertices {
            ..=4 => manifolds::<V, 4>(&shapes, self.bodies.margin),
            5..=6 => manifolds::<V, 6>(&shapes, self.bodies.margin),
            _ => manifolds::<V, 8>(&shapes, self.bodies.margin),
        };
        manifold.found = self.on_open_ground(&manifold);
        manifold
    }

    /// The same, fixed to the bodies.
    #[inline(always)]
    pub fn collide<V: Lanes>(&self, centered: WidePose<V>) -> Renewed<V> {
        let (zero, margin, manifold) = (V::zero(), self.bodies.margin, self.manifolds(centered));
        let [center_a, center_b] = self.vectors::<V>(quad::CENTERS);
        let [counts, radii] = self.vectors::<V>(quad::SIZES);
        let [WideVec { y: radius_b, .. }, WideVec { x: dynamic_a, .. }] =
            self.vectors::<V>(quad::LIMITS);
        let (is_circle, ball_radius) = (counts.y.at_most(zero), radii.y);
        let (mut piece_a, mut is_piece_a, mut offset) =
            (centered, zero.above(zero), WideVec::zero());
        if self.any_pieces {
            let [middle, is_piece] = self.vectors::<V>(quad::PIECES);
            let piece_b = WidePose::new(self.vectors(quad::PIECE_B));
            (piece_a, is_piece_a) = (
                WidePose::new(self.vectors(quad::PIECE_A)),
                is_piece.x.above(zero),
            );
            offset = WideVec::select(
                is_piece.y.above(zero),
                piece_b.apply(middle) - center_b,
                offset,
            );
        }
        let normal = WideVec::select(
            is_piece_a,
            piece_a.axis.turn(manifold.normal),
            manifold.normal,
        );
        let mut points = manifold.points;
        for (point, separation) in &mut points {
            let gap = V::select(
                manifold.grazing,
                separation.greater(V::splat(0.5 * margin)),
                *separation,
            );
            let from_a = WideVec::select(is_piece_a, piece_a.apply(*point), *point) - center_a;
            (*point, *separation) = (
                WideVec::select(
                    is_circle,
                    offset,
                    centered.undo(from_a + normal * ball_radius),
                ),
                normal.dot(from_a) - gap,
            );
        }
        let slides = manifold.room.above(manifold.slack)
            & manifold.slack.above(zero)
            & dynamic_a.at_most(zero);
        let stretch = V::select(
            slides,
            (manifold.room / manifold.slack).lesser(V::splat(LONGEST_SLIDE)),
            V::splat(1.0),
        );
        let turn_radius = radius_b + offset.x.magnitude() + offset.y.magnitude();
        let ([(p, p_offset), (q, q_offset)], WidePose { position, axis }) = (points, centered);
        Renewed {
            apart: manifold.apart,
            found: manifold.found,
            numbers: [
                normal.x,
                normal.y,
                ball_radius,
                p.x,
                p.y,
                p_offset,
                q.x,
                q.y,
                q_offset,
                position.x,
                position.y,
                axis.x,
                axis.y,
                turn_radius * stretch,
                manifold.slack * stretch,
                manifold.features,
            ],
        }
    }

    /// The lanes whose manifold was found, and that no seam can change.
    #[inline(always)]
    fn on_open_ground<V: Lanes>(&self, manifold: &WideManifold<V>) -> u32 {
        let (mut features, mut edges) = ([0.0; MAX_WIDTH], [0.0; MAX_WIDTH]);
        // SAFETY: each array has room for any width.
        unsafe {
            manifold.features.store(features.as_mut_ptr());
            manifold.edge.store(edges.as_mut_ptr());
        }
        let mut found = manifold.found;
        for (lane, &pair) in self.colliders[..V::WIDTH].iter().enumerate() {
            let has = |bits: u32| bits >> lane & 1 != 0;
            if (self.any_pieces || pair[0].place.is_static()) && has(found) {
                let source = match edges[lane] as u8 {
                    _ if has(manifold.of_points) => Source::Points,
                    edge if has(manifold.on_b) => Source::EdgeOfB(edge),
                    edge => Source::EdgeOfA(edge),
                };
                let is_real = needs_no_smoothing(self.bodies, pair, source, features[lane] as u8);
                found ^= u32::from(!is_real) << lane;
            }
        }
        found
    }
}

/// Tests up to `MAX_WIDTH` pairs of solid shapes, each with its A first. It gives a bit for each pair
/// that surely touches, and one for each that surely does not.
pub(crate) struct Touch<'a> {
    pub bodies: &'a Bodies,
    pub pairs: &'a [[Collider; 2]],
}

impl Kernel for Touch<'_> {
    type Output = (u32, u32);

    #[inline(always)]
    unsafe fn run<V: Lanes>(self) -> (u32, u32) {
        let (mut touching, mut apart) = (0, 0);
        if V::WIDTH == 1 {
            return (touching, apart);
        }
        for (vector, some) in self.pairs.chunks(V::WIDTH).enumerate() {
            let mut pairs = Pairs::new(self.bodies, some[0][0]);
            let mut poses = [[[0.0; 4]; MAX_WIDTH]; 2];
            for (lane, &[a, b]) in some.iter().enumerate() {
                pairs.add(lane, [a, b]);
                poses[0][lane] = self.bodies.pose(a.place).quad();
                poses[1][lane] = self.bodies.pose(b.place).quad();
            }
            // SAFETY: each pose is four numbers.
            let (a, b) = unsafe {
                (
                    WidePose::<V>::new(WideVec::load_two(|lane| poses[0][lane].as_ptr())),
                    WidePose::<V>::new(WideVec::load_two(|lane| poses[1][lane].as_ptr())),
                )
            };
            let manifold = pairs.manifolds(a.sees(b));
            touching |= manifold.found << (vector * V::WIDTH);
            apart |= manifold.apart << (vector * V::WIDTH);
        }
        (touching, apart)
    }
}
