//! What the grid holds: the awake bodies and, while many overlap in vain, tighter bounds on their shapes.
//!
//! The box of a rod that lies aslant overlaps dozens that it is nowhere near, and a compound's holds much that none
//! of its pieces does. Placing every shape costs a pass over the bodies, so it is done only while it pays.

use crate::base::error::OutOfMemory;
use crate::base::lanes::MAX_WIDTH;
use crate::base::math::{Aabb, Vec2};
use crate::base::memory::{Column, Pool};
use crate::base::workers::Workers;
use crate::bodies::{Bodies, Collider, Place};
use crate::geometry::Slabs;
use crate::graph::Regions;
use alloc::vec::Vec;

/// Testing a pair in vain costs as much as placing this many shapes.
const SHAPES_IN_A_MISS: usize = 4;
const FEWEST_MISSES: usize = 32;
/// The most pieces that are placed, for each body. A larger compound is searched through its own tree, unless it
/// has a crowd of bodies for each piece. Its own pieces may all overlap, so even then there is a limit.
const FEW_PIECES: usize = 8;
const CROWD: usize = 32;
const MOST_PIECES: usize = 64;

/// An entry is an awake body's row or, after those, a piece.
#[derive(Default)]
pub(in crate::broadphase) struct Entries {
    /// How many pairs of the last step overlapped in vain.
    pub misses: usize,
    in_use: bool,
    pub pieces: Vec<Collider>,
    slabs: Column<Slabs>,
    bounds: Column<Aabb>,
}

/// Whether the pieces of a body take its place. Nothing parts bodies that pass through their like, so those stay whole.
fn is_split(bodies: &Bodies, place: Place) -> bool {
    let (tag, filter) = (bodies.tag(place), bodies.filter(place));
    let most = (bodies.moving.awake / CROWD).clamp(FEW_PIECES, MOST_PIECES);
    tag.is_compound()
        && bodies.pieces.summary(tag.slot).count as usize <= most
        && (filter.meets(filter) & (bodies.collision_group(place) >= 0))
}

#[inline(always)]
fn collider(pieces: &[Collider], bodies: &Bodies, entry: usize) -> Collider {
    match entry.checked_sub(bodies.moving.awake) {
        Some(piece) if MAX_WIDTH > 1 => pieces[piece],
        _ => Collider::whole(Place::moving(entry)),
    }
}

#[inline(always)]
fn slabs_of(bodies: &Bodies, shape: Collider) -> Slabs {
    let (bounds, row) = (bodies.bounds(shape.place), shape.place.row());
    let [half_x, half_y, radius, ..] = &bodies.moving.numbers;
    // A rotation from an old snapshot may be a thousandth off its unit length.
    let padding = 0.5 * bodies.margin + bounds.rounding_error() + 2e-3 * radius[row];
    if bodies.piece(shape).is_some() {
        return Slabs::around(bodies.hull_of(shape), bodies.shape_pose(shape), padding);
    }
    let mut frame = bodies.pose(shape.place);
    let half = Vec2::new(half_x[row], half_y[row]);
    frame.position = bounds.middle();
    Slabs::around_box(frame, half, radius[row], padding)
}

impl Entries {
    /// Returns how many entries there is room for.
    pub fn reserve_total(&mut self, bodies: usize, pieces: usize) -> Result<usize, OutOfMemory> {
        let pieces = pieces.min(FEW_PIECES * bodies);
        self.pieces.reserve_total_exact(pieces)?;
        self.slabs.lengthen(bodies + pieces)?;
        self.bounds.lengthen(bodies + pieces)?;
        Ok(bodies + pieces)
    }

    pub fn may_pay(&self, bodies: usize) -> bool {
        MAX_WIDTH > 1 && self.misses >= FEWEST_MISSES.max(bodies / SHAPES_IN_A_MISS)
    }

    /// Starts a step, and puts the pieces in the place of their bodies among some ascending rows, if they are few enough.
    pub fn begin(&mut self, bodies: &Bodies, rows: &mut Vec<u32>, has_room: bool) {
        let (awake, pieces) = (bodies.moving.awake as u32, &mut self.pieces);
        let most = pieces.capacity().min(SHAPES_IN_A_MISS * self.misses);
        let split = (0..awake).map(Place).filter(|&it| is_split(bodies, it));
        let count = |place| bodies.pieces.summary(bodies.tag(place).slot).count as usize;
        pieces.clear();
        self.in_use = has_room;
        if has_room && bodies.pieces.any() && split.map(count).sum::<usize>() <= most {
            let mut add = |piece| {
                pieces.push(piece);
                true
            };
            rows.retain(|&row| {
                !(is_split(bodies, Place(row)) && bodies.each_shape(Place(row), &mut add))
            });
            rows.extend(awake..awake + pieces.len() as u32);
        }
    }

    /// Works out the bounds of those entries. Each thread takes the same share of them as it has of the bodies.
    pub fn place(&mut self, bodies: &Bodies, all: &[u32], regions: &Regions, team: &mut Workers) {
        if self.slabs().is_none() {
            return;
        }
        let (awake, pieces) = (bodies.moving.awake, &self.pieces);
        let cut = |row: usize| (row as u64 * all.len() as u64 / awake as u64) as usize;
        let first = |row| {
            all.get(cut(row))
                .map_or(awake + pieces.len(), |&it| it as usize)
        };
        regions.share_rows(team, awake, (&mut *self.slabs, first), |_, rows, slabs| {
            let start = first(rows.start);
            for entry in all[cut(rows.start)..cut(rows.end)]
                .iter()
                .map(|&it| it as usize)
            {
                slabs[entry - start] = slabs_of(bodies, collider(pieces, bodies, entry));
            }
        });
        if self.has_pieces() {
            self.bounds[..awake].copy_from_slice(&bodies.moving_columns().bounds[..awake]);
            for (entry, piece) in (awake..).zip(pieces) {
                // Where rounding decides whether two bodies' boxes overlap, it must do so for every method alike.
                self.bounds[entry] = self.slabs[entry].bounds_within(bodies.bounds(piece.place));
            }
        }
    }

    pub fn has_pieces(&self) -> bool {
        self.slabs().is_some() && !self.pieces.is_empty()
    }

    pub fn slabs(&self) -> Option<&[Slabs]> {
        (MAX_WIDTH > 1 && self.in_use).then_some(&self.slabs)
    }

    pub fn bounds<'a>(&'a self, bodies: &'a Bodies) -> &'a [Aabb] {
        match self.has_pieces() {
            true => &self.bounds,
            false => &bodies.moving_columns().bounds,
        }
    }

    #[inline(always)]
    pub fn collider(&self, bodies: &Bodies, entry: usize) -> Collider {
        collider(&self.pieces, bodies, entry)
    }

    pub fn bytes(&self) -> usize {
        self.pieces.bytes() + self.slabs.bytes() + self.bounds.bytes()
    }
}
