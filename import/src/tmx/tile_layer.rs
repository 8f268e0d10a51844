//! Takes the solid tiles of a tile layer.

use std::collections::HashMap;

use glam::{DAffine2, dvec2};
use physlab_scenarios::engine::BodyKind;
use tiled::{ChunkData, LayerTile, TileLayer, TileRenderSize};

use super::builder::Builder;
use super::figures::Figures;
use super::layers::{Choice, Entry};
use super::merge::Merger;
use super::properties::Traits;
use super::tiles::{self, Flips};
use crate::error::Problem;
use crate::geometry::linear;
use crate::level::Part;
use crate::losses::{Losses, UNKNOWN_TILES, counted};

/// What a tile makes of a cell. It is worked out once for each tile and way of flipping it.
#[derive(Default)]
struct Stamp {
    traits: Traits,
    /// Whether it says that it is solid, by its shapes or its properties.
    marked: bool,
    /// In metres from the cell's lower left corner.
    parts: Vec<Part>,
    losses: Losses,
    uses: usize,
}

type Key = (usize, u32, Flips);

fn key(tile: &LayerTile) -> Key {
    let flips = Flips {
        horizontal: tile.flip_h,
        vertical: tile.flip_v,
        diagonal: tile.flip_d,
    };
    (tile.tileset_index(), tile.id(), flips)
}

/// Says what it took, if anything.
pub fn take(
    builder: &mut Builder,
    entry: &Entry,
    layer: &TileLayer,
) -> Result<Option<String>, Problem> {
    let mut stamps: HashMap<Key, Stamp> = HashMap::new();
    for (_, _, tile) in cells(layer) {
        let stamp = match stamps.entry(key(&tile)) {
            std::collections::hash_map::Entry::Occupied(known) => known.into_mut(),
            std::collections::hash_map::Entry::Vacant(new) => {
                new.insert(stamp(builder, entry, &tile)?)
            }
        };
        stamp.uses += 1;
    }
    // Beside tiles that are marked, the others are decoration.
    let whole = entry.choice == Choice::Solid && !stamps.values().any(|stamp| stamp.marked);
    let is_solid = |stamp: &Stamp| stamp.traits.solid.unwrap_or(stamp.marked || whole);
    let (mut taken, mut left) = (0, 0);
    for stamp in stamps.values() {
        if is_solid(stamp) {
            builder
                .tile_shapes
                .add(stamp.uses.saturating_mul(stamp.parts.len()))?;
            builder.level.losses.repeat(&stamp.losses, stamp.uses);
            taken += if stamp.parts.is_empty() {
                0
            } else {
                stamp.uses
            };
        } else {
            left += stamp.uses;
        }
    }
    if taken == 0 {
        return Ok(None);
    }
    let name = &entry.layer.name;
    let what = format!("tiles of the layer {name:?} that are not marked as solid");
    builder.level.losses.dropped(left, what);

    let before = builder.level.bodies.len();
    let mut merger = Merger::default();
    for (column, row, tile) in cells(layer) {
        let stamp = &stamps[&key(&tile)];
        if !is_solid(stamp) {
            continue;
        }
        let corner = builder
            .to_world
            .transform_point2(entry.offset + builder.grid.cell(column, row));
        let parts = stamp.parts.iter().map(|part| Part {
            position: corner + part.position,
            ..part.clone()
        });
        if stamp.traits.body.def.kind != BodyKind::Static {
            builder.add(name, &stamp.traits, parts.collect())?;
            continue;
        }
        for part in parts {
            if !merger.offer(&part, stamp.traits.body.def.collision_group) {
                builder.add(name, &stamp.traits, vec![part])?;
            }
        }
    }
    for (part, collision_group) in merger.finish() {
        let mut traits = Traits::default();
        traits.body.def.collision_group = collision_group;
        builder.add(name, &traits, vec![part])?;
    }
    let bodies = counted(builder.level.bodies.len() - before, "body", "bodies");
    Ok(Some(format!(
        "{} as {bodies}",
        counted(taken, "tile", "tiles")
    )))
}

/// The cells that have a tile, with their columns and rows, in an order that is always the same.
fn cells<'a>(layer: &'a TileLayer<'a>) -> impl Iterator<Item = (i32, i32, LayerTile<'a>)> {
    // Each is a first column and row, and a width and height.
    let mut blocks: Vec<[i32; 4]> = match layer {
        TileLayer::Finite(layer) => vec![[0, 0, layer.width() as i32, layer.height() as i32]],
        TileLayer::Infinite(layer) => {
            let (width, height) = (ChunkData::WIDTH as i32, ChunkData::HEIGHT as i32);
            let block = |((x, y), _)| [x * width, y * height, width, height];
            layer.chunks().map(block).collect()
        }
    };
    blocks.sort_by_key(|&[column, row, ..]| (row, column));
    let places = |[x, y, width, height]: [i32; 4]| {
        (y..y + height).flat_map(move |row| (x..x + width).map(move |column| (column, row)))
    };
    (blocks.into_iter().flat_map(places))
        .filter_map(|(column, row)| Some((column, row, layer.get_tile(column, row)?)))
}

fn stamp(builder: &Builder, entry: &Entry, placed: &LayerTile) -> Result<Stamp, Problem> {
    let mut stamp = Stamp::default();
    let Some(tile) = placed.get_tile() else {
        stamp.losses.dropped(1, UNKNOWN_TILES);
        return Ok(stamp);
    };
    stamp.traits = entry
        .traits
        .with(&tile.user_type, &tile.properties, &mut stamp.losses);
    let drawn = tiles::has_shapes(&tile);
    stamp.marked = stamp.traits.solid.unwrap_or(drawn);

    let grid = &builder.grid;
    let (.., mut flips) = key(placed);
    if grid.is_hexagonal() && std::mem::take(&mut flips.diagonal) && drawn {
        stamp
            .losses
            .approximated(1, "turned hexagonal tiles, by unturned ones");
    }
    let to_world = linear(builder.to_world);
    let mut figures = Figures {
        dynamic: stamp.traits.body.def.kind == BodyKind::Dynamic,
        parts: Vec::new(),
        losses: &mut stamp.losses,
    };
    let size = match tile.tileset().tile_render_size {
        TileRenderSize::Grid => grid.size,
        TileRenderSize::Tile => tiles::image_size(&tile),
    };
    let place =
        to_world * DAffine2::from_translation(dvec2(0.0, -size.y)) * tiles::fit(&tile, size, flips);
    let material = stamp.traits.material;
    if drawn {
        tiles::add_shapes(&mut figures, &tile, place, &stamp.traits)?;
    } else if let Some(outline) = grid.outline() {
        figures.polygon(&outline, to_world, material);
    } else {
        figures.rectangle(
            grid.size,
            to_world * DAffine2::from_translation(dvec2(0.0, -grid.size.y)),
            material,
        );
    }
    stamp.parts = figures.parts;
    Ok(stamp)
}
