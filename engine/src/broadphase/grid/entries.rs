//! What the grid holds: the awake bodies and, while many overlap in vain, tighter bounds on their shapes.
//!
//! The box of a rod that lies aslant overlaps dozens that it is nowhere near, and a compound's holds much that none
//! of its pieces does. Placing every shape costs a pass over the bodies, so it is done only while it pays.

use crate::base::error::OutOfMemory;
use crate::base::lanes::MAX_WIDTH;
use crate::base::math::Aabb;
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
/// has a crowd of bodies for each piece.
const FEW_PIECES: usize = 8;
const CROWD: usize = 32;

/// An entry is an awake body's row or, after those, a piece.
#[derive(Default)]
pub(in crate::broadphase) struct Entries {
    /// How many pairs of the last step overlapped in vain.
    pub misses: usize,
    in_use: bool,
    pieces: Vec<Collider>,
    slabs: Column<Slabs>,
    bounds: Column<Aabb>,
}

/// Whether the pieces of a body take its place.
fn is_split(bodies: &Bodies, place: Place) -> bool {
    let (tag, most) = (bodies.tag(place), bodies.moving.awake / CROWD);
    tag.is_compound() && bodies.pieces.summary(tag.slot).count as usize <= most.max(FEW_PIECES)
}

impl Entries {
    /// Returns how many entries there is room for.
    pub fn reserve_total(&mut self, bodies: usize, pieces: usize) -> Result<usize, OutOfMemory> {
        if MAX_WIDTH == 1 {
            return Ok(bodies);
        }
        let pieces = pieces.min(FEW_PIECES * bodies);
        self.pieces.reserve_total_exact(pieces)?;
        self.slabs.lengthen(bodies + pieces)?;
        self.bounds.lengthen(bodies + pieces)?;
        Ok(bodies + pieces)
    }

    pub fn may_pay(&self, entries: usize) -> bool {
        MAX_WIDTH > 1 && self.misses >= FEWEST_MISSES.max(entries / SHAPES_IN_A_MISS)
    }

    /// Starts a step, and puts the pieces in the place of their bodies among some rows. Without room it does nothing.
    pub fn begin(&mut self, bodies: &Bodies, rows: &mut Vec<u32>, has_room: bool) {
        let awake = bodies.moving.awake;
        self.pieces.clear();
        self.in_use = has_room;
        if !(has_room && bodies.pieces.any()) {
            return;
        }
        let mut split = (0..awake)
            .map(Place::moving)
            .filter(|&it| is_split(bodies, it));
        let most = self.pieces.capacity().min(SHAPES_IN_A_MISS * self.misses);
        self.in_use = split.all(|place| {
            bodies.each_shape(place, &mut |piece| {
                let fits = self.pieces.len() < most;
                self.pieces.extend(fits.then_some(piece));
                fits
            })
        });
        if !self.in_use {
            self.pieces.clear();
        } else if self.has_pieces() {
            rows.retain(|&row| !is_split(bodies, Place(row)));
            rows.extend((awake..awake + self.pieces.len()).map(|entry| entry as u32));
        }
    }

    /// Works out the bounds of the entries.
    pub fn place(&mut self, bodies: &Bodies, regions: &Regions, workers: &mut Workers) {
        if self.slabs().is_none() {
            return;
        }
        let (awake, pieces) = (bodies.moving.awake, &self.pieces);
        let padding = |place| 0.5 * bodies.margin + bodies.bounds(place).rounding_error();
        let (of_bodies, of_pieces) = self.slabs.split_at_mut(awake);
        regions.share_rows(workers, awake, (of_bodies, |row| row), |_, rows, slabs| {
            let [half_x, half_y, radius, ..] = &bodies.moving.numbers;
            for (row, slabs) in rows.zip(slabs) {
                let place = Place::moving(row);
                let mut pose = bodies.pose(place);
                pose.position = bodies.bounds(place).middle();
                *slabs = Slabs::around_box(
                    pose,
                    [half_x[row], half_y[row], radius[row]],
                    padding(place),
                );
            }
        });
        if pieces.is_empty() {
            return;
        }
        let first = |row: usize| pieces.partition_point(|piece| piece.place.row() < row);
        regions.share_rows(workers, awake, (of_pieces, first), |_, rows, slabs| {
            for (&piece, slabs) in pieces[first(rows.start)..].iter().zip(slabs) {
                *slabs = Slabs::around(
                    bodies.hull_of(piece),
                    bodies.shape_pose(piece),
                    padding(piece.place),
                );
            }
        });
        self.bounds[..awake].copy_from_slice(&bodies.moving_columns().bounds[..awake]);
        for (bounds, slabs) in self.bounds[awake..]
            .iter_mut()
            .zip(&of_pieces[..pieces.len()])
        {
            *bounds = slabs.bounds();
        }
    }

    pub fn has_pieces(&self) -> bool {
        MAX_WIDTH > 1 && !self.pieces.is_empty()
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
        match entry.checked_sub(bodies.moving.awake) {
            Some(piece) if MAX_WIDTH > 1 => self.pieces[piece],
            _ => Collider::whole(Place::moving(entry)),
        }
    }

    pub fn bytes(&self) -> usize {
        self.pieces.bytes() + self.slabs.bytes() + self.bounds.bytes()
    }
}
