//! Smoothing: keeps bodies from ghost collisions on the seams between shapes that meet or overlap,
//! the static ones or the pieces of one body.
//!
//! A contact is false if the union of the shapes has no such normal there. Smoothing turns it to the
//! nearest normal that the union has, or drops it where a neighbour forms the surface.
//!
//! **The invariant:** a point stays on the same spot of B's core, and gets no deeper than the flush
//! distance allows. So no contact is deeper than the overlap, or lies where the shapes do not touch.
//! Behind a one-sided segment, the overlap is the depth behind its line.

mod buried;
mod neighbours;
mod seams;

use super::one_sided::FRONT;
use crate::base::lanes::Lanes;
use crate::base::math::{Aabb, Pose, Vec2};
use crate::bodies::{Bodies, Collider, SeamCell};
use crate::geometry::Hull;
use crate::geometry::manifold::{ABSENT, Manifold, NO_EDGE};
use neighbours::{Neighbour, Neighbours};
pub(crate) use seams::is_round_a_corner;
use seams::{End, Seam, UPRIGHT, turn};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Smoothed {
    Kept,
    Turned,
    Dropped,
}

/// Those of shapes A and B, if they have seams.
pub(super) type Cells<'a> = [Option<&'a SeamCell>; 2];

/// Whether a contact on an edge of A needs no smoothing, as far as that shows without a look at the
/// neighbours. Most are on an edge that nothing covers or rises from.
#[inline(always)]
pub(super) fn is_in_the_open(bodies: &Bodies, a: Collider, cells: Cells, edge: f32) -> bool {
    let (Some(cell), true) = (cells[0], edge != NO_EDGE) else {
        return false;
    };
    seams::known(cell, edge as u8 as usize).is_some_and(|seams| {
        !is_covered(seams, bodies.is_one_sided(a), edge as u8 as usize)
            && !rises(seams)
            && (is_endless(seams) || cells[1].is_none())
    })
}

#[inline(always)]
fn edge_seams(bodies: &Bodies, own: Collider, edge: f32) -> Option<[Seam; 2]> {
    if edge == NO_EDGE || !has_seams(bodies, own) {
        return None;
    }
    Some(seams::of(Neighbours::all(bodies, own), edge as u8 as usize))
}

/// The back of a one-sided segment counts as covered.
#[inline(always)]
fn is_covered(seams: [Seam; 2], is_one_sided: bool, edge: usize) -> bool {
    seams[0] == Seam::Covered || (is_one_sided && edge != FRONT)
}

#[inline(always)]
fn rises([start, end]: [Seam; 2]) -> bool {
    start.rises() || end.rises()
}

/// Whether an edge of A has no corner to catch in B's seams.
#[inline(always)]
fn is_endless([start, end]: [Seam; 2]) -> bool {
    (start == Seam::Flat || start.rises()) && (end == Seam::Flat || end.rises())
}

/// Takes the neighbours of both shapes into account. `b` is the pose of shape B in the coordinates
/// of shape A.
#[inline(always)]
pub(super) fn smooth(
    bodies: &Bodies,
    [of_a, of_b]: [Collider; 2],
    b: Pose,
    manifold: &mut Manifold<f32>,
) -> Smoothed {
    let bare = *manifold;
    let mut outcome = smooth_a(bodies, [of_a, of_b], b, manifold);
    if outcome == Smoothed::Kept
        && has_seams(bodies, of_b)
        && !edge_seams(bodies, of_a, manifold.edges[0]).is_some_and(is_endless)
    {
        let a = b.sees(Pose::default());
        let mut flipped = manifold.flipped(a.into());
        outcome = smooth_a(bodies, [of_b, of_a], a, &mut flipped);
        if outcome == Smoothed::Turned {
            *manifold = flipped.flipped(b.into());
        }
    }
    if cfg!(debug_assertions) && outcome == Smoothed::Turned && !bodies.is_one_sided(of_a) {
        validate(bodies, [of_a, of_b], b, &bare, manifold);
    }
    outcome
}

