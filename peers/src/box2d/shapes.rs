//! Between physlab's shapes and Box2D's.

use physlab_scenarios::EngineError;
use physlab_scenarios::engine::{Geometry, Pose, Shape, Vec2};

use super::convert::{b2_transform, b2_vec, pose, vec2};
use crate::ffi::*;
use crate::overlap::ConvexShape;
use crate::setup::half_extents;

/// Box2D's linear slop, in metres.
pub(super) const SLOP: f32 = 0.005;

const TOO_FINE: EngineError =
    EngineError::Unsupported("it cannot make a segment or polygon with detail under 5 mm");

/// A shape that Box2D will accept.
pub(super) enum B2Geometry {
    Circle(b2Circle),
    Segment(b2Segment),
    Capsule(b2Capsule),
    Polygon(b2Polygon),
    Link(b2ChainSegment),
}

impl B2Geometry {
    /// `shape`, placed on its body at `pose`.
    pub fn convex(shape: &Shape, pose: Pose) -> Result<Self, EngineError> {
        Ok(match shape.geometry() {
            Geometry::Circle { radius } => Self::Circle(b2Circle {
                center: b2_vec(pose.position),
                radius,
            }),
            Geometry::Segment { from, to } => {
                Self::Segment(segment(pose.apply(from), pose.apply(to))?)
            }
            Geometry::Capsule { from, to, radius } => {
                let core = segment(pose.apply(from), pose.apply(to))?;
                Self::Capsule(b2Capsule {
                    center1: core.point1,
                    center2: core.point2,
                    radius,
                })
            }
            Geometry::Polygon { vertices } => Self::Polygon(polygon(vertices, 0.0, pose)?),
            Geometry::RoundedPolygon { vertices, radius } => {
                Self::Polygon(polygon(vertices, radius, pose)?)
            }
        })
    }

    /// A link that is solid from its right. An open chain is taken to go straight on.
    pub fn link([before, from, to, after]: [Vec2; 4]) -> Result<Self, EngineError> {
        Ok(Self::Link(b2ChainSegment {
            ghost1: b2_vec(if before == from {
                from - (to - from)
            } else {
                before
            }),
            segment: segment(from, to)?,
            ghost2: b2_vec(if after == to { to + (to - from) } else { after }),
            chainId: -1,
        }))
    }

    /// Whether Box2D's mass for it is that of `shape`. It only estimates a rounded polygon's.
    pub fn weighs_as(&self, shape: &Shape) -> bool {
        match self {
            Self::Polygon(polygon) => {
                polygon.radius == 0.0 && polygon.count as usize == shape.vertices().len()
            }
            _ => true,
        }
    }

    /// The body must live.
    pub fn attach(&self, body: b2BodyId, def: &b2ShapeDef) {
        // SAFETY: the body was just made, and the geometry is valid.
        unsafe {
            match self {
                Self::Circle(circle) => b2CreateCircleShape(body, def, circle),
                Self::Segment(segment) => b2CreateSegmentShape(body, def, segment),
                Self::Capsule(capsule) => b2CreateCapsuleShape(body, def, capsule),
                Self::Polygon(polygon) => b2CreatePolygonShape(body, def, polygon),
                Self::Link(link) => b2CreateChainSegmentShape(body, def, link),
            }
        };
    }
}

fn segment(from: Vec2, to: Vec2) -> Result<b2Segment, EngineError> {
    let segment = b2Segment {
        point1: b2_vec(from),
        point2: b2_vec(to),
    };
    let long_enough = (to - from).dot(to - from) > SLOP * SLOP;
    long_enough.then_some(segment).ok_or(TOO_FINE)
}

fn polygon(vertices: &[Vec2], radius: f32, pose: Pose) -> Result<b2Polygon, EngineError> {
    // SAFETY: `hull` gives only valid ones.
    unsafe {
        let polygon = match half_extents(vertices) {
            Some(half) => b2MakeRoundedBox(half.x, half.y, radius),
            None => b2MakePolygon(&hull(vertices)?, radius),
        };
        Ok(match pose == Pose::default() {
            true => polygon,
            false => b2TransformPolygon(b2_transform(pose), &polygon),
        })
    }
}

/// The shape is a hull already, so Box2D need not spend time on finding one. But it refuses a corner
/// that is within its slop of being straight, so those are left out.
fn hull(vertices: &[Vec2]) -> Result<b2Hull, EngineError> {
    let (points, count) = point_array(vertices.iter().copied());
    let mut hull = b2Hull { points, count };
    // SAFETY: `count` is within `points`.
    while !unsafe { b2ValidateHull(&hull) } {
        let corners = &mut hull.points[..hull.count as usize];
        let count = corners.len();
        let is_straight = |&index: &usize| {
            let [before, at, after] =
                [count - 1, 0, 1].map(|offset| vec2(corners[(index + offset) % count]));
            (at - before).cross(after - before) <= SLOP * (after - before).length()
        };
        let straight = (0..count)
            .find(is_straight)
            .filter(|_| count > 3)
            .ok_or(TOO_FINE)?;
        corners[straight..].rotate_left(1);
        hull.count -= 1;
    }
    Ok(hull)
}

/// Up to eight points as Box2D holds them, and their count.
pub(super) fn point_array(points: impl Iterator<Item = Vec2>) -> ([b2Vec2; 8], i32) {
    let (mut array, mut count) = ([b2_vec(Vec2::ZERO); 8], 0);
    for (place, point) in array.iter_mut().zip(points) {
        *place = b2_vec(point);
        count += 1;
    }
    (array, count)
}

/// Where a living shape is now.
pub(super) fn convex_shape(shape: b2ShapeId) -> ConvexShape {
    // SAFETY: the shape lives, and is read as the type that it has.
    unsafe {
        let pose = pose(b2Body_GetTransform(b2Shape_GetBody(shape)));
        let of = |points: &[b2Vec2], radius| {
            ConvexShape::new(pose, points.iter().copied().map(vec2), radius)
        };
        let of_segment = |segment: b2Segment| of(&[segment.point1, segment.point2], 0.0);
        let kind = b2Shape_GetType(shape);
        if kind == b2ShapeType_b2_circleShape {
            let circle = b2Shape_GetCircle(shape);
            of(&[circle.center], circle.radius)
        } else if kind == b2ShapeType_b2_capsuleShape {
            let capsule = b2Shape_GetCapsule(shape);
            of(&[capsule.center1, capsule.center2], capsule.radius)
        } else if kind == b2ShapeType_b2_segmentShape {
            of_segment(b2Shape_GetSegment(shape))
        } else if kind == b2ShapeType_b2_chainSegmentShape {
            of_segment(b2Shape_GetChainSegment(shape).segment)
        } else {
            let polygon = b2Shape_GetPolygon(shape);
            of(&polygon.vertices[..polygon.count as usize], polygon.radius)
        }
    }
}
