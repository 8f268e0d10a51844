//! Casts, overlaps and walks in Rapier.

use physlab_scenarios::engine::{Pose, QueryFilter, Shape, Vec2};
use physlab_scenarios::{CastHit, EngineError, Walk};
use rapier2d::control::{CharacterAutostep, CharacterLength, KinematicCharacterController};
use rapier2d::parry::bounding_volume::BoundingVolume;
use rapier2d::parry::query::{ShapeCastOptions, cast_shapes};
use rapier2d::parry::shape::PolylineFlags;
use rapier2d::prelude as rp;

use super::bodies::shared_shape;
use super::convert::{owner, rp_pose, vec2, vector};
use super::filter::ShapeFilter;
use crate::setup::{count_distinct, half_extents};

/// Brings Rapier's tree up to date with these bodies, as only a step would.
pub(super) fn index(world: &mut rp::PhysicsWorld, bodies: &mut Vec<rp::RigidBodyHandle>) {
    if bodies.is_empty() {
        return;
    }
    (world.bodies).propagate_modified_body_positions_to_colliders(&mut world.colliders);
    let parameters = &world.integration_parameters;
    for body in bodies.drain(..).filter_map(|body| world.bodies.get(body)) {
        for &collider in body.colliders().iter().filter(|_| body.is_enabled()) {
            let bounds =
                world.colliders[collider].compute_broad_phase_aabb(parameters, &world.bodies);
            world.broad_phase.set_aabb(parameters, collider, bounds);
        }
    }
}

fn sees(filter: QueryFilter, collider: &rp::Collider) -> bool {
    let QueryFilter {
        mask,
        exclude,
        sensors,
    } = filter;
    let own = ShapeFilter::of(collider).filter;
    collider.is_enabled()
        && own.layer & mask != 0
        && own.mask != 0
        && (sensors || !collider.is_sensor())
        && exclude.is_none_or(|body| body != owner(collider))
}

/// A fraction of the way, and the normal there.
type Hit = (f32, rp::Vector);

fn nearer(a: Hit, b: Hit) -> Hit {
    if b.0 < a.0 { b } else { a }
}

/// A ray, or with a radius a circle, that moves by its direction.
struct Cast {
    ray: rp::Ray,
    ball: rp::Ball,
}

impl Cast {
    fn start(&self) -> rp::Pose {
        rp::Pose::from_translation(self.ray.origin)
    }

    /// Rapier's own search: the collider, the hit, and the segment if it is a polyline's.
    fn first_hit(
        &self,
        queries: &rp::QueryPipeline,
    ) -> Option<(rp::ColliderHandle, Hit, Option<u32>)> {
        if self.ball.radius == 0.0 {
            let (collider, hit) = queries.cast_ray_and_get_normal(&self.ray, 1.0, true)?;
            return Some((
                collider,
                (hit.time_of_impact, hit.normal),
                Some(hit.subshape),
            ));
        }
        let options = ShapeCastOptions::with_max_time_of_impact(1.0);
        let (collider, hit) =
            queries.cast_shape(&self.start(), self.ray.dir, &self.ball, options)?;
        Some((collider, (hit.time_of_impact, -hit.normal2), None))
    }

    /// Where it hits one convex shape that it does not start in.
    fn hit(&self, shape: &dyn rp::Shape, pose: &rp::Pose) -> Option<Hit> {
        let hit = if self.ball.radius == 0.0 {
            let hit = shape.cast_ray_and_get_normal(pose, &self.ray, 1.0, true)?;
            (hit.time_of_impact, hit.normal)
        } else {
            let options = ShapeCastOptions::with_max_time_of_impact(1.0);
            let hit = cast_shapes(
                &self.start(),
                self.ray.dir,
                &self.ball,
                pose,
                rp::Vector::ZERO,
                shape,
                options,
            );
            hit.ok()?.map(|hit| (hit.time_of_impact, -hit.normal1))?
        };
        (hit.0 > 0.0).then_some(hit)
    }

    /// Rapier's casts hit both sides of an oriented polyline.
    fn faces(&self, polyline: &rp::Polyline, link: u32, pose: &rp::Pose) -> bool {
        let rp::Segment { a, b } = polyline.segment(link);
        !polyline.flags().contains(PolylineFlags::ORIENTED)
            || (pose.rotation * (b - a)).perp_dot(self.ray.dir) > 0.0
    }

    fn bounds(&self) -> rp::Aabb {
        rp::Aabb::from_points([self.ray.origin, self.ray.point_at(1.0)]).loosened(self.ball.radius)
    }

