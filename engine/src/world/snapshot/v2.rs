//! Format 2: a list of sections, each a tag of four letters, its length in words, and those words.
//!
//! A section never changes its meaning. What a later release adds is a further section, written
//! only by a world that uses it, which an earlier release refuses by name.

use super::settings;
use super::shapes::{read_head, read_shape, write_head, write_shape};
use super::words::{Reader, Result, Writer, require};
use crate::base::error::SnapshotError::{self};
use crate::bodies::Place;
use crate::settings::{Capacity, JointCapacity};
use crate::world::{Platform, World};
use alloc::boxed::Box;

type Tag = [u8; 4];

/// The sections that this build reads.
const KNOWN: &[&Tag] = &[
    b"SETT",
    b"SLOT",
    b"BODY",
    #[cfg(feature = "compounds")]
    b"CMPD",
    #[cfg(feature = "continuous")]
    b"SWEP",
    #[cfg(feature = "joints")]
    b"JOIN",
    #[cfg(feature = "joints")]
    b"JFRC",
    b"FREE",
    b"CONT",
    b"CACH",
    b"EVNT",
];

pub(super) fn write(world: &World, out: &mut Writer) {
    write_section(world, out, b"SETT", write_settings);
    write_section(world, out, b"SLOT", write_slots);
    write_section(world, out, b"BODY", write_bodies);
    #[cfg(feature = "compounds")]
    if super::compounds::are_used(world) {
        write_section(world, out, b"CMPD", super::compounds::write);
    }
    if world.continuous {
        write_section(world, out, b"SWEP", |_, out| out.words(&[1]));
    }
    #[cfg(feature = "joints")]
    if super::joints::are_used(world) {
        write_section(world, out, b"JOIN", super::joints::write);
        write_section(world, out, b"JFRC", super::joints::write_forces);
    }
    write_section(world, out, b"FREE", World::write_free_slots);
    write_section(world, out, b"CONT", World::write_contacts);
    write_section(world, out, b"CACH", World::write_cache);
    write_section(world, out, b"EVNT", World::write_events);
}

fn write_section(world: &World, out: &mut Writer, tag: &Tag, write: fn(&World, &mut Writer)) {
    out.words(&[u32::from_le_bytes(*tag), 0]);
    let start = out.0.len();
    write(world, out);
    let words = (out.0.len() - start) as u32 / 4;
    out.0[start - 4..start].copy_from_slice(&words.to_le_bytes());
}

#[inline(never)]
pub(super) fn read(mut input: Reader, platform: Platform) -> Result<Box<World>> {
    let input = &mut input;
    let mut contents = expect_section(input, b"SETT")?;
    let mut settings = settings::read(&mut contents)?;
    let joints = survey(*input)?;
    match &mut settings.capacity {
        Capacity::Fixed(limits) => (limits.pieces, limits.joints) = (contents.word()?, joints),
        Capacity::Grow => require(joints == JointCapacity::NONE)?,
    }
    let mut world = settings::read_world(&mut contents, settings, platform)?;
    require(contents.is_empty())?;
    read_section(&mut world, input, b"SLOT", read_slots)?;
    read_section(&mut world, input, b"BODY", read_bodies)?;
    #[cfg(feature = "compounds")]
    if input.0.starts_with(b"CMPD") {
        read_section(&mut world, input, b"CMPD", super::compounds::read)?;
    }
    #[cfg(feature = "continuous")]
    if input.0.starts_with(b"SWEP") {
        read_section(&mut world, input, b"SWEP", |world, input| {
            (world.set_continuous(input.flag()?)).map_err(SnapshotError::Setup)
        })?;
    }
    #[cfg(feature = "joints")]
    if input.0.starts_with(b"JOIN") {
        read_section(&mut world, input, b"JOIN", super::joints::read)?;
        if input.0.starts_with(b"JFRC") {
            read_section(&mut world, input, b"JFRC", super::joints::read_forces)?;
        }
    }
    read_section(&mut world, input, b"FREE", World::read_free_slots)?;
    read_section(&mut world, input, b"CONT", World::read_contacts)?;
    read_section(&mut world, input, b"CACH", World::read_cache)?;
    read_section(&mut world, input, b"EVNT", World::read_events)?;
    require(input.is_empty()).map(|()| world)
}

/// Refuses an unknown section before its absence can look like damage, and finds the room for joints,
/// which the world must be made with.
fn survey(mut input: Reader) -> Result<JointCapacity> {
    let mut joints = JointCapacity::NONE;
    while !input.is_empty() {
        let (tag, mut contents) = next_section(&mut input)?;
        if !KNOWN.contains(&&tag) {
            return Err(SnapshotError::UnknownSection { tag });
        } else if &tag == b"JOIN" {
            joints = JointCapacity::new(contents.word()?);
        }
    }
    Ok(joints)
}

fn read_section(
    world: &mut World,
    input: &mut Reader,
    tag: &Tag,
    read: fn(&mut World, &mut Reader) -> Result<()>,
) -> Result<()> {
    let mut contents = expect_section(input, tag)?;
    read(world, &mut contents)?;
    require(contents.is_empty())
}

fn next_section<'a>(input: &mut Reader<'a>) -> Result<(Tag, Reader<'a>)> {
    let (tag, words) = (input.word()?.to_le_bytes(), input.count()?);
    Ok((tag, input.take(words)?))
}

fn expect_section<'a>(input: &mut Reader<'a>, tag: &Tag) -> Result<Reader<'a>> {
    let (found, contents) = next_section(input)?;
    require(found == *tag).map(|()| contents)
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
    for slot in slots.iter() {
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
        def.shape = read_shape(input)?;
        world.read_body(input, slot, def, World::add_plain_body)?;
    }
    Ok(())
}
