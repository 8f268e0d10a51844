//! Judges how much of each layer is solid, and says why.

use std::collections::HashSet;

use super::grid::Orientation;
use super::layers::Entry;
use super::model::{Content, Figure, Object, Tiles};
use super::names::{Role, head};
use super::properties::Mark;

/// A layer that fills more of its map than this has no room left for a game seen from the side.
const CARPET: f64 = 0.9;

/// Each takes all that the one before it takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Take {
    Nothing,
    /// Objects that say themselves that they are solid.
    MarkedObjects,
    /// Tiles that say so.
    MarkedTiles,
    /// Tiles with shapes drawn on them.
    DrawnTiles,
    /// Objects that show no tile, and so are not there to be seen.
    Figures,
    /// All, unless its tiles are told apart by their marks.
    Unmarked,
    All,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Choice {
    pub take: Take,
    /// Follows "because".
    pub why: &'static str,
}

/// Where to look for ground. Each is tried only if those before it find none.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Search {
    Usual,
    Foreground,
    Scenery,
    OnlyLayer,
}

pub const SEARCHES: [Search; 4] = [
    Search::Usual,
    Search::Foreground,
    Search::Scenery,
    Search::OnlyLayer,
];
pub const BY_MARKS: &str = "of the shapes, classes or properties of what is in it";

fn choice(take: Take, why: &'static str) -> Choice {
    Choice { take, why }
}

/// One for each entry.
pub fn choose(entries: &[Entry], search: Search) -> Vec<Choice> {
    let survey = Survey::new(entries);
    let mut choices: Vec<_> = entries
        .iter()
        .map(|entry| survey.judge(entry, search))
        .collect();
    if search == Search::OnlyLayer {
        let candidates = |role: Role| -> Vec<usize> {
            let suits = |index: &usize| {
                let entry = &entries[*index];
                let is_open = choices[*index].take != Take::Nothing && entry.setting.role == role;
                is_open && tiles(entry).is_some_and(|tiles| !tiles.cells().is_empty())
            };
            (0..entries.len()).filter(suits).collect()
        };
        let (plain, foreground) = (candidates(Role::Plain), candidates(Role::Foreground));
        if let ([only], _) | ([], [only]) = (&plain[..], &foreground[..])
            && !tiles(&entries[*only]).is_some_and(is_carpet)
        {
            choices[*only] = choice(Take::Unmarked, "no other layer could be the ground");
        }
    }
    choices
}

/// What the other layers tell of one.
struct Survey<'a> {
    asked: bool,
    has_collision_layer: bool,
    /// What the object layers that hold figures are named for.
    outlined: HashSet<String>,
    walls: Vec<&'a Tiles>,
}

impl<'a> Survey<'a> {
    fn new(entries: &[Entry<'a>]) -> Self {
        let is_collision_layer = |entry: &Entry| {
            let said =
                entry.setting.role == Role::Solid || entry.setting.traits.mark == Mark::Solid;
            let filled =
                has_figures(entry) || tiles(entry).is_some_and(|it| !it.cells().is_empty());
            said && filled
                && entry.setting.traits.mark.is_solid(true, false)
                && !entry.setting.traits.one_way
        };
        let outlined = entries.iter().filter(|entry| has_figures(entry));
        let walls = entries
            .iter()
            .filter(|entry| head(&entry.layer.name) == "wall");
        Self {
            asked: entries.iter().any(|entry| entry.setting.asked),
            has_collision_layer: entries.iter().any(is_collision_layer),
            outlined: outlined.map(|entry| head(&entry.layer.name)).collect(),
            walls: walls.filter_map(tiles).collect(),
        }
    }

    fn judge(&self, entry: &Entry, search: Search) -> Choice {
        let setting = &entry.setting;
        let is_int_grid = tiles(entry).is_some_and(|tiles| tiles.is_int_grid);
        let whole = if tiles(entry).is_none() || is_int_grid {
            Take::All
        } else {
            Take::Unmarked
        };
        let last_resort = choice(Take::DrawnTiles, BY_MARKS);
        match (setting.traits.mark, setting.role) {
            _ if setting.asked => choice(whole, "--layer names it"),
            _ if self.asked => choice(Take::Nothing, BY_MARKS),
            (Mark::NotSolid | Mark::Passable | Mark::Scenery, _) => {
                choice(Take::Nothing, "of its properties")
            }
            (Mark::Solid | Mark::Implied, _) => choice(whole, "of its properties"),
            (_, Role::Solid | Role::OneWay) => choice(whole, "of its name or class"),
            (_, Role::NotSolid) => choice(Take::MarkedObjects, "of its name or class"),
            _ if setting.is_backdrop => {
                choice(Take::Nothing, "it has parallax, or is painted by rules")
            }
            (_, Role::Foreground) if search >= Search::Foreground => last_resort,
            (_, Role::Scenery) if search >= Search::Scenery => last_resort,
            (_, Role::Foreground | Role::Scenery) => {
                choice(Take::MarkedObjects, "it is named as scenery")
            }
            (_, Role::Passable) => choice(
                Take::MarkedTiles,
                "it is named as something that bodies enter",
            ),
            (_, Role::Obstacle | Role::Floor) => self.judge_ground(entry, whole),
            _ if is_int_grid && !self.has_collision_layer => {
                choice(whole, "it is an IntGrid layer")
            }
            _ => choice(Take::DrawnTiles, BY_MARKS),
        }
    }

    /// A layer that is named as ground may be only the picture of it.
    fn judge_ground(&self, entry: &Entry, whole: Take) -> Choice {
        let named = "it is named as ground, walls or the like";
        let Some(tiles) = tiles(entry) else {
            let take = if self.has_collision_layer {
                Take::Figures
            } else {
                Take::Unmarked
            };
            return choice(take, named);
        };
        let is_outlined =
            self.has_collision_layer || self.outlined.contains(&head(&entry.layer.name));
        if is_outlined && !tiles.is_int_grid {
            return choice(Take::DrawnTiles, "another layer has the collision shapes");
        }
        let is_walled_in = || {
            let covered =
                |cell| tiles.has_above(cell) || self.walls.iter().any(|it| it.has_above(cell));
            tiles.cells().iter().all(covered)
        };
        // An IntGrid has no need to paint a floor, and often has rock all around a cave.
        if entry.setting.role == Role::Floor
            && (is_carpet(tiles) && !tiles.is_int_grid || is_walled_in())
        {
            return choice(
                Take::DrawnTiles,
                "it looks like a floor that is seen from above",
            );
        }
        choice(whole, named)
    }
}

fn tiles<'a>(entry: &Entry<'a>) -> Option<&'a Tiles> {
    match &entry.layer.content {
        Content::Tiles(tiles) => Some(tiles),
        _ => None,
    }
}

fn has_figures(entry: &Entry) -> bool {
    let is_figure = |object: &Object| {
        object.tile.is_none() && !matches!(object.figure, Figure::Point | Figure::Text)
    };
    matches!(&entry.layer.content, Content::Objects(objects) if objects.iter().any(is_figure))
}

/// Whether it could only be a floor that is seen from above.
fn is_carpet(tiles: &Tiles) -> bool {
    let grid = tiles.grid;
    let room = f64::from(grid.columns) * f64::from(grid.rows);
    let is_full = !grid.infinite && tiles.cells().len() as f64 > CARPET * room;
    is_full || grid.orientation != Orientation::Orthogonal
}
