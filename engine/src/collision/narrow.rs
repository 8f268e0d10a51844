//! Whether one pair of shapes touches, and where.

use super::{Kind, Pairs};
use crate::base::lanes::{Lanes, Simd};
use crate::base::math::Vec2;
use crate::bodies::{Bodies, Collider};

/// The one test that makes and keeps a contact.
pub(crate) fn touching(bodies: &Bodies, kind: Kind, [a, b]: [Collider; 2]) -> bool {
    match kind {
        Kind::Round if cfg!(feature = "circles") => {
            let (a, b) = (a.place, b.place);
            // The arithmetic of the kernel that drops such a contact, so that the two agree.
            let distance = (bodies.pose(b).position - bodies.pose(a).position).length();
            distance - (bodies.hull(a).radius + bodies.hull(b).radius) <= bodies.margin
        }
        Kind::Sensor if cfg!(feature = "sensors") => {
            // Most of what is in a sensor has its centre there, which is far cheaper to tell.
            let center = (bodies.shape_pose(b)).apply(bodies.hull_of(b).shape.centroid());
            let center = bodies.shape_pose(a).undo(center);
            bodies.hull_of(a).is_near(center, 0.0)
                || Pairs::of(bodies, [a, b]).collide(Simd::Scalar, 0.0) != 0
        }
        Kind::Pair | Kind::Anchored | Kind::Round | Kind::Sensor => {
            Pairs::of(bodies, [a, b]).collide_solids(Simd::Scalar) != 0
        }
    }
}

/// The normal, and the midpoints with their separations, of two solid shapes however far apart.
pub(crate) fn nearest(bodies: &Bodies, pair: [Collider; 2]) -> (Vec2, [(Vec2, f32); 2]) {
    let mut pairs = Pairs::of(bodies, pair);
    let touches = pairs.collide_solids(Simd::Scalar) != 0;
    if !touches {
        pairs.collide(Simd::Scalar, f32::INFINITY);
    }
    let (manifold, pose) = (pairs.manifold(0), bodies.shape_pose(pair[0]));
    let normal = Vec2::from(manifold.normal);
    let points = manifold.points.map(|(point, gap)| {
        // A contact that has moved onto an inner edge overlaps nothing that is in the open.
        let gap = if touches { gap } else { gap.greater(0.0) };
        (pose.apply(Vec2::from(point) - normal * (0.5 * gap)), gap)
    });
    (pose.rotation.apply(normal), points)
}
