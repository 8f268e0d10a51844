//! Finds the items of a tree that a box overlaps or a sweep enters.
//!
//! The way back up is in the nodes, so all that is remembered is which lanes are left at each height.
#![allow(unsafe_code)]

use super::node::FAN;
use super::store::Tree;
use crate::base::lanes::{Kernel, Lanes, MAX_WIDTH};
use crate::base::math::Aabb;
use crate::geometry::cast::{Sweep, Visit};

/// Enough for the most bodies and pieces that a world may have.
const HEIGHTS: usize = 16;

impl Tree {
    /// Visits the items whose boxes overlap `bounds`, while `visit` returns true. Returns whether
    /// it got through them all.
    #[inline]
    pub fn query(&self, bounds: &Aabb, visit: &mut dyn FnMut(u32) -> bool) -> bool {
        // SAFETY: the width is available, and the kernel has no conditions.
        self.is_empty() || unsafe { self.simd.run(Overlaps(self, bounds, visit)) }
    }

    /// The same for many boxes, each named by the first number of a seeker. `visit` gets those numbers, each with
    /// an item, in batches. Going down a level at a time, the CPU need not guess the way or wait for one node.
    pub fn query_all(&self, boxes: &[Aabb], seekers: &mut [[u32; 2]], visit: VisitAll) -> bool {
        seekers.iter_mut().for_each(|seeker| seeker[1] = self.root);
        // SAFETY: as above.
        self.is_empty() || unsafe { self.simd.run(Level(self, boxes, seekers, visit)) }
    }

    /// Visits the items whose boxes a sweep enters, the nearer ones mostly first. Returns the limit
    /// that the last visit left.
    #[inline]
    pub fn sweep(&self, sweep: &Sweep, mut limit: f32, visit: Visit) -> f32 {
        if self.is_empty() || limit < 0.0 {
            return limit;
        } else if let Some(bounds) = sweep.standing() {
            // Nothing is nearer than anything else, so no order is needed.
            self.query(&bounds, &mut |item| {
                limit = visit(item, 0.0);
                limit >= 0.0
            });
            return limit;
        }
        // SAFETY: as above.
        unsafe { self.simd.run(Descent(self, sweep, limit, visit)) }
    }
}

type VisitAll<'a> = &'a mut dyn FnMut(&mut [[u32; 2]]) -> bool;

/// Some boxes' indices, each with a node of one and the same height.
struct Level<'a>(&'a Tree, &'a [Aabb], &'a [[u32; 2]], VisitAll<'a>);

impl Kernel for Level<'_> {
    type Output = bool;

    #[inline(always)]
    unsafe fn run<V: Lanes>(self) -> bool {
        let Self(tree, boxes, seekers, visit) = self;
        let (mut found, mut len) = ([[0; 2]; 2 * MAX_WIDTH * FAN], 0);
        let mut groups = seekers.chunks(MAX_WIDTH);
        while let Some(group) = groups.next() {
            let (mut hits, is_last) = (0u64, tree.nodes[group[0][1] as usize].height == 0);
            for (at, &[index, node]) in group.iter().enumerate() {
                let lanes = tree.nodes[node as usize].overlaps::<V>(&boxes[index as usize]);
                hits |= u64::from(lanes) << (FAN * at);
            }
            while hits != 0 {
                let bit = hits.trailing_zeros() as usize;
                let ([index, node], lane) = (group[bit / FAN], bit % FAN);
                let node = &tree.nodes[node as usize];
                found[len] = [
                    index,
                    if is_last {
                        tree.item(node, lane)
                    } else {
                        node.children[lane]
                    },
                ];
                (len, hits) = (len + 1, hits & (hits - 1));
            }
            if len > found.len() / 2 || (len > 0 && groups.len() == 0) {
                let found = &mut found[..core::mem::take(&mut len)];
                let goes_on = match is_last {
                    true => visit(found),
                    // SAFETY: as for this call.
                    false => unsafe { tree.simd.run(Level(tree, boxes, found, visit)) },
                };
                if !goes_on {
                    return false;
                }
            }
        }
        true
    }
}

struct Overlaps<'a>(&'a Tree, &'a Aabb, &'a mut dyn FnMut(u32) -> bool);

impl Kernel for Overlaps<'_> {
    type Output = bool;

    #[inline(always)]
    unsafe fn run<V: Lanes>(self) -> bool {
        let (Self(tree, &bounds, visit), mut left) = (self, [0u8; HEIGHTS]);
        let mut node = &tree.nodes[tree.root as usize];
        let mut hits = node.overlaps::<V>(&bounds);
        // One bit for each height that has lanes left.
        let mut open = 0u32;
        loop {
            while hits == 0 {
                if open == 0 {
                    return true;
                }
                node = &tree.nodes[node.seat as usize / FAN];
                hits = left[usize::from(node.height) % HEIGHTS].into();
                open &= !(1 << node.height);
            }
            let lane = hits.trailing_zeros() as usize % FAN;
            hits &= hits - 1;
            if node.height > 0 {
                left[usize::from(node.height) % HEIGHTS] = hits as u8;
                open |= u32::from(hits != 0) << node.height;
                node = &tree.nodes[node.children[lane] as usize];
                hits = node.overlaps::<V>(&bounds);
            } else if !visit(tree.item(node, lane)) {
                return false;
            }
        }
    }
}

struct Descent<'a, 'b>(&'a Tree, &'a Sweep, f32, Visit<'b>);

impl Kernel for Descent<'_, '_> {
    type Output = f32;

    #[inline(always)]
    unsafe fn run<V: Lanes>(self) -> f32 {
        let Self(tree, &sweep, mut limit, visit) = self;
        let (mut all_times, mut left, mut open) = ([[0.0; FAN]; HEIGHTS], [0u8; HEIGHTS], 0u32);
        let mut node = &tree.nodes[tree.root as usize];
        loop {
            let (times, mut hits) = node.enters::<V>(&sweep, limit);
            all_times[usize::from(node.height) % HEIGHTS] = times;
            while hits != 0 && node.height == 0 {
                let lane = hits.trailing_zeros() as usize % FAN;
                if all_times[0][lane] <= limit && !node.bounds(lane).half_perimeter().is_nan() {
                    limit = visit(tree.item(node, lane), all_times[0][lane]);
                }
                hits &= hits - 1;
            }
            node = loop {
                if hits == 0 {
                    if open == 0 {
                        return limit;
                    }
                    while open & 1 << node.height == 0 {
                        node = &tree.nodes[node.seat as usize / FAN];
                    }
                    open ^= 1 << node.height;
                    hits = left[usize::from(node.height) % HEIGHTS].into();
                }
                let height = usize::from(node.height) % HEIGHTS;
                let lane = nearest(&all_times[height], hits);
                hits ^= 1 << lane;
                if all_times[height][lane] <= limit {
                    left[height] = hits as u8;
                    open |= u32::from(hits != 0) << height;
                    break &tree.nodes[node.children[lane] as usize];
                }
                hits = 0;
            };
        }
    }
}

/// The lane with the least time, of those that have a bit.
#[inline(always)]
fn nearest(times: &[f32; FAN], mut lanes: u32) -> usize {
    let mut best = u64::MAX;
    while lanes != 0 {
        let lane = lanes.trailing_zeros() as usize % FAN;
        // Numbers that are not negative ascend as their bits do.
        best = best.min(u64::from(times[lane].abs().to_bits()) << 32 | lane as u64);
        lanes &= lanes - 1;
    }
    best as usize % FAN
}
