//! A tree of boxes that is kept up to date. Its shape never affects a result.

use super::cast::{Sweep, Visit};
use crate::base::error::OutOfMemory;
use crate::base::lanes::Lanes;
use crate::base::math::Aabb;
use crate::base::memory::{NONE, Pool};
use crate::base::tape::{Checkpointed, Tape};
use alloc::vec::Vec;

/// Siblings may differ this much in height, which leaves room for a huge box near the root.
const MAX_IMBALANCE: u32 = 12;

#[derive(Clone, Copy)]
struct Node {
    bounds: Aabb,
    /// A leaf keeps its item in the first.
    children: [u32; 2],
    /// For an unused node, the next unused one.
    parent: u32,
    /// 0 for a leaf.
    height: u32,
}

pub(crate) struct Tree {
    nodes: Vec<Node>,
    root: u32,
    unused: u32,
}

impl Default for Tree {
    fn default() -> Self {
        Self {
            nodes: Vec::new(),
            root: NONE,
            unused: NONE,
        }
    }
}

impl Tree {
    pub fn reserve_total(&mut self, leaves: usize) -> Result<(), OutOfMemory> {
        self.nodes.reserve_total(2 * leaves)
    }

    pub fn is_empty(&self) -> bool {
        self.root == NONE
    }

    pub fn bounds(&self, leaf: u32) -> &Aabb {
        &self.node(leaf).bounds
    }

    pub fn insert(&mut self, bounds: Aabb, item: u32) -> u32 {
        let leaf = self.allocate(Node {
            bounds,
            children: [item, NONE],
            parent: NONE,
            height: 0,
        });
        if self.is_empty() {
            self.root = leaf;
            return leaf;
        }
        let sibling = self.best_sibling(&bounds);
        let above = self.node(sibling).parent;
        let parent = self.allocate(Node {
            bounds,
            children: [sibling, leaf],
            parent: above,
            height: 0,
        });
        self.replace_child(above, sibling, parent);
        self.nodes[sibling as usize].parent = parent;
        self.nodes[leaf as usize].parent = parent;
        self.refit_ancestors(parent, true);
        leaf
    }

    pub fn remove(&mut self, leaf: u32) {
        let parent = self.node(leaf).parent;
        self.release(leaf);
        if parent == NONE {
            self.root = NONE;
            return;
        }
        let Node {
            children,
            parent: above,
            ..
        } = *self.node(parent);
        self.replace_child(above, parent, children[usize::from(children[0] == leaf)]);
        self.release(parent);
        self.refit_ancestors(above, false);
    }

    /// Visits the items whose boxes overlap `bounds`, while `visit` returns true. Returns whether
    /// it got through them all.
    #[inline]
    pub fn query(&self, bounds: &Aabb, visit: &mut dyn FnMut(u32) -> bool) -> bool {
        self.is_empty()
            || !self.node(self.root).bounds.overlaps(bounds)
            || self.descend(self.root, bounds, visit)
    }

    /// Visits the items whose boxes a sweep enters, the nearer ones mostly first. Returns the limit
    /// that the last visit left.
    pub fn sweep(&self, sweep: &Sweep, limit: f32, visit: Visit) -> f32 {
        let root = self.nodes.get(self.root as usize);
        match root.and_then(|root| sweep.enters(&root.bounds, limit)) {
            Some(enters) => self.sweep_below(self.root, enters, sweep, limit, visit),
            None => limit,
        }
    }

    fn sweep_below(
        &self,
        mut id: u32,
        mut enters: f32,
        sweep: &Sweep,
        mut limit: f32,
        visit: Visit,
    ) -> f32 {
        while enters <= limit {
            let Node {
                children, height, ..
            } = *self.node(id);
            if height == 0 {
                return visit(children[0], enters);
            }
            let times = children.map(|child| {
                sweep
                    .enters(self.bounds(child), limit)
                    .unwrap_or(f32::INFINITY)
            });
            let near = usize::from(times[1] < times[0]);
            (id, enters) = (children[near], times[near]);
            if times[1 - near] <= limit {
                limit = self.sweep_below(id, enters, sweep, limit, visit);
                (id, enters) = (children[1 - near], times[1 - near]);
            }
        }
        limit
    }

    /// How many items it has had at once, and how many it has room for.
    pub fn size(&self) -> (usize, usize) {
        (
            self.nodes.len().div_ceil(2),
            self.nodes.capacity().div_ceil(2),
        )
    }

    pub fn bytes(&self) -> usize {
        self.nodes.bytes()
    }

    /// Recurses only where both children overlap, and then into the lower, to keep the stack short.
    fn descend(&self, start: u32, bounds: &Aabb, visit: &mut dyn FnMut(u32) -> bool) -> bool {
        let mut node = self.node(start);
        while node.height > 0 {
            let (first, second) = (self.node(node.children[0]), self.node(node.children[1]));
            node = match (
                first.bounds.overlaps(bounds),
                second.bounds.overlaps(bounds),
            ) {
                (false, false) => return true,
                (true, false) => first,
                (false, true) => second,
                (true, true) => {
                    let lower = usize::from(second.height < first.height);
                    if !self.descend(node.children[lower], bounds, visit) {
                        return false;
                    }
                    [second, first][lower]
                }
            };
        }
        visit(node.children[0])
    }

