//! The shapes around shape A. Only "any" and "the most" are ever asked of them, so neither the shape
//! of their tree nor the order of their making changes an answer.

use crate::base::lanes::Lanes;
use crate::base::math::{Aabb, Pose, Vec2};
use crate::bodies::{Bodies, Collider};
use crate::geometry::Hull;
use crate::geometry::manifold::is_near;

/// The edge of a one-sided segment that is solid.
pub(super) const FRONT: usize = 1;

/// A corner too near to overhang by the flush distance need do so only by this share of how far it
/// is, and by this share of the coordinates, which is more than their rounding.
const SMALL_OVERHANG: f32 = 2e-3;
const ROUNDING: f32 = 5e-7;
/// A stretch that takes more questions than this to cover counts as open.
const MOST_QUESTIONS: usize = 256;

/// The frame is the world for a static shape, and the body for a moving one, where it gives the
/// same answers wherever the body goes.
pub(super) struct Neighbours<'a> {
    bodies: &'a Bodies,
    own: Collider,
    /// Of shape A in the frame.
    pose: Pose,
    /// Shape B with its centre. Only the neighbours that it meets count.
    visitor: Option<(Collider, Vec2)>,
}

/// One neighbour. Its methods take points and directions in the coordinates of shape A.
pub(super) struct Neighbour<'a> {
    pub collider: Collider,
    hull: &'a Hull,
    /// Shape A in this shape's coordinates.
    a: Pose,
    flush: f32,
    /// How far rounding may have moved a point here.
    noise: f32,
}

impl<'a> Neighbours<'a> {
    pub fn of(bodies: &'a Bodies, own: Collider) -> Self {
        Self {
            bodies,
            own,
            pose: pose_in_frame(bodies, own),
            visitor: None,
        }
    }

    pub fn met_by(self, visitor: Collider, center: Vec2) -> Self {
        Self {
            visitor: Some((visitor, center)),
            ..self
        }
    }

    /// Whether a test holds for any solid neighbour whose bounds reach those of some points.
    pub fn any(&self, points: &[Vec2], test: &mut dyn FnMut(&Neighbour) -> bool) -> bool {
        let (bodies, flush) = (self.bodies, self.bodies.flush());
        let first = self.pose.apply(points[0]);
        let bounds = points.iter().fold(Aabb::at(first), |all, &point| {
            all.union(&Aabb::at(self.pose.apply(point)))
        });
        let mut go_on = |collider: Collider| {
            if collider == self.own || bodies.is_sensor(collider) {
                return true;
            }
            let (hull, pose) = (bodies.hull_of(collider), pose_in_frame(bodies, collider));
            let size =
                first.x.abs() + first.y.abs() + pose.position.x.abs() + pose.position.y.abs();
            let neighbour = Neighbour {
                collider,
                hull,
                a: pose.sees(self.pose),
                flush,
                noise: ROUNDING * (size + hull.radius),
            };
            let counts = self.visitor.is_none_or(|(visitor, center)| {
                bodies.colliders_meet(collider, visitor)
                    && (!bodies.is_one_sided(collider) || neighbour.height(FRONT, center) > 0.0)
            });
            !(counts && test(&neighbour))
        };
        let bounds = bounds.padded(flush);
        !if self.own.place.is_static() {
            bodies
                .statics
                .tree
                .query(&bounds, &mut |id| go_on(bodies.collider(id)))
        } else {
            bodies.pieces_in(self.own.place, &bounds, &mut go_on)
        }
    }

    /// Whether a neighbour touches a corner, and goes on from it in a direction.
    pub fn reach_beyond(&self, corner: Vec2, direction: Vec2) -> bool {
        self.any(&[corner], &mut |neighbour| {
            neighbour.overhangs(corner, direction) && neighbour.touches(corner)
        })
    }

