//! The layers of a level: IntGrid values and tiles become tiles, and entities become objects.

use std::collections::HashMap;
use std::rc::Rc;

use glam::{DVec2, dvec2};

use crate::error::Problem;
use crate::limits::{self, Tally};
use crate::map::grid::{Grid, Orientation};
use crate::map::model::{
    Cell, Content, Gid, Layer, Object, Palette, Properties, Tags, Tiles, Tileset,
};
use crate::tree::{Element, finite};

/// From the bottom up.
pub fn read(project: &Element, instances: &[Element]) -> Result<Vec<Layer>, Problem> {
    let blank = Element::default();
    let defs = project.child("defs").unwrap_or(&blank);
    let (layers, entities) = (by_uid(defs.items("layers")), by_uid(defs.items("entities")));
    limits::check(defs.items("tilesets").len(), &limits::TILESETS)?;
    let (mut cells, mut tiles) = (Tally::new(limits::CELLS), Tally::new(limits::TILES));
    let mut palettes = HashMap::new();
    for def in defs.items("tilesets") {
        palettes.insert(def.text("uid"), palette(tagged_tiles(def)?, &mut tiles)?);
    }
    let mut read = Vec::new();
    for instance in instances.iter().rev() {
        let def = layers
            .get(instance.text("layerDefUid"))
            .copied()
            .unwrap_or(&blank);
        let (grid, kind) = (grid(instance)?, instance.text("__type"));
        if kind != "Entities" {
            cells.add((grid.columns as usize).saturating_mul(grid.rows as usize))?;
        }
        let content = match kind {
            "IntGrid" => {
                let palette = palette(named_values(def)?, &mut tiles)?;
                let mut layer = Tiles::new(grid, palette, values(instance, &grid)?);
                layer.is_int_grid = true;
                Content::Tiles(layer)
            }
            "Tiles" | "AutoLayer" => {
                let palette = match palettes.get(instance.text("__tilesetDefUid")) {
                    Some(palette) => Rc::clone(palette),
                    None => palette(Tileset::default(), &mut tiles)?,
                };
                Content::Tiles(Tiles::new(grid, palette, placed_tiles(instance, &grid)?))
            }
            "Entities" => {
                let object =
                    |it: &Element| entity(it, entities.get(it.text("defUid")).unwrap_or(&&blank));
                Content::Objects(
                    instance
                        .items("entityInstances")
                        .iter()
                        .map(object)
                        .collect::<Result<_, _>>()?,
                )
            }
            _ => return Err(instance.wrong("__type", "a kind of layer")),
        };
        let offset = instance.pair(["pxOffsetX", "pxOffsetY"], DVec2::ZERO)?;
        let parallax = def.pair(["parallaxFactorX", "parallaxFactorY"], DVec2::ZERO)?;
        read.push(Layer {
            name: instance.text("__identifier").to_owned(),
            tags: Tags::default(),
            offset: instance.pair(["__pxTotalOffsetX", "__pxTotalOffsetY"], offset)?,
            is_backdrop: kind == "AutoLayer" || parallax != DVec2::ZERO,
            content,
        });
    }
    Ok(read)
}

pub fn grid(layer: &Element) -> Result<Grid, Problem> {
    let count = |key| Ok(layer.count(key)?.unwrap_or(0) as i32);
    let side = count("__gridSize")?;
    if side == 0 {
        return Err(layer.wrong("__gridSize", "above 0"));
    }
    Ok(Grid {
        orientation: Orientation::Orthogonal,
        size: DVec2::splat(side.into()),
        columns: count("__cWid")?,
        rows: count("__cHei")?,
        infinite: false,
    })
}

/// Those of a level or an entity that are set.
pub fn fields(owner: &Element) -> Properties {
    let set = owner.items("fieldInstances").iter().filter_map(|field| {
        let value = match field.get("__value") {
            Some("") => return None,
            Some(value) => value,
            None => field.child("__value").map(|_| field.text("__type"))?,
        };
        Some((field.text("__identifier").to_owned(), value.to_owned()))
    });
    set.collect()
}

fn by_uid(defs: &[Element]) -> HashMap<&str, &Element> {
    defs.iter().map(|def| (def.text("uid"), def)).collect()
}

/// Of one tileset, whose ids are the tiles' numbers.
fn palette(tileset: Tileset, tiles: &mut Tally) -> Result<Rc<Palette>, Problem> {
    tiles.add(tileset.tiles.len())?;
    Ok(Rc::new(Palette([(0, Rc::new(tileset))].into())))
}