    fn hit_collider(&self, collider: &rp::Collider) -> Option<Hit> {
        let pose = collider.position();
        let Some(polyline) = collider.shape().as_polyline() else {
            return self.hit(collider.shape(), pose);
        };
        let bounds = self.bounds().transform_by(&pose.inverse());
        let links = polyline.bvh().intersect_aabb(&bounds);
        links
            .filter(|&link| self.faces(polyline, link, pose))
            .filter_map(|link| self.hit(&polyline.segment(link), pose))
            .reduce(nearer)
    }
}

pub(super) fn cast(
    world: &rp::PhysicsWorld,
    from: Vec2,
    to: Vec2,
    radius: f32,
    filter: QueryFilter,
    all: bool,
) -> Option<CastHit> {
    let predicate = |_, collider: &rp::Collider| sees(filter, collider);
    let queries = world.query_pipeline_with_filter(rp::QueryFilter::new().predicate(&predicate));
    let cast = Cast {
        ray: rp::Ray::new(vector(from), vector(to - from)),
        ball: rp::Ball::new(radius),
    };
    let found = |(fraction, normal): Hit, bodies| CastHit {
        fraction,
        normal: vec2(normal),
        bodies,
    };
    if !all {
        let (collider, hit, link) = cast.first_hit(&queries)?;
        let collider = &world.colliders[collider];
        let is_solid =
            |polyline| link.is_some_and(|link| cast.faces(polyline, link, collider.position()));
        if hit.0 > 0.0 && collider.shape().as_polyline().is_none_or(is_solid) {
            return Some(found(hit, 1));
        }
    }
    // Rapier cannot be told to pass over a hit, so every shape along the way is tried.
    let mut nearest = None;
    let bodies = count_distinct(|bodies| {
        let mut try_one = |collider: &rp::Collider| {
            if let Some(hit) = cast.hit_collider(collider) {
                bodies.push(owner(collider));
                nearest = Some(nearest.map_or(hit, |other| nearer(other, hit)));
            }
        };
        if radius == 0.0 {
            queries
                .intersect_ray(cast.ray, 1.0, true)
                .for_each(|(_, it, _)| try_one(it));
        } else {
            queries
                .intersect_aabb_conservative(cast.bounds())
                .for_each(|(_, it)| try_one(it));
        }
    });
    Some(found(nearest?, if all { bodies as u32 } else { 1 }))
}

/// How far Rapier's character controller lets the body go in one step.
pub(super) fn walk(
    world: &rp::PhysicsWorld,
    body: rp::RigidBodyHandle,
    walk: Walk,
) -> Result<Vec2, EngineError> {
    let colliders = world.bodies[body]
        .colliders()
        .iter()
        .map(|&it| &world.colliders[it]);
    let &[own] = &Vec::from_iter(colliders.filter(|it| !it.is_sensor()))[..] else {
        return Err(EngineError::Unsupported(
            "its character controller moves one shape",
        ));
    };
    let controller = KinematicCharacterController {
        autostep: (walk.step_height > 0.0).then_some(CharacterAutostep {
            max_height: CharacterLength::Absolute(walk.step_height),
            ..Default::default()
        }),
        max_slope_climb_angle: walk.max_slope,
        min_slope_slide_angle: walk.max_slope,
        snap_to_ground: None,
        ..Default::default()
    };
    let is_solid = |_, it: &rp::Collider| {
        it.is_enabled()
            && !it.is_sensor()
            && it.parent() != Some(body)
            && ShapeFilter::of(own).meets(ShapeFilter::of(it))
    };
    let queries = world.query_pipeline_with_filter(rp::QueryFilter::new().predicate(&is_solid));
    let dt = world.integration_parameters.dt;
    let way = vector(walk.velocity * dt);
    Ok(vec2(
        controller
            .move_shape(dt, &queries, own.shape(), own.position(), way, drop)
            .translation,
    ))
}

pub(super) fn overlap(
    world: &rp::PhysicsWorld,
    shape: &Shape,
    pose: Pose,
    filter: QueryFilter,
) -> usize {
    let predicate = |_, collider: &rp::Collider| sees(filter, collider);
    let count = |shape: &dyn rp::Shape| {
        let found = world.intersect_shape(
            rp_pose(pose),
            shape,
            rp::QueryFilter::new().predicate(&predicate),
        );
        count_distinct(|bodies| bodies.extend(found.map(|(_, collider)| owner(collider))))
    };
    // Circles and boxes are made in place, since a shared shape allocates.
    match (shape.radius(), half_extents(shape.vertices())) {
        (Some(radius), _) => count(&rp::Ball::new(radius)),
        (_, Some(half)) if shape.rounding() == 0.0 => count(&rp::Cuboid::new(vector(half))),
        _ => shared_shape(shape).map_or(0, |shape| count(&*shape)),
    }
}
