//! Searches the trees of the bodies that do not move, beside the grid of those that do.

use super::search::Search;
use crate::base::lanes::{MAX_WIDTH, Simd};
use crate::base::math::Aabb;
use crate::bodies::{Collider, Place};
use crate::geometry::Tree;
use crate::geometry::cast::WideTree;
use core::ops::Range;

/// Awake bodies ask the trees of resting ones in groups, and share the answer if it is this short.
const GROUP: usize = 32;
const SHARED_ANSWER: usize = 8;

/// Whose tree is searched.
#[derive(Clone, Copy)]
pub(super) enum Resting<'a> {
    /// With a wide tree of the same shapes, if one has been built.
    Statics(Option<(&'a WideTree, Simd)>),
    Sleepers,
}

/// Proposes the pairs of some awake bodies with the static or sleeping ones in a tree.
pub(super) fn search(tree: &Tree, resting: Resting, rows: Range<usize>, search: &mut Search) {
    let bodies = search.bodies;
    let first_rows = rows.clone().step_by(GROUP);
    for (first, group) in first_rows.zip(bodies.moving_columns().bounds[rows].chunks(GROUP)) {
        let all = group.iter().fold(group[0], |all, bounds| all.union(bounds));
        let (mut answer, mut len) = ([0; SHARED_ANSWER], 0);
        let short = tree.query(&all, &mut |id| {
            len += 1;
            answer.get_mut(len - 1).map(|entry| *entry = id).is_some()
        });
        let meet =
            |search: &mut Search, row: usize, bounds: &Aabb, other: Collider, theirs: &Aabb| {
                if bounds.overlaps(theirs) {
                    search.propose(Collider::whole(Place::moving(row)), other);
                }
                !search.is_exhausted()
            };
        if short {
            for other in answer[..len].iter().map(|&id| bodies.collider(id)) {
                let theirs = bodies.proposed_bounds(other);
                for (row, bounds) in (first..).zip(group) {
                    meet(search, row, bounds, other, theirs);
                }
            }
            continue;
        }
        for (row, bounds) in (first..).zip(group) {
            if let Resting::Statics(wide) = resting {
                if !bodies.may_meet_statics(Place::moving(row)) {
                    continue;
                }
                if let Some((wide, simd)) = wide.filter(|_| MAX_WIDTH > 1) {
                    wide.query(simd, bounds, &mut |id| {
                        search.propose_static(row, id);
                        !search.is_exhausted()
                    });
                    continue;
                }
                search.found.descents += 1;
            }
            tree.query(bounds, &mut |id| {
                let other = bodies.collider(id);
                meet(search, row, bounds, other, bodies.proposed_bounds(other))
            });
        }
    }
}
