//! Keeps bodies from catching on the seams between shapes that meet or overlap: the static ones,
//! or the pieces of one moving body.
//!
//! A contact on the outside of their union is real. A false one has a normal that the union does
//! not have there: that of an edge which neighbours hide, or one at a corner which a neighbour
//! reaches beyond. It is replaced by a contact on an open edge, or dropped if the body is over
//! none; the neighbour that hides it is then nearer to the body, and takes the load.
//!
//! Most edges and corners are plainly open or covered. [`Seams`] remembers that until the
//! neighbours change, and only the rest are worked out for each contact.

mod buried;
mod neighbours;
mod seams;

use crate::base::lanes::Lanes;
use crate::base::math::{Aabb, Pose, Vec2};
use crate::bodies::{Bodies, Collider};
use crate::geometry::Hull;
use crate::geometry::manifold::polygon::{self, Polygon, Tolerances, TransformedPolygon};
use crate::geometry::manifold::{Manifold, Source, circle};
use neighbours::{FRONT, Neighbours};
use seams::{Cover, FLAT_TURN, Seams};

/// An open edge goes on past its ends by this many times the flush distance, so that a body with
/// no thickness, which has sunk a little into the floor, still meets the wall that stands on it.
const OVERRUN: f32 = 5.0;

/// What is left of a manifold once shape A's neighbours are taken into account. `b` is the pose of
/// shape B in the coordinates of shape A.
#[inline]
pub(super) fn smooth(
    bodies: &Bodies,
    pair: [Collider; 2],
    b: Pose,
    manifold: Manifold,
) -> Option<Manifold> {
    let Some(seams) = Seams::of(bodies, pair[0]) else {
        return Some(manifold);
    };
    if is_plainly_real(bodies, pair[0], seams, manifold.source, manifold.features) {
        return Some(manifold);
    }
    let hulls = pair.map(|collider| bodies.hull_of(collider));
    let center = b.apply(hulls[1].shape.centroid());
    Ground {
        bodies,
        pair,
        hulls,
        b,
        center,
        seams,
    }
    .smooth(manifold)
}

/// Whether a manifold is real by the seams of shape A alone.
#[inline]
fn is_plainly_real(
    bodies: &Bodies,
    a: Collider,
    seams: Seams,
    source: Source,
    features: u8,
) -> bool {
    let ends_are_open = |edge: usize| {
        let next = (edge + 1) % bodies.hull_of(a).shape.vertices().len();
        seams.corner(edge) == Cover::Open && seams.corner(next) == Cover::Open
    };
    let open = seams.are_none()
        || match source {
            Source::EdgeOfA(edge) => seams.edge(edge.into()) == Cover::Open,
            Source::EdgeOfB(_) => features != u8::MAX && ends_are_open(usize::from(features >> 4)),
            Source::Points => false,
        };
    open && !bodies.is_one_sided(a)
}

/// Whether smoothing would plainly leave a manifold as it is.
#[inline]
pub(super) fn needs_no_smoothing(
    bodies: &Bodies,
    [a, b]: [Collider; 2],
    source: Source,
    features: u8,
) -> bool {
    let holds = |own: Collider, source: Source, features: u8| {
        Seams::of(bodies, own)
            .is_none_or(|seams| is_plainly_real(bodies, own, seams, source, features))
    };
    holds(a, source, features) && holds(b, source.flipped(), features.rotate_left(4))
}

/// Works out the seams of every static shape that does not know them.
pub(crate) fn find_static_seams(bodies: &Bodies) {
    let everywhere = Aabb::default().padded(f32::INFINITY);
    bodies.statics.tree.query(&everywhere, &mut |id| {
        Seams::of(bodies, bodies.collider(id));
        true
    });
}

/// [`smooth`] for the seams of B, a piece of a dynamic body.
pub(super) fn smooth_b(
    bodies: &Bodies,
    [a, b]: [Collider; 2],
    pose: Pose,
    manifold: Manifold,
) -> Option<Manifold> {
    let a_in_b = pose.sees(Pose::default());
    let flipped = manifold.flipped(a_in_b);
    let smoothed = smooth(bodies, [b, a], a_in_b, flipped)?;
    Some(if smoothed.source == flipped.source {
        manifold
    } else {
        smoothed.flipped(pose)
    })
}

/// Shape A, as shape B meets it. Points are in A's coordinates.
struct Ground<'a> {
    bodies: &'a Bodies,
    pair: [Collider; 2],
    hulls: [&'a Hull; 2],
    b: Pose,
    /// Of shape B.
    center: Vec2,
    seams: Seams,
}

impl<'a> Ground<'a> {
    #[inline(never)]
    fn smooth(&self, manifold: Manifold) -> Option<Manifold> {
        if self.bodies.is_one_sided(self.pair[0]) {
            if self.height(FRONT) <= 0.0 {
                return None;
            } else if manifold.normal.dot(self.hulls[0].normals[FRONT]) < 0.0 {
                return self.on_open_edge();
            }
        }
        if self.is_real(&manifold) {
            return Some(manifold);
        }
        if self.hulls[0].shape.area() > 0.0 && self.edges().all(|edge| self.height(edge) <= 0.0) {
            let exit = self.way_out().and_then(|edge| self.on_edge(edge));
            return Some(exit.map_or(manifold, |(_, manifold)| manifold));
        }
        self.on_open_edge()
    }

