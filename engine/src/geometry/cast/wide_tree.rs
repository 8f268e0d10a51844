//! A tree with eight boxes in each node, which a sweep tests together. It is built in one go and
//! never mended. Its shape never affects a result.
#![allow(unsafe_code)]

use super::{Sweep, Visit};
use crate::base::error::OutOfMemory;
use crate::base::lanes::{Kernel, Lanes, Simd};
use crate::base::math::Aabb;
use crate::base::memory::Pool;
use alloc::vec::Vec;

const FAN: usize = 8;
/// Enough for the most bodies that a world may have.
const MOST_LEVELS: usize = 10;

#[derive(Clone, Copy)]
#[repr(align(32))]
struct Node {
    /// For x and y: the low sides, then the high ones. A box that is not there is inside out.
    sides: [[[f32; FAN]; 2]; 2],
    /// Items or nodes.
    children: [u32; FAN],
    /// One bit for each child that is an item.
    items: u32,
    /// How many items the nodes before it have.
    items_before: u32,
}

#[derive(Clone, Copy)]
struct Leaf {
    bounds: Aabb,
    item: u32,
}

/// What a sweep gives its visitor.
#[derive(Clone, Copy)]
pub(crate) enum Names {
    Items,
    /// In [`WideTree::items`].
    Positions,
}

#[derive(Default)]
pub(crate) struct WideTree {
    /// The root is the last.
    nodes: Vec<Node>,
    /// Scratch space for building.
    leaves: Vec<Leaf>,
}

impl WideTree {
    pub fn reserve_total(&mut self, items: usize) -> Result<(), OutOfMemory> {
        self.leaves.reserve_total(items)?;
        // Only one node of each level has room to spare.
        self.nodes.reserve_total(items / (FAN - 1) + MOST_LEVELS)
    }

    /// `list` gives the items, for which there must be room. A box that is not a number is left out:
    /// no sweep enters it.
    pub fn build(&mut self, list: impl FnOnce(&mut dyn FnMut(u32, &Aabb))) {
        self.nodes.clear();
        self.leaves.clear();
        list(&mut |item, &bounds| {
            if !bounds.half_perimeter().is_nan() {
                self.leaves.push(Leaf { bounds, item });
            }
        });
        if !self.leaves.is_empty() {
            add_node(&mut self.nodes, &mut self.leaves);
        }
    }

    /// The items, with neighbours one after another.
    pub fn items(&self) -> impl Iterator<Item = u32> {
        self.nodes.iter().flat_map(|node| {
            let lanes = (0..FAN).filter(|lane| node.items >> lane & 1 != 0);
            lanes.map(|lane| node.children[lane])
        })
    }

    /// Visits the items whose boxes a sweep enters, the nearer ones mostly first. Returns the
    /// limit that the last visit left.
    pub fn sweep(&self, simd: Simd, names: Names, sweep: &Sweep, limit: f32, visit: Visit) -> f32 {
        assert!(simd.is_available());
        let descent = Descent {
            nodes: &self.nodes,
            names,
            sweep,
            limit,
            visit,
        };
        // SAFETY: the width is available, and the kernel has no conditions.
        unsafe { simd.run(descent) }
    }

    /// Visits the items whose boxes overlap `bounds`, while `visit` returns true.
    #[inline]
    pub fn query(&self, simd: Simd, bounds: &Aabb, visit: &mut dyn FnMut(u32) -> bool) {
        assert!(simd.is_available());
        let nodes = &self.nodes;
        // SAFETY: the width is available, and the kernel has no conditions.
        unsafe {
            simd.run(Overlaps {
                nodes,
                bounds,
                visit,
            })
        }
    }

    pub fn bytes(&self) -> usize {
        self.nodes.bytes() + self.leaves.bytes()
    }
}

/// Adds the nodes for some leaves, and returns the box around them.
fn add_node(nodes: &mut Vec<Node>, leaves: &mut [Leaf]) -> Aabb {
    let mut share = 1;
    while share * FAN < leaves.len() {
        share *= FAN;
    }
    if share > 1 {
        partition(leaves, share);
    }
    let mut node = Node {
        sides: [[[f32::INFINITY; FAN], [f32::NEG_INFINITY; FAN]]; 2],
        children: [0; FAN],
        items: 0,
        items_before: 0,
    };
    let mut all = leaves[0].bounds;
    for (lane, leaves) in leaves.chunks_mut(share).enumerate() {
        let bounds;
        (bounds, node.children[lane]) = match *leaves {
            [leaf] => (leaf.bounds, leaf.item),
            _ => (add_node(nodes, leaves), nodes.len() as u32 - 1),
        };
        node.items |= u32::from(leaves.len() == 1) << lane;
        let [[min_x, max_x], [min_y, max_y]] = &mut node.sides;
        (min_x[lane], max_x[lane]) = (bounds.min_x, bounds.max_x);
        (min_y[lane], max_y[lane]) = (bounds.min_y, bounds.max_y);
        all = all.union(&bounds);
    }
    node.items_before = nodes
        .last()
        .map_or(0, |last| last.items_before + last.items.count_ones());
    nodes.push(node);
    all
}

