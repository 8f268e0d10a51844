//! Collides anew the rows whose cached manifolds no longer hold. It is compiled once for each
//! width, and not for each layout.

use super::Frame;
use super::constraint::Single;
use crate::base::lanes::{Kernel, Lanes, MAX_WIDTH};
use crate::base::wide_math::{WidePose, WideVec};
use crate::bodies::{Collider, Place};
use crate::collision;
use crate::collision::wide::{FEWEST_PAIRS, Pairs};
use crate::contacts::field::{self, POINTS};

/// What is forgotten when other edges come to touch.
const WARM_START: [usize; 3] = [POINTS[0].impulse, POINTS[1].impulse, field::TANGENT_IMPULSE];

/// Renews the lanes of a `Row` that have a bit in `stale`, and returns a bit for each that has
/// parted. `first` is its first lane, and `centered` B's centre in the frame of A's.
#[inline(always)]
pub(super) fn stale_lanes<V: Lanes>(
    frame: &Frame,
    first: Single,
    centered: [V; 4],
    mut stale: u32,
) -> u32 {
    let mut parted = 0;
    if V::WIDTH > 1 && stale.count_ones() >= FEWEST_PAIRS {
        let mut numbers = [[0.0; MAX_WIDTH]; 4];
        // SAFETY: each array has room for any width, and a row of several lanes has the frame's.
        unsafe {
            for (field, numbers) in centered.into_iter().zip(&mut numbers) {
                field.store(numbers.as_mut_ptr());
            }
            (stale, parted) = together(frame, first, &numbers, stale);
        }
    }
    while stale != 0 {
        let lane = stale.trailing_zeros();
        // SAFETY: only the row's own lanes are stale.
        parted |= u32::from(!alone(frame, unsafe { first.beside(lane as usize) })) << lane;
        stale &= stale - 1;
    }
    parted
}

#[inline(always)]
fn colliders(frame: &Frame, row: Single) -> [Collider; 2] {
    let (a, b) = (Place(row.word(field::A)), Place(row.word(field::B)));
    let is_compound = |place| frame.bodies.tag(place).is_compound();
    // Most rows say all that is needed, which spares them a look at the graph.
    if frame.bodies.pieces.any() && (is_compound(a) || is_compound(b)) {
        frame
            .graph
            .colliders(frame.bodies, row.word(field::CONTACT))
    } else {
        [Collider::whole(a), Collider::whole(b)]
    }
}

/// Returns whether the shapes still touch.
#[inline(never)]
fn alone(frame: &Frame, row: Single) -> bool {
    let Some(manifold) = collision::cached_manifold(frame.bodies, colliders(frame, row)) else {
        return false;
    };
    if row.word(field::FEATURES) != f32::from(manifold.features).to_bits() {
        WARM_START
            .into_iter()
            .for_each(|impulse| row.set(impulse, 0.0));
    }
    for (index, number) in manifold.numbers().into_iter().enumerate() {
        row.set(field::MANIFOLD + index, number);
    }
    true
}

/// Returns the lanes that are still stale, and those that have parted.
///
/// # Safety
/// `first` must be the first lane of a `Row` of the frame's width.
#[inline(never)]
unsafe fn together(
    frame: &Frame,
    first: Single,
    centered: &[[f32; MAX_WIDTH]; 4],
    stale: u32,
) -> (u32, u32) {
    // SAFETY: the frame's width is available, and the caller vouches for the row.
    unsafe {
        frame.simd.run(Together {
            frame,
            first,
            centered,
            stale,
        })
    }
}

struct Together<'a> {
    frame: &'a Frame<'a>,
    first: Single,
    centered: &'a [[f32; MAX_WIDTH]; 4],
    stale: u32,
}

impl Kernel for Together<'_> {
    type Output = (u32, u32);

    #[inline(always)]
    unsafe fn run<V: Lanes>(self) -> (u32, u32) {
        let Self {
            frame,
            first,
            centered: [x, y, cos, sin],
            stale,
        } = self;
        if V::WIDTH == 1 {
            return (stale, 0);
        }
        let (mut pairs, mut left) = (Pairs::new(frame.bodies, colliders(frame, first)[0]), stale);
        while left != 0 {
            let lane = left.trailing_zeros() as usize & (MAX_WIDTH - 1);
            // SAFETY: only the row's own lanes are stale.
            pairs.add(lane, colliders(frame, unsafe { first.beside(lane) }));
            left &= left - 1;
        }
        if pairs.lanes.count_ones() < FEWEST_PAIRS {
            return (stale, 0);
        }
        // SAFETY: the row has a vector of each field, and so have the arrays.
        unsafe {
            let renewed = pairs.collide(WidePose::new([
                WideVec::new(V::load(x.as_ptr()), V::load(y.as_ptr())),
                WideVec::new(V::load(cos.as_ptr()), V::load(sin.as_ptr())),
            ]));
            let found: [f32; MAX_WIDTH] =
                core::array::from_fn(|lane| (renewed.found >> lane & 1) as f32);
            let found = V::load(found.as_ptr()).above(V::zero());
            let (old, new) = (
                V::load(first.address(field::FEATURES)),
                renewed.numbers[field::FEATURES - field::MANIFOLD],
            );
            let other_edges = found & (old.above(new) | new.above(old));
            for at in WARM_START.map(|impulse| first.address(impulse)) {
                V::select(other_edges, V::zero(), V::load(at)).store(at);
            }
            for (index, number) in renewed.numbers.into_iter().enumerate() {
                let at = first.address(field::MANIFOLD + index);
                V::select(found, number, V::load(at)).store(at);
            }
            (stale & !(renewed.found | renewed.apart), renewed.apart)
        }
    }
}
