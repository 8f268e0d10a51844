//! What format 2 stores of a body before all that format 1 does: its head and its shape.

use super::bodies::{OCCUPANTS, read_points};
use super::words::{Reader, Result, Writer};
use crate::base::error::SnapshotError::Damaged;
use crate::bodies::{BodyDef, Place, flag};
use crate::geometry::{Geometry, Shape};
use crate::world::World;

/// The kinds of shape.
const CIRCLE: u32 = 0;
const SEGMENT: u32 = 1;
const POLYGON: u32 = 2;
const CAPSULE: u32 = 3;
const ROUNDED_POLYGON: u32 = 4;

/// A body's slot, its kind, and the fields that format 1 lacked.
pub(super) fn write_head(world: &World, out: &mut Writer, place: Place) {
    let (bodies, tag) = (&world.bodies, world.bodies.tag(place));
    out.words(&[tag.slot]);
    out.choice(&OCCUPANTS, Some(tag.kind));
    out.words(&[
        tag.is_bullet().into(),
        tag.has(flag::FIXED_ROTATION).into(),
        bodies.collision_group(place).cast_unsigned(),
        bodies.gravity_scale(place).to_bits(),
    ]);
}

pub(super) fn read_head(world: &World, input: &mut Reader) -> Result<(u32, BodyDef)> {
    let (slot, mut def) = (world.read_vacant_slot(input)?, BodyDef::without_shape());
    def.kind = input.choice(&OCCUPANTS)?.ok_or(Damaged)?;
    (def.bullet, def.fixed_rotation) = (input.flag()?, input.flag()?);
    (def.collision_group, def.gravity_scale) = (input.word()?.cast_signed(), input.number()?);
    Ok((slot, def))
}

pub(super) fn write_shape(shape: &Shape, out: &mut Writer) {
    match shape.geometry() {
        Geometry::Circle { radius } => out.words(&[CIRCLE, radius.to_bits()]),
        Geometry::Segment { .. } => out.words(&[SEGMENT]),
        Geometry::Polygon { vertices } => out.words(&[POLYGON, vertices.len() as u32]),
        Geometry::Capsule { radius, .. } => out.words(&[CAPSULE, radius.to_bits()]),
        Geometry::RoundedPolygon { vertices, radius } => {
            out.words(&[ROUNDED_POLYGON, radius.to_bits(), vertices.len() as u32])
        }
    }
    for vertex in shape.vertices() {
        out.numbers(&[vertex.x, vertex.y]);
    }
}

pub(super) fn read_shape(input: &mut Reader) -> Result<Shape> {
    let kind = input.word()?;
    let is_rounded = matches!(kind, CAPSULE | ROUNDED_POLYGON);
    let radius = if is_rounded { input.number()? } else { 0.0 };
    let core = match kind {
        CIRCLE => Shape::circle(input.number()?),
        SEGMENT | CAPSULE => Shape::segment(input.vector()?, input.vector()?),
        POLYGON | ROUNDED_POLYGON => Shape::polygon(read_points(input, &mut Default::default())?),
        _ => return Err(Damaged),
    };
    match is_rounded {
        false => core,
        #[cfg(feature = "rounded")]
        true => core.and_then(|core| core.rounded(radius)),
        #[cfg(not(feature = "rounded"))]
        true => return Err(crate::base::error::SnapshotError::UnknownSection { tag: *b"BODY" }),
    }
    .map_err(|_| Damaged)
}
