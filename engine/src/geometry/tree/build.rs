//! Builds a tree in one go, which gives tighter nodes than edits do.

use super::node::{Entry, FAN, REBUILDS, widest_axis};
use super::store::{Leaf, Tree};
use crate::base::math::{Aabb, ascending_bits};
use crate::base::memory::NONE;

impl Tree {
    /// Whether it has had so many edits that building it anew costs each of them little.
    pub fn is_untidy(&self) -> bool {
        REBUILDS && self.edits >= self.len && self.len > FAN
    }

    /// Makes it a tree of the items that `list` gives, for which there must be room.
    pub fn fill(&mut self, list: impl FnOnce(&mut dyn FnMut(u32, &Aabb))) {
        self.clear();
        list(&mut |item, &bounds| self.leaves.push(Leaf::new(bounds, item)));
        self.len = self.leaves.len();
        self.rebuild();
    }

    /// The leaves keep their indices.
    pub fn rebuild(&mut self) {
        if !REBUILDS || self.len == 0 {
            return;
        }
        let mut order = core::mem::take(&mut self.order);
        order.clear();
        let leaves = (0..).zip(&self.leaves).filter(|it| it.1.seat != NONE);
        order.extend(leaves.map(|it| it.0));
        self.nodes.clear();
        (self.unused_node, self.edits) = (NONE, 0);
        let height = (self.len - 1).max(1).ilog(FAN) as u8;
        self.root = self.add_node(&mut order, height).1;
        self.order = order;
    }

    /// Each child gets an even share, and so is more than half full.
    fn add_node(&mut self, leaves: &mut [u64], height: u8) -> Entry {
        let id = self.allocate(height);
        if height == 0 {
            for &mut leaf in leaves {
                self.push(id, (self.bounds(leaf as u32), leaf as u32));
            }
        } else {
            let children = leaves.len().div_ceil(FAN.pow(height.into()));
            self.add_children(id, leaves, children, height - 1);
        }
        (self.nodes[id as usize].union(), id)
    }

    fn add_children(&mut self, id: u32, leaves: &mut [u64], count: usize, height: u8) {
        if count == 1 {
            let child = self.add_node(leaves, height);
            return self.push(id, child);
        }
        let along = widest_axis(&mut leaves.iter().map(|&leaf| self.bounds(leaf as u32)));
        let half = leaves.len() * (count / 2) / count;
        for leaf in leaves.iter_mut() {
            let place = ascending_bits(along(&self.bounds(*leaf as u32)));
            *leaf = u64::from(place) << 32 | u64::from(*leaf as u32);
        }
        leaves.select_nth_unstable(half);
        let (low, high) = leaves.split_at_mut(half);
        self.add_children(id, low, count / 2, height);
        self.add_children(id, high, count - count / 2, height);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::hash::mix;
    use crate::base::math::Vec2;
    use crate::geometry::tree::node::FEWEST;
    use alloc::vec::Vec;

    /// Checks the nodes from one down, and counts their leaves.
    fn validate(tree: &Tree, id: u32) -> usize {
        let node = &tree.nodes[id as usize];
        assert!(id == tree.root || usize::from(node.len) >= FEWEST);
        let below = (0..usize::from(node.len)).map(|lane| {
            let ((bounds, child), seat) = (node.entry(lane), id * FAN as u32 + lane as u32);
            if node.height == 0 {
                assert_eq!(tree.leaves[child as usize].seat, seat);
                return 1;
            }
            let own = &tree.nodes[child as usize];
            assert!(own.seat == seat && own.height + 1 == node.height && own.union() == bounds);
            validate(tree, child)
        });
        below.sum()
    }

    #[test]
    fn any_edits_leave_it_sound_and_within_its_room() {
        let mut state = 1;
        let mut draw = |below: u64| {
            state = mix(state + 1);
            (state % below) as usize
        };
        for most in [1, 2, 8, 9, 10, 17, 65, 600] {
            let (mut tree, mut model) = (Tree::default(), Vec::new());
            assert!(tree.reserve_total(most).is_ok());
            let bytes = tree.bytes();
            for item in 0..4000 {
                let size = [0.5, 0.5, 2.0, 1e3, f32::NAN][draw(5) * draw(2)];
                let bounds = Aabb::at(Vec2::new(draw(40) as f32, draw(40) as f32)).padded(size);
                let is_growing = item / 1000 % 2 == 0;
                match draw(8) {
                    _ if model.is_empty() => model.push((tree.insert(bounds, item), item, bounds)),
                    0 => {
                        let index = draw(model.len() as u64);
                        tree.shift(model[index].0, bounds);
                        model[index].2 = bounds;
                    }
                    turn if (turn > 1) == is_growing && model.len() < most => {
                        model.push((tree.insert(bounds, item), item, bounds))
                    }
                    _ => tree.remove(model.swap_remove(draw(model.len() as u64)).0),
                }
                if draw(300) == 0 {
                    tree.rebuild();
                }
                assert!(tree.is_empty() || validate(&tree, tree.root) == model.len());
                let mut found = Vec::new();
                tree.query(&bounds, &mut |item| {
                    found.push(item);
                    true
                });
                let mut expected: Vec<_> = model
                    .iter()
                    .filter(|it| it.2.overlaps(&bounds))
                    .map(|it| it.1)
                    .collect();
                found.sort_unstable();
                expected.sort_unstable();
                assert_eq!((found, tree.bytes()), (expected, bytes));
            }
        }
    }
}
