//! Searches the trees of the bodies that do not move, beside the grid of those that do.

use super::sift::sift;
use crate::base::lanes::{Lanes, MAX_WIDTH};
use crate::base::math::Aabb;
use crate::bodies::{Collider, Place, flag};
use crate::broadphase::search::Search;
use crate::collision::key;
use crate::geometry::Tree;

/// Bodies ask a tree in groups. Neighbours in the table are mostly neighbours in the world, so a whole group may be clear.
const GROUP: usize = 4 * MAX_WIDTH;

/// Proposes the pairs of some rows with the static or sleeping shapes in a tree. A compound asks as a whole, as it
/// does in the other method: rounding may leave a piece outside the box of a vast shape that it touches.
pub(super) fn search(own: &[u32], tree: &Tree, is_ground: bool, search: &mut Search) {
    let (bodies, graph, columns) = (search.bodies, search.graph, search.bodies.moving_columns());
    let (bounds, id_of) = (&*columns.bounds, |row: usize| columns.tags[row].slot);
    let mut meet = |pairs: &mut [[u32; 2]]| {
        search.spend(pairs.len());
        for &mut [row, id] in sift(pairs, |a, b| graph.surely_has(key(id_of(a), b as u32))) {
            let (own, other) = (Collider::whole(Place(row)), bodies.collider(id));
            let (ours, theirs) = (&bounds[row as usize], bodies.proposed_bounds(other));
            let is_round = bodies.tag(own.place).has(flag::ROUND);
            // The sleepers' tree holds padded boxes.
            if ours.overlaps(&theirs) && (!is_round || circle_reaches(ours, &theirs, bodies.margin))
            {
                search.propose(own, other);
            }
        }
        !search.is_exhausted()
    };
    let seeks = |place| !is_ground || bodies.may_meet_statics(place);
    for group in own.chunks(GROUP) {
        let (mut seekers, mut len, mut area) = ([[0; 2]; GROUP], 0, bounds[group[0] as usize]);
        for &row in group.iter().filter(|&&row| seeks(Place(row))) {
            (seekers[len][0], len, area) = (row, len + 1, area.union(&bounds[row as usize]));
        }
        let is_clear = tree.query(&area, &mut |_| false);
        if !(is_clear || tree.query_all(bounds, &mut seekers[..len], &mut meet)) {
            return;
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
