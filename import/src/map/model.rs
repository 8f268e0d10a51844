//! A map as it is drawn, in pixels with y downwards: what Tiled's and LDtk's files are read into.

use std::collections::BTreeMap;
use std::rc::Rc;

use glam::DVec2;

use super::grid::Grid;

pub struct Map {
    pub grid: Grid,
    /// Of the picture, whose lower left corner becomes the origin of the world.
    pub height: f64,
    pub properties: Properties,
    /// From the bottom up.
    pub layers: Vec<Layer>,
    /// Sentences for the user on how it was read.
    pub notes: Vec<String>,
}

/// By name. Every value is text, as in Tiled's older files, and a class is its members.
pub type Properties = BTreeMap<String, String>;

/// What the author says of a thing.
#[derive(Clone, Default)]
pub struct Tags {
    /// Its class comes last, after any wider ones that it belongs to.
    pub classes: Vec<String>,
    pub properties: Properties,
}

impl Tags {
    pub fn class(&self) -> &str {
        self.classes.last().map_or("", String::as_str)
    }
}

pub struct Layer {
    pub name: String,
    pub tags: Tags,
    pub offset: DVec2,
    /// Whether it scrolls at its own pace, or is painted by rules from another layer.
    pub is_backdrop: bool,
    pub content: Content,
}

pub enum Content {
    Tiles(Tiles),
    Objects(Vec<Object>),
    Group(Vec<Layer>),
}

pub struct Tiles {
    pub grid: Grid,
    pub palette: Rc<Palette>,
    /// Whether its cells are values for the game to read, and not pictures.
    pub is_int_grid: bool,
    /// Those that are not empty, in order.
    cells: Vec<Cell>,
}

impl Tiles {
    pub fn new(grid: Grid, palette: Rc<Palette>, mut cells: Vec<Cell>) -> Self {
        cells.sort_unstable();
        Self {
            grid,
            palette,
            is_int_grid: false,
            cells,
        }
    }

    pub fn cells(&self) -> &[Cell] {
        &self.cells
    }

    pub fn has_above(&self, cell: &Cell) -> bool {
        let place = |cell: &Cell| (cell.row, cell.column);
        let above = (cell.row.saturating_sub(1), cell.column);
        self.cells.binary_search_by_key(&above, place).is_ok()
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cell {
    pub row: i32,
    pub column: i32,
    pub gid: Gid,
}

/// A tile's number among all the tilesets, under four bits that say how it is flipped.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Gid(pub u32);

impl Gid {
    pub const HORIZONTAL: u32 = 1 << 31;
    pub const VERTICAL: u32 = 1 << 30;
    /// Exchanges x and y, before the other two. A hexagon is turned by 60° instead, after them.
    pub const DIAGONAL: u32 = 1 << 29;
    /// Turns a hexagon by 120°.
    pub const TURNED: u32 = 1 << 28;

    pub fn number(self) -> u32 {
        self.0 & (Self::TURNED - 1)
    }

    pub fn has(self, flag: u32) -> bool {
        self.0 & flag != 0
    }
}

/// Tilesets, by the number of their first tile.
#[derive(Default)]
pub struct Palette(pub BTreeMap<u32, Rc<Tileset>>);

impl Palette {
    pub fn tile(&self, gid: Gid) -> Option<Placed<'_>> {
        let (first, tileset) = self.0.range(..=gid.number()).next_back()?;
        let id = gid.number() - first;
        let is_plain = tileset.count.is_none_or(|count| id < count);
        let tile = (tileset.tiles.get(&id)).or(is_plain.then_some(&tileset.plain))?;
        Some(Placed { tileset, tile, gid })
    }
}

/// A tile where it is used.
#[derive(Clone, Copy)]
pub struct Placed<'a> {
    pub tileset: &'a Tileset,
    pub tile: &'a Tile,
    pub gid: Gid,
}

#[derive(Default)]
pub struct Tileset {
    pub tags: Tags,
    /// Of a tile.
    pub size: DVec2,
    pub count: Option<u32>,
    /// Those of which something is said.
    pub tiles: BTreeMap<u32, Tile>,
    /// Any other.
    pub plain: Tile,
    /// By which its images are shifted.
    pub offset: DVec2,
    /// The point of a tile object's image that its position gives, as shares from the top left.
    pub alignment: Option<DVec2>,
    /// Whether a tile layer scales its tiles to the cells.
    pub fits_grid: bool,
    pub keeps_aspect: bool,
}

#[derive(Default)]
pub struct Tile {
    pub tags: Tags,
    pub image: Image,
    pub shapes: Vec<Object>,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Image {
    #[default]
    OfTileset,
    Sized(DVec2),
    /// A file of its own, whose size the map does not give.
    Unsized,
}

#[derive(Clone, Default)]
pub struct Object {
    pub name: String,
    pub tags: Tags,
    pub position: DVec2,
    pub size: DVec2,
    /// In degrees, clockwise about its position.
    pub rotation: f64,
    pub figure: Figure,
    /// The tile that it shows, in place of its figure.
    pub tile: Option<(Rc<Palette>, Gid)>,
}

impl Object {
    pub fn placed(&self) -> Option<Placed<'_>> {
        let (palette, gid) = self.tile.as_ref()?;
        palette.tile(*gid)
    }
}

#[derive(Clone, Default)]
pub enum Figure {
    #[default]
    Rectangle,
    Ellipse,
    Capsule,
    Polygon(Vec<DVec2>),
    Polyline(Vec<DVec2>),
    Point,
    Text,
}
