//! Turns a Tiled map, an LDtk level or a R.U.B.E. scene into a physlab scenario.
//!
//! ```no_run
//! use physlab_import::{Options, import};
//!
//! let imported = import("cave.tmx".as_ref(), &Options::default())?;
//! for loss in &imported.losses {
//!     eprintln!("{loss}");
//! }
//! std::fs::write("cave.ron", imported.scenario)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod boxes;
mod error;
mod files;
mod geometry;
mod ldtk;
mod level;
mod limits;
mod losses;
mod map;
mod options;
mod rube;
mod shapes;
mod source;
mod tiled;
mod tree;
mod write;

use std::path::Path;

use physlab_scenarios::{Overrides, ScenarioFile};

pub use error::{Error, Problem};
pub use losses::Loss;
pub use options::Options;
pub use write::{is_from, is_unedited, with_source};

/// A scenario, and an account of how it was made.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Imported {
    /// The text of the scenario file, which is known to be valid.
    pub scenario: String,
    /// What was taken from the file, and what was added, as sentences for the user.
    pub summary: Vec<String>,
    /// What was dropped or approximated.
    pub losses: Vec<Loss>,
}

/// Reads the file, with the tilesets, templates and levels that it names. Its contents tell its format.
pub fn import(path: &Path, options: &Options) -> Result<Imported, Error> {
    let fail = |problem| Error::new(path, problem);
    let mut level = source::read(path, options)?;
    let boxes = boxes::plan(&level);
    if let Some(boxes) = &boxes {
        level.summary.push(format!(
            "nothing in it moves, so {} crates are dropped into it; the parameter `count` sets how many",
            boxes.count
        ));
    }
    let source = path.file_name().unwrap_or_default().to_string_lossy();
    let scenario = write::scenario(&source, &level, boxes.as_ref());
    limits::check(scenario.len(), &limits::SCENARIO_BYTES).map_err(fail)?;
    ScenarioFile::parse("the imported scenario", scenario.as_bytes())
        .and_then(|file| file.resolve(&Overrides::default()))
        .map_err(|mistake| fail(Problem::Unplayable(Box::new(mistake))))?;
    Ok(Imported {
        scenario,
        summary: level.summary,
        losses: level.losses.list(),
    })
}
