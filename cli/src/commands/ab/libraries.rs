//! Engines in shared libraries. A case names its engine, and each build has its own file for that name.

use std::path::Path;

use crate::base::error::Error;
use crate::plan::values::{has_library_ending, is_library};
use crate::runner::{Guest, SweepArgs};

/// The name of each library of one build, and its path.
pub type Libraries = Vec<(String, String)>;

/// Those of the base build and of the new one. They differ only if `base` is itself a library.
pub fn of_builds(base: &Path, sweep: &SweepArgs) -> Result<[Libraries; 2], Error> {
    let (mut guests, mut new) = (Vec::new(), Libraries::new());
    for path in sweep.axes.engine.iter().filter(|engine| is_library(engine)) {
        let guest = Guest::open(path, sweep.timeout)?;
        new.push((guest.name().to_owned(), path.clone()));
        guests.push(guest);
    }
    let mut old = new.clone();
    if has_library_ending(base) {
        let path = base.display().to_string();
        if path.contains(',') {
            return Err(Error::Usage(format!(
                "the path of a library cannot hold a comma, as `{path}` does"
            )));
        }
        let base = Guest::open(&path, sweep.timeout)?;
        // One that does not survive loading has no name to go by, and fails its cases whatever it is.
        let place = (guests.iter().position(|it| it.name() == base.name())).or_else(|| {
            guests
                .iter()
                .position(|it| !it.is_named() || !base.is_named())
        });
        let Some(place) = place else {
            return Err(Error::Usage(format!(
                "`{path}` is a build of `{}`; give the new build of that engine as `--engine PATH`",
                base.name()
            )));
        };
        old[place].1 = path;
    }
    Ok([old, new])
}
