//! The reader of format 1, which release 0.1.0 wrote. It is frozen: it states that release's
//! contact row for itself, and takes nothing from the present one.
//!
//! In order: the settings; the counts; each slot, with its body; the free slots; the contacts; the
//! events.

use super::bodies::{OCCUPANTS, read_points};
use super::contacts::StoredContact;
use super::settings;
use super::words::{Reader, Result, require};
use crate::base::error::SnapshotError::Damaged;
use crate::bodies::{BodyDef, BodyKind};
use crate::geometry::Shape;
use crate::world::{Platform, World};
use alloc::boxed::Box;

/// The words of a manifold that was kept from step to step, and of the Jacobian of two dynamic
/// bodies. Both are passed over, and made anew in the first step.
const MANIFOLD_WORDS: usize = 15;
const JACOBIAN_WORDS: usize = 8;

#[inline(never)]
pub(super) fn read(mut input: Reader, platform: Platform) -> Result<Box<World>> {
    let input = &mut input;
    let settings = settings::read(input)?;
    let mut world = settings::read_world(input, settings, platform)?;
    let [slots, moving, statics] = world.read_counts(input)?;
    for _ in 0..slots {
        let slot = world.bodies.slots.add_vacant(input.word()?);
        if let Some(kind) = input.choice(&OCCUPANTS)? {
            let mut def = BodyDef::new(read_shape(input)?);
            def.kind = kind;
            world.read_body(input, slot, def, World::add_plain_body)?;
        }
    }
    require(world.bodies.moving.len == moving && world.bodies.statics.len() == statics)?;
    world.read_free_slots(input)?;
    for _ in 0..world.read_contact_count(input)? {
        let contact = read_contact(&world, input)?;
        world.add_contact(&contact)?;
    }
    world.read_events(input)?;
    require(input.is_empty()).map(|()| world)
}

/// The number of points told the kind.
fn read_shape(input: &mut Reader) -> Result<Shape> {
    let mut room = Default::default();
    let shape = match *read_points(input, &mut room)? {
        [] => Shape::circle(input.number()?),
        [from, to] => Shape::segment(from, to),
        ref points => Shape::polygon(points),
    };
    shape.map_err(|_| Damaged)
}

/// Body A told how long a row was. It was the sensor, if there was one, and else the body that is
/// not dynamic; it was a dynamic circle only if both were.
fn read_contact(world: &World, input: &mut Reader) -> Result<StoredContact> {
    let mut contact = StoredContact::begin(world, input)?;
    let tag = world.bodies.tag(contact.pair[0].place);
    let hull = world.bodies.hull(contact.pair[0].place);
    let dynamic = tag.kind == BodyKind::Dynamic;
    if tag.sensor {
        return Ok(contact);
    }
    if dynamic && hull.shape.radius().is_some() {
        input.fill(&mut contact.numbers[..4])?;
        return Ok(contact);
    }
    input.fill(&mut contact.numbers[..6])?;
    input.take(MANIFOLD_WORDS)?;
    contact.numbers[6] = input.number()?;
    if dynamic {
        input.take(JACOBIAN_WORDS)?;
    }
    Ok(contact)
}
