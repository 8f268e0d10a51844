//! A polygon that diagonals cut into faces, as half-edges.

use crate::base::math::Vec2;
use crate::geometry::MAX_VERTICES;
use alloc::collections::BinaryHeap;
use alloc::vec::Vec;

/// Flips can take quadratic time, so they stop at this many for each point. That leaves thinner
/// pieces, and no wrong ones.
const FLIPS_FOR_A_POINT: usize = 32;

/// Twice the area of a triangle, positive for a left turn. The sign is exact, since answers that
/// contradict each other would derail the sweep.
pub(super) fn turn(a: Vec2, b: Vec2, c: Vec2) -> f64 {
    let [a, b, c] = [a, b, c].map(|point| (f64::from(point.x), f64::from(point.y)));
    let (left, right) = ((b.0 - a.0) * (c.1 - a.1), (b.1 - a.1) * (c.0 - a.0));
    if (left - right).abs() >= 4.0 * f64::EPSILON * (left.abs() + right.abs()) {
        return left - right;
    }
    // These products are exact. Shewchuk's expansion sums them into terms that do not overlap.
    let mut terms = [(a, b), (b, c), (c, a)].map(|(p, q)| [p.0 * q.1, -p.1 * q.0]);
    let terms = terms.as_flattened_mut();
    for last in 1..terms.len() {
        for earlier in 0..last {
            let (x, y) = (terms[last], terms[earlier]);
            let rounded_y = (x + y) - x;
            terms[last] = x + y;
            terms[earlier] = (x - (terms[last] - rounded_y)) + (y - rounded_y);
        }
    }
    let largest = terms.iter().rfind(|&&term| term != 0.0);
    largest.copied().unwrap_or(0.0)
}

/// One side of an edge. Its face is on its left.
#[derive(Clone, Copy, Default)]
pub(super) struct HalfEdge {
    pub from: Vec2,
    pub before: usize,
    pub after: usize,
}

/// The first half-edges are the polygon's sides, counter-clockwise. Each diagonal adds two.
pub(super) struct Mesh {
    pub edges: Vec<HalfEdge>,
    sides: usize,
}

impl Mesh {
    pub fn new(points: &[Vec2]) -> Self {
        let sides = points.len();
        let mut edges = Vec::with_capacity(3 * sides);
        edges.extend(points.iter().enumerate().map(|(side, &from)| HalfEdge {
            from,
            before: (side + sides - 1) % sides,
            after: (side + 1) % sides,
        }));
        Self { edges, sides }
    }

    /// The start of a half-edge, between the points before and after it in its face.
    pub fn corner(&self, edge: usize) -> [Vec2; 3] {
        let HalfEdge { before, after, .. } = self.edges[edge];
        [before, edge, after].map(|edge| self.edges[edge].from)
    }

    /// Cuts a face between the starts of two of its half-edges. Gives the new one from `a` to `b`.
    pub fn cut(&mut self, a: usize, b: usize) -> usize {
        let diagonal = self.edges.len();
        self.edges.extend([HalfEdge::default(); 2]);
        self.link(diagonal, a, b);
        diagonal
    }

    fn link(&mut self, diagonal: usize, a: usize, b: usize) {
        let halves = [
            (diagonal, self.edges[a], b),
            (diagonal + 1, self.edges[b], a),
        ];
        for (half, start, after) in halves {
            self.edges[half] = HalfEdge { after, ..start };
            (self.edges[start.before].after, self.edges[after].before) = (half, half);
        }
    }

    /// Joins the faces on both sides of a diagonal, whose halves then each lead to themselves.
    fn unlink(&mut self, diagonal: usize) {
        let [one, other] = [self.edges[diagonal], self.edges[diagonal + 1]];
        for (before, after) in [(one.before, other.after), (other.before, one.after)] {
            (self.edges[before].after, self.edges[after].before) = (after, before);
        }
        (self.edges[diagonal].after, self.edges[diagonal + 1].after) = (diagonal, diagonal + 1);
    }

