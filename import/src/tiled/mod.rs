//! Maps of the Tiled editor, in XML or in JSON, of any version.

mod data;
mod json;
mod project;
mod reader;

use std::path::Path;
use std::rc::Rc;

use glam::{DVec2, dvec2};

use crate::error::{Error, Problem};
use crate::limits::{self, Tally};
use crate::map::grid::{Grid, Orientation, Stagger};
use crate::map::model::{Content, Layer, Map, Palette, Tiles};
use crate::tree::{Element, Syntax};
use reader::Reader;

/// `size` is that of the map's own file.
pub fn read(path: &Path, (root, syntax): (Element, Syntax), size: usize) -> Result<Map, Error> {
    let root = if syntax == Syntax::Json {
        json::reshape(root)
    } else {
        root
    };
    let mut reader = Reader::new(path);
    let map = reader
        .bytes
        .add(size)
        .and_then(|()| map(&mut reader, &root));
    map.map_err(|problem| Error::new(reader.open.last().map_or(path, |last| last), problem))
}

fn map(reader: &mut Reader, root: &Element) -> Result<Map, Problem> {
    let grid = grid(root)?;
    let properties = reader.tags(root)?.properties;
    let palette = reader.palette(root)?;
    let layers = Layers {
        reader,
        grid,
        palette,
        cells: Tally::new(limits::CELLS),
    }
    .of(root)?;
    let note = reader.project.as_ref().map(|project| match &project.name {
        Some(name) => format!("the defaults of its classes are from {name:?}"),
        None => {
            "its classes have no defaults, since no .tiled-project is in its folder or above".into()
        }
    });
    Ok(Map {
        grid,
        height: grid.height(),
        properties,
        layers,
        notes: Vec::from_iter(note),
    })
}

fn grid(map: &Element) -> Result<Grid, Problem> {
    let side = |key| Ok(f64::from(map.count(key)?.unwrap_or(0)));
    let size = dvec2(side("tilewidth")?, side("tileheight")?);
    if size.min_element() == 0.0 {
        return Err(Problem::Malformed(
            "its tiles have no width or no height".into(),
        ));
    }
    let staggered = |side| {
        let (columns, odd) = (
            map.text("staggeraxis") == "x",
            map.text("staggerindex") != "even",
        );
        Orientation::Staggered(Stagger { columns, odd, side })
    };
    let orientation = match map.text("orientation") {
        "orthogonal" | "" => Orientation::Orthogonal,
        "oblique" => Orientation::Oblique(map.pair(["skewx", "skewy"], DVec2::ZERO)?),
        "isometric" => Orientation::Isometric,
        "staggered" => staggered(None),
        "hexagonal" => staggered(Some(side("hexsidelength")?)),
        _ => return Err(map.wrong("orientation", "one that Tiled has")),
    };
    let (columns, rows) = (side("width")? as i32, side("height")? as i32);
    Ok(Grid {
        orientation,
        size,
        columns,
        rows,
        infinite: map.flag("infinite"),
    })
}

struct Layers<'a> {
    reader: &'a mut Reader,
    grid: Grid,
    palette: Rc<Palette>,
    cells: Tally,
}

impl Layers<'_> {
    /// Of a map or a group.
    fn of(&mut self, parent: &Element) -> Result<Vec<Layer>, Problem> {
        let mut layers = Vec::new();
        for element in &parent.children {
            let content = match element.name.as_str() {
                "layer" => {
                    let cells = data::cells(element, &self.grid, &mut self.cells)?;
                    Content::Tiles(Tiles::new(self.grid, Rc::clone(&self.palette), cells))
                }
                "objectgroup" => {
                    let objects = element
                        .all("object")
                        .map(|it| self.reader.object(it, &self.palette));
                    Content::Objects(objects.collect::<Result<_, _>>()?)
                }
                "group" => Content::Group(self.of(element)?),
                _ => continue,
            };
            layers.push(Layer {
                name: element.text("name").to_owned(),
                tags: self.reader.tags(element)?,
                offset: element.pair(["offsetx", "offsety"], DVec2::ZERO)?,
                is_backdrop: element.pair(["parallaxx", "parallaxy"], DVec2::ONE)? != DVec2::ONE,
                content,
            });
        }
        Ok(layers)
    }
}
