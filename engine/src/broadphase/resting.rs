//! Searches the trees of the bodies that do not move, beside the grid of those that do.

use super::search::Search;
use crate::base::lanes::Lanes;
use crate::base::math::Aabb;
use crate::bodies::{Place, flag};
use crate::geometry::Tree;
use core::ops::Range;

/// Awake bodies ask the trees of resting ones in groups, and share the answer if it is this short.
const GROUP: usize = 32;
const SHARED_ANSWER: usize = 8;

/// Proposes the pairs of some awake bodies with the static or sleeping ones in a tree.
pub(super) fn search(tree: &Tree, is_ground: bool, rows: Range<usize>, search: &mut Search) {
    let (bodies, columns) = (search.bodies, search.bodies.moving_columns());

    let first_rows = rows.clone().step_by(GROUP);
    for (first, group) in first_rows.zip(columns.bounds[rows].chunks(GROUP)) {
        let all = group.iter().fold(group[0], |all, bounds| all.union(bounds));
        let (mut answer, mut len) = ([0; SHARED_ANSWER], 0);
        let short = tree.query(&all, &mut |id| {
            len += 1;
            answer.get_mut(len - 1).map(|entry| *entry = id).is_some()
        });
        let meet = |search: &mut Search, row: usize, id: u32| {
            let (tag, ours) = (&columns.tags[row], &columns.bounds[row]);
            let theirs = || bodies.proposed_bounds(bodies.collider(id));
            // The sleepers' tree holds padded boxes.
            let is_near = (is_ground || ours.overlaps(&theirs()))
                && (!tag.has(flag::ROUND) || circle_reaches(ours, &theirs(), bodies.margin));
            if !is_near {
                search.spend(1);
            } else if let Some([own, other]) = search.unmet(tag.slot, id) {
                search.test(own, other, None);
            }
            !search.is_exhausted()
        };
        if short {
            for &id in &answer[..len] {
                let theirs = bodies.proposed_bounds(bodies.collider(id));
                for (row, _) in (first..).zip(group).filter(|it| it.1.overlaps(&theirs)) {
                    meet(search, row, id);
                }
            }
            continue;
        }
        for (row, bounds) in (first..).zip(group) {
            if !is_ground || bodies.may_meet_statics(Place::moving(row)) {
                tree.query(bounds, &mut |id| meet(search, row, id));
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
