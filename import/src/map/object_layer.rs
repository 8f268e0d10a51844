//! Takes the solid objects of an object layer, each as one body.

use glam::{DAffine2, DVec2};

use super::builder::Builder;
use super::choice::Take;
use super::figures::{Figures, turn};
use super::grid::Grid;
use super::layers::Entry;
use super::model::Object;
use super::names::{Role, role};
use super::properties::{Mark, Traits, is_platform};
use super::tiles;
use crate::error::Problem;
use crate::geometry::linear;
use crate::losses::{Losses, UNKNOWN_TILES, counted};

/// Says what it took, if anything.
pub fn take(
    builder: &mut Builder,
    entry: &Entry,
    (objects, grid): (&[Object], &Grid),
    take: Take,
) -> Result<Option<String>, Problem> {
    if take == Take::Nothing {
        return Ok(None);
    }
    let marks = |object| traits(entry.traits(), object, take, &mut Losses::default()).mark;
    let is_marked = |object| marks(object).is_solid(false, is_drawn(object));
    let shows_tile = |object: &&Object| object.tile.is_some();
    // Beside tile objects that are marked, the others are decoration.
    let whole = take == Take::All
        || take == Take::Unmarked && !objects.iter().filter(shows_tile).any(is_marked);
    let before = builder.level.bodies.len();
    let mut left = Losses::default();
    // Where all is solid anyway, melonJS games give this class to the shapes that are one-way.
    let is_just_solid = |object: &Object| {
        object.tags.classes.is_empty() || role(object.tags.class()) == Role::Solid
    };
    let singles_out = entry.setting.role == Role::Solid && objects.iter().any(is_just_solid);
    for object in objects {
        let mut losses = Losses::default();
        let mut inherited = entry.traits();
        let is_platform = singles_out && is_platform(object.tags.class());
        inherited.one_way |= is_platform;
        let traits = traits(inherited, object, take, &mut losses);
        let by_layer = if object.tile.is_some() {
            whole
        } else {
            take >= Take::Figures
        };
        if !traits
            .mark
            .is_solid(by_layer, is_drawn(object) && take >= Take::DrawnTiles)
        {
            let what = match traits.mark {
                Mark::Passable | Mark::Scenery => "named as something that is not solid",
                _ => "not marked as solid",
            };
            left.dropped(
                1,
                format!(
                    "objects of the layer {:?} that are {what}",
                    entry.layer.name
                ),
            );
            continue;
        }
        losses.approximated(
            usize::from(is_platform && traits.one_way),
            "collision shapes of the class \"platform\", by one-way ones, unless they say `oneWay: false`",
        );
        let origin = entry.setting.offset + grid.objects().transform_point2(object.position);
        let place = builder.to_world * DAffine2::from_translation(origin) * turn(object);
        let mut figures = Figures::new(&traits, &mut losses);
        draw(&mut figures, object, &traits, grid, place)?;
        let class = object
            .placed()
            .map_or("", |placed| placed.tile.tags.class());
        let names = [&object.name, object.tags.class(), class, &entry.layer.name];
        let name = names.into_iter().find(|name| !name.is_empty());
        builder.add(name.unwrap_or_default(), &traits.body, figures.parts)?;
        builder.level.losses.repeat(&losses, 1);
    }
    let taken = builder.level.bodies.len() - before;
    if taken == 0 {
        return Ok(None);
    }
    builder.level.losses.repeat(&left, 1);
    Ok(Some(counted(taken, "object", "objects")))
}

fn is_drawn(object: &Object) -> bool {
    object
        .placed()
        .is_some_and(|placed| !placed.tile.shapes.is_empty())
}

fn traits(mut traits: Traits, object: &Object, take: Take, losses: &mut Losses) -> Traits {
    if let Some(placed) = object.placed() {
        traits = tiles::traits(placed, &traits, losses);
        if take < Take::MarkedTiles {
            traits.mark = Mark::None;
        }
    }
    // A figure cannot be seen in the game, so one that is called a floor is there to be stood on.
    let class = object.tags.class();
    let label = if class.is_empty() {
        &object.name
    } else {
        class
    };
    match (role(&object.name), role(label)) {
        (Role::OneWay, _) => drop(traits.classify(&object.name)),
        _ if object.tile.is_some() => {}
        (_, Role::Floor | Role::Obstacle | Role::Solid) => traits.note(Mark::Implied),
        (_, Role::Passable) => traits.note(Mark::Passable),
        _ => {}
    }
    traits.with(&object.tags, losses)
}

/// `place` takes pixels from the object's position, along its own axes, to the world.
fn draw(
    figures: &mut Figures,
    object: &Object,
    traits: &Traits,
    grid: &Grid,
    place: DAffine2,
) -> Result<(), Problem> {
    if object.tile.is_none() {
        let place = place * linear(grid.objects());
        return figures.add(traits, |figures, material| {
            figures.object(object, place, material)
        });
    }
    let Some(placed) = object.placed() else {
        figures.losses.dropped(1, UNKNOWN_TILES);
        return Ok(());
    };
    let image = tiles::image_size(placed, object.size, figures.losses);
    let size = DVec2::select(object.size.cmpeq(DVec2::ZERO), image, object.size);
    let anchor = placed.tileset.alignment.unwrap_or(grid.alignment());
    let fit = tiles::fit(placed, image, size, grid.is_hexagonal());
    let place = place * DAffine2::from_translation(-anchor * size) * fit;
    if is_drawn(object) {
        return tiles::add_shapes(figures, placed, place, traits);
    }
    figures.add(traits, |figures, material| {
        figures.rectangle(image, place, material);
        Ok(())
    })
}
