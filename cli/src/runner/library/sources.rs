//! An engine that is given as C sources.

use std::fmt::Display;
use std::path::Path;

use physlab_abi::compile::{Build, Compiler, Sources, cache_folder};
use physlab_reports::CBuild;

use crate::base::error::Error;
use crate::base::interrupt;
use crate::plan::values;

/// Whether a value of `--engine` names C sources.
pub fn are_named_by(engine: &str) -> bool {
    values::is_library(engine) && Sources::are_at(engine.as_ref())
}

/// The sources that a value of `--engine` names, if it does.
pub fn find(engine: &str) -> Result<Option<Sources>, Error> {
    let found = are_named_by(engine).then(|| Sources::find(engine.as_ref()));
    found.transpose().map_err(|fault| refuse(engine, fault))
}

/// The same, compiled into a shared library.
pub fn for_host(engine: &str) -> Result<Option<Build>, Error> {
    let Some(sources) = find(engine)? else {
        return Ok(None);
    };
    let nowhere = || Error::Machine("there is no folder to build in; set XDG_CACHE_HOME".into());
    let cache = cache_folder().ok_or_else(nowhere)?.join("libraries");
    let built = Compiler::shared_library(&sources, &cache);
    interrupt::check().map_err(|_| Error::Interrupted)?;
    built.map(Some).map_err(|fault| refuse(engine, fault))
}

pub fn refuse(engine: &str, fault: impl Display) -> Error {
    Error::Usage(format!("cannot use `{engine}` as an engine: {fault}"))
}

/// What a run records of a build. `rust_target` is empty for the host.
pub fn describe(engine: &str, rust_target: &str, build: &Build) -> CBuild {
    CBuild {
        engine: engine.to_owned(),
        rust_target: rust_target.to_owned(),
        compiler: build.compiler.clone(),
        flags: build.flags.clone(),
    }
}

/// The name of an engine that is not asked for its own, or cannot give it: `mine` for `./libMine.so`.
pub fn name_of_file(path: &str) -> String {
    // `./` and `../` have no name as they stand.
    let folder = Path::new(path).canonicalize().ok().filter(|it| it.is_dir());
    let stem = folder
        .as_deref()
        .unwrap_or(path.as_ref())
        .file_prefix()
        .unwrap_or_default();
    let stem = stem.to_string_lossy().to_lowercase();
    let bare = stem.strip_prefix("lib").filter(|_| !are_named_by(path));
    let name = bare.unwrap_or(&stem);
    let name = name.replace(
        |letter: char| !letter.is_ascii_alphanumeric() && letter != '_',
        "-",
    );
    match name.as_str() {
        "" | crate::plan::OWN_ENGINE => "library".to_owned(),
        _ => name,
    }
}