    fn is_real(&self, manifold: &Manifold) -> bool {
        if let Source::EdgeOfA(edge) = manifold.source {
            return match self.seams.edge(edge.into()) {
                Cover::Open => true,
                Cover::Covered => false,
                Cover::Partly => !self.is_hidden(edge.into(), manifold),
            };
        }
        let vertices = self.hulls[0].shape.vertices();
        let reach = |corner: usize| vertices[corner].dot(manifold.normal);
        let corner = self.edges().fold(0, |best, corner| {
            if reach(corner) > reach(best) {
                corner
            } else {
                best
            }
        });
        match self.seams.corner(corner) {
            // The free end of a one-way platform stops nothing that passes beside it.
            Cover::Open => !self.bodies.is_one_sided(self.pair[0]),
            Cover::Covered => false,
            Cover::Partly => !self
                .neighbours()
                .reach_beyond(vertices[corner], manifold.normal),
        }
    }

    /// Whether B's centre sees none of an edge, from its own foot on it to where B touches it. The
    /// points alone cannot tell: the tip of a wedge in a corner lies under both floor and wall.
    fn is_hidden(&self, edge: usize, manifold: &Manifold) -> bool {
        let (start, along) = (self.hulls[0].shape.vertices()[edge], manifold.normal.left());
        let (foot, rest) = circle::room_along(self.hulls[0], edge, self.center);
        let touching = manifold
            .on_a(self.bodies.margin)
            .map(|point| along.dot(point - start));
        let (low, high) = touching.fold((foot, foot), |(low, high), at| {
            (low.lesser(at), high.greater(at))
        });
        // An end that stands out by no more than flush shapes may does not count.
        let end = (2.0 * self.bodies.flush()).lesser(0.5 * (foot + rest));
        let stretch = [low - 2.0 * end, high + 2.0 * end]
            .map(|at| start + along * at.greater(end).lesser(foot + rest - end));
        self.neighbours()
            .hide(stretch, manifold.normal, self.center)
    }

    /// The real contact on the edge that separates best, of those that B is over.
    fn on_open_edge(&self) -> Option<Manifold> {
        let mut best: Option<(f32, Manifold)> = None;
        // An edge that looks away from the body would pull it through.
        for edge in self
            .edges()
            .filter(|&edge| self.seams.edge(edge) != Cover::Covered && self.height(edge) > 0.0)
        {
            if let Some((clearance, manifold)) = self.on_edge(edge)
                && best.is_none_or(|best| clearance > best.0)
                && self.is_real(&manifold)
            {
                best = Some((clearance, manifold));
            }
        }
        best.map(|(_, manifold)| manifold)
    }

    /// How far B clears an edge, and its contact on that edge, if it is over it and touches it.
    fn on_edge(&self, edge: usize) -> Option<(f32, Manifold)> {
        let ([hull_a, hull_b], margin) = (self.hulls, self.bodies.margin);
        let (to_start, to_end) = circle::room_along(hull_a, edge, self.center);
        let (room, flush) = (to_start.lesser(to_end), self.bodies.flush());
        // A curve on a crest that counts as flat is over neither edge.
        let crest = FLAT_TURN * hull_b.shape.any_radius();
        let (clearance, manifold) = match hull_b.shape.radius() {
            Some(_) if room < -(flush + crest) => return None,
            Some(radius) => (
                self.height(edge),
                circle::against_edge(hull_a, edge, self.center, radius),
            ),
            None => {
                let transformed = TransformedPolygon::new(hull_b, self.b);
                let (a, b) = (Polygon::of(hull_a), transformed.polygon());
                let mut tolerances = Tolerances::of(hull_a, hull_b, margin);
                tolerances.overrun = crest
                    + if room > -OVERRUN * flush {
                        OVERRUN * flush
                    } else {
                        0.0
                    };
                let cores = polygon::clip(&a, &b, edge, false, tolerances)?;
                (
                    a.clearance(edge, &b),
                    cores.grown(0.0, hull_b.shape.rounding()),
                )
            }
        };
        Some((clearance, manifold.within(margin)?))
    }

    fn edges(&self) -> core::ops::Range<usize> {
        0..self.hulls[0].shape.vertices().len()
    }

    /// How far B's centre is beyond an edge.
    fn height(&self, edge: usize) -> f32 {
        let hull = self.hulls[0];
        hull.normals[edge].dot(self.center - hull.shape.vertices()[edge])
    }

    fn neighbours(&self) -> Neighbours<'a> {
        Neighbours::of(self.bodies, self.pair[0]).met_by(self.pair[1], self.center)
    }
}
