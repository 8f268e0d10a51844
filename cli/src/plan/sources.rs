//! Turns the `SCENARIO` arguments into parsed files.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use physlab_scenarios::builtin::{self, Builtin};
use physlab_scenarios::{LayoutFile, Overrides, ScenarioFile};

use crate::base::error::{Error, suggestion};
use crate::base::terminal;

const DEFAULTS: [&str; 3] = ["free-fall", "pyramid", "churn"];

enum Source {
    Builtin(&'static Builtin),
    File(PathBuf),
}

/// Reads files, folders and built-ins, each once. With no arguments it gives the default three.
pub fn load(arguments: &[PathBuf]) -> Result<Vec<Arc<ScenarioFile>>, Error> {
    let mut sources = Vec::new();
    if arguments.is_empty() {
        sources.extend(
            DEFAULTS
                .into_iter()
                .filter_map(builtin::find)
                .map(Source::Builtin),
        );
    }
    for argument in arguments {
        sources.extend(expand(argument)?);
    }
    let mut seen = HashSet::new();
    sources.retain(|source| {
        seen.insert(match source {
            Source::Builtin(builtin) => (builtin.name, PathBuf::new()),
            Source::File(path) => ("", path.canonicalize().unwrap_or_else(|_| path.clone())),
        })
    });
    let mut opened: Vec<_> = sources
        .iter()
        .map(|source| match source {
            Source::Builtin(builtin) => Ok(builtin.file()),
            Source::File(path) => ScenarioFile::open(path),
        })
        .collect();
    // A file that another one includes need not be a scenario by itself.
    let included = opened
        .iter()
        .flatten()
        .flat_map(ScenarioFile::included_paths);
    let included: HashSet<_> = included
        .filter_map(|path| path.canonicalize().ok())
        .collect();
    let mut is_included = sources.iter().map(|source| {
        matches!(source, Source::File(path) if path.canonicalize().is_ok_and(|path| included.contains(&path)))
    });
    let is_whole = |file: &ScenarioFile| file.resolve(&Overrides::default()).is_ok();
    opened.retain(|file| is_included.next() == Some(false) || file.as_ref().is_ok_and(is_whole));
    if opened.iter().any(Result::is_err) {
        // The files that parse are validated too, so that one command shows a mistake from each.
        let mistakes = opened
            .into_iter()
            .map(|file| file?.resolve(&Overrides::default()));
        return Err(Error::Scenario(mistakes.filter_map(Result::err).collect()));
    }
    let files: Vec<_> = opened.into_iter().flatten().map(Arc::new).collect();
    refuse_shared_names(&files)?;
    Ok(files)
}

/// The built-in scenario of this name, whatever its case.
pub fn builtin(name: &str) -> Result<&'static Builtin, Error> {
    builtin::find(&name.to_lowercase()).ok_or_else(|| {
        if let Some(group) = builtin::find_group(&name.to_lowercase()) {
            let members: Vec<_> = group.builtins.iter().map(|builtin| builtin.name).collect();
            return Error::Usage(format!(
                "`{name}` is a group: name one of {}",
                members.join(", ")
            ));
        }
        let hint = suggestion(name, builtin::ALL.iter().map(|builtin| builtin.name));
        Error::Usage(format!(
            "there is no built-in scenario `{name}` (see `physlab list`){hint}"
        ))
    })
}

/// A path wins over a built-in of the same name, unless it is a folder without scenarios.
fn expand(argument: &Path) -> Result<Vec<Source>, Error> {
    let name = argument.to_string_lossy();
    let mut paths = Vec::new();
    if argument.is_dir() {
        collect(argument, &mut paths)?;
    } else if argument.is_file() && LayoutFile::is_at(argument) {
        return Err(Error::Usage(format!(
            "`{name}` is a layout, not a scenario: give it to --layout"
        )));
    } else if argument.try_exists().unwrap_or(true) {
        paths.push(argument.to_owned());
    }
    if !paths.is_empty() {
        return Ok(paths.into_iter().map(Source::File).collect());
    }
    let with_extension = format!("{name}.ron");
    let group = builtin::find_group(&name.to_lowercase()).map(|group| group.builtins);
    if let Some(builtins) = group.or(builtin(&name).ok().map(std::slice::from_ref)) {
        if Path::new(&with_extension).is_file() {
            let kind = if group.is_some() { "group" } else { "scenario" };
            terminal::warn(format!(
                "`{name}` is the built-in {kind}; for the file here, write `{with_extension}`"
            ));
        }
        return Ok(builtins.iter().map(Source::Builtin).collect());
    }
    if argument.is_dir() {
        return Err(Error::Usage(format!(
            "the folder `{name}` has no .ron file that is a scenario"
        )));
    }
    let neighbours = neighbours(argument);
    let builtins = builtin::ALL.iter().map(|builtin| builtin.name);
    let builtins = builtins.chain(builtin::GROUPS.iter().map(|group| group.name));
    let meant = if neighbours.contains(&with_extension) {
        &with_extension
    } else {
        &*name
    };
    let hint = suggestion(meant, builtins.chain(neighbours.iter().map(String::as_str)));
    Err(Error::Usage(format!(
        "there is no file, folder or built-in scenario `{name}` (see `physlab list`){hint}"
    )))
}

/// Adds the `.ron` files in and below `folder`, in order of their paths.
///
/// Hidden entries, layouts, links to folders, build caches and saved runs are passed over.
fn collect(folder: &Path, paths: &mut Vec<PathBuf>) -> Result<(), Error> {
    if folder.join("run.json").exists() && folder.join("scenarios").is_dir() {
        return Ok(());
    }
    for path in entries(folder).map_err(|cause| {
        Error::Usage(format!(
            "cannot read the folder `{}`: {cause}",
            folder.display()
        ))
    })? {
        if !path.is_dir() {
            paths.extend((is_ron(&path) && !LayoutFile::is_at(&path)).then_some(path));
        } else if !path.is_symlink() && !path.join("CACHEDIR.TAG").exists() {
            collect(&path, paths)?;
        }
    }
    Ok(())
}

fn entries(folder: &Path) -> std::io::Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        if !entry.file_name().as_encoded_bytes().starts_with(b".") {
            paths.push(entry.path());
        }
    }
    paths.sort();
    Ok(paths)
}

pub fn is_ron(path: &Path) -> bool {
    path.extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case("ron"))
}

/// The scenario files beside a path that does not exist, spelt as the user would.
fn neighbours(missing: &Path) -> Vec<String> {
    let folder = missing.parent().unwrap_or(Path::new(""));
    let found = entries(&Path::new(".").join(folder)).unwrap_or_default();
    let names = found
        .iter()
        .filter(|path| is_ron(path))
        .filter_map(|path| path.file_name());
    names
        .map(|name| folder.join(name).to_string_lossy().into_owned())
        .collect()
}

fn refuse_shared_names(files: &[Arc<ScenarioFile>]) -> Result<(), Error> {
    let mut labels = HashMap::new();
    for file in files {
        if let Some(first) = labels.insert(file.name(), file.label()) {
            return Err(Error::Usage(format!(
                "two scenarios have the same name, `{}`: {first} and {}; give one of them another `name`",
                file.name(),
                file.label()
            )));
        }
    }
    Ok(())
}
