//! Searches the trees of the bodies that do not move, beside the grid of those that do.

use super::Grid;
use super::sift::sift;
use crate::base::lanes::{Lanes, MAX_WIDTH};
use crate::base::math::Aabb;
use crate::bodies::{Place, flag};
use crate::broadphase::search::Search;
use crate::collision::key;
use crate::geometry::Tree;
use core::ops::Range;

/// Bodies ask a tree in groups. Neighbours in the table are mostly neighbours in the world, so a whole group may be clear.
const GROUP: usize = 4 * MAX_WIDTH;

impl Grid {
    /// Proposes the pairs of some entries with the static or sleeping shapes in a tree. No class must be sorted yet.
    pub fn search_tree(
        &self,
        tree: &Tree,
        is_ground: bool,
        pending: Range<usize>,
        search: &mut Search,
    ) {
        let (bodies, graph) = (search.bodies, search.graph);
        let (bounds, collider) = (self.entries.bounds(bodies), |entry| {
            self.entries.collider(bodies, entry)
        });
        let mut meet = |pairs: &mut [[u32; 2]]| {
            search.spend(pairs.len());
            let has_contact =
                |entry, id| graph.surely_has(key(bodies.id(collider(entry)), id as u32));
            for &mut [entry, id] in sift(pairs, has_contact) {
                let (own, other) = (collider(entry as usize), bodies.collider(id));
                let (ours, theirs) = (&bounds[entry as usize], || bodies.proposed_bounds(other));
                // The sleepers' tree holds padded boxes.
                if (is_ground || ours.overlaps(&theirs()))
                    && (!bodies.tag(own.place).has(flag::ROUND)
                        || circle_reaches(ours, &theirs(), bodies.margin))
                {
                    search.propose(own, other);
                }
            }
            !search.is_exhausted()
        };
        for group in self.rows[pending].chunks(GROUP) {
            let (mut seekers, mut len, mut all) = ([[0; 2]; GROUP], 0, bounds[group[0] as usize]);
            for &entry in group {
                if !is_ground
                    || !bodies.is_awake(Place(entry))
                    || bodies.may_meet_statics(Place(entry))
                {
                    (seekers[len][0], len, all) =
                        (entry, len + 1, all.union(&bounds[entry as usize]));
                }
            }
            if !(tree.query(&all, &mut |_| false)
                || tree.query_all(bounds, &mut seekers[..len], &mut meet))
            {
                return;
            }
        }
    }
}

/// Whether a circle, given by its padded bounds, may touch what lies in other padded bounds. It
/// misses most of the tiles whose corners its bounds overlap.
fn circle_reaches(circle: &Aabb, other: &Aabb, margin: f32) -> bool {
    let (center, tight) = (circle.middle(), other.padded(-0.5 * margin));
    let outside = |at: f32, low: f32, high: f32| (low - at).greater(at - high).greater(0.0);
    let x = outside(center.x, tight.min_x, tight.max_x);
    let y = outside(center.y, tight.min_y, tight.max_y);
    let reach = 0.501 * (circle.width() + margin) + 2e-6 * (center.x.abs() + center.y.abs());
    x * x + y * y <= reach * reach
}
