//! A tile's image, and the shapes that are drawn on it.

use tiled::{FillMode, Tile};

use super::figures::{Figures, turn};
use super::properties::Traits;
use crate::Problem;
use crate::geometry::{Affine, Point, point};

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
pub fn image_size(tile: &Tile) -> Point {
    match tile.image_rect {
        Some(image) if image.width > 0 && image.height > 0 => {
            point(image.width.into(), image.height.into())
        }
        _ => point(
            tile.tileset().tile_width.into(),
            tile.tileset().tile_height.into(),
        ),
    }
}

/// From the pixels of the tile's image to those of a box of `size` that it is drawn in, both from
/// their top left. An image that is flipped diagonally keeps its lower left corner.
pub fn fit(tile: &Tile, size: Point, flips: Flips) -> Affine {
    let (image, tileset) = (image_size(tile), tile.tileset());
    let mut scale = point(size.x / image.x, size.y / image.y);
    if tileset.fill_mode == FillMode::PreserveAspectFit {
        scale = point(1.0, 1.0) * scale.x.min(scale.y);
    }
    let offset = point(
        scale.x * f64::from(tileset.offset_x),
        scale.y * f64::from(tileset.offset_y),
    );
    let sign = |flipped| if flipped { -1.0 } else { 1.0 };
    let mut mirror = Affine::scale(sign(flips.horizontal), sign(flips.vertical));
    let mut middle = size * 0.5;
    if flips.diagonal {
        mirror = mirror * Affine::linear(point(0.0, 1.0), point(1.0, 0.0));
        middle = point(size.y / 2.0, size.y - size.x / 2.0);
    }
    Affine::shift(middle + offset)
        * mirror
        * Affine::scale(scale.x, scale.y)
        * Affine::shift(image * -0.5)
}

/// Adds the shapes that are drawn on the tile. `place` takes its image's pixels to the world.
pub fn add_shapes(
    figures: &mut Figures,
    tile: &Tile,
    place: Affine,
    traits: &Traits,
) -> Result<(), Problem> {
    for object in tile
        .collision
        .iter()
        .flat_map(|shapes| shapes.object_data())
    {
        let traits = traits.with(&object.user_type, &object.properties, figures.losses);
        if traits.solid != Some(false) {
            let origin = Affine::shift(point(object.x.into(), object.y.into()));
            figures.object(object, place * origin * turn(object), traits.material)?;
        }
    }
    Ok(())
}
