//! The sections for what only some bodies have.

use super::bodies::refusal;
use super::words::{Reader, Result, Writer, require};
use crate::base::error::SnapshotError::Damaged;
use crate::bodies::{BodyKind, Place, Tread, flag};
use crate::world::World;

/// The slots of the bodies that have a flag.
fn write_flagged(world: &World, out: &mut Writer, flag: u8) {
    let has = |slot: &u32| world.bodies.tag(world.bodies.slots.place(*slot)).has(flag);
    for slot in world.handles().map(|handle| handle.slot).filter(has) {
        out.words(&[slot]);
    }
}

fn read_body(world: &World, input: &mut Reader) -> Result<(u32, Place)> {
    let slot = input.word()?;
    let place = (world.bodies.slots.all.get(slot as usize))
        .ok_or(Damaged)?
        .place;
    require(place != Place::NOWHERE).map(|()| (slot, place))
}

pub(super) fn write_walking(world: &World, out: &mut Writer) {
    write_flagged(world, out, flag::WALKER);
}

pub(super) fn read_walking(world: &mut World, input: &mut Reader) -> Result<()> {
    while !input.is_empty() {
        let (_, place) = read_body(world, input)?;
        require(world.bodies.tag(place).kind == BodyKind::Kinematic)?;
        world.bodies.tag_mut(place).flags |= flag::WALKER;
        world.has_walkers = true;
    }
    Ok(())
}

pub(super) fn write_disabled(world: &World, out: &mut Writer) {
    write_flagged(world, out, flag::DISABLED);
}

pub(super) fn read_disabled(world: &mut World, input: &mut Reader) -> Result<()> {
    while !input.is_empty() {
        let (slot, place) = read_body(world, input)?;
        world.finder.remove(&mut world.bodies, place);
        world.bodies.tag_mut(place).flags |= flag::DISABLED;
        if world.bodies.is_awake(place) {
            world.move_to_sleepers(slot);
        }
    }
    Ok(())
}

/// The id of each shape that has a surface speed or rolling resistance, with those two.
#[cfg(feature = "surfaces")]
pub(super) fn write_treads(world: &World, out: &mut Writer) {
    let bodies = &world.bodies;
    for handle in world.handles() {
        bodies.each_shape(bodies.slots.place(handle.slot), &mut |shape| {
            if !bodies.tread_of(shape).is_plain() {
                out.words(&[bodies.id(shape)]);
                out.numbers(&bodies.tread_of(shape).numbers());
            }
            true
        });
    }
}

#[cfg(feature = "surfaces")]
pub(super) fn read_treads(world: &mut World, input: &mut Reader) -> Result<()> {
    while !input.is_empty() {
        let id = input.word()?;
        let shape = world.bodies.find_collider(id).ok_or(Damaged)?;
        let tread = Tread::new(input.number()?, input.number()?).map_err(refusal)?;
        if world.bodies.piece(shape).is_some() {
            world.bodies.pieces.all[shape.piece as usize].tread = tread;
        } else if !tread.is_plain() {
            world.make_room_for_tread(tread)?;
            world.bodies.treads[id as usize] = tread;
        }
    }
    Ok(())
}
