//! Projects of the LDtk editor, of which one level is read.

mod layers;

use std::path::Path;

use glam::DVec2;

use crate::error::{Error, Problem, quoted};
use crate::map::model::Map;
use crate::tree::{self, Element};
use crate::{files, limits};

/// How many of the other levels are named to a user who has not chosen one.
const NAMED_LEVELS: usize = 12;

/// `size` is that of the project's own file.
pub fn read(
    path: &Path,
    project: &Element,
    size: usize,
    asked: Option<&str>,
) -> Result<Map, Error> {
    let fail = |problem| Error::new(path, problem);
    let (level, note) = choose(project, asked).map_err(fail)?;
    let file = level.text("externalRelPath");
    if file.is_empty() || level.child("layerInstances").is_some() {
        return map(project, level, note).map_err(fail);
    }
    let path = path.with_file_name(file);
    let text = match files::read(&path) {
        Err(Problem::Unreadable(cause)) => return Err(fail(Problem::MissingLevel { path, cause })),
        text => text,
    };
    let read = |text: String| {
        limits::check(size + text.len(), &limits::BYTES)?;
        map(project, &tree::parse(&text)?.0, note)
    };
    text.and_then(read)
        .map_err(|problem| Error::new(&path, problem))
}

/// The level, and a sentence on which it is.
fn choose<'a>(project: &'a Element, asked: Option<&str>) -> Result<(&'a Element, String), Problem> {
    let mut levels = Vec::new();
    let worlds = project.items("worlds");
    for world in [project].into_iter().chain(worlds) {
        for level in world.items("levels") {
            let name = level.text("identifier");
            let full = format!("{}/{name}", world.text("identifier"));
            let is_asked = asked.is_none_or(|asked| asked == name || asked == full);
            levels.push((
                level,
                if worlds.len() > 1 {
                    full
                } else {
                    name.to_owned()
                },
                is_asked,
            ));
        }
    }
    let known: Vec<String> = levels.iter().map(|(_, name, _)| name.clone()).collect();
    let Some((level, name, _)) = levels.into_iter().find(|(.., is_asked)| *is_asked) else {
        return Err(match asked {
            Some(name) if !known.is_empty() => Problem::UnknownLevel {
                name: name.into(),
                known,
            },
            _ => Problem::Malformed("it has no level".into()),
        });
    };
    let mut note = format!("this is the level {name:?}");
    if asked.is_none() && known.len() > 1 {
        let others = quoted(&known[1..known.len().min(1 + NAMED_LEVELS)]);
        let more = if known.len() > 1 + NAMED_LEVELS {
            ", …"
        } else {
            ""
        };
        note += &format!(
            ", the first of {}; --level NAME chooses another: {others}{more}",
            known.len()
        );
    }
    Ok((level, note))
}

fn map(project: &Element, level: &Element, note: String) -> Result<Map, Problem> {
    let instances = level.items("layerInstances");
    let first = (instances
        .iter()
        .find(|layer| layer.text("__type") == "IntGrid"))
    .or(instances.first());
    let Some(first) = first else {
        return Err(Problem::NothingSolid(Vec::new()));
    };
    Ok(Map {
        grid: layers::grid(first)?,
        height: level.pair(["pxWid", "pxHei"], DVec2::ZERO)?.y,
        properties: layers::fields(level),
        layers: layers::read(project, instances)?,
        notes: vec![note],
    })
}
