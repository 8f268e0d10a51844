//! Contacts on the inner edges of static shapes that meet or overlap.
//!
//! A contact is real only if its point is outermost, along its normal, in the union of the static
//! shapes there. If a neighbour reaches further, the body is tested against the edges that lie in
//! the open instead, and has no contact if it is over none. Only "any" is ever asked of the
//! neighbours, so the shape of their tree changes nothing.

use super::narrow::ShapePair;
use crate::base::lanes::Lanes;
use crate::base::math::Aabb;
use crate::geometry::Hull;
use crate::geometry::manifold::polygon::{self, Polygon, TransformedPolygon};
use crate::geometry::manifold::{Manifold, circle, is_near};
use crate::{Pose, Vec2};

/// Static shapes count as flush within this share of the contact margin.
const FLUSH: f32 = 0.05;
const LEAST_FLUSH: f32 = 1e-4;
/// A neighbour too small to overhang by that much need do so only by this share of its radius,
/// and by this share of the coordinates, which is more than their rounding.
const SMALL_OVERHANG: f32 = 2e-3;
const ROUNDING: f32 = 5e-7;
/// How often the search for a buried body's way out doubles its reach.
const DOUBLINGS: u8 = 10;

pub(super) fn smooth(pair: &ShapePair, manifold: Manifold) -> Option<Manifold> {
    let margin = pair.bodies.margin;
    let ground = Ground {
        pair,
        pose: pair.bodies.pose(pair.places[0]),
        flush: (FLUSH * margin).greater(LEAST_FLUSH),
    };
    let round = pair.hulls[0].shape.radius().is_some();
    if round
        || !manifold
            .on_a(margin)
            .any(|point| ground.is_covered(point, Some(manifold.normal)))
    {
        return Some(manifold);
    }
    ground.against_open_edges(manifold)
}

/// Static body A and its neighbours.
struct Ground<'a> {
    pair: &'a ShapePair<'a>,
    pose: Pose,
    flush: f32,
}