/// Panics unless a turned manifold keeps the invariant.
fn validate(
    bodies: &Bodies,
    pair: [Collider; 2],
    b: Pose,
    bare: &Manifold<f32>,
    turned: &Manifold<f32>,
) {
    let [hull_a, hull_b] = pair.map(|collider| bodies.hull_of(collider));
    let slop = bodies.flush + 1e-5 * (hull_a.radius + hull_b.radius + b.position.length());
    assert!(
        turned.separation() >= bare.separation() - slop,
        "smoothing has deepened a contact"
    );
    let reach = 2.0 * (hull_a.shape.any_radius() + hull_b.shape.any_radius())
        + 2.0 * (bare.separation().abs() + bodies.margin + slop);
    for (point, _) in turned
        .points
        .iter()
        .filter(|point| point.1 <= bodies.margin)
    {
        let point = Vec2::from(*point);
        assert!(
            hull_a.is_near(point, reach) && hull_b.is_near(b.undo(point), reach),
            "smoothing has put a contact where the shapes do not touch"
        );
    }
}

/// Works out the seams of every static shape that does not know them.
pub(crate) fn find_static_seams(bodies: &Bodies) {
    let everywhere = Aabb::default().padded(f32::INFINITY);
    bodies.statics.tree.query(&everywhere, &mut |id| {
        let own = bodies.collider(id);
        for edge in
            (0..bodies.hull_of(own).shape.vertices().len()).filter(|_| has_seams(bodies, own))
        {
            seams::of(Neighbours::all(bodies, own), edge);
        }
        true
    });
}

#[inline(always)]
fn has_seams(bodies: &Bodies, collider: Collider) -> bool {
    bodies.seam_cell(collider).is_some() && bodies.hull_of(collider).shape.any_radius() == 0.0
}

/// The same for the neighbours of shape A alone.
#[inline(never)]
fn smooth_a(
    bodies: &Bodies,
    [own, other]: [Collider; 2],
    b: Pose,
    manifold: &mut Manifold<f32>,
) -> Smoothed {
    if !has_seams(bodies, own) {
        return Smoothed::Kept;
    }
    let hull_b = bodies.hull_of(other);
    let center = b.apply(hull_b.shape.centroid());
    let ground = Ground {
        neighbours: Neighbours {
            bodies,
            own,
            visitor: Some((other, b)),
        },
        hull: bodies.hull_of(own),
        is_one_sided: bodies.is_one_sided(own),
        b,
        hull_b,
        radius: hull_b.shape.any_radius(),
        center,
        eye: center
            + Vec2::from(manifold.normal) * (bodies.flush - manifold.separation()).greater(0.0),
    };
    ground.smooth(manifold)
}

/// Shape A, as shape B meets it. Points are in A's coordinates.
struct Ground<'a> {
    neighbours: Neighbours<'a>,
    hull: &'a Hull,
    is_one_sided: bool,
    /// Shape B: its pose, its hull, and the radius around its core.
    b: Pose,
    hull_b: &'a Hull,
    radius: f32,
    center: Vec2,
    /// Where its centre would be without the overlap. B is convex, so that lies in the open as seen
    /// from where it touches.
    eye: Vec2,
}

