//! The narrow phase, for up to a block of pairs of shapes at once.
#![allow(unsafe_code)]

use super::ground;
use crate::base::lanes::{Kernel, Lanes, MAX_WIDTH, Simd};
use crate::base::math::Pose;
use crate::base::wide_math::{WidePose, WideVec};
use crate::bodies::{Bodies, Collider};
use crate::geometry::Hull;
use crate::geometry::manifold::{Manifold, NUMBERS, Shapes, must_flip, numbers_of};

/// A manifold is made anew once a body has slid this many times its slack, however wide the floor.
const LONGEST_SLIDE: f32 = 64.0;

/// One number of each lane.
type Lanewise = [f32; MAX_WIDTH];

/// Some lanes' pairs, each with its A first, and their manifolds once they are collided.
pub(crate) struct Pairs<'a> {
    bodies: &'a Bodies,
    pub colliders: [[Collider; 2]; MAX_WIDTH],
    /// One bit for each lane that has a pair.
    lanes: u32,
    /// The two in the order that manifolds want, and then B's.
    hulls: [[&'a Hull; MAX_WIDTH]; 3],
    seams: [ground::Cells<'a>; MAX_WIDTH],
    any_pieces: bool,
    /// One bit for each lane in which a shape has seams.
    with_seams: u32,
    /// For each lane, the groups of four numbers that [`quad`] names.
    quads: [[[f32; 4]; quad::COUNT]; MAX_WIDTH],
    /// Of each shape B in the coordinates of its shape A.
    poses: [Lanewise; 4],
    manifolds: [Lanewise; NUMBERS],
    /// Bounds below the pairs' distances.
    pub clearances: Lanewise,
}

mod quad {
    /// B's centre in the frame of A's centre.
    pub const CENTERED: usize = 0;
    /// Of the two bodies, each in its own coordinates.
    pub const CENTERS: usize = 1;
    /// Whether A is a piece, B is one, A is dynamic, and the hulls have changed places.
    pub const FLAGS: usize = 2;
    /// The pose of A, and then that of B, if it is a piece.
    pub const PIECES: usize = 3;
    pub const COUNT: usize = PIECES + 2 * cfg!(feature = "compounds") as usize;
}

impl<'a> Pairs<'a> {
    /// Lanes without a pair compute on `filler`, and are ignored.
    #[inline(always)]
    pub fn new(bodies: &'a Bodies, filler: Collider) -> Self {
        Self {
            bodies,
            colliders: [[filler; 2]; _],
            lanes: 0,
            hulls: [[bodies.hull_of(filler); _]; _],
            seams: [[None; 2]; _],
            any_pieces: false,
            with_seams: 0,
            quads: [[[0.0; 4]; _]; _],
            poses: [[0.0; _]; _],
            manifolds: [[0.0; _]; _],
            clearances: [0.0; _],
        }
    }

    /// One pair, as its bodies lie.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub fn of(bodies: &'a Bodies, pair: [Collider; 2]) -> Self {
        let mut pairs = Self::new(bodies, pair[0]);
        pairs.push(pair);
        pairs
    }

    pub fn len(&self) -> usize {
        self.lanes.trailing_ones() as usize
    }

    /// Adds a pair as its bodies lie, in the first free lane.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub fn push(&mut self, pair @ [a, b]: [Collider; 2]) {
        let centered = self.bodies.pose(a.place).sees(self.bodies.pose(b.place));
        self.add(self.len() & (MAX_WIDTH - 1), pair, centered.quad());
    }

    pub fn clear(&mut self) {
        (self.lanes, self.with_seams, self.any_pieces) = (0, 0, false);
    }

    /// `centered` is B's centre in the frame of A's centre.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub fn add(&mut self, lane: usize, pair: [Collider; 2], centered: [f32; 4]) {
        let (a, b) = (self.bodies.side(pair[0]), self.bodies.side(pair[1]));
        let (quads, flips) = (&mut self.quads[lane], must_flip(a.hull, b.hull));
        let flag = |holds: bool| if holds { 1.0 } else { 0.0 };
        quads[quad::CENTERED] = centered;
        quads[quad::CENTERS] = [a.center.x, a.center.y, b.center.x, b.center.y];
        quads[quad::FLAGS] = [a.piece.is_some(), b.piece.is_some(), a.dynamic, flips].map(flag);
        for (quad, piece) in quads[quad::PIECES..].iter_mut().zip([a.piece, b.piece]) {
            if let Some(piece) = piece {
                (*quad, self.any_pieces) = (piece.pose.quad(), true);
            }
        }
        let [first, second, of_b] = &mut self.hulls;
        (first[lane], second[lane]) = if flips {
            (b.hull, a.hull)
        } else {
            (a.hull, b.hull)
        };
        (of_b[lane], self.seams[lane]) = (b.hull, [a.seams, b.seams]);
        self.with_seams |= u32::from(a.seams.or(b.seams).is_some()) << lane;
        (self.colliders[lane], self.lanes) = (pair, self.lanes | 1 << lane);
    }

    /// Makes the manifolds of the bare shapes. Returns a bit for each pair that is within a margin.
    #[inline(never)]
    pub fn collide(&mut self, simd: Simd, margin: f32) -> u32 {
        // One pair is quicker alone.
        let is_alone = self.lanes.is_power_of_two();
        let simd = if is_alone { Simd::Scalar } else { simd };
        assert!(simd.is_available());
        // SAFETY: the width is available, and the kernel has no conditions.
        unsafe { simd.run(Collide(self, margin)) }
    }

    /// The same for solid shapes, whose manifolds are also smoothed.
    #[inline(never)]
    pub fn collide_solids(&mut self, simd: Simd) -> u32 {
        let mut touching = self.collide(simd, self.bodies.margin);
        let mut left = touching & self.with_seams;
        while left != 0 {
            let lane = left.trailing_zeros() as usize & (MAX_WIDTH - 1);
            let (pair, [edge, _]) = (self.colliders[lane], self.manifold(lane).edges);
            left &= left - 1;
            if ground::is_in_the_open(self.bodies, pair[0], self.seams[lane], edge) {
                continue;
            }
            let mut manifold = self.manifold(lane);
            match ground::smooth(self.bodies, pair, self.pose(lane), &mut manifold) {
                ground::Smoothed::Kept => {}
                ground::Smoothed::Turned => {
                    for (numbers, number) in self.manifolds.iter_mut().zip(manifold.numbers()) {
                        numbers[lane] = number;
                    }
                }
                ground::Smoothed::Dropped => touching ^= 1 << lane,
            }
        }
        touching
    }

    #[inline(always)]
    pub fn manifold(&self, lane: usize) -> Manifold<f32> {
        Manifold::from_numbers(load(&self.manifolds, lane))
    }

    /// Of shape B in the coordinates of shape A, once they have been collided.
    #[inline(always)]
    pub fn pose(&self, lane: usize) -> Pose {
        Pose::from_quad(load(&self.poses, lane))
    }

    #[inline(always)]
    fn vectors<V: Lanes>(&self, first: usize, quad: usize) -> [WideVec<V>; 2] {
        let quads = &self.quads[first..][..V::WIDTH];
        // SAFETY: each is four numbers.
        unsafe { WideVec::load_two(|lane| quads[lane][quad].as_ptr()) }
    }

    #[inline(always)]
    fn has_pieces(&self) -> bool {
        cfg!(feature = "compounds") && self.any_pieces
    }

    /// The first lanes' manifolds fixed to their bodies, as a row stores them from `field::MANIFOLD`
    /// on. The solver reuses them while the bodies barely move against each other.
    ///
    /// The normal is in A's frame. Each point is in B's frame, at the centre of B's curve if it has
    /// one so that it may roll, and has the distance along the normal at which A's surface lies.
    #[inline(always)]
    pub fn fixed<V: Lanes>(&self) -> [V; 16] {
        let zero = V::zero();
        let manifold = Manifold::<V>::from_numbers(load(&self.manifolds, 0));
        let centered = WidePose::new(self.vectors(0, quad::CENTERED));
        let [center_a, center_b] = self.vectors::<V>(0, quad::CENTERS);
        let [is_piece, WideVec { x: dynamic_a, .. }] = self.vectors::<V>(0, quad::FLAGS);
        let [of_b, sizes] = numbers_of::<V, 0>(&self.hulls[2]);
        let (ball_radius, around_b) = (of_b.y, V::select(of_b.x.above(zero), sizes.y, zero));
        let (mut normal, mut points) = (manifold.normal, manifold.points);
        let Manifold { slack, room, .. } = manifold;
        // Where B's shape lies from its body's centre.
        let mut offset = WideVec::zero();
        if self.has_pieces() {
            let piece_a = WidePose::new(self.vectors(0, quad::PIECES));
            let piece_b = WidePose::new(self.vectors(0, quad::PIECES + 1));
            let middle = piece_b.apply(numbers_of::<V, 1>(&self.hulls[2])[0]);
            let is_piece_a = is_piece.x.above(zero);
            offset = WideVec::select(is_piece.y.above(zero), middle - center_b, offset);
            normal = WideVec::select(is_piece_a, piece_a.axis.turn(normal), normal);
            for (point, _) in &mut points {
                *point = WideVec::select(is_piece_a, piece_a.apply(*point), *point);
            }
        }
        for (point, separation) in &mut points {
            let from_a = *point - center_a;
            let local = centered.undo(from_a + normal * ball_radius);
            *point = WideVec::select(around_b.above(zero), local, offset);
            *separation = normal.dot(from_a) - *separation;
        }
        // On a wide floor B may slide far. It may turn no more for that, so its turns weigh more.
        let slides = room.above(slack) & slack.above(zero) & dynamic_a.at_most(zero);
        let stretch = (room / slack).lesser(V::splat(LONGEST_SLIDE));
        let stretch = V::select(slides, stretch, V::splat(1.0));
        let turn_radius = around_b + offset.x.magnitude() + offset.y.magnitude();
        let ([(p, p_offset), (q, q_offset)], WidePose { position, axis }) = (points, centered);
        [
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
            slack * stretch,
            manifold.features,
        ]
    }
}

