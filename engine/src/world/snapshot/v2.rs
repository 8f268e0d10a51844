//! Format 2: a list of sections, each a tag of four letters, its length in words, and those words.
//!
//! A section never changes its meaning. What a later release adds is a further section, written
//! only by a world that uses it, which an earlier release refuses by name.

use super::bodies::{OCCUPANTS, read_points};
use super::sections::{Sections, Tag};
use super::settings;
use super::words::{Reader, Result, Writer, require};
use crate::SnapshotError::{self, Damaged};
use crate::bodies::{Place, flag};
use crate::{BodyDef, Capacity, Geometry, Platform, Settings, Shape, World};
use alloc::boxed::Box;

/// A section that every snapshot has.
type Required = (
    Tag,
    fn(&World, &mut Writer),
    fn(&mut World, &mut Reader) -> Result<()>,
);

/// The first section, from which the world is made.
const SETTINGS: Tag = *b"SETT";

/// The others, in their order: before the optional sections, and after them.
const BEFORE: [Required; 2] = [
    (*b"SLOT", write_slots, read_slots),
    (*b"BODY", write_bodies, read_bodies),
];
const AFTER: [Required; 4] = [
    (*b"FREE", World::write_free_slots, World::read_free_slots),
    (*b"CONT", World::write_contacts, World::read_contacts),
    (*b"CACH", World::write_cache, World::read_cache),
    (*b"EVNT", World::write_events, World::read_events),
];

/// The kinds of shape.
const CIRCLE: u32 = 0;
const SEGMENT: u32 = 1;
const POLYGON: u32 = 2;
const CAPSULE: u32 = 3;
const ROUNDED_POLYGON: u32 = 4;

pub(super) fn write(world: &World, out: &mut Writer) {
    write_section(world, out, SETTINGS, write_settings);
    for (tag, write, _) in BEFORE {
        write_section(world, out, tag, write);
    }
    for section in world.sections.iter() {
        let start = out.0.len();
        if write_section(world, out, section.tag, section.write) == 0 {
            out.0.truncate(start);
        }
    }
    for (tag, write, _) in AFTER {
        write_section(world, out, tag, write);
    }
}

/// Returns its length.
fn write_section(world: &World, out: &mut Writer, tag: Tag, write: fn(&World, &mut Writer)) -> u32 {
    out.words(&[u32::from_le_bytes(tag), 0]);
    let start = out.0.len();
    write(world, out);
    let words = (out.0.len() - start) as u32 / 4;
    out.0[start - 4..start].copy_from_slice(&words.to_le_bytes());
    words
}

#[inline(never)]
pub(super) fn read(mut input: Reader, platform: Platform, known: &Sections) -> Result<Box<World>> {
    let mut contents = expect_section(&mut input, SETTINGS)?;
    let mut settings = settings::read(&mut contents)?;
    if let Capacity::Fixed(limits) = &mut settings.capacity {
        limits.pieces = contents.word()?;
    }
    survey(input, known, &mut settings)?;
    let mut world = settings::read_world(&mut contents, settings, platform)?;
    require(contents.is_empty())?;
    world.sections.round = known.round;
    read_required(&mut world, &mut input, &BEFORE)?;
    for section in known.iter() {
        if input.0.starts_with(&section.tag) {
            let mut contents = expect_section(&mut input, section.tag)?;
            (section.read_settings)(&mut settings, &mut contents)?;
            (section.read)(&mut world, &mut contents)?;
            require(contents.is_empty())?;
            world.sections.add(section);
        }
    }
    read_required(&mut world, &mut input, &AFTER)?;
    require(input.is_empty()).map(|()| world)
}

/// Completes the settings, and refuses an unknown section before its absence can look like damage.
fn survey(mut input: Reader, known: &Sections, settings: &mut Settings) -> Result<()> {
    while !input.is_empty() {
        let (tag, mut contents) = next_section(&mut input)?;
        if let Some(section) = known.iter().find(|section| section.tag == tag) {
            (section.read_settings)(settings, &mut contents)?;
        } else if BEFORE.iter().chain(&AFTER).all(|section| section.0 != tag) {
            return Err(SnapshotError::UnknownSection { tag });
        }
    }
    Ok(())
}

fn read_required(world: &mut World, input: &mut Reader, sections: &[Required]) -> Result<()> {
    for &(tag, _, read) in sections {
        let mut contents = expect_section(input, tag)?;
        read(world, &mut contents)?;
        require(contents.is_empty())?;
    }
    Ok(())
}

fn next_section<'a>(input: &mut Reader<'a>) -> Result<(Tag, Reader<'a>)> {
    let (tag, words) = (input.word()?.to_le_bytes(), input.count()?);
    Ok((tag, input.take(words)?))
}

fn expect_section<'a>(input: &mut Reader<'a>, tag: Tag) -> Result<Reader<'a>> {
    let (found, contents) = next_section(input)?;
    require(found == tag).map(|()| contents)
}

fn write_settings(world: &World, out: &mut Writer) {
    settings::write(&world.settings, out);
    out.words(
        world
            .settings
            .limits()
            .map(|limits| limits.pieces)
            .as_slice(),
    );
    out.long(world.steps);
    out.words(&[world.forces.into(), world.not_finite.into()]);
}

/// The counts, and the generation of each slot.
fn write_slots(world: &World, out: &mut Writer) {
    let (bodies, slots) = (&world.bodies, &world.bodies.slots.all);
    out.words(&[slots.len(), bodies.moving.len, bodies.statics.len()].map(|count| count as u32));
    for slot in slots {
        out.words(&[slot.generation]);
    }
}

fn read_slots(world: &mut World, input: &mut Reader) -> Result<()> {
    let [slots, ..] = world.read_counts(input)?;
    for _ in 0..slots {
        world.bodies.slots.add_vacant(input.word()?);
    }
    Ok(())
}

/// For each body of one shape: its head, its shape, and the rest.
fn write_bodies(world: &World, out: &mut Writer) {
    let bodies = &world.bodies;
    for place in bodies.slots.all.iter().map(|entry| entry.place) {
        if place != Place::NOWHERE && !bodies.tag(place).is_compound() {
            write_head(world, out, place);
            write_shape(&bodies.hull(place).shape, out);
            world.write_body(out, place);
        }
    }
}

fn read_bodies(world: &mut World, input: &mut Reader) -> Result<()> {
    while !input.is_empty() {
        let (slot, mut def) = read_head(world, input)?;
        def.shape = read_shape(world, input)?;
        world.read_body(input, slot, def, World::add_plain_body)?;
    }
    Ok(())
}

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

pub(super) fn read_shape(world: &World, input: &mut Reader) -> Result<Shape> {
    let kind = input.word()?;
    let is_rounded = matches!(kind, CAPSULE | ROUNDED_POLYGON);
    let radius = if is_rounded { input.number()? } else { 0.0 };
    let mut shape = match kind {
        CIRCLE => Shape::circle(input.number()?),
        SEGMENT | CAPSULE => Shape::segment(input.vector()?, input.vector()?),
        POLYGON | ROUNDED_POLYGON => Shape::polygon(read_points(input, &mut Default::default())?),
        _ => return Err(Damaged),
    };
    if is_rounded {
        let round = world.sections.round;
        let round = round.ok_or(SnapshotError::UnknownSection { tag: *b"BODY" })?;
        shape = shape.and_then(|core| round(core, radius));
    }
    shape.map_err(|_| Damaged)
}
