//! Sorts out overlaps by the bodies' turned boxes, a vector of pairs at a time.
//!
//! The upright bounds of a rod that lies aslant overlap those of dozens that it is nowhere near.
//! Gathering the turned boxes costs a pass over the bodies, so it is done only while it pays.

use crate::base::error::OutOfMemory;
use crate::base::lanes::{Kernel, Lanes, MAX_WIDTH};
use crate::base::math::Aabb;
use crate::base::memory::Column;
use crate::bodies::layout::Group;
use crate::bodies::{Bodies, number};

/// It pays once the pairs that overlap without touching are this share of the bodies.
const WORTHWHILE: (usize, usize) = (1, 4);
const FEWEST_MISSES: usize = 32;

#[derive(Default)]
pub(in crate::broadphase) struct OrientedBoxes {
    /// By row: the cosine, the sine, and the half size.
    boxes: Column<[f32; 4]>,
    in_use: bool,
}

impl OrientedBoxes {
    pub fn reserve_total(&mut self, bodies: usize) -> Result<(), OutOfMemory> {
        self.boxes.lengthen(if MAX_WIDTH > 1 { bodies } else { 0 })
    }

    /// Decides for the next step, by how many pairs of this one came to nothing.
    pub fn review(&mut self, bodies: &Bodies, misses: usize) {
        let pays = MAX_WIDTH > 1
            && misses >= FEWEST_MISSES.max(bodies.moving.awake * WORTHWHILE.0 / WORTHWHILE.1);
        self.in_use = pays && self.reserve_total(bodies.moving.capacity).is_ok();
    }

    pub fn begin(&mut self, bodies: &Bodies) {
        self.in_use &= self.boxes.len() >= bodies.moving.awake;
        if MAX_WIDTH > 1 && self.in_use {
            let boxes = &mut self.boxes[..bodies.moving.awake];
            bodies.moving.table.read_rows(Group::Pose, 0, boxes);
            let numbers = &bodies.moving.numbers;
            let halves = numbers[number::EXTENT]
                .iter()
                .zip(&*numbers[number::EXTENT + 1]);
            for (entry, (&half_x, &half_y)) in boxes.iter_mut().zip(halves) {
                let [_, _, cos, sin] = *entry;
                *entry = [cos, sin, half_x, half_y];
            }
        }
    }

    pub fn boxes(&self) -> Option<&[[f32; 4]]> {
        (MAX_WIDTH > 1 && self.in_use).then_some(&self.boxes)
    }

    pub fn bytes(&self) -> usize {
        self.boxes.bytes()
    }
}

/// Moves the pairs that no side of either box separates to the front, and counts them. Every row
/// must exist in both columns.
pub(super) struct Sift<'a> {
    pub pairs: &'a mut [[u32; 2]],
    pub boxes: &'a [[f32; 4]],
    pub bounds: &'a [Aabb],
    pub margin: f32,
}

impl Kernel for Sift<'_> {
    type Output = usize;

    #[inline(always)]
    unsafe fn run<V: Lanes>(self) -> usize {
        let (len, mut kept) = (self.pairs.len(), 0);
        for first in (0..len).step_by(V::WIDTH) {
            let mut batch = [[0; 2]; MAX_WIDTH];
            for (lane, pair) in batch[..V::WIDTH].iter_mut().enumerate() {
                *pair = self.pairs[(first + lane).min(len - 1)];
            }
            // SAFETY: the rows exist.
            let apart = unsafe {
                separated(
                    [self.side::<V>(&batch, 0), self.side::<V>(&batch, 1)],
                    self.margin,
                )
            };
            for (lane, &pair) in batch[..V::WIDTH.min(len - first)].iter().enumerate() {
                self.pairs[kept] = pair;
                kept += (!apart >> lane & 1) as usize;
            }
        }
        kept
    }
}

/// The middle, the rotation and the half size of a box.
type Oriented<V> = [V; 6];

impl Sift<'_> {
    #[inline(always)]
    unsafe fn side<V: Lanes>(&self, batch: &[[u32; 2]; MAX_WIDTH], side: usize) -> Oriented<V> {
        let row = |lane: usize| batch[lane][side] as usize;
        // SAFETY: the rows exist, and are only read.
        let ([min_x, min_y, max_x, max_y], [cos, sin, half_x, half_y]) = unsafe {
            (
                V::load_quads(|lane| self.bounds.as_ptr().add(row(lane)).cast_mut().cast()),
                V::load_quads(|lane| self.boxes.as_ptr().add(row(lane)).cast_mut().cast()),
            )
        };
        let half = V::splat(0.5);
        [
            half * (min_x + max_x),
            half * (min_y + max_y),
            cos,
            sin,
            half_x,
            half_y,
        ]
    }
}

/// One bit for each lane whose boxes are farther apart than the margin, rounding allowed for.
#[inline(always)]
fn separated<V: Lanes>([a, b]: [Oriented<V>; 2], margin: f32) -> u32 {
    let ([x_a, y_a, cos_a, sin_a, wide_a, high_a], [x_b, y_b, cos_b, sin_b, wide_b, high_b]) =
        (a, b);
    let (x, y) = (x_b - x_a, y_b - y_a);
    let (cos, sin) = (
        (cos_a * cos_b + sin_a * sin_b).magnitude(),
        (cos_a * sin_b - sin_a * cos_b).magnitude(),
    );
    let size = (wide_a + high_a) + (wide_b + high_b);
    let limit = V::splat(margin)
        + V::splat(2e-3) * size
        + V::splat(2e-6) * (x_a.magnitude() + y_a.magnitude());
    let of_a = ((x * cos_a + y * sin_a).magnitude() - (wide_a + cos * wide_b + sin * high_b))
        .greater((y * cos_a - x * sin_a).magnitude() - (high_a + sin * wide_b + cos * high_b));
    let of_b = ((x * cos_b + y * sin_b).magnitude() - (wide_b + cos * wide_a + sin * high_a))
        .greater((y * cos_b - x * sin_b).magnitude() - (high_b + sin * wide_a + cos * high_a));
    V::bits(of_a.greater(of_b).above(limit))
}
