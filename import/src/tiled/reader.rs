//! Reads objects and tilesets. Each may need the other, from a file of its own.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use glam::{DVec2, dvec2};

use super::project::Project;
use super::{data, json};
use crate::error::{Error, Problem};
use crate::files;
use crate::limits::{self, Tally};
use crate::map::model::{Figure, Image, Object, Palette, Properties, Tags, Tile, Tileset};
use crate::tree::{self, Element, Syntax, finite};

const SIZE: [&str; 2] = ["width", "height"];

/// The counts run on from a map through its tilesets and templates.
pub struct Reader {
    /// The files that are being read, from the map inwards. After a problem, the last has it.
    pub open: Vec<PathBuf>,
    /// Looked for when the first class or enum is met.
    pub project: Option<Project>,
    pub bytes: Tally,
    tiles: Tally,
    tilesets: HashMap<PathBuf, Rc<Tileset>>,
    /// Each with the size of its file.
    templates: HashMap<PathBuf, (Object, usize)>,
}

impl Reader {
    pub fn new(map: &Path) -> Self {
        Self {
            open: vec![map.to_owned()],
            project: None,
            bytes: Tally::new(limits::BYTES),
            tiles: Tally::new(limits::TILES),
            tilesets: HashMap::new(),
            templates: HashMap::new(),
        }
    }

    fn path(&self, name: &str) -> PathBuf {
        self.open[self.open.len() - 1].with_file_name(name)
    }

    /// Reads a file that holds a `root`, and returns its size too.
    fn within<T>(
        &mut self,
        path: &Path,
        root: &str,
        read: impl FnOnce(&mut Self, &Element) -> Result<T, Problem>,
    ) -> Result<(T, usize), Problem> {
        limits::check(self.open.len(), &limits::OPEN_FILES)?;
        let text = match files::read(path) {
            Err(Problem::Unreadable(cause)) => {
                return Err(Problem::MissingFile {
                    path: path.to_owned(),
                    cause,
                });
            }
            text => text,
        };
        self.open.push(path.to_owned());
        let text = text?;
        self.bytes.add(text.len())?;
        let element = match tree::parse(&text)? {
            (element, Syntax::Xml) if element.name == root => element,
            (element, Syntax::Json) if element.get("type").is_none_or(|it| it == root) => {
                json::reshape(element)
            }
            _ => {
                return Err(Problem::Malformed(format!(
                    "it is used as a {root}, but is none"
                )));
            }
        };
        let value = read(self, &element)?;
        self.open.pop();
        Ok((value, text.len()))
    }

    /// Its class and its own properties, and apart from those, the defaults of its class.
    fn own_tags(&mut self, element: &Element) -> Result<(Tags, Properties), Problem> {
        let is_typed = matches!(&*element.name, "object" | "tile");
        let class = match element.text("class") {
            "" if is_typed => element.text("type"),
            class => class,
        };
        let has_type = |property: &Element| property.has("propertytype");
        let needs_project = !class.is_empty() || element.items("properties").iter().any(has_type);
        if needs_project && self.project.is_none() {
            let found = Project::find(&self.open[0], &mut self.bytes);
            self.project = Some(found.map_err(|Error { path, problem }| {
                self.open.push(path);
                problem
            })?);
        }
        let none = Project::default();
        let project = self.project.as_ref().unwrap_or(&none);
        let defaults = project.defaults(class, 0, &mut self.bytes)?;
        let mut tags = Tags::default();
        tags.classes
            .extend(Some(class.to_owned()).filter(|class| !class.is_empty()));
        for list in element.all("properties") {
            tags.properties
                .extend(project.properties(list, &defaults, 0, &mut self.bytes)?);
        }
        Ok((tags, defaults))
    }

    pub fn tags(&mut self, element: &Element) -> Result<Tags, Problem> {
        let (tags, mut properties) = self.own_tags(element)?;
        properties.extend(tags.properties);
        Ok(Tags { properties, ..tags })
    }

    /// The tilesets of a map or a template.
    pub fn palette(&mut self, parent: &Element) -> Result<Rc<Palette>, Problem> {
        limits::check(parent.all("tileset").count(), &limits::TILESETS)?;
        let mut palette = Palette::default();
        for element in parent.all("tileset") {
            let tileset = match element.text("source") {
                // With a colon, it is the one for automapping that is built into Tiled.
                source if source.is_empty() || source.starts_with(":/") => {
                    Rc::new(self.tileset(element)?)
                }
                source => self.shared_tileset(self.path(source))?,
            };
            palette
                .0
                .insert(element.count("firstgid")?.unwrap_or(1), tileset);
        }
        Ok(Rc::new(palette))
    }

    fn shared_tileset(&mut self, path: PathBuf) -> Result<Rc<Tileset>, Problem> {
        if !self.tilesets.contains_key(&path) {
            let (tileset, _) = self.within(&path, "tileset", Self::tileset)?;
            self.tilesets.insert(path.clone(), Rc::new(tileset));
        }
        Ok(Rc::clone(&self.tilesets[&path]))
    }

