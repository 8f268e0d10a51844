//! The section of the compound bodies.
//!
//! A piece's index in the pool names it in contacts, and so is kept. First come the owner of each
//! index, and then the bodies, each with how its mass lies and with its tree of pieces.

use super::bodies::refusal;
use super::shapes::{read_head, read_shape, write_head, write_shape};
use super::words::{Reader, Result, Writer, require};
use crate::base::math::Pose;
use crate::base::memory::NONE;
use crate::bodies::{
    BodyDef, BodyKind, Filter, Place, StoredPiece, Summary, check_amounts, check_finite,
    check_pose, flag,
};
use crate::world::World;
use crate::world::insert::Form;

/// A tree of pieces is balanced, so none is this deep.
const MOST_LEVELS: u32 = 32;

fn places(world: &World) -> impl Iterator<Item = Place> {
    let places = world.bodies.slots.all.iter().map(|entry| entry.place);
    places.filter(|&place| place != Place::NOWHERE && world.bodies.tag(place).is_compound())
}

pub(super) fn write(world: &World, out: &mut Writer) {
    if places(world).next().is_none() {
        return;
    }
    let (bodies, pieces) = (&world.bodies, &world.bodies.pieces);
    let last = (0..pieces.capacity() as u32).rfind(|&piece| pieces.is_used(piece));
    let count = last.map_or(0, |last| last + 1);
    out.words(&[count]);
    for (piece, stored) in (0..count).zip(pieces.all.iter()) {
        out.words(&[if pieces.is_used(piece) {
            stored.slot
        } else {
            NONE
        }]);
    }
    for place in places(world) {
        let Summary { spread, root, .. } = pieces.summary(bodies.tag(place).slot);
        write_head(world, out, place);
        let center = spread.center;
        out.numbers(&[
            spread.weighted_area,
            center.x,
            center.y,
            spread.inertia_per_mass,
        ]);
        write_tree(world, out, *root);
        world.write_body(out, place);
    }
}

fn write_tree(world: &World, out: &mut Writer, node: u32) {
    out.words(&[node]);
    if let Some(piece) = world.bodies.pieces.all.get(node as usize) {
        write_shape(&world.bodies.hulls.get(piece.hull).shape, out);
        out.numbers(&piece.pose.quad());
        out.numbers(&[piece.friction, piece.restitution]);
        let Filter { layer, mask } = piece.filter;
        out.words(&[
            piece.index,
            layer,
            mask,
            piece.sensor.into(),
            piece.one_sided.into(),
        ]);
        for child in piece.children {
            write_tree(world, out, child);
        }
    }
}

pub(super) fn read(world: &mut World, input: &mut Reader) -> Result<()> {
    let count = input.count()?;
    let owners = input.take(count)?;
    while !input.is_empty() {
        let (slot, def) = read_head(world, input)?;
        let room = count - world.bodies.pieces.len;
        let is_static = def.kind == BodyKind::Static;
        world
            .make_room_for_pieces(room, is_static)
            .map_err(refusal)?;
        let mut summary = Summary::default();
        let (spread, numbers) = (&mut summary.spread, input.numbers(4)?);
        check_finite(&numbers).map_err(refusal)?;
        [
            spread.weighted_area,
            spread.center.x,
            spread.center.y,
            spread.inertia_per_mass,
        ] = numbers;
        summary.root = read_tree(world, input, owners, slot, MOST_LEVELS)?;
        world.bodies.pieces.summaries[slot as usize] = summary;
        world.read_body(input, slot, def, add_compound)?;
    }
    Ok(())
}

fn read_tree(
    world: &mut World,
    input: &mut Reader,
    owners: Reader,
    slot: u32,
    levels: u32,
) -> Result<u32> {
    let node = input.word()?;
    if node == NONE {
        return Ok(NONE);
    }
    let mut owner = owners;
    owner.take(node as usize)?;
    require(owner.word()? == slot && !world.bodies.pieces.is_used(node) && levels > 0)?;
    world.bodies.pieces.occupy(node);
    let (shape, pose) = (read_shape(input)?, Pose::from_quad(input.numbers(4)?));
    let [friction, restitution, ..] = input.numbers(2)?;
    (check_pose(pose).and(check_amounts(&[friction, restitution]))).map_err(refusal)?;
    let mut piece = StoredPiece {
        hull: world.acquire_hull(&shape).map_err(refusal)?,
        pose,
        slot,
        index: input.word()?,
        filter: Filter {
            layer: input.word()?,
            mask: input.word()?,
        },
        friction,
        restitution,
        sensor: input.flag()?,
        one_sided: input.flag()?,
        ..Default::default()
    };
    require(!piece.one_sided || shape.vertices().len() == 2)?;
    for child in &mut piece.children {
        *child = read_tree(world, input, owners, slot, levels - 1)?;
    }
    world.bodies.pieces.all[node as usize] = piece;
    Ok(node)
}

/// Adds the body whose pieces and summary have been stored.
fn add_compound(world: &mut World, def: &BodyDef, center: Pose, slot: u32) -> Result<Place> {
    let spread = world.bodies.pieces.summary(slot).spread;
    def.check_numbers().map_err(refusal)?;
    let form = Form::new(
        def,
        flag::COMPOUND,
        spread.weighted_area,
        spread.inertia_per_mass,
    );
    let form = form.map_err(refusal)?;
    world.make_room(def, false).map_err(refusal)?;
    let place = world.add_row(def, form, center, Some(slot));
    world.summarize(slot);
    if world.bodies.pieces.summary(slot).count == 0 {
        // No piece holds the filter that it was given.
        world.bodies.set_filter(place, def.filter);
    }
    world.bodies.refit(place, center);
    Ok(place)
}
