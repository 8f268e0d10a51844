//! Engines in shared libraries. A case names its engine, and each build has its own file for that name.

use std::path::Path;

use super::protocol::Request;
use crate::base::error::Error;
use crate::plan::values::{has_library_ending, is_library};
use crate::runner::library::Library;

/// The name of each library of one build, and its path.
#[derive(Clone, Default)]
pub struct Libraries(Vec<(&'static str, String)>);

impl Libraries {
    /// Those of the base build and of the new one. They differ only if `base` is itself a library.
    pub fn of_builds(base: &Path, engines: &[String]) -> Result<[Self; 2], Error> {
        let named = |path: &String| Ok((Library::load(Path::new(path))?.name, path.clone()));
        let paths = engines.iter().filter(|engine| is_library(engine));
        let new = Self(paths.map(named).collect::<Result<_, Error>>()?);
        let mut old = new.clone();
        if has_library_ending(base) {
            let (name, shown) = (Library::load(base)?.name, base.display());
            let Some((_, path)) = old.0.iter_mut().find(|(known, _)| *known == name) else {
                return Err(Error::Usage(format!(
                    "`{shown}` is a build of `{name}`; give the new build of that engine as `--engine PATH`"
                )));
            };
            *path = shown.to_string();
            if path.contains(',') {
                return Err(Error::Usage(format!(
                    "the path of a library cannot hold a comma, as `{shown}` does"
                )));
            }
        }
        Ok([old, new])
    }

    /// The request, with the path of a library in place of its engine's name.
    pub fn locate(&self, request: &Request) -> Request {
        let mut request = request.clone();
        if let Request::Load { job, .. } = &mut request {
            for (name, path) in &self.0 {
                let by_name = format!("--engine={name}");
                let named = job.flags.iter_mut().filter(|flag| **flag == by_name);
                named.for_each(|flag| *flag = format!("--engine={path}"));
            }
        }
        request
    }
}