/// Orders leaves so that each run of `share` lies close together, by halving them across the
/// direction in which they spread most.
fn partition(leaves: &mut [Leaf], share: usize) {
    if leaves.len() <= share {
        return;
    }
    let doubled_center = |Leaf { bounds, .. }: &Leaf| {
        crate::Vec2::new(bounds.min_x + bounds.max_x, bounds.min_y + bounds.max_y)
    };
    let points = leaves.iter().map(|leaf| Aabb::at(doubled_center(leaf)));
    let spread = points.reduce(|all, point| all.union(&point));
    let is_wide = spread.is_some_and(|spread| spread.width() > spread.height());
    let along = |leaf: &Leaf| match doubled_center(leaf) {
        center if is_wide => center.x,
        center => center.y,
    };
    let half = leaves.len().div_ceil(share) / 2 * share;
    leaves.select_nth_unstable_by(half, |a, b| along(a).total_cmp(&along(b)));
    let (low, high) = leaves.split_at_mut(half);
    partition(low, share);
    partition(high, share);
}

struct Descent<'a, 'b> {
    nodes: &'a [Node],
    names: Names,
    sweep: &'a Sweep,
    limit: f32,
    visit: Visit<'b>,
}

/// A node whose box is entered.
#[derive(Clone, Copy, Default)]
struct Pending {
    enters: f32,
    node: u32,
}

impl Kernel for Descent<'_, '_> {
    type Output = f32;

    #[inline(always)]
    unsafe fn run<V: Lanes>(mut self) -> f32 {
        let Some(mut node) = self.nodes.last() else {
            return self.limit;
        };
        let (mut stack, mut len) = ([Pending::default(); (FAN - 1) * MOST_LEVELS + 1], 0);
        loop {
            let (enters, mut entered) = self.test::<V>(node);
            let mut items = entered & node.items;
            entered ^= items;
            while items != 0 {
                let lane = items.trailing_zeros() as usize % FAN;
                if enters[lane] <= self.limit {
                    let name = match self.names {
                        Names::Items => node.children[lane],
                        Names::Positions => {
                            node.items_before + (node.items & ((1 << lane) - 1)).count_ones()
                        }
                    };
                    self.limit = (self.visit)(name, enters[lane]);
                }
                items &= items - 1;
            }
            if entered.is_power_of_two() {
                node = &self.nodes[node.children[entered.trailing_zeros() as usize % FAN] as usize];
                continue;
            }
            // The nearest goes on top.
            let bottom = len;
            while entered != 0 {
                let lane = entered.trailing_zeros() as usize % FAN;
                let mut at = len;
                while at > bottom && stack[at - 1].enters < enters[lane] {
                    stack[at] = stack[at - 1];
                    at -= 1;
                }
                stack[at] = Pending {
                    enters: enters[lane],
                    node: node.children[lane],
                };
                (len, entered) = (len + 1, entered & (entered - 1));
            }
            node = loop {
                if len == 0 {
                    return self.limit;
                }
                len -= 1;
                if stack[len].enters <= self.limit {
                    break &self.nodes[stack[len].node as usize];
                }
            };
        }
    }
}

impl Descent<'_, '_> {
    /// When each of a node's boxes is entered, and one bit for each that is in time.
    #[inline(always)]
    fn test<V: Lanes>(&self, node: &Node) -> ([f32; FAN], u32) {
        let (x, y) = (
            usize::from(self.sweep.is_reversed(0)),
            usize::from(self.sweep.is_reversed(1)),
        );
        let [across, up] = &node.sides;
        let (mut times, mut entered, mut lane) = ([0.0; FAN], 0, 0);
        while lane < FAN {
            // SAFETY: every width divides the length of these arrays.
            unsafe {
                let at = |sides: &[f32; FAN]| sides.as_ptr().add(lane);
                let (enters, leaves) = self.sweep.span(
                    [V::load(at(&across[x])), V::load(at(&up[y]))],
                    [V::load(at(&across[1 - x])), V::load(at(&up[1 - y]))],
                );
                enters.store(times.as_mut_ptr().add(lane));
                entered |= V::bits(enters.at_most(leaves.lesser(V::splat(self.limit)))) << lane;
            }
            lane += V::WIDTH;
        }
        (times, entered)
    }
}

struct Overlaps<'a> {
    nodes: &'a [Node],
    bounds: &'a Aabb,
    visit: &'a mut dyn FnMut(u32) -> bool,
}

impl Kernel for Overlaps<'_> {
    type Output = ();

    #[inline(always)]
    unsafe fn run<V: Lanes>(self) {
        let (mut stack, mut len) = ([0; (FAN - 1) * MOST_LEVELS + 1], 0);
        let mut next = self.nodes.last();
        while let Some(node) = next {
            let ([[min_x, max_x], [min_y, max_y]], mut hits) = (&node.sides, 0);
            for lane in (0..FAN).step_by(V::WIDTH) {
                let at = |sides: &[f32; FAN]| sides[lane..].as_ptr();
                // SAFETY: every width divides the length of these arrays.
                let overlaps = unsafe {
                    V::load(at(min_x)).at_most(V::splat(self.bounds.max_x))
                        & V::load(at(min_y)).at_most(V::splat(self.bounds.max_y))
                        & V::splat(self.bounds.min_x).at_most(V::load(at(max_x)))
                        & V::splat(self.bounds.min_y).at_most(V::load(at(max_y)))
                        // Infinite bounds would overlap even a box that is not there.
                        & V::load(at(min_x)).at_most(V::load(at(max_x)))
                };
                hits |= V::bits(overlaps) << lane;
            }
            while hits != 0 {
                let lane = hits.trailing_zeros() as usize % FAN;
                if node.items >> lane & 1 == 0 {
                    (stack[len], len) = (node.children[lane], len + 1);
                } else if !(self.visit)(node.children[lane]) {
                    return;
                }
                hits &= hits - 1;
            }
            next = len
                .checked_sub(1)
                .map(|top| &self.nodes[stack[top] as usize]);
            len = len.saturating_sub(1);
        }
    }
}