impl Ground<'_> {
    #[inline(always)]
    fn smooth(&self, manifold: &mut Manifold<f32>) -> Smoothed {
        let bare = *manifold;
        let outcome = self.smooth_seams(manifold);
        // This takes a search, so it comes last.
        if outcome != Smoothed::Dropped && bare.separation() > 0.0 && self.is_shielded(&bare) {
            return Smoothed::Dropped;
        }
        outcome
    }

    #[inline(always)]
    fn smooth_seams(&self, manifold: &mut Manifold<f32>) -> Smoothed {
        let count = self.hull.shape.vertices().len();
        let (edge, side) = if manifold.edges[0] == NO_EDGE {
            // A narrow face of B touches A between corners, and the nearest may be on A's far side.
            let (point, separation) = manifold.deepest();
            let point = (point - manifold.normal * separation).into();
            let edge = self.hull.edge_at(point);
            (edge, self.nearer_end(edge, point))
        } else if let Some(side) = self.false_end(manifold.edges[0] as usize, manifold) {
            (manifold.edges[0] as usize, side)
        } else {
            return Smoothed::Kept;
        };
        let corner = if edge + side == count { 0 } else { edge + side };
        let edges = [corner.checked_sub(1).unwrap_or(count - 1), corner];
        let is_open = |side: usize| seams::of(self.neighbours, edges[side])[1 - side] == Seam::Open;
        if manifold.edges[0] == NO_EDGE && !self.is_one_sided && is_open(0) && is_open(1) {
            return Smoothed::Kept;
        }
        self.at_corner(edges, manifold)
    }

    /// Whether B, which is apart from A, would have to go through a neighbour to reach it. That need not
    /// touch A, and so is no ghost: a segment may span a dip.
    fn is_shielded(&self, manifold: &Manifold<f32>) -> bool {
        let edge = manifold.edges[0];
        if edge != NO_EDGE && !rises(seams::of(self.neighbours, edge as usize)) {
            return false;
        }
        let (point, gap) = manifold.deepest();
        let on_a = (point - manifold.normal * gap).into();
        let reach = gap + self.neighbours.bodies.flush;
        (self.neighbours).any_near(on_a, reach, &mut |neighbour| {
            neighbour.shields(on_a, manifold.normal.into(), self.center)
        })
    }

    /// Unless a contact on an edge is on the outside, the end of the edge that B comes from.
    #[inline(always)]
    fn false_end(&self, edge: usize, manifold: &Manifold<f32>) -> Option<usize> {
        let seams = seams::of(self.neighbours, edge);
        let is_covered = is_covered(seams, self.is_one_sided, edge);
        if !is_covered && !rises(seams) {
            return None;
        }
        let has_inside = &mut |neighbour: &Neighbour| neighbour.hull.shape.area() > 0.0;
        if is_covered
            || self.hull.contains(self.center)
            || (!self.is_one_sided && self.neighbours.any_at(self.center, has_inside))
        {
            return Some(self.nearer_end(edge, self.center));
        }
        (0..2).find(|&side| {
            let end = End::new(self.hull, edge, side);
            let may_hide = match seams[side] {
                Seam::Concave => turn(self.center_from(end)) > UPRIGHT,
                other => other == Seam::Overhung,
            };
            may_hide && self.is_hidden(end, manifold)
        })
    }

    fn nearer_end(&self, edge: usize, point: Vec2) -> usize {
        let [start, end] = self.hull.edge(edge);
        usize::from((end - start).dot(point * 2.0 - (start + end)) > 0.0)
    }

    /// Whether the neighbour at an end of an edge lies between B's centre and its contact there.
    #[inline(never)]
    fn is_hidden(&self, end: End, manifold: &Manifold<f32>) -> bool {
        let [(first, first_gap), (second, second_gap)] = manifold.points;
        let (margin, flush) = (self.neighbours.bodies.margin, self.neighbours.bodies.flush);
        let at = |point, gap, other| {
            end.sees(Vec2::from(if gap <= margin { point } else { other }))
                .x
        };
        let middle = 0.5 * (at(first, first_gap, second) + at(second, second_gap, first));
        let contact = Vec2::new(middle.greater(2.0 * flush), 0.0);
        let center = self.center_from(end);
        let hides = |ghost: Vec2| {
            turn(ghost) < turn(center) && (center - contact).cross(ghost - contact) < 0.0
        };
        center.y > 0.0 && end.ghost(self.neighbours).0.is_some_and(hides)
    }

    /// Even the centre of a body with no thickness sinks a little into the floor before a wall.
    fn center_from(&self, end: End) -> Vec2 {
        end.sees(self.eye) + Vec2::new(self.neighbours.bodies.flush, 0.0)
    }

    /// Smooths a contact at the corner between two edges.
    #[inline(never)]
    fn at_corner(&self, edges: [usize; 2], manifold: &mut Manifold<f32>) -> Smoothed {
        if self.hull.contains(self.center) {
            return match buried::way_out(self.neighbours, self.center) {
                Some(edge) => self.turn(manifold, self.hull.normals[edge], self.hull.edge(edge)[0]),
                None => Smoothed::Kept,
            };
        }
        let mut is_free_end = false;
        for (edge, side) in [(edges[0], 1), (edges[1], 0)] {
            let (end, straight_on) = (End::new(self.hull, edge, side), Vec2::new(-1.0, 0.0));
            let ghost = match seams::of(self.neighbours, edge)[side] {
                _ if self.is_one_sided && edge != FRONT => continue,
                Seam::Covered => continue,
                Seam::Open => None,
                Seam::Flat => Some(straight_on),
                Seam::Convex | Seam::Concave | Seam::Overhung => end.ghost(self.neighbours).0,
            };
            is_free_end = ghost.is_none();
            match ghost {
                Some(ghost) if turn(self.center_from(end)) < turn(ghost) => {
                    return self.beside(end, ghost, manifold);
                }
                Some(_) => {}
                None if !self.is_one_sided => return Smoothed::Kept,
                // A free end is no corner: it holds only what is over the segment.
                None if end.normal.dot(manifold.normal.into()) > 0.0
                    && self.is_over(end, manifold) =>
                {
                    return self.turn(manifold, end.normal, end.corner);
                }
                None => {}
            }
        }
        if self.is_one_sided {
            self.behind(is_free_end, manifold)
        } else {
            Smoothed::Dropped
        }
    }

    /// B lies in the open between an edge of A and the surface that leads to a ghost vertex.
    fn beside(&self, end: End, ghost: Vec2, manifold: &mut Manifold<f32>) -> Smoothed {
        let (is_convex, overlaps) = (ghost.y < 0.0, manifold.separation() <= 0.0);
        if is_convex && end.sees(end.corner + manifold.normal.into()).dot(ghost) <= 0.0 {
            return Smoothed::Kept;
        }
        let normal = if is_convex {
            end.normal_towards(ghost)
        } else {
            end.normal
        };
        if !(overlaps || ghost.y > 0.0 || (!is_convex && self.is_over(end, manifold))) {
            Smoothed::Dropped
        } else if !self.is_one_sided && self.is_on_wide_face(manifold, normal, end.corner) {
            Smoothed::Kept
        } else {
            self.turn(manifold, normal, end.corner)
        }
    }

    /// Whether a contact is on an edge of B that reaches far behind a line. Then B has not sunk into a
    /// seam with a corner, and its own normal is the true one: A stands on it as on a floor.
    fn is_on_wide_face(&self, manifold: &Manifold<f32>, normal: Vec2, origin: Vec2) -> bool {
        let deepest = self.hull_b.harmless_depth() + self.neighbours.bodies.flush;
        let is_far_behind = |end: Vec2| normal.dot(origin - self.b.apply(end)) > deepest;
        manifold.edges[1] != NO_EDGE
            && self
                .hull_b
                .edge(manifold.edges[1] as usize)
                .into_iter()
                .any(is_far_behind)
    }

    /// A one-sided segment holds on to what has sunk so deep that its centre is behind it.
    fn behind(&self, is_free_end: bool, manifold: &mut Manifold<f32>) -> Smoothed {
        let [start, end] = [0, 1].map(|side| End::new(self.hull, FRONT, side));
        let center = start.sees(self.center);
        if center.y > 0.0 || (is_free_end && center.x.lesser(end.sees(self.center).x) < 0.0) {
            return Smoothed::Dropped;
        }
        let heights = self
            .hull_b
            .core()
            .iter()
            .map(|&vertex| start.sees(self.b.apply(vertex)).y);
        let lowest = heights.fold(center.y, Lanes::lesser) - self.radius;
        let point = self.center + start.normal * (lowest - center.y);
        *manifold = Manifold::single(start.normal.into(), point.into(), lowest);
        Smoothed::Turned
    }

    /// Whether a point of B's core in the manifold has come past an end, over its edge.
    fn is_over(&self, end: End, manifold: &Manifold<f32>) -> bool {
        let core = |point| Vec2::from(point + manifold.normal * self.radius);
        (manifold.points.iter())
            .any(|&(point, gap)| gap < 0.5 * ABSENT && end.sees(core(point)).x >= 0.0)
    }

    /// Measures the points again, from the line through `origin` that has another normal.
    fn turn(&self, manifold: &mut Manifold<f32>, normal: Vec2, origin: Vec2) -> Smoothed {
        let flush = self.neighbours.bodies.flush;
        for (point, separation) in &mut manifold.points {
            let surface = Vec2::from(*point + manifold.normal * self.radius) - normal * self.radius;
            *separation = normal.dot(surface - origin).greater(*separation - flush);
            *point = surface.into();
        }
        (manifold.normal, manifold.edges, manifold.room) = (normal.into(), [NO_EDGE; 2], 0.0);
        // With no slack at all the solver would take it for a corner, which a ball can pass.
        manifold.slack = manifold.slack.greater(f32::EPSILON);
        match manifold.separation() <= self.neighbours.bodies.margin {
            true => Smoothed::Turned,
            false => Smoothed::Dropped,
        }
    }
}
