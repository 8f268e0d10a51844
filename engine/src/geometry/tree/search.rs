//! Finds the items of a tree that a box overlaps or a sweep enters.
//!
//! The way back up is in the nodes, so all that is remembered is which lanes are left at each height.
#![allow(unsafe_code)]

use super::node::FAN;
use super::store::Tree;
use crate::base::lanes::{Kernel, Lanes};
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
        self.is_empty()
            || unsafe {
                self.simd.run(Overlaps {
                    tree: self,
                    bounds,
                    visit,
                })
            }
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
        unsafe {
            self.simd.run(Descent {
                tree: self,
                sweep,
                limit,
                visit,
            })
        }
    }
}

struct Overlaps<'a> {
    tree: &'a Tree,
    bounds: &'a Aabb,
    visit: &'a mut dyn FnMut(u32) -> bool,
}

impl Kernel for Overlaps<'_> {
    type Output = bool;

    #[inline(always)]
    unsafe fn run<V: Lanes>(self) -> bool {
        let (tree, bounds, mut left) = (self.tree, *self.bounds, [0u8; HEIGHTS]);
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
            } else if !(self.visit)(tree.item(node, lane)) {
                return false;
            }
        }
    }
}

struct Descent<'a, 'b> {
    tree: &'a Tree,
    sweep: &'a Sweep,
    limit: f32,
    visit: Visit<'b>,
}

impl Kernel for Descent<'_, '_> {
    type Output = f32;

    #[inline(always)]
    unsafe fn run<V: Lanes>(self) -> f32 {
        let (tree, sweep, mut limit) = (self.tree, *self.sweep, self.limit);
        let (mut all_times, mut left, mut open) = ([[0.0; FAN]; HEIGHTS], [0u8; HEIGHTS], 0u32);
        let mut node = &tree.nodes[tree.root as usize];
        loop {
            let (times, mut hits) = node.enters::<V>(&sweep, limit);
            all_times[usize::from(node.height) % HEIGHTS] = times;
            while hits != 0 && node.height == 0 {
                let lane = hits.trailing_zeros() as usize % FAN;
                if all_times[0][lane] <= limit && !node.bounds(lane).half_perimeter().is_nan() {
                    limit = (self.visit)(tree.item(node, lane), all_times[0][lane]);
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