    fn tileset(&mut self, element: &Element) -> Result<Tileset, Problem> {
        let count = element.count("tilecount")?.filter(|count| *count > 0);
        self.tiles
            .add(element.all("tile").count().max(count.unwrap_or(0) as usize))?;
        let offset = element
            .child("tileoffset")
            .map(|it| it.pair(["x", "y"], DVec2::ZERO));
        let mut tileset = Tileset {
            tags: self.tags(element)?,
            size: element
                .pair(["tilewidth", "tileheight"], DVec2::ONE)?
                .max(DVec2::ONE),
            count,
            offset: offset.transpose()?.unwrap_or_default(),
            alignment: alignment(element.text("objectalignment")),
            fits_grid: element.text("tilerendersize") == "grid",
            keeps_aspect: element.text("fillmode") == "preserve-aspect-fit",
            ..Tileset::default()
        };
        for (index, tile) in (0..).zip(element.all("tile")) {
            let id = tile.count("id")?.unwrap_or(index);
            self.tile(tile, tileset.tiles.entry(id).or_default())?;
        }
        Ok(tileset)
    }

    /// Adds to `tile`, since older JSON speaks of a tile in two places.
    fn tile(&mut self, element: &Element, tile: &mut Tile) -> Result<(), Problem> {
        let (tags, mut properties) = self.own_tags(element)?;
        if let Some(group) = element.child("objectgroup") {
            properties.extend(self.tags(group)?.properties);
            let offset = group.pair(["offsetx", "offsety"], DVec2::ZERO)?;
            for shape in group.all("object") {
                let shape = self.object(shape, &Rc::default())?;
                tile.shapes.push(Object {
                    position: shape.position + offset,
                    ..shape
                });
            }
        }
        properties.append(&mut tile.tags.properties);
        properties.extend(tags.properties);
        tile.tags.properties = properties;
        tile.tags.classes.extend(tags.classes);
        if let Some(image) = element.child("image") {
            let size = element.pair(SIZE, image.pair(SIZE, DVec2::ZERO)?)?;
            tile.image = if size.min_element() > 0.0 {
                Image::Sized(size)
            } else {
                Image::Unsized
            };
        }
        Ok(())
    }

    pub fn object(&mut self, element: &Element, palette: &Rc<Palette>) -> Result<Object, Problem> {
        let (mut object, defaults) = self.bare_object(element, palette)?;
        // What its tile says counts for more than a default.
        let of_tile = object.placed().map(|placed| &placed.tile.tags.properties);
        let is_open =
            |(name, _): &(String, String)| of_tile.is_none_or(|it| !it.contains_key(name));
        let mut properties: Properties = defaults.into_iter().filter(is_open).collect();
        properties.append(&mut object.tags.properties);
        object.tags.properties = properties;
        Ok(object)
    }

    /// An object over its template, and apart from it, the defaults of the class that it ends with.
    fn bare_object(
        &mut self,
        element: &Element,
        palette: &Rc<Palette>,
    ) -> Result<(Object, Properties), Problem> {
        let mut object = match element.text("template") {
            "" => Object::default(),
            name => self.template(self.path(name))?,
        };
        let (tags, mut defaults) = self.own_tags(element)?;
        object.tags.properties.extend(tags.properties);
        if !tags.classes.is_empty() {
            object.tags.classes = tags.classes;
        } else if let Some(project) = &self.project {
            defaults = project.defaults(object.tags.class(), 0, &mut self.bytes)?;
        }
        if !element.text("name").is_empty() {
            object.name = element.text("name").to_owned();
        }
        object.position = element.pair(["x", "y"], DVec2::ZERO)?;
        object.size = element.pair(SIZE, object.size)?;
        object.rotation = element.number("rotation")?.unwrap_or(object.rotation);
        if let Some(text) = element.get("gid") {
            let gid = data::gid(text).ok_or_else(|| element.wrong("gid", "a tile's number"))?;
            object.tile = (gid.number() != 0)
                .then(|| (Rc::clone(palette), gid))
                .or(object.tile);
        }
        for child in &element.children {
            object.figure = match child.name.as_str() {
                "ellipse" => Figure::Ellipse,
                "capsule" => Figure::Capsule,
                "polygon" => Figure::Polygon(points(child)?),
                "polyline" => Figure::Polyline(points(child)?),
                "point" => Figure::Point,
                "text" => Figure::Text,
                _ => continue,
            };
        }
        Ok((object, defaults))
    }

    /// An object gets its own copy.
    fn template(&mut self, path: PathBuf) -> Result<Object, Problem> {
        if let Some((object, size)) = self.templates.get(&path) {
            self.bytes.add(*size)?;
            return Ok(object.clone());
        }
        let (object, size) = self.within(&path, "template", |reader, template| {
            let palette = reader.palette(template)?;
            let object = template
                .child("object")
                .ok_or_else(|| template.malformed("it has no object".into()))?;
            Ok(reader.bare_object(object, &palette)?.0)
        })?;
        self.templates.insert(path, (object.clone(), size));
        Ok(object)
    }
}

fn points(figure: &Element) -> Result<Vec<DVec2>, Problem> {
    let point = |text: &str| {
        let (x, y) = text.split_once(',')?;
        Some(dvec2(finite(x)?, finite(y)?))
    };
    let points: Option<_> = figure
        .text("points")
        .split_whitespace()
        .map(point)
        .collect();
    points.ok_or_else(|| figure.wrong("points", "pairs of numbers"))
}

fn alignment(name: &str) -> Option<DVec2> {
    let (x, y) = match name {
        "topleft" => (0.0, 0.0),
        "top" => (0.5, 0.0),
        "topright" => (1.0, 0.0),
        "left" => (0.0, 0.5),
        "center" => (0.5, 0.5),
        "right" => (1.0, 0.5),
        "bottomleft" => (0.0, 1.0),
        "bottom" => (0.5, 1.0),
        "bottomright" => (1.0, 1.0),
        _ => return None,
    };
    Some(dvec2(x, y))
}
