//! Collides anew the rows whose cached manifolds no longer hold. It is compiled once for each
//! width, and not for each layout.

use super::Frame;
use super::constraint::Single;
use crate::base::lanes::{Kernel, Lanes, MAX_WIDTH, Simd};
use crate::bodies::{Collider, Place};
use crate::collision::Pairs;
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
    stale: u32,
) -> u32 {
    let mut quads = [[0.0; 4]; MAX_WIDTH];
    let start = quads.as_mut_ptr();
    // SAFETY: the array has a quad for each lane, and a row of several lanes has the frame's width.
    unsafe {
        V::store_quads(centered, |lane| start.add(lane).cast());
        // One row is quicker alone.
        let (simd, lane) = match V::WIDTH == 1 || stale.is_power_of_two() {
            true => (Simd::Scalar, stale.trailing_zeros() as usize % V::WIDTH),
            false => (frame.simd, 0),
        };
        renew(
            frame,
            simd,
            first.beside(lane),
            &quads[lane..],
            stale >> lane,
        ) << lane
    }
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

/// # Safety
/// `first` must be the first lane of a `Row` of that width.
#[inline(never)]
unsafe fn renew(
    frame: &Frame,
    simd: Simd,
    first: Single,
    centered: &[[f32; 4]],
    stale: u32,
) -> u32 {
    let (mut pairs, mut left) = (Pairs::new(frame.bodies, colliders(frame, first)[0]), stale);
    while left != 0 {
        let lane = left.trailing_zeros() as usize & (MAX_WIDTH - 1);
        // SAFETY: only the row's own lanes are stale.
        pairs.add(
            lane,
            colliders(frame, unsafe { first.beside(lane) }),
            centered[lane],
        );
        left &= left - 1;
    }
    let touching = pairs.collide_solids(simd);
    // SAFETY: the caller vouches for the row and its width.
    unsafe {
        simd.run(Store {
            pairs: &pairs,
            first,
            touching,
        })
    };
    stale & !touching
}

/// Writes the new manifolds into their rows.
struct Store<'a> {
    pairs: &'a Pairs<'a>,
    first: Single,
    touching: u32,
}

impl Kernel for Store<'_> {
    type Output = ();

    #[inline(always)]
    unsafe fn run<V: Lanes>(self) {
        let (
            numbers,
            Self {
                first, touching, ..
            },
        ) = (self.pairs.fixed::<V>(), self);
        let flags: [f32; MAX_WIDTH] = core::array::from_fn(|lane| (touching >> lane & 1) as f32);
        // The compiler must not see that it reads what it writes. It would use masked stores, which take many CPUs ten times as long.
        let old_row = if V::WIDTH > 1 {
            core::hint::black_box(first)
        } else {
            first
        };
        // SAFETY: the row has a vector of each field, and so has the array.
        unsafe {
            let touches = V::load(flags.as_ptr()).above(V::zero());
            let old = V::load(first.address(field::FEATURES));
            let new = numbers[field::FEATURES - field::MANIFOLD];
            let other_edges = touches & (old.above(new) | new.above(old));
            for field in WARM_START {
                let old = V::load(old_row.address(field));
                V::select(other_edges, V::zero(), old).store(first.address(field));
            }
            for (field, new) in (field::MANIFOLD..).zip(numbers) {
                let old = V::load(old_row.address(field));
                V::select(touches, new, old).store(first.address(field));
            }
        }
    }
}
