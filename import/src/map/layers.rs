//! Lists a map's layers, each with what it inherits from the groups around it.

use glam::DVec2;

use super::model::{Content, Layer};
use super::names::{Role, role};
use super::properties::{Mark, Traits};
use crate::error::Problem;
use crate::losses::Losses;

/// A layer of tiles or of objects.
pub struct Entry<'a> {
    pub layer: &'a Layer,
    pub setting: Setting,
    /// Its own unused properties and its groups', which count only if something is taken from it.
    pub losses: Losses,
}

/// What a group hands down.
#[derive(Clone, Default)]
pub struct Setting {
    /// Whether the user has named it.
    pub asked: bool,
    pub is_backdrop: bool,
    /// What its name or its class says.
    pub role: Role,
    /// In pixels.
    pub offset: DVec2,
    pub traits: Traits,
}

impl Entry<'_> {
    /// What its tiles and objects start from. Their marks are their own.
    pub fn traits(&self) -> Traits {
        Traits {
            mark: Mark::None,
            ..self.setting.traits.clone()
        }
    }
}

/// From the bottom up. `asked` may name layers and groups.
pub fn list<'a>(
    layers: &'a [Layer],
    traits: Traits,
    asked: &[String],
) -> Result<Vec<Entry<'a>>, Problem> {
    let known = names(layers);
    if let Some(name) = asked.iter().find(|name| !known.contains(name)) {
        let name = name.clone();
        return Err(Problem::UnknownLayer { name, known });
    }
    let mut entries = Vec::new();
    let setting = Setting {
        traits,
        ..Setting::default()
    };
    visit(layers, (&setting, &Losses::default()), asked, &mut entries);
    Ok(entries)
}

/// Of every layer and group.
pub fn names(layers: &[Layer]) -> Vec<String> {
    let of = |layer: &Layer| {
        let inside = match &layer.content {
            Content::Group(inside) => names(inside),
            _ => Vec::new(),
        };
        [layer.name.clone()].into_iter().chain(inside)
    };
    layers.iter().flat_map(of).collect()
}

fn visit<'a>(
    layers: &'a [Layer],
    (around, inherited): (&Setting, &Losses),
    asked: &[String],
    entries: &mut Vec<Entry<'a>>,
) {
    for layer in layers {
        let mut losses = Losses::default();
        losses.repeat(inherited, 1);
        let role = match (role(&layer.name), role(layer.tags.class())) {
            (_, class @ (Role::Solid | Role::OneWay | Role::NotSolid)) | (Role::Plain, class) => {
                class
            }
            (name, _) => name,
        };
        let role = match (around.role, role) {
            (group, Role::Plain)
            | (
                group @ (Role::Scenery | Role::Solid | Role::OneWay | Role::NotSolid),
                Role::Obstacle | Role::Floor,
            ) => group,
            (_, own) => own,
        };
        let mut traits = around.traits.clone();
        traits.one_way |= role == Role::OneWay;
        let setting = Setting {
            asked: around.asked || asked.contains(&layer.name),
            is_backdrop: around.is_backdrop || layer.is_backdrop,
            role,
            offset: around.offset + layer.offset,
            traits: traits.with_properties(&layer.tags.properties, &mut losses),
        };
        match &layer.content {
            Content::Group(inside) => visit(inside, (&setting, &losses), asked, entries),
            _ => entries.push(Entry {
                layer,
                setting,
                losses,
            }),
        }
    }
}
