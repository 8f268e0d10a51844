//! Lists a map's layers, each with what it inherits from the groups around it.

use glam::{DVec2, dvec2};
use tiled::{Layer, LayerType, Map};

use super::properties::{Traits, says_solid};
use crate::error::Problem;
use crate::losses::Losses;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Choice {
    /// The user has named it, or its name or properties say that it is solid.
    Solid,
    /// Only what is marked in it is solid.
    Marked,
    Ignored,
}

pub struct Entry<'a> {
    pub layer: Layer<'a>,
    pub choice: Choice,
    /// In pixels.
    pub offset: DVec2,
    pub traits: Traits,
    /// Its own unused properties and its groups', which count only if something is taken from it.
    pub losses: Losses,
}

#[derive(Default)]
struct Group {
    named: bool,
    scrolls: bool,
    offset: DVec2,
    traits: Traits,
    losses: Losses,
}

/// The tile and object layers, from the bottom up. `asked` may name layers and groups.
pub fn list<'a>(map: &'a Map, asked: &[String]) -> Result<Vec<Entry<'a>>, Problem> {
    let known = names(map);
    if let Some(name) = asked.iter().find(|name| !known.contains(name)) {
        let name = name.clone();
        return Err(Problem::UnknownLayer { name, known });
    }
    let mut entries = Vec::new();

    visit(
        map.layers().collect(),
        &Group::default(),
        asked,
        &mut entries,
    );
    Ok(entries)
}

/// Of every layer and group that could hold something solid.
pub fn names(map: &Map) -> Vec<String> {
    fn of(layer: Layer) -> Vec<String> {
        let inside = match layer.layer_type() {
            LayerType::Image(_) => return Vec::new(),
            LayerType::Group(group) => group.layers().flat_map(of).collect(),
            _ => Vec::new(),
        };
        [vec![layer.name.clone()], inside].concat()
    }
    map.layers().flat_map(of).collect()
}

fn visit<'a>(
    layers: Vec<Layer<'a>>,
    around: &Group,
    asked: &[String],
    entries: &mut Vec<Entry<'a>>,
) {
    for layer in layers {
        let mut losses = Losses::default();
        losses.repeat(&around.losses, 1);
        let mut inherited = around.traits.clone();
        if says_solid(&layer.name) {
            inherited.solid = Some(true);
        }
        let mut group = Group {
            named: around.named || asked.contains(&layer.name),
            scrolls: around.scrolls || layer.parallax_x != 1.0 || layer.parallax_y != 1.0,
            offset: around.offset + dvec2(layer.offset_x.into(), layer.offset_y.into()),
            traits: inherited.with(&layer.user_type, &layer.properties, &mut losses),
            losses,
        };
        let choice = match group.traits.solid {
            _ if group.named => Choice::Solid,
            _ if !asked.is_empty() => Choice::Ignored,
            Some(true) => Choice::Solid,
            // A layer with parallax is scenery, whatever its tiles are elsewhere.
            None if !group.scrolls => Choice::Marked,
            _ => Choice::Ignored,
        };
        match layer.layer_type() {
            LayerType::Group(inner) => visit(inner.layers().collect(), &group, asked, entries),
            LayerType::Image(_) => {}
            _ => {
                // From here on, `solid` is what a tile or an object says of itself.
                group.traits.solid = None;
                let Group {
                    offset,
                    traits,
                    losses,
                    ..
                } = group;
                entries.push(Entry {
                    layer,
                    choice,
                    offset,
                    traits,
                    losses,
                });
            }
        }
    }
}
