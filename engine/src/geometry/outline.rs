//! Cuts a simple polygon into convex pieces, by clipping ears and joining them while they stay
//! convex. Trees of boxes keep the cost near to linear in the number of points.

use super::{MAX_VERTICES, Shape, Tree};
use crate::base::error::ShapeError;
use crate::base::math::{Aabb, Vec2};
use alloc::collections::VecDeque;
use alloc::vec::Vec;

/// Positive for a left turn. In `f64`, where the products of nearby points are exact.
fn turn(a: Vec2, b: Vec2, c: Vec2) -> f64 {
    let from_a = |p: Vec2| {
        (
            f64::from(p.x) - f64::from(a.x),
            f64::from(p.y) - f64::from(a.y),
        )
    };
    let (b, c) = (from_a(b), from_a(c));
    b.0 * c.1 - b.1 * c.0
}

/// The points without those that repeat the one before; in a loop, the first follows the last.
pub(super) fn distinct(points: &[Vec2], closed: bool) -> Result<Vec<Vec2>, ShapeError> {
    if !points.iter().all(|point| point.dot(*point).is_finite()) {
        return Err(ShapeError::NotFinite);
    }
    let same = |a: Vec2, b: Vec2| (a - b).direction().is_none();
    let mut points = points.to_vec();
    points.dedup_by(|a, b| same(*a, *b));
    if closed && points.len() > 1 && same(points[0], points[points.len() - 1]) {
        points.pop();
    }
    let enough = points.len() >= 2 + usize::from(closed);
    enough.then_some(points).ok_or(ShapeError::TooFewPoints)
}

pub(super) fn convex_pieces(points: &[Vec2]) -> Result<Vec<Shape>, ShapeError> {
    let all = distinct(points, true)?;
    let at = |index: usize| all[index % all.len()];
    let is_corner = |&index: &usize| {
        let (before, point, after) = (at(index - 1), at(index), at(index + 1));
        turn(before, point, after) != 0.0 || (point - before).dot(after - point) < 0.0
    };
    let mut points: Vec<Vec2> = (all.len()..2 * all.len())
        .filter(is_corner)
        .map(at)
        .collect();
    if points.len() < 3 {
        return Err(ShapeError::NoArea);
    }
    if crosses_itself(&points) {
        return Err(ShapeError::NotSimple);
    }
    let fan = points
        .windows(2)
        .map(|edge| turn(points[0], edge[0], edge[1]));
    if fan.sum::<f64>() < 0.0 {
        points.reverse();
    }
    let pieces = Ring::new(&points).clip_ears()?;
    (!pieces.is_empty())
        .then_some(pieces)
        .ok_or(ShapeError::NoArea)
}

fn crosses_itself(points: &[Vec2]) -> bool {
    let count = points.len();
    let mut earlier = Tree::default();
    (0..count).any(|edge| {
        let (a, b) = (points[edge], points[(edge + 1) % count]);
        let bounds = Aabb::between(a, b);
        let clear = earlier.query(&bounds, &mut |other| {
            let other = other as usize;
            let (c, d) = (points[other], points[other + 1]);
            let adjacent = other + 1 == edge || (edge + 1) % count == other;
            adjacent || turn(a, b, c) * turn(a, b, d) > 0.0 || turn(c, d, a) * turn(c, d, b) > 0.0
        });
        earlier.insert(bounds, edge as u32);
        !clear
    })
}

/// What is left of a counter-clockwise polygon.
struct Ring<'a> {
    points: &'a [Vec2],
    before: Vec<usize>,
    after: Vec<usize>,
    /// For each corner, the path to the next one around the piece that has been clipped between
    /// them and may still grow. It is empty once the corner is clipped itself.
    paths: Vec<Vec<Vec2>>,
    /// The corners that turned right at the start. Only such a one can spoil an ear.
    dents: Tree,
    pieces: Vec<Shape>,
}

impl<'a> Ring<'a> {
    fn new(points: &'a [Vec2]) -> Self {
        let count = points.len();
        let after: Vec<usize> = (1..=count).map(|corner| corner % count).collect();
        let mut ring = Self {
            points,
            before: (0..count)
                .map(|corner| (corner + count - 1) % count)
                .collect(),
            paths: (0..count)
                .map(|corner| [points[corner], points[after[corner]]].into())
                .collect(),
            after,
            dents: Tree::default(),
            pieces: Vec::new(),
        };
        for corner in 0..count {
            let [a, b, c] = ring.triangle(corner);
            if turn(a, b, c) <= 0.0 {
                ring.dents.insert(Aabb::at(b), corner as u32);
            }
        }
        ring
    }

    fn triangle(&self, corner: usize) -> [Vec2; 3] {
        [self.before[corner], corner, self.after[corner]].map(|corner| self.points[corner])
    }

    fn is_ear(&self, corner: usize) -> bool {
        let [a, b, c] = self.triangle(corner);
        let mut is_outside = |dent: u32| {
            let point = self.points[dent as usize];
            self.paths[dent as usize].is_empty()
                || [a, b, c].contains(&point)
                || [(a, b), (b, c), (c, a)]
                    .iter()
                    .any(|&(from, to)| turn(from, to, point) < 0.0)
        };
        turn(a, b, c) > 0.0
            && self
                .dents
                .query(&Aabb::between(a, b).union(&Aabb::at(c)), &mut is_outside)
    }

    fn clip_ears(mut self) -> Result<Vec<Shape>, ShapeError> {
        let (mut left, mut last) = (self.points.len(), 0);
        let mut candidates: VecDeque<usize> = (0..left).collect();
        while left > 2 {
            let corner = candidates.pop_front().ok_or(ShapeError::NotSimple)?;
            if self.paths[corner].is_empty() || !self.is_ear(corner) {
                continue;
            }
            let (before, after) = (self.before[corner], self.after[corner]);
            let paths = [before, corner].map(|from| core::mem::take(&mut self.paths[from]));
            self.paths[before] = self.join(&paths);
            (self.after[before], self.before[after]) = (after, before);
            candidates.extend([before, after]);
            (left, last) = (left - 1, before);
        }
        let paths = [last, self.after[last]].map(|from| core::mem::take(&mut self.paths[from]));
        match Shape::polygon(&[&paths[0][1..], &paths[1][1..]].concat()) {
            Ok(whole) => self.pieces.push(whole),
            Err(_) => paths.iter().for_each(|path| self.finish(path)),
        }
        Ok(self.pieces)
    }

    /// The path around an ear, with as many of the pieces on its two sides as keep it convex.
    fn join(&mut self, paths: &[Vec<Vec2>; 2]) -> Vec<Vec2> {
        let chords = paths.each_ref().map(|path| [path[0], path[path.len() - 1]]);
        let around = |kept: [bool; 2]| {
            let side = |side: usize| {
                if kept[side] {
                    &paths[side][..]
                } else {
                    &chords[side][..]
                }
            };
            [side(0), &side(1)[1..]].concat()
        };
        let kept = [[true, true], [true, false], [false, true]]
            .into_iter()
            .find(|&kept| {
                let path = around(kept);
                path.len() <= MAX_VERTICES && Shape::polygon(&path).is_ok()
            })
            .unwrap_or_default();
        (0..2)
            .filter(|&side| !kept[side])
            .for_each(|side| self.finish(&paths[side]));
        around(kept)
    }

    /// A bare edge, and a sliver too thin to have an area, give no piece.
    fn finish(&mut self, path: &[Vec2]) {
        self.pieces.extend(Shape::polygon(path));
    }
}
