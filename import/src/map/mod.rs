//! Finds the solids of a map of tiles and objects, whichever editor made it.

mod builder;
mod choice;
mod figures;
pub mod grid;
mod layers;
mod merge;
pub mod model;
mod names;
mod object_layer;
mod one_way;
mod properties;
mod tile_layer;
mod tiles;

use std::collections::BTreeMap;

use physlab_scenarios::engine::BodyKind;

use crate::error::{Problem, quoted};
use crate::level::{Body, Level};
use crate::losses::Losses;
use crate::options::Options;
use builder::Builder;
use choice::{BY_MARKS, Choice, SEARCHES, Take};
use grid::Orientation;
use layers::Entry;
use model::{Content, Map};
use names::{is_in, words};
use properties::{Mark, Traits};

pub fn convert(map: &Map, options: &Options) -> Result<Level, Problem> {
    let pixels_per_metre = options.pixels_per_metre.unwrap_or(map.grid.size.x);
    if !(pixels_per_metre.is_normal() && pixels_per_metre > 0.0) {
        return Err(Problem::BadScale);
    }
    let mut losses = Losses::default();
    let traits = Traits::default().with_properties(&map.properties, &mut losses);
    // A map's friction is for what is solid in it.
    let traits = Traits {
        mark: Mark::None,
        ..traits
    };
    let entries = layers::list(&map.layers, traits, &options.layers)?;
    let mut level = search(map, &entries, pixels_per_metre)?;
    if level.bodies.is_empty() {
        return Err(match options.layers[..] {
            [] => Problem::NothingSolid(layers::names(&map.layers)),
            _ => Problem::NoBodies,
        });
    }
    level.losses.repeat(&losses, 1);
    let summary = &mut level.summary;
    if options.layers.is_empty() {
        summary.push("to choose the solid layers yourself, give --layer NAME for each".into());
    }
    summary.extend(map.notes.iter().cloned());
    summary.push(format!("{pixels_per_metre} pixels are one metre"));
    if map.grid.orientation != Orientation::Orthogonal {
        summary.push(
            "its grid is not square, so it is taken as it is drawn, with gravity down the picture"
                .into(),
        );
    }
    Ok(level)
}

/// The level of the first search that finds ground, or else of the usual one.
fn search(map: &Map, entries: &[Entry], pixels_per_metre: f64) -> Result<Level, Problem> {
    let is_ground = |body: &Body| {
        body.def.kind != BodyKind::Dynamic && body.parts.iter().any(|part| !part.material.sensor)
    };
    let mut searches = Vec::from(SEARCHES.map(|search| choice::choose(entries, search)));
    searches.dedup();
    let mut usual = None;
    for choices in searches {
        let level = build(Builder::new(map, pixels_per_metre), map, entries, &choices)?;
        if level.bodies.iter().any(is_ground) {
            return Ok(level);
        }
        usual.get_or_insert(level);
    }
    Ok(usual.unwrap_or_default())
}

fn build(
    mut builder: Builder,
    map: &Map,
    entries: &[Entry],
    choices: &[Choice],
) -> Result<Level, Problem> {
    let mut left_out = Vec::new();
    let mut reasons: BTreeMap<(bool, &str), Vec<&str>> = BTreeMap::new();
    for (entry, &Choice { take, why }) in entries.iter().zip(choices) {
        let before = builder.level.bodies.len();
        let taken = match &entry.layer.content {
            Content::Tiles(tiles) => tile_layer::take(&mut builder, entry, tiles, take)?,
            Content::Objects(objects) => {
                object_layer::take(&mut builder, entry, (objects, &map.grid), take)?
            }
            Content::Group(_) => None,
        };
        let name = entry.layer.name.as_str();
        if let Some(taken) = taken {
            builder
                .level
                .summary
                .push(format!("took from the layer {name:?}: {taken}"));
            builder.level.losses.repeat(&entry.losses, 1);
            let is_static = |body: &Body| body.def.kind == BodyKind::Static;
            if is_named_as_moving(entry) && builder.level.bodies[before..].iter().all(is_static) {
                let what = format!(
                    "layers that are named as moving ({name:?}), by static bodies; the property `bodyType` changes that"
                );
                builder.level.losses.approximated(1, what);
            }
            let why = if take >= Take::Figures { why } else { BY_MARKS };
            reasons.entry((false, why)).or_default().push(name);
        } else {
            left_out.push(name);
            if take < Take::Figures && why != BY_MARKS {
                reasons.entry((true, why)).or_default().push(name);
            }
        }
    }
    let mut level = builder.level;
    for ((is_left_out, why), names) in reasons {
        let verdict = if is_left_out { "not solid" } else { "solid" };
        level
            .summary
            .push(format!("{verdict} because {why}: {}", quoted(&names)));
    }
    let what = format!(
        "layers from which nothing was taken ({})",
        quoted(&left_out)
    );
    level.losses.dropped(left_out.len(), what);
    Ok(level)
}

fn is_named_as_moving(entry: &Entry) -> bool {
    let names = [entry.layer.name.as_str(), entry.layer.tags.class()];
    (names.into_iter().flat_map(words))
        .any(|word| is_in("dynamic kinematic moving movable moveable pushable", &word))
}