    /// How the face would turn at each end of a diagonal without it.
    fn turns_without(&self, diagonal: usize) -> [f64; 2] {
        [(diagonal, diagonal + 1), (diagonal + 1, diagonal)].map(|(half, twin)| {
            let [before, point, _] = self.corner(half);
            turn(before, point, self.corner(self.edges[twin].after)[2])
        })
    }

    /// For each triangle beside a diagonal, the angle opposite it: its cotangent, and how many
    /// times longer the diagonal is than the triangle is high.
    fn beside(&self, diagonal: usize) -> [(f32, f32); 2] {
        [diagonal, diagonal + 1].map(|half| {
            let [apex, a, b] = self.corner(half);
            let area = turn(apex, a, b) as f32;
            ((a - apex).dot(b - apex) / area, (b - a).dot(b - a) / area)
        })
    }

    /// Flips each diagonal whose opposite angles come to more than a half turn.
    pub fn flip_to_delaunay(&mut self) {
        let mut doubted = Vec::from_iter((self.sides..self.edges.len()).step_by(2));
        let mut flips = FLIPS_FOR_A_POINT * self.sides;
        while let Some(diagonal) = doubted.pop().filter(|_| flips > 0) {
            let [(one, _), (other, _)] = self.beside(diagonal);
            // The margin keeps rounding from flipping a rectangle's diagonal back and forth.
            let gains = one + other < -1e-4 * (1.0 + one.abs());
            if gains && self.turns_without(diagonal).iter().all(|&turn| turn > 0.0) {
                let [one, other] = [self.edges[diagonal], self.edges[diagonal + 1]];
                self.unlink(diagonal);
                self.link(diagonal, one.before, other.before);
                let around = [one.before, one.after, other.before, other.after].into_iter();
                let inner = around.filter_map(|edge| edge.checked_sub(self.sides));
                doubted.extend(inner.map(|inner| self.sides + (inner & !1)));
                flips -= 1;
            }
        }
    }

    /// Takes out each diagonal without which its face is still convex and has few enough corners,
    /// those beside the thinnest triangles first. A point at which a face runs straight is no corner.
    pub fn join_faces(&mut self) {
        // A forest in which the half-edges of a face share a root, which knows the face's corners.
        let mut faces: Vec<_> = (self.edges.iter().enumerate())
            .map(|(edge, half)| (edge.min(half.before).min(half.after), 3))
            .collect();
        let mut queue = BinaryHeap::new();
        for diagonal in (self.sides..self.edges.len()).step_by(2) {
            let [(_, one), (_, other)] = self.beside(diagonal);
            let thinness = one.abs().to_bits().max(other.abs().to_bits());
            queue.push((u64::from(thinness), diagonal));
        }
        while let Some((_, diagonal)) = queue.pop() {
            let [one, other] = [diagonal, diagonal + 1].map(|mut edge| {
                while faces[edge].0 != edge {
                    faces[edge].0 = faces[faces[edge].0].0;
                    edge = faces[edge].0;
                }
                edge
            });
            let turns = self.turns_without(diagonal);
            let kept = turns.iter().filter(|&&turn| turn > 0.0).count();
            let corners = faces[one].1 + faces[other].1 - 4 + kept;
            if corners <= MAX_VERTICES && turns.iter().all(|&turn| turn >= 0.0) {
                self.unlink(diagonal);
                (faces[other].0, faces[one].1) = (one, corners);
            }
        }
    }

    /// Visits the points around each face.
    pub fn visit_faces(mut self, mut visit: impl FnMut(&[Vec2])) {
        let mut points = Vec::new();
        for mut edge in 0..self.edges.len() {
            while self.edges[edge].after != edge {
                points.push(self.edges[edge].from);
                edge = core::mem::replace(&mut self.edges[edge].after, edge);
            }
            if !points.is_empty() {
                visit(&points);
                points.clear();
            }
        }
    }
}
