//! Why a file cannot be imported.

use std::io;
use std::path::{Path, PathBuf};

use physlab_scenarios::Diagnostic;

/// A problem, and the file that has it: the level, or a file that it needs.
#[derive(Debug, thiserror::Error)]
#[error("cannot import {}: {problem}", path.display())]
#[non_exhaustive]
pub struct Error {
    /// The file.
    pub path: PathBuf,
    /// What is wrong with it.
    pub problem: Problem,
}

impl Error {
    pub(crate) fn new(path: &Path, problem: Problem) -> Self {
        Self {
            path: path.to_owned(),
            problem,
        }
    }
}

/// What is wrong with a file. Each message ends with the remedy.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Problem {
    /// It cannot be opened or read.
    #[error("{0}")]
    Unreadable(io::Error),
    /// A tileset or template cannot be opened or read.
    #[error(
        "it needs the tileset or template {}: {cause}; put that file there, or embed the tileset in the map",
        path.display()
    )]
    MissingFile {
        /// Where the map says that it is.
        path: PathBuf,
        /// Why it cannot be read.
        cause: io::Error,
    },
    /// The file of an LDtk level cannot be opened or read.
    #[error("it needs the level file {}: {cause}; put that file there", path.display())]
    MissingLevel {
        /// Where the project says that it is.
        path: PathBuf,
        /// Why it cannot be read.
        cause: io::Error,
    },
    /// It is neither UTF-8, nor UTF-16 with a byte-order mark.
    #[error(
        "it is not UTF-8 text; if it is a Tiled map, an LDtk project or a R.U.B.E. scene, save it as UTF-8"
    )]
    NotText,
    /// It ends too early.
    #[error("it is empty or ends too early, as if it was cut off; save or copy it again")]
    CutOff,
    /// It breaks its format's rules, in the way that the text says.
    #[error("{0}; open it in its editor and save it again")]
    Malformed(String),
    /// It is in none of the formats.
    #[error(
        "it is neither a Tiled map nor a R.U.B.E. scene nor an LDtk project; give a .tmx, .tmj or .ldtk file, or the JSON that Tiled or R.U.B.E. exports or b2dJson writes"
    )]
    OtherFormat,
    /// It is one level's file, without the LDtk project that says what its values mean.
    #[error("it is one level of an LDtk project; give the .ldtk file, with --level {0:?}")]
    NotAProject(String),
    /// It is a tileset or a template, where a map is needed.
    #[error("it is a Tiled tileset or template; give the .tmx map, or the JSON one, that uses it")]
    NotAMap,
    /// It is the R.U.B.E. editor's own file, and not an export.
    #[error("it is the R.U.B.E. editor's own file; export the scene as JSON, and give that")]
    RubeSource,
    /// Its tile layers are stored in the way named, which cannot be read.
    #[error(
        "its tile layers are stored as {0}; in Tiled's Map Properties, set Tile Layer Format to CSV or to Base64 (zlib)"
    )]
    LayerFormat(String),
    /// It has more of something than the importer takes.
    #[error("it is over the limit of {most} {what}; split the level, or leave parts of it out")]
    OverLimit {
        /// What is counted.
        what: &'static str,
        /// The limit.
        most: usize,
    },
    /// Nothing in the map is marked as solid. These are its layers.
    #[error("nothing in it is marked as solid; name the solid layers with --layer. {}", layers(.0))]
    NothingSolid(Vec<String>),
    /// A layer was asked for that the map lacks.
    #[error("it has no layer {name:?}. {}", layers(known))]
    UnknownLayer {
        /// The name that was asked for.
        name: String,
        /// The map's layers.
        known: Vec<String>,
    },
    /// A level was asked for that the project lacks.
    #[error("it has no level {name:?}. Its levels are {}", quoted(known))]
    UnknownLevel {
        /// The name that was asked for.
        name: String,
        /// The project's levels.
        known: Vec<String>,
    },
    /// A level was asked for, of a format that has one to a file.
    #[error("it is not an LDtk project, and so has only one level; leave out --level")]
    OneLevel,
    /// What was chosen has no body in it.
    #[error("no body can be made from it; choose layers or a scene with shapes in them")]
    NoBodies,
    /// The scale is not a positive number.
    #[error("--pixels-per-metre must be a number above 0")]
    BadScale,
    /// An option for maps was given with a R.U.B.E. scene.
    #[error(
        "it is a R.U.B.E. scene, which has no layers or pixels; leave out --layer and --pixels-per-metre"
    )]
    OptionsOfAMap,
    /// The scenario would not be valid, as when a number is too large for the engine.
    #[error("it has a value that no scenario may have; correct that in the editor\n{0}")]
    Unplayable(Box<Diagnostic>),
}

fn layers(names: &[String]) -> String {
    match names {
        [] => "It has no tile or object layers".to_owned(),
        _ => format!("Its layers are {}", quoted(names)),
    }
}

/// `"one", "two"`.
pub(crate) fn quoted(names: &[impl AsRef<str>]) -> String {
    let quoted = names.iter().map(|name| format!("{:?}", name.as_ref()));
    quoted.collect::<Vec<_>>().join(", ")
}
