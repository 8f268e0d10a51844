//! `narrow::cached_manifold` for a vector of pairs of sharp polygons, with the same bits.
#![allow(unsafe_code)]

use super::ground::needs_no_smoothing;
use super::narrow::LONGEST_SLIDE;
use crate::Pose;
use crate::base::lanes::{Lanes, MAX_WIDTH};
use crate::base::wide_math::{WidePose, WideVec};
use crate::bodies::{Bodies, Collider, Side};
use crate::geometry::Hull;
use crate::geometry::manifold::wide::{WideManifold, against_polygons};

/// Fewer pairs than this are collided faster one by one.
pub(crate) const FEWEST_PAIRS: u32 = 2;

/// Some lanes' pairs, and what is gathered of them.
pub(crate) struct Pairs<'a> {
    bodies: &'a Bodies,
    /// One bit for each lane that has a pair.
    pub lanes: u32,
    colliders: [[Collider; 2]; MAX_WIDTH],
    hulls: [[&'a Hull; MAX_WIDTH]; 2],
    most_vertices: usize,
    any_pieces: bool,
    /// For each lane, quads of: the two centres; the two numbers of vertices, the lesser thickness
    /// and B's radius; whether A is dynamic, whether each is a piece; the pieces' poses; B's middle.
    quads: [[[f32; 4]; 6]; MAX_WIDTH],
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
            colliders: [[filler; 2]; MAX_WIDTH],
            hulls: [[bodies.hull_of(filler); MAX_WIDTH]; 2],
            most_vertices: 0,
            any_pieces: false,
            quads: [[[0.0; 4]; 6]; MAX_WIDTH],
        }
    }

    /// Takes a pair, unless either shape is curved.
    #[inline(always)]
    pub fn add(&mut self, lane: usize, pair: [Collider; 2]) {
        let (a, b) = (self.bodies.side(pair[0]), self.bodies.side(pair[1]));
        if a.hull.shape.any_radius() + b.hull.shape.any_radius() > 0.0 {
            return;
        }
        let count = |side: Side| side.hull.shape.padded_vertices().1;
        let flag = |holds: bool| f32::from(u8::from(holds));
        let thickness = a.hull.thickness.lesser(b.hull.thickness);
        let quads = &mut self.quads[lane];
        quads[0] = [a.center.x, a.center.y, b.center.x, b.center.y];
        quads[1] = [
            count(a) as u8 as f32,
            count(b) as u8 as f32,
            thickness,
            b.hull.radius,
        ];
        quads[2] = [
            flag(a.dynamic),
            flag(a.piece.is_some()),
            flag(b.piece.is_some()),
            0.0,
        ];
        if a.piece.is_some() || b.piece.is_some() {
            let pose = |side: Side| {
                side.piece
                    .map_or(Pose::default(), |piece| piece.pose)
                    .quad()
            };
            (quads[3], quads[4], quads[5]) = (
                pose(a),
                pose(b),
                [b.hull.middle.x, b.hull.middle.y, 0.0, 0.0],
            );
            self.any_pieces = true;
        }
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

    /// `centered` is B's centre in the frame of A's centre.
    #[inline(always)]
    pub fn collide<V: Lanes>(&self, centered: WidePose<V>) -> Renewed<V> {
        let (zero, margin) = (V::zero(), self.bodies.margin);
        let [center_a, center_b] = self.vectors::<V>(0);
        let [
            counts,
            WideVec {
                x: thickness,
                y: radius_b,
            },
        ] = self.vectors::<V>(1);
        let [
            WideVec {
                x: dynamic_a,
                y: is_piece_a,
            },
            WideVec { x: is_piece_b, .. },
        ] = self.vectors::<V>(2);
        let (is_piece_a, is_piece_b) = (is_piece_a.above(zero), is_piece_b.above(zero));

        let mut shape_b =
            WidePose::new([centered.apply(center_b.negated()) + center_a, centered.axis]);
        let (mut piece_a, mut offset) = (shape_b, WideVec::zero());
        if self.any_pieces {
            let piece_b = WidePose::new(self.vectors(4));
            piece_a = WidePose::new(self.vectors(3));
            shape_b = WidePose::select(is_piece_b, shape_b.carry(piece_b), shape_b);
            shape_b = WidePose::select(is_piece_a, piece_a.sees(shape_b), shape_b);
            offset = WideVec::select(
                is_piece_b,
                piece_b.apply(self.vectors(5)[0]) - center_b,
                offset,
            );
        }
        let (hulls, counts) = (&self.hulls, [counts.x, counts.y]);
        let manifold = match self.most_vertices {
            ..=4 => against_polygons::<V, 4>(hulls, counts, thickness, shape_b, margin),
            5..=6 => against_polygons::<V, 6>(hulls, counts, thickness, shape_b, margin),
            _ => against_polygons::<V, 8>(hulls, counts, thickness, shape_b, margin),
        };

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
                centered.undo(from_a + normal * zero),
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
            apart: manifold.apart & self.lanes,
            found: self.on_open_ground(&manifold),
            numbers: [
                normal.x,
                normal.y,
                zero,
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
        let (mut features, on_b) = ([0.0; MAX_WIDTH], V::bits(manifold.on_b));
        // SAFETY: the array has room for any width.
        unsafe { manifold.features.store(features.as_mut_ptr()) };
        let mut found = manifold.found & self.lanes;
        for (lane, &pair) in self.colliders[..V::WIDTH].iter().enumerate() {
            if (self.any_pieces || pair[0].place.is_static())
                && found >> lane & 1 != 0
                && !needs_no_smoothing(
                    self.bodies,
                    pair,
                    on_b >> lane & 1 != 0,
                    features[lane] as u8,
                )
            {
                found ^= 1 << lane;
            }
        }
        found
    }
}
