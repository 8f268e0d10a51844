//! Casts and overlaps in Box2D.

use alloc::vec::Vec;
use core::ffi::c_void;

use physlab_scenarios::CastHit;
use physlab_scenarios::engine::{Handle, Pose, QueryFilter, Shape, Vec2};

use super::convert::{b2_vec, body_handle, vec2};
use super::runtime::OwnedWorld;
use super::shapes::point_array;
use crate::ffi::*;
use crate::setup::count_distinct;

pub(super) fn b2_filter(filter: QueryFilter, layer: u64) -> b2QueryFilter {
    b2QueryFilter {
        categoryBits: layer,
        maskBits: filter.mask.into(),
    }
}

/// The body of a living shape, unless the query does not see it.
pub(super) fn seen(shape: b2ShapeId, filter: QueryFilter) -> Option<Handle> {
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

/// The hull of `points`, grown by `radius`, that moves by `way`.
#[derive(Clone, Copy)]
pub(super) struct Sweep<'a> {
    pub from: Vec2,
    pub way: Vec2,
    pub points: &'a [Vec2],
    pub radius: f32,
    /// It meets only shapes that have one of these in their mask.
    pub layer: u64,
}

impl Sweep<'_> {
    pub fn circle(from: Vec2, way: Vec2, radius: f32) -> Self {
        Self {
            from,
            way,
            points: &[Vec2::ZERO],
            radius,
            layer: u64::MAX,
        }
    }
}

/// `visit` takes a body, a fraction and a normal, and returns how far the cast must still look.
fn cast<F: FnMut(Handle, f32, Vec2) -> f32>(
    world: &OwnedWorld,
    sweep: Sweep,
    filter: QueryFilter,
    visit: F,
) {
    unsafe extern "C" fn pass_on<F: FnMut(Handle, f32, Vec2) -> f32>(
        shape: b2ShapeId,
        _: b2Pos,
        normal: b2Vec2,
        fraction: f32,
        context: *mut c_void,
    ) -> f32 {
        // SAFETY: `cast` passes its own pair, and does not use it meanwhile.
        let (filter, visit) = unsafe { &mut *context.cast::<(QueryFilter, F)>() };
        // A cast that starts in a shape hits it at 0, and -1 passes over it.
        let body = seen(shape, *filter).filter(|_| fraction != 0.0);
        body.map_or(-1.0, |body| visit(body, fraction, vec2(normal)))
    }

    let mut pair = (filter, visit);
    let (context, filter) = ((&raw mut pair).cast(), b2_filter(filter, sweep.layer));
    let (origin, way) = (b2_vec(sweep.from), b2_vec(sweep.way));
    // SAFETY: the world lives, and `pass_on` gets the context that it expects.
    unsafe {
        if sweep.radius == 0.0 {
            b2World_CastRay(world.id(), origin, way, filter, Some(pass_on::<F>), context);
        } else {
            let shape = proxy(sweep.points.iter().copied(), sweep.radius);
            b2World_CastShape(
                world.id(),
                origin,
                &shape,
                way,
                filter,
                Some(pass_on::<F>),
                context,
            );
        }
    }
}

pub(super) fn nearest(world: &OwnedWorld, sweep: Sweep, filter: QueryFilter) -> Option<CastHit> {
    let mut nearest = None;
    cast(world, sweep, filter, |_, fraction, normal| {
        nearest = Some(CastHit {
            fraction,
            normal,
            bodies: 1,
        });
        fraction
    });
    nearest
}

pub(super) fn all(world: &OwnedWorld, sweep: Sweep, filter: QueryFilter) -> Option<CastHit> {
    let mut nearest: Option<(f32, Vec2)> = None;
    let bodies = count_distinct(|bodies| {
        cast(world, sweep, filter, |body, fraction, normal| {
            bodies.push(body);
            nearest = nearest
                .filter(|it| it.0 <= fraction)
                .or(Some((fraction, normal)));
            1.0
        })
    }) as u32;
    nearest.map(|(fraction, normal)| CastHit {
        fraction,
        normal,
        bodies,
    })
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
                b2_filter(filter, u64::MAX),
                Some(keep),
                context,
            )
        };
    })
}
