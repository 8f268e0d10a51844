//! A tile's image, and the shapes that are drawn on it.

use glam::{DAffine2, DVec2, dvec2};
use tiled::{FillMode, Tile};

use super::figures::{Figures, turn};
use super::properties::Traits;
use crate::error::Problem;

/// How a tile is mirrored where it is placed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Flips {
    pub horizontal: bool,
    pub vertical: bool,
    /// Exchanges x and y, before the other two.
    pub diagonal: bool,
}

pub fn has_shapes(tile: &Tile) -> bool {
    (tile.collision.as_ref()).is_some_and(|shapes| !shapes.object_data().is_empty())
}

/// In pixels.
pub fn image_size(tile: &Tile) -> DVec2 {
    match tile.image_rect {
        Some(image) if image.width > 0 && image.height > 0 => {
            dvec2(image.width.into(), image.height.into())
        }
        _ => dvec2(
            tile.tileset().tile_width.into(),
            tile.tileset().tile_height.into(),
        ),
    }
}

/// From the pixels of the tile's image to those of a box of `size` that it is drawn in, both from
/// their top left. An image that is flipped diagonally keeps its lower left corner.
pub fn fit(tile: &Tile, size: DVec2, flips: Flips) -> DAffine2 {
    let (image, tileset) = (image_size(tile), tile.tileset());
    let mut scale = size / image;
    if tileset.fill_mode == FillMode::PreserveAspectFit {
        scale = DVec2::splat(scale.min_element());
    }
    let offset = scale * dvec2(tileset.offset_x.into(), tileset.offset_y.into());
    let sign = |flipped| if flipped { -1.0 } else { 1.0 };
    let mut mirror = DAffine2::from_scale(dvec2(sign(flips.horizontal), sign(flips.vertical)));
    let mut middle = size * 0.5;
    if flips.diagonal {
        mirror *= DAffine2::from_cols(DVec2::Y, DVec2::X, DVec2::ZERO);
        middle = dvec2(size.y / 2.0, size.y - size.x / 2.0);
    }
    DAffine2::from_translation(middle + offset)
        * mirror
        * DAffine2::from_scale(scale)
        * DAffine2::from_translation(image * -0.5)
}

/// Adds the shapes that are drawn on the tile. `place` takes its image's pixels to the world.
pub fn add_shapes(
    figures: &mut Figures,
    tile: &Tile,
    place: DAffine2,
    traits: &Traits,
) -> Result<(), Problem> {
    for object in tile
        .collision
        .iter()
        .flat_map(|shapes| shapes.object_data())
    {
        let traits = traits.with(&object.user_type, &object.properties, figures.losses);
        if traits.solid != Some(false) {
            let origin = DAffine2::from_translation(dvec2(object.x.into(), object.y.into()));
            figures.object(object, place * origin * turn(object), traits.material)?;
        }
    }
    Ok(())
}
