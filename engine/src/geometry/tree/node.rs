//! A node of a tree: up to eight boxes, which a vector tests together.
#![allow(unsafe_code)]

use crate::base::lanes::{Lanes, MAX_WIDTH};
use crate::base::math::{Aabb, Vec2};
use crate::base::memory::NONE;
use crate::geometry::cast::Sweep;

pub(super) const FAN: usize = 8;
/// The fewest children of a node other than the root.
pub(super) const FEWEST: usize = FAN / 2;

/// A microcontroller has few boxes, and no flash or memory to spare for building a tree anew.
pub(super) const REBUILDS: bool = MAX_WIDTH > 1;

/// A child with its box.
pub(super) type Entry = (Aabb, u32);

#[derive(Clone, Copy)]
pub(super) struct Node {
    /// For x and y: the low sides, then the high ones.
    sides: [[[f32; FAN]; 2]; 2],
    /// Leaves at height 0, and otherwise nodes.
    pub children: [u32; FAN],
    /// A copy of the leaves' items, which spares a search a miss of the cache for each.
    pub items: [u32; FAN * REBUILDS as usize],
    /// Its parent times `FAN`, plus its lane there; `NONE` for the root. For an unused node, the next unused one.
    pub seat: u32,
    pub len: u8,
    pub height: u8,
}

impl Node {
    pub fn new(height: u8) -> Self {
        Self {
            sides: [[[0.0; FAN]; 2]; 2],
            children: [0; FAN],
            items: [0; _],
            seat: NONE,
            len: 0,
            height,
        }
    }

    #[inline]
    pub fn bounds(&self, lane: usize) -> Aabb {
        let [[min_x, max_x], [min_y, max_y]] = &self.sides;
        Aabb::from_quad([min_x[lane], min_y[lane], max_x[lane], max_y[lane]])
    }

    #[inline]
    pub fn set_bounds(&mut self, lane: usize, bounds: Aabb) {
        let [[min_x, max_x], [min_y, max_y]] = &mut self.sides;
        (min_x[lane], max_x[lane]) = (bounds.min_x, bounds.max_x);
        (min_y[lane], max_y[lane]) = (bounds.min_y, bounds.max_y);
    }

    pub fn entry(&self, lane: usize) -> Entry {
        (self.bounds(lane), self.children[lane])
    }

    /// Around all its boxes. One that is not a number is left out, or it would hide the others.
    pub fn union(&self) -> Aabb {
        let mut all = Aabb::default().padded(f32::NEG_INFINITY);
        for lane in 0..usize::from(self.len).min(FAN) {
            all = self.bounds(lane).union(&all);
        }
        all
    }

    /// The lane whose box would grow least by another. A huge box must not draw all others, so size counts too.
    pub fn best_lane(&self, bounds: &Aabb) -> usize {
        let mut best = u32::MAX;
        for lane in 0..FAN {
            let own = self.bounds(lane);
            let cost = own.union(bounds).half_perimeter()
                - own.half_perimeter() * (1.0 - 1.0 / FAN as f32);
            // Numbers that are not negative ascend as their bits do.
            let rank = cost.abs().to_bits() & !(FAN as u32 - 1) | lane as u32;
            best = best.min(if lane < self.len.into() {
                rank
            } else {
                u32::MAX
            });
        }
        best as usize % FAN
    }

    /// One bit for each box that overlaps some bounds.
    #[inline(always)]
    pub fn overlaps<V: Lanes>(&self, bounds: &Aabb) -> u32 {
        let ([[min_x, max_x], [min_y, max_y]], mut hits, mut lane) = (&self.sides, 0, 0);
        while lane < self.lanes_to_test::<V>() {
            // SAFETY: every width divides the length of these arrays.
            let overlaps = unsafe {
                V::load(min_x.as_ptr().add(lane)).at_most(V::splat(bounds.max_x))
                    & V::load(min_y.as_ptr().add(lane)).at_most(V::splat(bounds.max_y))
                    & V::splat(bounds.min_x).at_most(V::load(max_x.as_ptr().add(lane)))
                    & V::splat(bounds.min_y).at_most(V::load(max_y.as_ptr().add(lane)))
            };
            hits |= V::bits(overlaps) << lane;
            lane += V::WIDTH;
        }
        hits & ((1 << self.len) - 1)
    }

    /// When a sweep enters each box, and one bit for each that it enters by `limit`.
    #[inline(always)]
    pub fn enters<V: Lanes>(&self, sweep: &Sweep, limit: f32) -> ([f32; FAN], u32) {
        let x = usize::from(sweep.is_reversed(0));
        let y = usize::from(sweep.is_reversed(1));
        let ([across, up], mut times, mut entered, mut lane) = (&self.sides, [0.0; FAN], 0, 0);
        while lane < self.lanes_to_test::<V>() {
            // SAFETY: every width divides the length of these arrays.
            unsafe {
                let at = |sides: &[f32; FAN]| sides.as_ptr().add(lane);
                let near = [V::load(at(&across[x])), V::load(at(&up[y]))];
                let far = [V::load(at(&across[1 - x])), V::load(at(&up[1 - y]))];
                let (enters, leaves) = sweep.span(near, far);
                enters.store(times.as_mut_ptr().add(lane));
                entered |=
                    V::bits(enters.at_most(leaves) & enters.at_most(V::splat(limit))) << lane;
            }
            lane += V::WIDTH;
        }
        (times, entered & ((1 << self.len) - 1))
    }

    #[inline(always)]
    fn lanes_to_test<V: Lanes>(&self) -> usize {
        if V::WIDTH == 1 {
            usize::from(self.len).min(FAN)
        } else {
            FAN
        }
    }
}

/// Twice the middle of a box.
fn doubled_center(bounds: &Aabb) -> Vec2 {
    Vec2::new(bounds.min_x + bounds.max_x, bounds.min_y + bounds.max_y)
}

/// Where each of some boxes lies along the axis on which they spread most.
pub(super) fn widest_axis(boxes: &mut dyn Iterator<Item = Aabb>) -> impl Fn(&Aabb) -> f32 + use<> {
    let points = boxes.map(|bounds| Aabb::at(doubled_center(&bounds)));
    let spread = points.reduce(|all, point| all.union(&point));
    let is_wide = spread.is_some_and(|spread| spread.width() > spread.height());
    move |bounds| match doubled_center(bounds) {
        center if is_wide => center.x,
        center => center.y,
    }
}