    /// Whether neighbours hide all of a stretch of an edge from an eye. The shadow of each is one
    /// run, so one that hides two points hides all between them.
    pub fn hide(&self, [from, to]: [Vec2; 2], normal: Vec2, eye: Vec2) -> bool {
        let one_hides = |run: [f32; 2]| {
            let [a, b] = run.map(|share| from + (to - from) * share);
            self.any(&[a, b, eye], &mut |neighbour| {
                neighbour.hides(a, normal, eye) && neighbour.hides(b, normal, eye)
            })
        };
        if !one_hides([0.0; 2]) || !one_hides([1.0; 2]) {
            return false;
        }
        let (length, mut done, mut stride) = ((to - from).length(), 0.0, 1.0);
        for _ in 0..MOST_QUESTIONS {
            let next = (done + stride).lesser(1.0);
            let short = stride * length <= self.bodies.flush();
            if one_hides([if short { next } else { done }, next]) {
                (done, stride) = (next, 2.0 * stride);
            } else if short {
                return false;
            } else {
                stride *= 0.5;
            }
            if done >= 1.0 {
                return true;
            }
        }
        false
    }
}

fn pose_in_frame(bodies: &Bodies, collider: Collider) -> Pose {
    if collider.place.is_static() {
        bodies.shape_pose(collider)
    } else {
        bodies.local_pose(collider)
    }
}

impl Neighbour<'_> {
    pub fn touches(&self, point: Vec2) -> bool {
        is_near(self.hull, self.a.apply(point), self.flush)
    }

    /// Whether it reaches beyond a point in a direction, by more than a flush shape may.
    pub fn overhangs(&self, point: Vec2, direction: Vec2) -> bool {
        let (point, direction) = (self.a.apply(point), self.a.rotation.apply(direction));
        let beyond = |offset: Vec2| {
            let least = SMALL_OVERHANG * (offset.x.abs() + offset.y.abs()) + self.noise;
            offset.dot(direction) + self.hull.shape.any_radius() > self.flush.lesser(least)
        };
        match self.hull.shape.vertices() {
            [] => beyond(-point),
            vertices => vertices.iter().any(|&vertex| beyond(vertex - point)),
        }
    }

    /// How far a point is beyond one of its edges.
    fn height(&self, edge: usize, point: Vec2) -> f32 {
        self.hull.normals[edge].dot(self.a.apply(point) - self.hull.shape.vertices()[edge])
    }

    /// Whether its core lies over a point of an edge, or between that point and an eye. A surface
    /// that coincides with the edge hides nothing, or each of the two would hide the other.
    fn hides(&self, point: Vec2, normal: Vec2, eye: Vec2) -> bool {
        let point = point + normal * self.noise;
        // An eye that lies on it or in it would see nothing at all.
        let eye = if self.touches(eye) { point } else { eye };
        let vertices = self.hull.shape.vertices();
        let (from, to) = (self.a.apply(eye), self.a.apply(point));
        let side = |vertex: &Vec2| (to - from).cross(*vertex - from);
        let passes_by =
            vertices.iter().all(|v| side(v) > 0.0) || vertices.iter().all(|v| side(v) < 0.0);
        !passes_by
            && (0..vertices.len())
                .all(|edge| self.height(edge, eye).lesser(self.height(edge, point)) < 0.0)
    }

    /// How far a point inside its core can go in a direction before it comes out.
    pub fn depth_along(&self, point: Vec2, direction: Vec2) -> Option<f32> {
        let (direction, mut least) = (self.a.rotation.apply(direction), f32::INFINITY);
        for edge in 0..self.hull.shape.vertices().len() {
            let (depth, rate) = (
                -self.height(edge, point),
                self.hull.normals[edge].dot(direction),
            );
            if depth < -self.flush {
                return None;
            } else if rate > 1e-3 {
                least = least.lesser(depth / rate);
            }
        }
        (self.hull.shape.vertices().len() > 2).then_some(least)
    }
}