/// Each value has the name of its group and its own as classes.
fn named_values(layer: &Element) -> Result<Tileset, Problem> {
    let groups = by_uid(layer.items("intGridValuesGroups"));
    let mut tileset = Tileset::default();
    // Before version 0.8, a value was its place in the list.
    for (place, def) in (1..).zip(layer.items("intGridValues")) {
        let group = groups
            .get(def.text("groupUid"))
            .and_then(|group| group.get("identifier"));
        let names = group.into_iter().chain(def.get("identifier"));
        let tile = tileset
            .tiles
            .entry(def.count("value")?.unwrap_or(place))
            .or_default();
        tile.tags.classes = names.map(String::from).collect();
    }
    Ok(tileset)
}

/// Each tile has its enum tags as classes.
fn tagged_tiles(def: &Element) -> Result<Tileset, Problem> {
    let mut tileset = Tileset::default();
    let mut bytes = Tally::new(limits::BYTES);
    for tag in def.items("enumTags") {
        let name = tag.text("enumValueId");
        for id in tag.list("tileIds") {
            bytes.add(size_of::<String>() + name.len())?;
            let id = id
                .parse()
                .map_err(|_| tag.wrong("tileIds", "a list of tiles"))?;
            tileset
                .tiles
                .entry(id)
                .or_default()
                .tags
                .classes
                .push(name.to_owned());
            limits::check(tileset.tiles.len(), &limits::TILES)?;
        }
    }
    for custom in def.items("customData") {
        let tile = tileset
            .tiles
            .entry(custom.count("tileId")?.unwrap_or(0))
            .or_default();
        if !custom.text("data").is_empty() {
            tile.tags
                .properties
                .insert("customData".into(), custom.text("data").to_owned());
        }
    }
    Ok(tileset)
}

fn values(layer: &Element, grid: &Grid) -> Result<Vec<Cell>, Problem> {
    let (columns, count) = (
        grid.columns as usize,
        grid.columns as usize * grid.rows as usize,
    );
    let damaged = || {
        layer.malformed(format!(
            "its values are damaged (it should have {count} whole numbers)"
        ))
    };
    let mut cells = Vec::new();
    let mut add = |index: usize, value: Option<u32>| {
        let value = value
            .filter(|value| index < count && *value < Gid::TURNED)
            .ok_or_else(damaged)?;
        let (row, column) = ((index / columns) as i32, (index % columns) as i32);
        cells.extend((value > 0).then_some(Cell {
            row,
            column,
            gid: Gid(value),
        }));
        Ok(())
    };
    // The first builds of version 0.8 wrote both lists, with values from -1 in the newer one.
    let is_early = layer.has("intGrid") && layer.list("intGridCsv").any(|it| it.trim() == "-1");
    if layer.has("intGridCsv") && !is_early {
        if layer.list("intGridCsv").count() != count {
            return Err(damaged());
        }
        for (index, value) in layer.list("intGridCsv").enumerate() {
            add(index, value.trim().parse().ok())?;
        }
    } else {
        // Before version 0.8, only the cells that are set were listed, with values from 0.
        for cell in layer.items("intGrid") {
            let index = cell.count("coordId")?.ok_or_else(damaged)?;
            add(
                index as usize,
                cell.whole("v")?
                    .and_then(|value| (value + 1).try_into().ok()),
            )?;
        }
    }
    Ok(cells)
}

fn placed_tiles(layer: &Element, grid: &Grid) -> Result<Vec<Cell>, Problem> {
    let cell = |tile: &Element| {
        let place = (point(tile, "px")?.unwrap_or_default() / grid.size).round();
        let gid = Gid(Gid(tile.count("t")?.unwrap_or(0)).number());
        Ok(Cell {
            row: place.y as i32,
            column: place.x as i32,
            gid,
        })
    };
    (layer
        .items("gridTiles")
        .iter()
        .chain(layer.items("autoLayerTiles")))
    .map(cell)
    .collect()
}

/// Older versions keep an entity's size, pivot and tags only in its definition.
fn entity(entity: &Element, def: &Element) -> Result<Object, Problem> {
    let size = entity.pair(
        ["width", "height"],
        def.pair(["width", "height"], DVec2::ZERO)?,
    )?;
    let pivot = point(entity, "__pivot")?.unwrap_or(def.pair(["pivotX", "pivotY"], DVec2::ZERO)?);
    let at = point(entity, "px")?.ok_or_else(|| entity.wrong("px", "two numbers"))?;
    let tags = if entity.has("__tags") {
        entity.list("__tags")
    } else {
        def.list("tags")
    };
    let classes = tags
        .chain([entity.text("__identifier")])
        .map(String::from)
        .collect();
    Ok(Object {
        tags: Tags {
            classes,
            properties: fields(entity),
        },
        position: at - pivot * size,
        size,
        ..Object::default()
    })
}

fn point(owner: &Element, key: &str) -> Result<Option<DVec2>, Problem> {
    match owner.list(key).map(finite).collect::<Vec<_>>()[..] {
        [] => Ok(None),
        [Some(x), Some(y)] => Ok(Some(dvec2(x, y))),
        _ => Err(owner.wrong(key, "two numbers")),
    }
}
