//! Takes the solid objects of an object layer, each as one body.

use glam::{DAffine2, dvec2};
use physlab_scenarios::engine::BodyKind;
use tiled::{Object, ObjectLayer, ObjectShape};

use super::builder::Builder;
use super::figures::{Figures, turn};
use super::layers::{Choice, Entry};
use super::tiles::{self, Flips};
use crate::error::Problem;
use crate::geometry::linear;
use crate::losses::{Losses, UNKNOWN_TILES, counted};

/// Says what it took, if anything.
pub fn take(
    builder: &mut Builder,
    entry: &Entry,
    layer: ObjectLayer,
) -> Result<Option<String>, Problem> {
    let before = builder.level.bodies.len();
    let mut left = 0;
    for object in layer.objects() {
        left += usize::from(!take_object(builder, entry, &object)?);
    }
    let taken = builder.level.bodies.len() - before;
    if taken == 0 {
        return Ok(None);
    }
    let what = format!(
        "objects of the layer {:?} that are not marked as solid",
        entry.layer.name
    );
    builder.level.losses.dropped(left, what);
    Ok(Some(counted(taken, "object", "objects")))
}

/// Returns whether the object is solid.
fn take_object(builder: &mut Builder, entry: &Entry, object: &Object) -> Result<bool, Problem> {
    let placed = object.get_tile();
    let tile = placed.and_then(|placed| placed.get_tile());
    let mut losses = Losses::default();
    let of_tile = (tile.as_ref()).map(|tile| {
        entry
            .traits
            .with(&tile.user_type, &tile.properties, &mut losses)
    });
    let traits = (of_tile.as_ref().unwrap_or(&entry.traits)).with(
        &object.user_type,
        &object.properties,
        &mut losses,
    );
    let drawn = tile.as_ref().is_some_and(tiles::has_shapes);
    if !traits
        .solid
        .unwrap_or(drawn || entry.choice == Choice::Solid)
    {
        return Ok(false);
    }

    let projection = builder.grid.objects();
    let origin =
        entry.offset + projection.transform_point2(dvec2(object.x.into(), object.y.into()));
    let place = builder.to_world * DAffine2::from_translation(origin) * turn(object);
    let mut figures = Figures {
        dynamic: traits.body.def.kind == BodyKind::Dynamic,
        parts: Vec::new(),
        losses: &mut losses,
    };
    match (placed, &tile) {
        (Some(placed), Some(tile)) => {
            let image = tiles::image_size(tile);
            let size = match object.shape {
                ObjectShape::Rect { width, height } if width != 0.0 && height != 0.0 => {
                    dvec2(width.into(), height.into())
                }
                _ => image,
            };
            let anchor = builder.grid.alignment(tile.tileset());
            let flips = Flips {
                horizontal: placed.flip_h,
                vertical: placed.flip_v,
                diagonal: placed.flip_d,
            };
            let corner = DAffine2::from_translation(-anchor * size);
            let place = place * corner * tiles::fit(tile, size, flips);
            if drawn {
                tiles::add_shapes(&mut figures, tile, place, &traits)?;
            } else {
                figures.rectangle(image, place, traits.material);
            }
        }
        (Some(_), None) => figures.losses.dropped(1, UNKNOWN_TILES),
        (None, _) => figures.object(object, place * linear(projection), traits.material)?,
    }
    let parts = figures.parts;
    builder.level.losses.repeat(&losses, 1);
    let class = tile.as_ref().map_or("", |tile| &tile.user_type);
    let names = [&object.name, &object.user_type, class, &entry.layer.name];
    let name = names.into_iter().find(|name| !name.is_empty());
    builder.add(name.unwrap_or_default(), &traits, parts)?;
    Ok(true)
}
