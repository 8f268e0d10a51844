//! Format 2: a list of sections, each a tag of four letters, its length in words, and those words.
//!
//! A section never changes its meaning. What a later release adds is a further section, written
//! only by a world that uses it, which an earlier release refuses by name.

use super::shapes::{read_head, read_shape, write_head, write_shape};
use super::words::{Reader, Result, Writer, require};
use super::{settings, traits};
use crate::base::error::SnapshotError::{self};
use crate::bodies::Place;
use crate::settings::{Capacity, JointCapacity, Settings};
use crate::world::{Platform, World};
use alloc::boxed::Box;

type Tag = [u8; 4];

type Write = fn(&World, &mut Writer);
type Read = fn(&mut World, &mut Reader) -> Result<()>;

/// The sections of this build that follow the settings, in order. One that is empty is left out.
const SECTIONS: &[(&Tag, Write, Read)] = &[
    (b"TUNE", write_tuning, |_, input| input.numbers(4).map(drop)),
    (b"SLOT", write_slots, read_slots),
    (b"BODY", write_bodies, read_bodies),
    #[cfg(feature = "compounds")]
    (b"CMPD", super::compounds::write, super::compounds::read),
    #[cfg(feature = "surfaces")]
    (b"SURF", traits::write_treads, traits::read_treads),
    #[cfg(feature = "queries")]
    (b"WALK", traits::write_walking, traits::read_walking),
    (b"DSBL", traits::write_disabled, traits::read_disabled),
    #[cfg(feature = "continuous")]
    (b"SWEP", write_continuous, read_continuous),
    #[cfg(feature = "joints")]
    (b"JOIN", super::joints::write, super::joints::read),
    #[cfg(feature = "joints")]
    (
        b"JFRC",
        super::joints::write_forces,
        super::joints::read_forces,
    ),
    #[cfg(feature = "joints")]
    (
        b"JBRK",
        super::joints::write_strengths,
        super::joints::read_strengths,
    ),
    (b"FREE", World::write_free_slots, World::read_free_slots),
    (b"CONT", World::write_contacts, World::read_contacts),
    (b"CACH", World::write_cache, World::read_cache),
    #[cfg(feature = "surfaces")]
    (b"ROLL", World::write_rolling, World::read_rolling),
    (b"EVNT", World::write_events, World::read_events),
    (b"HITS", World::write_impacts, World::read_impacts),
];

/// Those that every snapshot has, even if they are empty.
const REQUIRED: [&Tag; 7] = [
    b"SETT", b"SLOT", b"BODY", b"FREE", b"CONT", b"CACH", b"EVNT",
];

pub(super) fn write(world: &World, out: &mut Writer) {
    write_section(world, out, b"SETT", write_settings);
    for &(tag, write, _) in SECTIONS {
        write_section(world, out, tag, write);
    }
}

fn write_section(world: &World, out: &mut Writer, tag: &Tag, write: Write) {
    out.words(&[u32::from_le_bytes(*tag), 0]);
    let start = out.0.len();
    write(world, out);
    let words = (out.0.len() - start) as u32 / 4;
    out.0[start - 4..start].copy_from_slice(&words.to_le_bytes());
    if words == 0 && !REQUIRED.contains(&tag) {
        out.0.truncate(start - 8);
    }
}

#[inline(never)]
pub(super) fn read(mut input: Reader, platform: Platform) -> Result<Box<World>> {
    let input = &mut input;
    let mut contents = expect_section(input, b"SETT")?;
    let mut settings = settings::read(&mut contents)?;
    let joints = survey(*input, &mut settings)?;
    match &mut settings.capacity {
        Capacity::Fixed(limits) => (limits.pieces, limits.joints) = (contents.word()?, joints),
        Capacity::Grow => require(joints == JointCapacity::NONE)?,
    }
    let mut world = settings::read_world(&mut contents, settings, platform)?;
    require(contents.is_empty())?;
    for &(tag, _, read) in SECTIONS {
        if input.0.starts_with(tag) || REQUIRED.contains(&tag) {
            let mut contents = expect_section(input, tag)?;
            read(&mut world, &mut contents)?;
            require(contents.is_empty())?;
        }
    }
    require(input.is_empty()).map(|()| world)
}

/// Refuses an unknown section before its absence can look like damage, and finds the later settings and
/// the room for joints, which the world must be made with.
fn survey(mut input: Reader, settings: &mut Settings) -> Result<JointCapacity> {
    let mut joints = JointCapacity::NONE;
    while !input.is_empty() {
        let (tag, mut contents) = next_section(&mut input)?;
        if SECTIONS.iter().all(|known| *known.0 != tag) {
            return Err(SnapshotError::UnknownSection { tag });
        } else if &tag == b"TUNE" {
            [
                settings.contact_hz,
                settings.contact_damping,
                settings.push_speed,
                settings.sleep_speed,
            ] = contents.numbers(4)?;
        } else if &tag == b"JOIN" {
            joints = JointCapacity::new(contents.word()?);
        }
    }
    Ok(joints)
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

fn write_tuning(world: &World, out: &mut Writer) {
    let numbers = settings::later(&world.settings);
    if numbers != settings::later(&Settings::default()) {
        out.numbers(&numbers);
    }
}

#[cfg(feature = "continuous")]
fn write_continuous(world: &World, out: &mut Writer) {
    out.words(world.continuous.then_some(1).as_slice());
}

#[cfg(feature = "continuous")]
fn read_continuous(world: &mut World, input: &mut Reader) -> Result<()> {
    input.flag().map(|on| world.continuous = on)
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
