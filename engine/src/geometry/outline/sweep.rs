//! Cuts a polygon into triangles with a line that sweeps from left to right, and finds on the way
//! whether it crosses or touches itself: sides that meet are neighbours on the line before they do.

use super::mesh::{Mesh, turn};
use crate::base::hash::mix;
use crate::base::math::{Vec2, ascending_bits};
use alloc::collections::BinaryHeap;
use alloc::vec::Vec;

/// Greater for a point that is swept earlier: further left, or else lower.
fn priority(point: Vec2) -> u64 {
    !(u64::from(ascending_bits(point.x)) << 32 | u64::from(ascending_bits(point.y)))
}

/// `None` unless the polygon is simple. It must not run straight on at any point.
pub(super) fn triangulate(mut points: Vec<Vec2>) -> Option<Mesh> {
    let count = points.len();
    let (before, after) = (|at| (at + count - 1) % count, |at| (at + 1) % count);
    let first = (0..count).max_by_key(|&at| priority(points[at]))?;
    if turn(points[before(first)], points[first], points[after(first)]) < 0.0 {
        points.reverse();
    }
    // The inside is above a side that runs rightwards.
    let is_floor = |side: usize| priority(points[side]) > priority(points[after(side)]);
    let ends = |side: usize| match is_floor(side) {
        true => [side, after(side)],
        false => [after(side), side],
    };
    let height = |side: usize, at: usize| {
        let [left, right] = ends(side);
        turn(points[left], points[right], points[at])
    };
    let parts = |side, other| height(side, other) * height(side, after(other)) < 0.0;

    let mut mesh = Mesh::new(&points);
    let mut line = Treaps(alloc::vec![[None; 2]; count]);
    let mut root = None;
    // For each floor on the line, the half-edge that leaves the latest point above it.
    let mut latest = Vec::from_iter(0..count);
    let mut queue = BinaryHeap::new();
    (0..count).for_each(|at| queue.push((priority(points[at]), at)));
    while let Some((now, at)) = queue.pop() {
        let bend = turn(points[before(at)], points[at], points[after(at)]);
        if bend == 0.0 || queue.peek().is_some_and(|&(next, _)| next == now) {
            return None;
        }
        let [mut lower, mut upper] = line.split(root, &|side| height(side, at) > 0.0);
        while let Some(side) = line.end(upper, 0).filter(|&side| height(side, at) == 0.0) {
            (ends(side)[1] == at).then_some(())?;
            upper = line.split(upper, &|other| other == side)[1];
        }
        let (below, above) = (line.end(lower, 1), line.end(upper, 0));
        let mut sides = [at, before(at)];
        if bend < 0.0 {
            sides.reverse();
        }
        let starting = sides.into_iter().filter(|&side| ends(side)[0] == at);
        let mut under = below;
        for side in starting.clone().chain(above) {
            if under.is_some_and(|under| parts(under, side) && parts(side, under)) {
                return None;
            }
            under = Some(side);
        }
        for side in starting.clone() {
            lower = line.join(lower, Some(side));
        }
        root = line.join(lower, upper);

        let mut leaving = at;
        if starting.count() == 2 {
            // A dent that opens to the right lies inside, and any other such corner outside.
            match (below.filter(|&side| is_floor(side)), bend < 0.0) {
                (Some(floor), true) => leaving = mesh.cut(at, latest[floor]),
                (None, false) => {}
                _ => return None,
            }
        }
        leaving = clip_ears(&mut mesh, at, leaving, now);
        below.into_iter().for_each(|side| latest[side] = leaving);
    }
    Some(mesh)
}

/// Cuts off the triangles that a point makes with swept points: before the side that starts at it,
/// and after `leaving`, which also does. Gives the half-edge that then stands for `leaving`.
fn clip_ears(mesh: &mut Mesh, side: usize, mut leaving: usize, now: u64) -> usize {
    let is_ear = |mesh: &Mesh, tip: usize| {
        let ([a, b, c], edge) = (mesh.corner(tip), mesh.edges[tip]);
        let is_last = mesh.edges[edge.after].after == edge.before;
        !is_last && [a, b, c].iter().all(|&point| priority(point) >= now) && turn(a, b, c) > 0.0
    };
    while is_ear(mesh, mesh.edges[side].before) {
        mesh.cut(mesh.edges[mesh.edges[side].before].before, side);
    }
    while is_ear(mesh, mesh.edges[leaving].after) {
        leaving = mesh.cut(leaving, mesh.edges[mesh.edges[leaving].after].after);
    }
    leaving
}

type Treap = Option<usize>;

/// Lists of sides from the lowest up, as trees that a hash keeps balanced: each side's two children.
struct Treaps(Vec<[Treap; 2]>);

impl Treaps {
    /// The sides that are low, which must come first, and the rest.
    fn split(&mut self, tree: Treap, is_low: &dyn Fn(usize) -> bool) -> [Treap; 2] {
        let Some(root) = tree else { return [None; 2] };
        let towards = usize::from(is_low(root));
        let mut halves = self.split(self.0[root][towards], is_low);
        self.0[root][towards] = halves[1 - towards].replace(root);
        halves
    }

    fn join(&mut self, lower: Treap, upper: Treap) -> Treap {
        let (Some(low), Some(high)) = (lower, upper) else {
            return lower.or(upper);
        };
        if mix(low as u64) > mix(high as u64) {
            self.0[low][1] = self.join(self.0[low][1], upper);
            lower
        } else {
            self.0[high][0] = self.join(lower, self.0[high][0]);
            upper
        }
    }

    /// The lowest side for 0, and the highest for 1.
    fn end(&self, tree: Treap, which: usize) -> Option<usize> {
        core::iter::successors(tree, |&side| self.0[side][which]).last()
    }
}
