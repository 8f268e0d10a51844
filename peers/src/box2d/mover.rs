//! Walks a capsule with Box2D's mover functions, which find and solve the planes around it.
//!
//! Box2D leaves slopes and steps to the game, so the rules for those are the adapter's.

use alloc::vec::Vec;
use core::ffi::c_void;

use physlab_scenarios::engine::{QueryFilter, Rotation, Vec2};
use physlab_scenarios::{EngineError, Walk};

use super::bodies::Body;
use super::convert::{b2_vec, body_handle, vec2};
use super::queries::{self, Sweep};
use super::runtime::OwnedWorld;
use super::shapes::SLOP;
use crate::ffi::*;

/// How often one move may meet something and go on.
const MOST_TURNS: usize = 5;
const UP: Vec2 = Vec2::new(0.0, 1.0);

struct Mover<'a> {
    world: &'a OwnedWorld,
    /// The ends of the capsule's axis, from the body's origin.
    ends: [Vec2; 2],
    radius: f32,
    filter: QueryFilter,
    layer: u64,
    /// The least y of the normal of a ground.
    flattest: f32,
    /// The height of the highest ledge that it can get onto in this step.
    reach: f32,
}

/// Where the body's origin is after a walk of `seconds`.
pub(super) fn walk(
    world: &OwnedWorld,
    body: Body,
    walk: Walk,
    seconds: f32,
) -> Result<Vec2, EngineError> {
    const NO_CAPSULE: EngineError = EngineError::Unsupported("its mover is one capsule or circle");
    let (pose, shapes) = (body.motion().pose, body.shapes());
    // SAFETY: the shapes live.
    let solid = Vec::from_iter(
        shapes
            .into_iter()
            .filter(|&it| !unsafe { b2Shape_IsSensor(it) }),
    );
    let &[shape] = &solid[..] else {
        return Err(NO_CAPSULE);
    };
    // SAFETY: the shape lives, and is read as the type that it has.
    let (ends, radius, filter) = unsafe {
        let (kind, filter) = (b2Shape_GetType(shape), b2Shape_GetFilter(shape));
        if kind == b2ShapeType_b2_capsuleShape {
            let it = b2Shape_GetCapsule(shape);
            ([it.center1, it.center2], it.radius, filter)
        } else if kind == b2ShapeType_b2_circleShape {
            let it = b2Shape_GetCircle(shape);
            ([it.center; 2], it.radius, filter)
        } else {
            return Err(NO_CAPSULE);
        }
    };
    let ends = ends.map(|end| pose.rotation.apply(vec2(end)));
    let mover = Mover {
        world,
        ends,
        radius,
        filter: QueryFilter {
            mask: filter.maskBits as u32,
            exclude: Some(body_handle(body.0)),
            sensors: false,
        },
        layer: filter.categoryBits,
        flattest: Rotation::from_angle(walk.max_slope).cos,
        reach: pose.position.y + ends[0].y.min(ends[1].y) - radius + walk.step_height + 2.0 * SLOP,
    };
    let way = walk.velocity * seconds;
    let beside = mover.go_sideways(pose.position, way.x, walk.step_height);
    Ok(mover.slide(beside, UP * way.y))
}

impl Mover<'_> {
    fn go_sideways(&self, from: Vec2, distance: f32, step_height: f32) -> Vec2 {
        let way = Vec2::new(distance, 0.0);
        let level = self.slide(from, way);
        if (level.x - from.x).abs() > 0.99 * distance.abs() || distance == 0.0 || !self.stands(from)
        {
            return level;
        }
        let above = self.slide(self.slide(from, UP * step_height), way);
        let landed = self.slide(above, UP * (from.y - above.y));
        let gains = (landed.x - level.x) * distance > 0.0 && landed.y > from.y;
        if gains && self.stands(landed) {
            landed
        } else {
            level
        }
    }

    fn slide(&self, mut at: Vec2, way: Vec2) -> Vec2 {
        let goal = at + way;
        for _ in 0..MOST_TURNS {
            let (mut planes, mut left) = (self.planes(at), goal - at);
            for b2CollisionPlane { plane, .. } in &mut planes {
                if self.is_ground(at, *plane) {
                    left = if way.y < 0.0 { Vec2::ZERO } else { left };
                } else if way.x != 0.0 && plane.normal.y > 0.0 {
                    // What is too steep is a wall, or pushing at it would climb it.
                    plane.normal = b2_vec(Vec2::new(plane.normal.x.signum(), 0.0));
                }
            }
            // SAFETY: the list has that many planes.
            let solved =
                unsafe { b2SolvePlanes(b2_vec(left), planes.as_mut_ptr(), planes.len() as i32) };
            let way = vec2(solved.translation);
            // Its own cast for movers cannot be told to pass over sensors.
            let sweep = Sweep {
                from: at,
                way,
                points: &self.ends,
                radius: self.radius,
                layer: self.layer,
            };
            match queries::nearest(self.world, sweep, self.filter) {
                Some(hit) => at += way * hit.fraction,
                None if planes.len() == self.planes(at + way).len() => return at + way,
                None => at += way,
            }
        }
        at
    }

    fn stands(&self, at: Vec2) -> bool {
        self.planes(at)
            .iter()
            .any(|it| self.is_ground(at, it.plane))
    }

    /// A round foot meets the edge of a ledge at a steep angle, so a ray finds what lies behind it.
    fn is_ground(&self, at: Vec2, plane: b2Plane) -> bool {
        let (normal, [a, b]) = (vec2(plane.normal), self.ends);
        let foot = if (a - b).dot(normal) < 0.0 { a } else { b };
        let point = at + foot - normal * (self.radius - plane.offset);
        let ray = Sweep::circle(
            point + Vec2::new(-normal.x.signum(), 4.0) * SLOP,
            UP * (-8.0 * SLOP),
            0.0,
        );
        let top = || queries::nearest(self.world, ray, self.filter);
        normal.y >= self.flattest
            || (normal.y > 0.0
                && point.y <= self.reach
                && top().is_some_and(|hit| hit.normal.y >= self.flattest))
    }

    fn planes(&self, at: Vec2) -> Vec<b2CollisionPlane> {
        type Found = (QueryFilter, Vec<b2CollisionPlane>);

        unsafe extern "C" fn keep(
            shape: b2ShapeId,
            result: *const b2PlaneResult,
            context: *mut c_void,
        ) -> bool {
            // SAFETY: the context is `found`, which nothing else uses meanwhile.
            let ((filter, planes), plane) =
                unsafe { (&mut *context.cast::<Found>(), (*result).plane) };
            let rigid = b2CollisionPlane {
                plane,
                pushLimit: f32::MAX,
                push: 0.0,
                clipVelocity: true,
            };
            planes.extend(queries::seen(shape, *filter).map(|_| rigid));
            true
        }

        let mut found: Found = (self.filter, Vec::new());
        let [center1, center2] = self.ends.map(b2_vec);
        let capsule = b2Capsule {
            center1,
            center2,
            radius: self.radius,
        };
        let (filter, context) = (
            queries::b2_filter(self.filter, self.layer),
            (&raw mut found).cast(),
        );
        // SAFETY: the world lives, and `keep` gets the context that it expects.
        unsafe {
            b2World_CollideMover(
                self.world.id(),
                b2_vec(at),
                &capsule,
                filter,
                Some(keep),
                context,
            )
        };
        found.1
    }
}
