//! Takes the solid tiles of a tile layer.

use std::collections::BTreeMap;

use glam::{DAffine2, DVec2, dvec2};
use physlab_scenarios::engine::{BodyDef, BodyKind};

use super::builder::Builder;
use super::choice::Take;
use super::figures::Figures;
use super::layers::Entry;
use super::merge::Merger;
use super::model::{Gid, Placed, Tiles};
use super::names::{Role, head};
use super::properties::{Mark, Traits};
use super::tiles;
use crate::error::{Problem, quoted};
use crate::geometry::linear;
use crate::level::Part;
use crate::losses::{Losses, UNKNOWN_TILES, counted};

/// What a tile makes of a cell. It is worked out once for each tile and way of flipping it.
struct Stamp<'a> {
    placed: Option<Placed<'a>>,
    traits: Traits,
    /// In metres from the cell's lower left corner. Only a tile that is taken has any.
    parts: Vec<Part>,
    losses: Losses,
    uses: usize,
}

impl Stamp<'_> {
    fn is_drawn(&self) -> bool {
        self.placed
            .is_some_and(|placed| !placed.tile.shapes.is_empty())
    }

    fn class(&self) -> &str {
        self.placed.map_or("", |placed| placed.tile.tags.class())
    }
}

type Stamps<'a> = BTreeMap<Gid, Stamp<'a>>;

/// Says what it took, if anything.
pub fn take(
    builder: &mut Builder,
    entry: &Entry,
    layer: &Tiles,
    take: Take,
) -> Result<Option<String>, Problem> {
    if take < Take::MarkedTiles {
        return Ok(None);
    }
    let name = &entry.layer.name;
    let mut stamps = stamps(entry, layer);
    let whole = take == Take::All || take == Take::Unmarked && !goes_by_marks(&stamps);
    if layer.is_int_grid || entry.setting.role == Role::Solid {
        single_out_platforms(&mut stamps, entry, whole);
    }
    let mut values = Vec::new();
    let (mut taken, mut filled, mut losses) = (0, 0, Losses::default());
    for stamp in stamps.values_mut() {
        if !stamp
            .traits
            .mark
            .is_solid(whole, stamp.is_drawn() && take >= Take::DrawnTiles)
        {
            let what = match (stamp.traits.mark, stamp.class()) {
                (Mark::Passable | Mark::Scenery, class) if !class.is_empty() => {
                    format!("{class:?}, which is not solid")
                }
                _ => "not marked as solid".to_owned(),
            };
            losses.dropped(
                stamp.uses,
                format!("tiles of the layer {name:?} that are {what}"),
            );
            continue;
        }
        draw(stamp, layer, linear(builder.to_world))?;
        builder
            .tile_shapes
            .add(stamp.uses.saturating_mul(stamp.parts.len()))?;
        builder.level.losses.repeat(&stamp.losses, stamp.uses);
        if !stamp.parts.is_empty() {
            taken += stamp.uses;
            values.extend(Some(stamp.class().to_owned()).filter(|name| !name.is_empty()));
            filled += usize::from(!stamp.is_drawn());
        }
    }
    if taken == 0 {
        return Ok(None);
    }
    builder.level.losses.repeat(&losses, 1);
    let before = builder.level.bodies.len();
    place(builder, entry, layer, &stamps)?;
    let bodies = counted(builder.level.bodies.len() - before, "body", "bodies");
    let mut said = format!("{} as {bodies}", counted(taken, "tile", "tiles"));
    // A game may know by a tile's number that it is a slope.
    if filled > 1 && !layer.is_int_grid {
        said += &format!(
            "; {filled} kinds of tile have no shapes drawn on them, so each fills its cell"
        );
    }
    if layer.is_int_grid && !values.is_empty() {
        said += &format!(", with the values {}", quoted(&values));
    }
    Ok(Some(said))
}

/// Where a layer only says what is solid, a kind of its own for platforms means that they are one-way.
fn single_out_platforms(stamps: &mut Stamps, entry: &Entry, whole: bool) {
    let is_other = |stamp: &Stamp| {
        !stamp.traits.is_platform && stamp.traits.mark.is_solid(whole, stamp.is_drawn())
    };
    let has_one_way = stamps.values().any(|stamp| stamp.traits.one_way);
    if has_one_way || !stamps.values().any(is_other) {
        return;
    }
    let inherited = Traits {
        one_way: true,
        ..entry.traits()
    };
    for stamp in stamps.values_mut().filter(|stamp| stamp.traits.is_platform) {
        let traits = |placed| tiles::traits(placed, &inherited, &mut Losses::default());
        stamp.traits.one_way = stamp.placed.is_some_and(|placed| traits(placed).one_way);
        stamp.losses.approximated(
            usize::from(stamp.traits.one_way),
            "tiles of the kind \"platform\", by one-way ones; another name keeps them solid",
        );
    }
}

