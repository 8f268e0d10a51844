//! Searches the trees of the bodies that do not move, beside the grid of those that do.

use super::search::Search;
use crate::bodies::{Collider, Place};
use crate::geometry::Tree;
use core::ops::Range;

/// Awake bodies ask the trees of resting ones in groups, and share the answer if it is this short.
const GROUP: usize = 32;
const SHARED_ANSWER: usize = 8;

/// Proposes the pairs of some awake bodies with the static or sleeping ones in a tree.
pub(super) fn search(tree: &Tree, is_ground: bool, rows: Range<usize>, search: &mut Search) {
    let bodies = search.bodies;
    let first_rows = rows.clone().step_by(GROUP);
    for (first, group) in first_rows.zip(bodies.moving_columns().bounds[rows].chunks(GROUP)) {
        let all = group.iter().fold(group[0], |all, bounds| all.union(bounds));
        let (mut answer, mut len) = ([0; SHARED_ANSWER], 0);
        let short = tree.query(&all, &mut |id| {
            len += 1;
            answer.get_mut(len - 1).map(|entry| *entry = id).is_some()
        });
        let meet = |search: &mut Search, row: usize, id: u32| {
            match is_ground {
                true => search.propose_static(row, id),
                false
                    if bodies
                        .bounds(Place::moving(row))
                        .overlaps(bodies.bounds(bodies.slots.place(id))) =>
                {
                    search.propose(Collider::whole(Place::moving(row)), bodies.collider(id));
                }
                false => {}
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
