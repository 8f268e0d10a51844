//! Maps of the Tiled editor.

mod builder;
mod figures;
mod grid;
mod layers;
mod load;
mod merge;
mod object_layer;
mod preflight;
mod properties;
mod tile_layer;
mod tiles;

use std::path::Path;

use tiled::{LayerType, Map, Orientation};

use crate::error::{Error, Problem};
use crate::level::Level;
use crate::options::Options;
use builder::Builder;
use grid::Grid;
use layers::Choice;

pub fn read(path: &Path, options: &Options) -> Result<Level, Error> {
    convert(&load::map(path)?, options).map_err(|problem| Error::new(path, problem))
}

fn convert(map: &Map, options: &Options) -> Result<Level, Problem> {
    if map.orientation == Orientation::Oblique {
        return Err(Problem::Oblique);
    }
    if map.tile_width == 0 || map.tile_height == 0 {
        return Err(Problem::Malformed(
            "its tiles have no width or no height".into(),
        ));
    }
    let pixels_per_metre = options.pixels_per_metre.unwrap_or(map.tile_width.into());
    if !(pixels_per_metre.is_normal() && pixels_per_metre > 0.0) {
        return Err(Problem::BadScale);
    }
    let mut builder = Builder::new(Grid::new(map), pixels_per_metre);
    let mut left_out = Vec::new();
    for entry in layers::list(map, &options.layers)? {
        let taken = match entry.layer.layer_type() {
            _ if entry.choice == Choice::Ignored => None,
            LayerType::Tiles(layer) => tile_layer::take(&mut builder, &entry, &layer)?,
            LayerType::Objects(layer) => object_layer::take(&mut builder, &entry, layer)?,
            _ => None,
        };
        let name = &entry.layer.name;
        match taken {
            Some(taken) => {
                builder
                    .level
                    .summary
                    .push(format!("took from the layer {name:?}: {taken}"));
                builder.level.losses.repeat(&entry.losses, 1);
            }
            None => left_out.push(format!("{name:?}")),
        }
    }
    let mut level = builder.level;
    if level.bodies.is_empty() {
        return Err(match options.layers[..] {
            [] => Problem::NothingSolid(layers::names(map)),
            _ => Problem::NoBodies,
        });
    }
    level
        .summary
        .push(format!("{pixels_per_metre} pixels are one metre"));
    if map.orientation != Orientation::Orthogonal {
        let summary =
            "its grid is not square, so it is taken as it is drawn, with gravity down the picture";
        level.summary.push(summary.to_owned());
    }
    let what = format!(
        "layers from which nothing was taken ({})",
        left_out.join(", ")
    );
    level.losses.dropped(left_out.len(), what);
    Ok(level)
}
