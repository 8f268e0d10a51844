//! A tile's image, the shapes that are drawn on it, and what they say of its body.

use glam::{DAffine2, DVec2, dvec2};
use physlab_scenarios::engine::{BodyDef, Mass};

use super::figures::{Figures, turn};
use super::model::{Gid, Image, Object, Placed};
use super::names::{Role, role};
use super::properties::{Mark, Traits};
use crate::error::Problem;
use crate::losses::Losses;

/// Its layer's traits, changed by its tileset, by itself, and by what its shapes say of the body.
pub fn traits(placed: Placed, layer: &Traits, losses: &mut Losses) -> Traits {
    let mut traits = layer.with(&placed.tileset.tags, losses);
    // A tileset's friction is for those of its tiles that are solid.
    if matches!(traits.mark, Mark::Implied | Mark::Passable | Mark::Scenery) {
        traits.mark = Mark::None;
    }
    let mut traits = traits.with(&placed.tile.tags, losses);
    traits.body = body(&placed.tile.shapes, &traits, losses);
    traits
}

/// A tile is one body, so it gets what any of its shapes says, and the sum of their masses.
fn body(shapes: &[Object], tile: &Traits, losses: &mut Losses) -> BodyDef {
    // What is not understood is counted when the shapes are added.
    let with = |traits: &Traits, shape: &Object| traits.with(&shape.tags, &mut Losses::default());
    let mut all = shapes
        .iter()
        .fold(tile.clone(), |all, shape| with(&all, shape));
    all.body.mass = Mass::Density(0.0);
    let (mut masses, mut differ) = (Vec::new(), false);
    for shape in shapes {
        let mut own = with(&all, shape).body;
        if let Mass::Total(mass) = std::mem::replace(&mut own.mass, all.body.mass) {
            masses.push(mass);
        }
        let group = with(tile, shape).body.collision_group;
        differ |= own != all.body || group != all.body.collision_group;
    }
    losses.approximated(
        usize::from(differ),
        "tiles whose shapes differ on their body, by the last one's word",
    );
    let mass =
        (masses.into_iter().reduce(|sum, mass| sum + mass)).map_or(tile.body.mass, Mass::Total);
    BodyDef { mass, ..all.body }
}

/// In pixels. An image of unknown size is taken to be as large as it is `shown`.
pub fn image_size(placed: Placed, shown: DVec2, losses: &mut Losses) -> DVec2 {
    let is_shown = shown.min_element() > 0.0;
    match placed.tile.image {
        Image::OfTileset => placed.tileset.size,
        Image::Sized(size) => size,
        Image::Unsized => {
            let matters = !is_shown || !placed.tile.shapes.is_empty();
            losses.approximated(
                usize::from(matters),
                "sizes of images that their tileset does not give",
            );
            if is_shown { shown } else { placed.tileset.size }
        }
    }
}

/// From the pixels of the tile's `image` to those of a box of `size` that it is drawn in, both from
/// their top left. An image that is flipped diagonally keeps its lower left corner.
pub fn fit(placed: Placed, image: DVec2, size: DVec2, hexagonal: bool) -> DAffine2 {
    let Placed { tileset, gid, .. } = placed;
    let mut scale = size / image;
    if tileset.keeps_aspect {
        scale = DVec2::splat(scale.min_element());
    }
    let sign = |flag| if gid.has(flag) { -1.0 } else { 1.0 };
    let mut mirror = DAffine2::from_scale(dvec2(sign(Gid::HORIZONTAL), sign(Gid::VERTICAL)));
    let mut middle = size * 0.5;
    if hexagonal {
        let sixths = u8::from(gid.has(Gid::DIAGONAL)) + 2 * u8::from(gid.has(Gid::TURNED));
        mirror = DAffine2::from_angle((60.0 * f64::from(sixths)).to_radians()) * mirror;
    } else if gid.has(Gid::DIAGONAL) {
        mirror *= DAffine2::from_cols(DVec2::Y, DVec2::X, DVec2::ZERO);
        middle = dvec2(size.y / 2.0, size.y - size.x / 2.0);
    }
    DAffine2::from_translation(middle + scale * tileset.offset)
        * mirror
        * DAffine2::from_scale(scale)
        * DAffine2::from_translation(image * -0.5)
}

/// Adds the shapes that are drawn on the tile. `place` takes its image's pixels to the world.
pub fn add_shapes(
    figures: &mut Figures,
    placed: Placed,
    place: DAffine2,
    traits: &Traits,
) -> Result<(), Problem> {
    let tile = Traits {
        mark: Mark::None,
        ..traits.clone()
    };
    for shape in &placed.tile.shapes {
        let mut traits = tile.clone();
        traits.one_way |= role(&shape.name) == Role::OneWay;
        let traits = traits.with(&shape.tags, figures.losses);
        if !traits.mark.is_solid(false, true) {
            figures
                .losses
                .dropped(1, "shapes on tiles that are marked as not solid");
            continue;
        }
        let place = place * DAffine2::from_translation(shape.position) * turn(shape);
        figures.add(&traits, |figures, material| {
            figures.object(shape, place, material)
        })?;
    }
    Ok(())
}