fn stamps<'a>(entry: &Entry, layer: &'a Tiles) -> Stamps<'a> {
    let mut stamps = Stamps::new();
    let inherited = entry.traits();
    for cell in layer.cells() {
        let stamp = stamps.entry(cell.gid).or_insert_with(|| {
            let (placed, mut losses) = (layer.palette.tile(cell.gid), Losses::default());
            let traits = match placed {
                Some(placed) => tiles::traits(placed, &inherited, &mut losses),
                None => inherited.clone(),
            };
            Stamp {
                placed,
                traits,
                parts: Vec::new(),
                losses,
                uses: 0,
            }
        });
        stamp.uses += 1;
    }
    // A floor that is nowhere open above is the inside of a room, seen from above.
    let mut floors: BTreeMap<Gid, bool> = (stamps.iter())
        .filter(|(_, stamp)| {
            stamp.traits.mark == Mark::None && !stamp.is_drawn() && head(stamp.class()) == "floor"
        })
        .map(|(gid, _)| (*gid, false))
        .collect();
    for cell in layer.cells() {
        if let Some(is_open) = floors.get_mut(&cell.gid) {
            *is_open = *is_open || !layer.has_above(cell);
        }
    }
    if !floors.values().any(|is_open| *is_open) {
        for gid in floors.into_keys() {
            stamps
                .entry(gid)
                .and_modify(|stamp| stamp.traits.mark = Mark::Passable);
        }
    }
    stamps
}

/// Whether the tiles without a mark are decoration. A few slopes or icy tiles do not make them so.
fn goes_by_marks(stamps: &Stamps) -> bool {
    let uses = |drawn| -> usize {
        let such = stamps.values().filter(|stamp| stamp.is_drawn() == drawn);
        such.map(|stamp| stamp.uses).sum()
    };
    stamps
        .values()
        .any(|stamp| stamp.traits.mark == Mark::Solid)
        || uses(true) >= uses(false)
}

fn draw(stamp: &mut Stamp, layer: &Tiles, to_world: DAffine2) -> Result<(), Problem> {
    let Some(placed) = stamp.placed else {
        stamp.losses.dropped(1, UNKNOWN_TILES);
        return Ok(());
    };
    let (grid, is_drawn) = (layer.grid, stamp.is_drawn());
    let standing = |size: DVec2| to_world * DAffine2::from_translation(dvec2(0.0, -size.y));
    let mut figures = Figures::new(&stamp.traits, &mut stamp.losses);
    if is_drawn {
        let image = tiles::image_size(placed, DVec2::ZERO, figures.losses);
        let size = if placed.tileset.fits_grid {
            grid.size
        } else {
            image
        };
        let place = standing(size) * tiles::fit(placed, image, size, grid.is_hexagonal());
        tiles::add_shapes(&mut figures, placed, place, &stamp.traits)?;
    } else {
        (figures.losses).approximated(
            usize::from(stamp.traits.is_slope),
            "slopes that have no shape, by whole cells",
        );
        figures.add(&stamp.traits, |figures, material| {
            match grid.outline() {
                Some(outline) => figures.polygon(&outline, to_world, material),
                None => figures.rectangle(grid.size, standing(grid.size), material),
            }
            Ok(())
        })?;
    }
    stamp.parts = figures.parts;
    Ok(())
}

fn place(
    builder: &mut Builder,
    entry: &Entry,
    layer: &Tiles,
    stamps: &Stamps,
) -> Result<(), Problem> {
    let name = &entry.layer.name;
    let mut merger = Merger::default();
    for cell in layer.cells() {
        let Stamp { traits, parts, .. } = &stamps[&cell.gid];
        let corner = entry.setting.offset + layer.grid.cell(cell.column, cell.row);
        let corner = builder.to_world.transform_point2(corner);
        let parts = parts.iter().map(|part| Part {
            position: corner + part.position,
            ..part.clone()
        });
        if traits.body.kind != BodyKind::Static {
            builder.add(name, &traits.body, parts.collect())?;
            continue;
        }
        for part in parts {
            if !merger.offer(&part, traits.body.collision_group) {
                builder.add(name, &traits.body, vec![part])?;
            }
        }
    }
    for (part, collision_group) in merger.finish() {
        builder.add(
            name,
            &BodyDef {
                collision_group,
                ..Traits::default().body
            },
            vec![part],
        )?;
    }
    Ok(())
}
