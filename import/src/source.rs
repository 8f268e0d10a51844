//! Tells a file's format by its contents, and reads it into a level.

use std::path::Path;

use crate::error::{Error, Problem};
use crate::level::Level;
use crate::options::Options;
use crate::tree::{self, Element, Syntax};
use crate::{files, ldtk, map, rube, tiled};

#[derive(PartialEq)]
enum Format {
    Tiled,
    Ldtk,
    Rube,
}

pub fn read(path: &Path, options: &Options) -> Result<Level, Error> {
    let fail = |problem| Error::new(path, problem);
    let text = files::read(path).map_err(fail)?;
    let (root, syntax) = tree::parse(&text).map_err(fail)?;
    let format = format(&root, syntax).map_err(fail)?;
    if options.level.is_some() && format != Format::Ldtk {
        return Err(fail(Problem::OneLevel));
    }
    let map = match format {
        Format::Tiled => tiled::read(path, (root, syntax), text.len())?,
        Format::Ldtk => ldtk::read(path, &root, text.len(), options.level.as_deref())?,
        Format::Rube => return rube::read(&text, options).map_err(fail),
    };
    map::convert(&map, options).map_err(fail)
}

fn format(root: &Element, syntax: Syntax) -> Result<Format, Problem> {
    let has = |keys: &[&str]| keys.iter().any(|key| root.has(key));
    match (syntax, root.name.as_str()) {
        (Syntax::Xml, "map") => Ok(Format::Tiled),
        (Syntax::Xml, "tileset" | "template") => Err(Problem::NotAMap),
        (Syntax::Xml, _) => Err(Problem::OtherFormat),
        _ if has(&["tilewidth"]) && has(&["layers", "orientation"]) => Ok(Format::Tiled),
        _ if has(&["tilewidth"]) || root.text("type") == "template" => Err(Problem::NotAMap),
        _ if has(&["defs"]) && has(&["levels", "worlds"]) => Ok(Format::Ldtk),
        _ if has(&["layerInstances"]) => Err(Problem::NotAProject(root.text("identifier").into())),
        _ if has(&["metaworld"]) => Err(Problem::RubeSource),
        _ if has(&["gravity", "body"]) => Ok(Format::Rube),
        _ => Err(Problem::OtherFormat),
    }
}
