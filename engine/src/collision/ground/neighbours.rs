//! The shapes around shape A. Only "any" and "the least" are ever asked of them, so neither the
//! shape of their tree nor the order of their making changes an answer.

use crate::base::lanes::Lanes;
use crate::base::math::{Aabb, Pose, Vec2};
use crate::bodies::{Bodies, Collider};
use crate::collision::one_sided::{FRONT, skin};
use crate::geometry::Hull;

/// The frame is the world for a static shape, and the body for a moving one, where it gives the
/// same answers wherever the body goes.
#[derive(Clone, Copy)]
pub(super) struct Neighbours<'a> {
    pub bodies: &'a Bodies,
    pub own: Collider,
    /// Shape B, with its pose in shape A. Only the neighbours that hold it count.
    pub visitor: Option<(Collider, Pose)>,
}

/// One neighbour. Its methods take points and directions in the coordinates of shape A.
pub(super) struct Neighbour<'a> {
    pub collider: Collider,
    pub hull: &'a Hull,
    /// In the coordinates of shape A.
    pub pose: Pose,
    flush: f32,
}

impl<'a> Neighbours<'a> {
    /// Whatever they hold.
    #[inline(always)]
    pub fn all(bodies: &'a Bodies, own: Collider) -> Self {
        Self {
            bodies,
            own,
            visitor: None,
        }
    }

    /// Whether a test holds for any solid neighbour that touches a point. A curved shape is no
    /// neighbour: it is a bump, however it is placed.
    pub fn any_at(&self, point: Vec2, test: &mut dyn FnMut(&Neighbour) -> bool) -> bool {
        self.any_near(point, self.bodies.flush, test)
    }

    pub fn any_near(
        &self,
        point: Vec2,
        reach: f32,
        test: &mut dyn FnMut(&Neighbour) -> bool,
    ) -> bool {
        let Self { bodies, own, .. } = *self;
        let (flush, frame) = (bodies.flush, pose_in_frame(bodies, own));
        let mut go_on = |collider: Collider| {
            let hull = bodies.hull_of(collider);
            if collider == own || bodies.is_sensor(collider) || hull.shape.any_radius() > 0.0 {
                return true;
            }
            let pose = frame.sees(pose_in_frame(bodies, collider));
            let neighbour = Neighbour {
                collider,
                hull,
                pose,
                flush,
            };
            !(hull.is_near(pose.undo(point), reach)
                && self.holds_visitor(&neighbour)
                && test(&neighbour))
        };
        let bounds = Aabb::at(frame.apply(point)).padded(reach);
        !if own.place.is_static() {
            (bodies.statics.tree).query(&bounds, &mut |id| go_on(bodies.collider(id)))
        } else {
            bodies.pieces_in(own.place, &bounds, &mut go_on)
        }
    }

    /// Whether a neighbour holds some of the shapes that A holds, but perhaps not all.
    pub fn is_choosy(&self, other: Collider) -> bool {
        let Self { bodies, own, .. } = *self;
        bodies.filter_of(own) != bodies.filter_of(other)
            || bodies.collision_group(own.place) != bodies.collision_group(other.place)
            || self.is_another_chain(other)
    }

    fn is_another_chain(&self, other: Collider) -> bool {
        let Self { bodies, own, .. } = *self;
        bodies.is_one_sided(other) && !(bodies.is_one_sided(own) && own.place == other.place)
    }

    fn holds_visitor(&self, neighbour: &Neighbour) -> bool {
        self.visitor.is_none_or(|(visitor, pose)| {
            let hull = self.bodies.hull_of(visitor);
            let least = hull.shape.any_radius() - skin(hull);
            let is_in_front = |&vertex: &Vec2| neighbour.height(FRONT, pose.apply(vertex)) >= least;
            self.bodies.colliders_meet(neighbour.collider, visitor)
                && (!self.is_another_chain(neighbour.collider)
                    || hull.core().iter().all(is_in_front))
        })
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
        self.hull.is_near(self.pose.undo(point), self.flush)
    }

    /// Whether one of its edges lies between a point of A and B's centre, and faces the way that A does there.
    /// A floor does not shield the foot of a wall.
    pub fn shields(&self, hidden: Vec2, normal: Vec2, center: Vec2) -> bool {
        (0..self.hull.shape.vertices().len()).any(|edge| {
            let side = |end: Vec2| (center - hidden).cross(self.pose.apply(end) - hidden);
            let [start, end] = self.hull.edge(edge).map(side);
            self.height(edge, hidden) < -self.flush
                && self.hull.normals[edge].dot(self.pose.rotation.undo(normal)) > 0.1
                && self.height(edge, center) > 0.0
                && start * end <= 0.0
        })
    }

    fn height(&self, edge: usize, point: Vec2) -> f32 {
        self.hull.height(edge, self.pose.undo(point))
    }

    /// How far a point that it touches can go in a direction before it comes out, if it has an inside.
    pub fn depth_along(&self, point: Vec2, direction: Vec2) -> Option<f32> {
        let direction = self.pose.rotation.undo(direction);
        let count = self.hull.shape.vertices().len();
        let rates = (0..count).map(|edge| (edge, self.hull.normals[edge].dot(direction)));
        let depths = rates
            .filter(|&(_, rate)| rate > 1e-3)
            .map(|(edge, rate)| -self.height(edge, point) / rate);
        (count > 2).then(|| depths.fold(f32::INFINITY, Lanes::lesser))
    }
}