#[inline(always)]
fn load<V: Lanes, const N: usize>(from: &[Lanewise; N], first: usize) -> [V; N] {
    let mut numbers = [V::zero(); N];
    for (number, lanes) in numbers.iter_mut().zip(from) {
        // SAFETY: the slice holds a vector.
        *number = unsafe { V::load(lanes[first..][..V::WIDTH].as_ptr()) };
    }
    numbers
}

#[inline(always)]
fn store<V: Lanes, const N: usize>(numbers: [V; N], to: &mut [Lanewise; N], first: usize) {
    for (number, lanes) in numbers.into_iter().zip(to) {
        // SAFETY: the slice holds a vector.
        unsafe { number.store(lanes[first..][..V::WIDTH].as_mut_ptr()) };
    }
}

/// Takes a margin.
struct Collide<'a, 'b>(&'a mut Pairs<'b>, f32);

impl Kernel for Collide<'_, '_> {
    type Output = u32;

    #[inline(always)]
    unsafe fn run<V: Lanes>(self) -> u32 {
        let (Self(pairs, margin), mut touching) = (self, 0);
        let mut left = pairs.lanes;
        while left != 0 {
            let first = left.trailing_zeros() as usize & (MAX_WIDTH - V::WIDTH);
            let centered = WidePose::new(pairs.vectors(first, quad::CENTERED));
            let [center_a, center_b] = pairs.vectors::<V>(first, quad::CENTERS);
            let mut pose =
                WidePose::new([centered.apply(center_b.negated()) + center_a, centered.axis]);
            let [is_piece, WideVec { y: flips, .. }] = pairs.vectors::<V>(first, quad::FLAGS);
            if pairs.has_pieces() {
                let piece_a = WidePose::new(pairs.vectors(first, quad::PIECES));
                let piece_b = WidePose::new(pairs.vectors(first, quad::PIECES + 1));
                pose = WidePose::select(is_piece.y.above(V::zero()), pose.carry(piece_b), pose);
                pose = WidePose::select(is_piece.x.above(V::zero()), piece_a.sees(pose), pose);
            }
            let shapes = Shapes {
                hulls: [
                    &pairs.hulls[0][first..][..V::WIDTH],
                    &pairs.hulls[1][first..][..V::WIDTH],
                ],
                lanes: left >> first & ((1 << V::WIDTH) - 1),
                is_flipped: flips.above(V::zero()),
            };
            let (manifold, clearance) = shapes.manifolds(pose, margin);
            let pose = [pose.position.x, pose.position.y, pose.axis.x, pose.axis.y];
            store(pose, &mut pairs.poses, first);
            store(manifold.numbers(), &mut pairs.manifolds, first);
            // A body's origin may lie far from its shapes, which costs digits.
            let far = centered.position.x.magnitude() + centered.position.y.magnitude();
            let clearances = core::array::from_mut(&mut pairs.clearances);
            store([clearance - V::splat(4e-6) * far], clearances, first);
            touching |= V::bits(manifold.separation().at_most(V::splat(margin))) << first;
            left &= !(((1 << V::WIDTH) - 1) << first);
        }
        touching & pairs.lanes
    }
}
