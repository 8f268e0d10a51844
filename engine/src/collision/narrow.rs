//! The narrow phase: whether two bodies touch, and where.

use super::{Kind, seams};
use crate::base::lanes::Lanes;
use crate::bodies::{Bodies, Place};
use crate::geometry::Hull;
use crate::geometry::manifold::{Manifold, is_near, manifold};
use crate::{Pose, Vec2};

/// A manifold fixed to its bodies, which the solver reuses while they barely move against each
/// other. The separation of a point is `normal · point − ball_radius − offset`, with the point transformed
/// from B's frame to A's.
#[derive(Clone, Copy)]
pub(crate) struct CachedManifold {
    /// In A's frame.
    pub normal: Vec2,
    /// The radius if B is a circle, whose point is then its centre, so that it may roll.
    pub ball_radius: f32,
    /// Each in B's frame, with its offset.
    pub points: [(Vec2, f32); 2],
    /// B as A saw it then.
    pub reference: Pose,
    /// Turns a change of rotation into a distance.
    pub turn_radius: f32,
    pub slack: f32,
    pub features: u8,
}

impl CachedManifold {
    /// The numbers as a row stores them, from `field::MANIFOLD` on.
    pub fn numbers(&self) -> [f32; 16] {
        let [(p, p_offset), (q, q_offset)] = self.points;
        let [x, y, cos, sin] = self.reference.quad();
        let Vec2 {
            x: normal_x,
            y: normal_y,
        } = self.normal;
        [
            normal_x,
            normal_y,
            self.ball_radius,
            p.x,
            p.y,
            p_offset,
            q.x,
            q.y,
            q_offset,
            x,
            y,
            cos,
            sin,
            self.turn_radius,
            self.slack,
            self.features.into(),
        ]
    }
}

/// The one test that makes and keeps a contact.
pub(crate) fn touching(bodies: &Bodies, kind: Kind, [a, b]: [Place; 2]) -> bool {
    match kind {
        Kind::Round => {
            // The arithmetic of the kernel that drops such a contact, so that the two agree.
            let distance = (bodies.pose(b).position - bodies.pose(a).position).length();
            distance - (bodies.hull(a).radius + bodies.hull(b).radius) <= bodies.margin
        }
        Kind::Sensor => ShapePair::of(bodies, a, b).overlaps(),
        Kind::Pair | Kind::Anchored => ShapePair::of(bodies, a, b).solid_manifold().is_some(),
    }
}

/// The manifold of two solid bodies, if they touch.
pub(crate) fn cached_manifold(bodies: &Bodies, [a, b]: [Place; 2]) -> Option<CachedManifold> {
    let pair = ShapePair::of(bodies, a, b);
    let manifold = pair.solid_manifold()?;
    let radius = pair.hulls[1].shape.radius();
    let points = manifold.points.map(|(point, separation)| {
        let separation = if manifold.grazing {
            separation.greater(0.5 * bodies.margin)
        } else {
            separation
        };
        let from_a = point - pair.centers[0];
        let local = if radius.is_some() {
            Vec2::ZERO
        } else {
            pair.centered.undo(from_a)
        };
        (local, manifold.normal.dot(from_a) - separation)
    });
    Some(CachedManifold {
        normal: manifold.normal,
        ball_radius: radius.unwrap_or(0.0),
        points,
        reference: pair.centered,
        turn_radius: if radius.is_some() {
            0.0
        } else {
            pair.hulls[1].radius
        },
        slack: manifold.slack,
        features: manifold.features,
    })
}

/// The normal, and the midpoints with their separations, of two solid bodies however far apart.
pub(crate) fn nearest(bodies: &Bodies, [a, b]: [Place; 2]) -> (Vec2, [(Vec2, f32); 2]) {
    let pair = ShapePair::of(bodies, a, b);
    let found = pair.solid_manifold().or_else(|| {
        // A contact that has moved onto an inner edge overlaps nothing that is in the open.
        let mut manifold = pair.manifold(f32::INFINITY)?;
        manifold
            .points
            .iter_mut()
            .for_each(|point| point.1 = point.1.greater(0.0));
        Some(manifold)
    });
    let Manifold { normal, points, .. } =
        found.unwrap_or(Manifold::single(Vec2::ZERO, Vec2::ZERO, f32::NAN, 0.0));
    let pose = bodies.origin(a, bodies.pose(a));
    (
        pose.rotation.apply(normal),
        points.map(|(point, gap)| (pose.apply(point - normal * (0.5 * gap)), gap)),
    )
}

/// Two bodies, seen from A.
pub(super) struct ShapePair<'a> {
    pub bodies: &'a Bodies,
    pub places: [Place; 2],
    pub hulls: [&'a Hull; 2],
    centers: [Vec2; 2],
    /// B's centre in the frame of A's centre.
    pub centered: Pose,
}

impl<'a> ShapePair<'a> {
    fn of(bodies: &'a Bodies, a: Place, b: Place) -> Self {
        let (hulls, centers) = (
            [bodies.hull(a), bodies.hull(b)],
            [bodies.center(a), bodies.center(b)],
        );
        Self {
            bodies,
            places: [a, b],
            hulls,
            centers,
            centered: bodies.pose(a).sees(bodies.pose(b)),
        }
    }

    /// Shape B in the coordinates of shape A.
    pub fn shape_b(&self) -> Pose {
        let origin = self.centered.moved_to(-self.centers[1]);
        Pose {
            position: origin.position + self.centers[0],
            ..origin
        }
    }

    fn manifold(&self, margin: f32) -> Option<Manifold> {
        manifold(self.hulls[0], self.hulls[1], self.shape_b(), margin)
    }

    /// Most of what is in a sensor has its centre there, which is far cheaper to tell.
    fn overlaps(&self) -> bool {
        is_near(self.hulls[0], self.centered.position + self.centers[0], 0.0)
            || self.manifold(0.0).is_some()
    }

    fn solid_manifold(&self) -> Option<Manifold> {
        let manifold = self.manifold(self.bodies.margin)?;
        if self.places[0].is_static() {
            seams::smooth(self, manifold)
        } else {
            Some(manifold)
        }
    }
}
