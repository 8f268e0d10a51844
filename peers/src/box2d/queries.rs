//! Casts and overlaps in Box2D.

use std::ffi::c_void;

use boxdd_sys::ffi::*;
use physlab_scenarios::engine::{Handle, Pose, QueryFilter, Shape, Vec2};

use super::convert::{b2_vec, body_handle};
use super::runtime::OwnedWorld;
use super::shapes::point_array;
use crate::setup::count_distinct;

fn b2_filter(filter: QueryFilter) -> b2QueryFilter {
    b2QueryFilter {
        categoryBits: u64::MAX,
        maskBits: filter.mask.into(),
    }
}

/// The body of a living shape, unless the query does not see it.
fn seen(shape: b2ShapeId, filter: QueryFilter) -> Option<Handle> {
    let QueryFilter {
        exclude,
        sensors,
        // Box2D has gone by it already.
        mask: _,
    } = filter;
    // SAFETY: Box2D has just found the shape.
    let (is_sensor, body) =
        unsafe { (b2Shape_IsSensor(shape), body_handle(b2Shape_GetBody(shape))) };
    ((sensors || !is_sensor) && exclude != Some(body)).then_some(body)
}

fn proxy(points: impl Iterator<Item = Vec2>, radius: f32) -> b2ShapeProxy {
    let (points, count) = point_array(points);
    b2ShapeProxy {
        points,
        count,
        radius,
    }
}

pub(super) fn cast(
    world: &OwnedWorld,
    from: Vec2,
    to: Vec2,
    radius: f32,
    filter: QueryFilter,
) -> Option<f32> {
    type Nearest = (QueryFilter, Option<f32>);

    /// Returns how far the cast must still look, or -1 to pass over the shape.
    unsafe extern "C" fn keep(
        shape: b2ShapeId,
        _: b2Pos,
        _: b2Vec2,
        fraction: f32,
        context: *mut c_void,
    ) -> f32 {
        // SAFETY: `cast` passes its own `Nearest`, and does not use it meanwhile.
        let (filter, nearest) = unsafe { &mut *context.cast::<Nearest>() };
        // A cast that starts in a shape hits it at 0.
        if fraction == 0.0 || seen(shape, *filter).is_none() {
            return -1.0;
        }
        *nearest.insert(fraction)
    }

    let mut nearest: Nearest = (filter, None);
    let context = (&raw mut nearest).cast();
    let (origin, translation, filter) = (b2_vec(from), b2_vec(to - from), b2_filter(filter));
    // SAFETY: the world lives, and `keep` gets the context that it expects.
    unsafe {
        if radius == 0.0 {
            b2World_CastRay(world.id(), origin, translation, filter, Some(keep), context);
        } else {
            let circle = proxy([Vec2::ZERO].into_iter(), radius);
            b2World_CastShape(
                world.id(),
                origin,
                &circle,
                translation,
                filter,
                Some(keep),
                context,
            );
        }
    }
    nearest.1
}

pub(super) fn overlap(world: &OwnedWorld, shape: &Shape, pose: Pose, filter: QueryFilter) -> usize {
    type Found<'a> = (QueryFilter, &'a mut Vec<Handle>);

    unsafe extern "C" fn keep(shape: b2ShapeId, context: *mut c_void) -> bool {
        // SAFETY: `overlap` passes its own `Found`, and does not use it meanwhile.
        let (filter, bodies) = unsafe { &mut *context.cast::<Found>() };
        bodies.extend(seen(shape, *filter));
        true
    }

    let proxy = match shape.radius() {
        Some(radius) => proxy([Vec2::ZERO].into_iter(), radius),
        None => proxy(
            shape
                .vertices()
                .iter()
                .map(|&point| pose.rotation.apply(point)),
            shape.rounding(),
        ),
    };
    count_distinct(|bodies| {
        let mut found: Found = (filter, bodies);
        let (origin, context) = (b2_vec(pose.position), (&raw mut found).cast());
        // SAFETY: the world lives, and `keep` gets the context that it expects.
        unsafe {
            b2World_OverlapShape(
                world.id(),
                origin,
                &proxy,
                b2_filter(filter),
                Some(keep),
                context,
            )
        };
    })
}