    fn node(&self, id: u32) -> &Node {
        &self.nodes[id as usize]
    }

    fn allocate(&mut self, node: Node) -> u32 {
        let id = self.unused;
        let Some(unused) = self.nodes.get_mut(id as usize) else {
            self.nodes.push(node);
            return self.nodes.len() as u32 - 1;
        };
        self.unused = core::mem::replace(unused, node).parent;
        id
    }

    fn release(&mut self, id: u32) {
        self.nodes[id as usize].parent = core::mem::replace(&mut self.unused, id);
    }

    fn replace_child(&mut self, parent: u32, old: u32, new: u32) {
        self.nodes[new as usize].parent = parent;
        match self.nodes.get_mut(parent as usize) {
            Some(Node { children, .. }) => children[usize::from(children[1] == old)] = new,
            None => self.root = new,
        }
    }

    /// Walks down for as long as that promises to add less half_perimeter to the tree than stopping would.
    fn best_sibling(&self, bounds: &Aabb) -> u32 {
        let cost = |id| {
            let node = self.node(id);
            let (half_perimeter, joined) = (
                node.bounds.half_perimeter(),
                node.bounds.union(bounds).half_perimeter(),
            );
            // The second term guesses at the size of the new parent, further down.
            let parent = (half_perimeter / (1 + node.height * node.height) as f32)
                .greater(bounds.half_perimeter());
            (
                if node.height == 0 {
                    joined
                } else {
                    joined - half_perimeter + parent
                },
                node.height,
            )
        };
        let mut id = self.root;
        while self.node(id).height > 0 {
            let Node {
                children,
                bounds: own,
                ..
            } = *self.node(id);
            let costs = children.map(cost);
            let better = usize::from(costs[1] < costs[0]);
            if own.half_perimeter() < costs[better].0 && self.node(id).height <= MAX_IMBALANCE {
                break;
            }
            id = children[better];
        }
        id
    }

    /// Refits the nodes from `id` up to the root, or to the first that stays as it is.
    fn refit_ancestors(&mut self, mut id: u32, rotate: bool) {
        while id != NONE {
            let before = *self.node(id);
            if rotate {
                self.rotate(id);
            }
            self.refit(id);
            if !rotate
                && self.node(id).height == before.height
                && self.node(id).bounds == before.bounds
            {
                break;
            }
            id = before.parent;
        }
    }

    fn refit(&mut self, id: u32) {
        let [first, second] = self.node(id).children.map(|child| *self.node(child));
        let node = &mut self.nodes[id as usize];
        (node.bounds, node.height) = (
            first.bounds.union(&second.bounds),
            1 + first.height.max(second.height),
        );
    }

    /// Exchanges a child with a nephew, if that shrinks the tree or the balance demands it.
    fn rotate(&mut self, id: u32) {
        let children = self.node(id).children;
        let mut best = (0.0, None);
        for side in 0..2 {
            let (uncle, parent) = (self.node(children[side]), self.node(children[1 - side]));
            if parent.height == 0 {
                continue;
            }
            let nephews = parent.children.map(|nephew| self.node(nephew));
            if parent.height > uncle.height + MAX_IMBALANCE {
                let taller = usize::from(nephews[1].height > nephews[0].height);
                best = (f32::INFINITY, Some((side, parent.children[taller])));
            }
            for raised in 0..2 {
                let saving = parent.bounds.half_perimeter()
                    - uncle
                        .bounds
                        .union(&nephews[1 - raised].bounds)
                        .half_perimeter();
                let lowered = 1 + uncle.height.max(nephews[1 - raised].height);
                if saving > best.0 && lowered.abs_diff(nephews[raised].height) <= MAX_IMBALANCE {
                    best = (saving, Some((side, parent.children[raised])));
                }
            }
        }
        if let Some((side, nephew)) = best.1 {
            let (uncle, parent) = (children[side], children[1 - side]);
            self.replace_child(id, uncle, nephew);
            self.replace_child(parent, nephew, uncle);
            self.refit(parent);
        }
    }
}

impl Checkpointed for Tree {
    fn copy(&mut self, tape: &mut Tape) {
        let Self {
            nodes,
            root,
            unused,
        } = self;
        tape.list(nodes);
        tape.value(root);
        tape.value(unused);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Vec2;

    #[test]
    fn awkward_orders_leave_the_tree_shallow() {
        let orders: [fn(f32) -> Aabb; 4] = [
            |_| Aabb::default().padded(1.0),
            |i| Aabb::at(Vec2::new(i, 0.0)).padded(0.5),
            |i| Aabb::default().padded(1.0 + i),
            |i| {
                Aabb::at(Vec2::new(i % 100.0, (i / 100.0).floor())).padded(if i < 2.0 {
                    1e4
                } else {
                    0.5
                })
            },
        ];
        for order in orders {
            let mut tree = Tree::default();
            for item in 0..10_000 {
                tree.insert(order(item as f32), item);
            }
            assert!(
                tree.node(tree.root).height < 100,
                "{}",
                tree.node(tree.root).height
            );
        }
    }
}