impl Ground<'_> {
    /// Whether a solid neighbour touches a point of A and, if a direction is given, goes on that way.
    fn is_covered(&self, point: Vec2, direction: Option<Vec2>) -> bool {
        let ShapePair {
            bodies,
            places: [a, b],
            ..
        } = *self.pair;
        let point = self.pose.apply(point);
        let rounding = ROUNDING * (point.x.abs() + point.y.abs());
        let all_clear =
            bodies
                .statics
                .tree
                .query(&Aabb::at(point).padded(self.flush), &mut |slot| {
                    let neighbour = bodies.slots.place(slot);
                    if neighbour == a
                        || bodies.tag(neighbour).sensor
                        || !bodies.filter(neighbour).meets(bodies.filter(b))
                    {
                        return true;
                    }
                    let (hull, pose) = (bodies.hull(neighbour), bodies.pose(neighbour));
                    let point = pose.undo(point);
                    let goes_on = |direction| {
                        let direction = pose.rotation.undo(self.pose.rotation.apply(direction));
                        overhang(hull, point, direction)
                            > self.flush.lesser(SMALL_OVERHANG * hull.radius + rounding)
                    };
                    !(direction.is_none_or(goes_on) && is_near(hull, point, self.flush))
                });
        !all_clear
    }

    /// The manifold on the best separating edge of A that B is over and that is not covered there.
    fn against_open_edges(&self, original: Manifold) -> Option<Manifold> {
        let ShapePair {
            hulls: [hull_a, hull_b],
            centered,
            ..
        } = *self.pair;
        let transformed = TransformedPolygon::new(hull_b, self.pair.shape_b());
        let (a, b, center) = (
            Polygon::of(hull_a),
            transformed.polygon(),
            centered.position,
        );
        let slack = polygon::slack(hull_a, hull_b);
        let mut best: Option<(f32, Manifold)> = None;
        let edges = 0..hull_a.shape.vertices().len();
        let buried = edges.clone().all(|edge| self.height(edge) <= 0.0);
        let exit = buried.then(|| self.way_out()).flatten();
        for edge in edges {
            let height = self.height(edge);
            // An edge that looks away from the body would pull it through.
            if height <= 0.0 && exit != Some(edge) {
                continue;
            }
            let (clearance, manifold) = match hull_b.shape.radius() {
                Some(radius) => {
                    let (to_start, to_end) = circle::room_along(hull_a, edge, center);
                    let over = to_start.lesser(to_end) >= -self.flush;
                    (
                        height,
                        over.then(|| circle::against_edge(hull_a, edge, center, radius)),
                    )
                }
                None => (
                    a.clearance(edge, &b),
                    polygon::clip(&a, &b, edge, false, slack),
                ),
            };
            let Some(manifold) = manifold.filter(|_| best.is_none_or(|best| clearance > best.0))
            else {
                continue;
            };
            if buried || self.is_open(edge, &manifold) {
                best = Some((clearance, manifold));
            }
        }
        best.map(|(_, manifold)| manifold)
            .or(buried.then_some(original))
    }

    /// How far B's centre is beyond an edge of A.
    fn height(&self, edge: usize) -> f32 {
        let hull = self.pair.hulls[0];
        hull.normals[edge].dot(self.pair.centered.position - hull.shape.vertices()[edge])
    }

    /// The edge of A beyond which B's centre, now inside A, comes into the open soonest. The nearest
    /// edge may only lead into a neighbour, which would hand the body back while it sinks.
    fn way_out(&self) -> Option<usize> {
        let [hull_a, hull_b] = self.pair.hulls;
        let mut reach = 0.5 * hull_b.radius;
        for _ in 0..DOUBLINGS {
            // Straight out, or else aslant, as from under the foot of a wall.
            for slant in [0.0, -1.0, 1.0] {
                let mut best = (f32::NEG_INFINITY, None);
                for edge in 0..hull_a.shape.vertices().len() {
                    let (normal, height) = (hull_a.normals[edge], self.height(edge));
                    let way = (normal + normal.left() * slant) * reach;
                    if height > best.0.greater(-reach)
                        && !self.is_covered(self.pair.centered.position + way, None)
                    {
                        best = (height, Some(edge));
                    }
                }
                if best.1.is_some() {
                    return best.1;
                }
            }
            reach *= 2.0;
        }
        None
    }

    /// Whether B touches an edge of A that is uncovered there, or beside B's centre. The corners
    /// alone cannot tell: those of a box in a slot, or of a wedge at a wall, lie on neighbours.
    fn is_open(&self, edge: usize, manifold: &Manifold) -> bool {
        let ShapePair {
            bodies,
            hulls: [hull_a, hull_b],
            centered,
            ..
        } = *self.pair;
        let is_clear = |point| !self.is_covered(point + manifold.normal * (2.0 * self.flush), None);
        let (to_start, to_end) = circle::room_along(hull_a, edge, centered.position);
        let beside = |shift: f32| {
            let along = (to_start + shift).lesser(to_start + to_end).greater(0.0);
            hull_a.shape.vertices()[edge] + manifold.normal.left() * along
        };
        // A segment that lies on the floor has even its centre there.
        let shifts: &[f32] = if hull_b.shape.area() > 0.0 {
            &[0.0]
        } else {
            &[-4.0, 4.0]
        };
        let mut touching = manifold.on_a(bodies.margin).peekable();
        touching.peek().is_some()
            && touching
                .chain(shifts.iter().map(|shift| beside(shift * self.flush)))
                .any(is_clear)
    }
}

/// How far a shape reaches beyond a point in a direction.
fn overhang(hull: &Hull, point: Vec2, direction: Vec2) -> f32 {
    let start = hull.shape.radius().unwrap_or(f32::NEG_INFINITY);
    let reach = hull
        .shape
        .vertices()
        .iter()
        .fold(start, |most, vertex| most.greater(vertex.dot(direction)));
    reach - point.dot(direction)
}
