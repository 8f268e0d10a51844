//! The narrow phase: whether two shapes touch, and where.

use super::{Kind, ground};
use crate::base::lanes::Lanes;
use crate::base::math::{Pose, Vec2};
use crate::bodies::{Bodies, Collider, Side};
use crate::geometry::manifold::{Manifold, is_near, manifold};

/// A manifold is made anew once a body has slid this many times its slack, however wide the floor.
pub(super) const LONGEST_SLIDE: f32 = 64.0;

/// A manifold fixed to its bodies, which the solver reuses while they barely move against each
/// other. The separation of a point is `normal · point − ball_radius − offset`, with the point transformed
/// from B's frame to A's.
#[derive(Clone, Copy)]
pub(crate) struct CachedManifold {
    /// In A's frame.
    pub normal: Vec2,
    /// The radius of B's circle or rounding. A point is then that curve's centre, so that it may roll.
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
pub(crate) fn touching(bodies: &Bodies, kind: Kind, [a, b]: [Collider; 2]) -> bool {
    match kind {
        Kind::Round => {
            let (a, b) = (a.place, b.place);
            // The arithmetic of the kernel that drops such a contact, so that the two agree.
            let distance = (bodies.pose(b).position - bodies.pose(a).position).length();
            distance - (bodies.hull(a).radius + bodies.hull(b).radius) <= bodies.margin
        }
        Kind::Sensor => ShapePair::of(bodies, a, b).overlaps(),
        Kind::Pair | Kind::Anchored => ShapePair::of(bodies, a, b).solid_manifold().is_some(),
    }
}

/// The manifold of two solid bodies, if they touch.
pub(crate) fn cached_manifold(bodies: &Bodies, [a, b]: [Collider; 2]) -> Option<CachedManifold> {
    let pair = ShapePair::of(bodies, a, b);
    let manifold = pair.solid_manifold()?;
    let [side_a, side_b] = pair.sides;
    let (shape_b, piece_a) = (&side_b.hull.shape, side_a.piece);
    let (ball_radius, is_circle) = (shape_b.any_radius(), shape_b.radius().is_some());
    let normal = piece_a.map_or(manifold.normal, |piece| {
        piece.pose.rotation.apply(manifold.normal)
    });
    // Where B's shape lies from its body's centre.
    let offset = side_b.piece.map_or(Vec2::ZERO, |piece| {
        piece.pose.apply(side_b.hull.middle) - side_b.center
    });
    let fix = |(point, separation): (Vec2, f32)| {
        let separation = if manifold.grazing {
            separation.greater(0.5 * bodies.margin)
        } else {
            separation
        };
        let from_a = piece_a.map_or(point, |piece| piece.pose.apply(point)) - side_a.center;
        let local = if is_circle {
            offset
        } else {
            pair.centered.undo(from_a + normal * ball_radius)
        };
        (local, normal.dot(from_a) - separation)
    };
    let points = [fix(manifold.points[0]), fix(manifold.points[1])];
    let own_radius = if is_circle { 0.0 } else { side_b.hull.radius };
    // On a wide floor B may slide far. It may turn no more for that, so its turns weigh more.
    let slides = manifold.room > manifold.slack && manifold.slack > 0.0 && !side_a.dynamic;
    let stretch = if slides {
        (manifold.room / manifold.slack).lesser(LONGEST_SLIDE)
    } else {
        1.0
    };
    Some(CachedManifold {
        normal,
        ball_radius,
        points,
        reference: pair.centered,
        turn_radius: (own_radius + offset.x.abs() + offset.y.abs()) * stretch,
        slack: manifold.slack * stretch,
        features: manifold.features,
    })
}

/// The normal, and the midpoints with their separations, of two solid bodies however far apart.
pub(crate) fn nearest(bodies: &Bodies, [a, b]: [Collider; 2]) -> (Vec2, [(Vec2, f32); 2]) {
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
    let pose = bodies.shape_pose(a);
    (
        pose.rotation.apply(normal),
        points.map(|(point, gap)| (pose.apply(point - normal * (0.5 * gap)), gap)),
    )
}

/// Two shapes, seen from A.
struct ShapePair<'a> {
    bodies: &'a Bodies,
    colliders: [Collider; 2],
    sides: [Side<'a>; 2],
    /// B's centre in the frame of A's centre.
    centered: Pose,
    /// Shape B in the coordinates of shape A.
    shape_b: Pose,
}

impl<'a> ShapePair<'a> {
    #[cfg_attr(not(target_os = "none"), inline(always))]
    fn of(bodies: &'a Bodies, a: Collider, b: Collider) -> Self {
        let sides = [bodies.side(a), bodies.side(b)];
        let centered = bodies.pose(a.place).sees(bodies.pose(b.place));
        let mut shape_b = centered.moved_to(-sides[1].center);
        shape_b.position = shape_b.position + sides[0].center;
        if let Some(piece) = sides[1].piece {
            shape_b = shape_b.carry(piece.pose);
        }
        if let Some(piece) = sides[0].piece {
            shape_b = piece.pose.sees(shape_b);
        }
        Self {
            bodies,
            colliders: [a, b],
            sides,
            centered,
            shape_b,
        }
    }

    fn manifold(&self, margin: f32) -> Option<Manifold> {
        manifold(self.sides[0].hull, self.sides[1].hull, self.shape_b, margin)
    }

    /// Most of what is in a sensor has its centre there, which is far cheaper to tell.
    fn overlaps(&self) -> bool {
        is_near(
            self.sides[0].hull,
            self.shape_b.apply(self.sides[1].hull.shape.centroid()),
            0.0,
        ) || self.manifold(0.0).is_some()
    }

    fn solid_manifold(&self) -> Option<Manifold> {
        let Self {
            bodies,
            colliders,
            shape_b,
            ..
        } = *self;
        let manifold = self.manifold(bodies.margin)?;
        let manifold = ground::smooth(bodies, colliders, shape_b, manifold)?;
        match self.sides[1].piece {
            Some(_) => ground::smooth_b(bodies, colliders, shape_b, manifold),
            None => Some(manifold),
        }
    }
}
