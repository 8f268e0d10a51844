//! In each crate, the folders of `src/` use each other one way.

use std::collections::{BTreeSet, HashMap};
use std::fs;
use std::path::Path;

struct Crate {
    folder: &'static str,
    /// Each may use only those before it.
    layers: &'static str,
    /// A file, and the later layer that it uses all the same.
    exceptions: &'static [(&'static str, &'static str)],
}

const CRATES: [Crate; 5] = [
    Crate {
        folder: "engine",
        layers: "base geometry bodies settings collision contacts joints broadphase solver world",
        exceptions: &[
            // `Limits::joints` carries the call that makes their room, so that a program without
            // joints links none of their code.
            ("settings.rs", "world"),
            // A layout holds the solver's kernels, since they are compiled once for each layout.
            ("bodies/layout/mod.rs", "solver"),
            ("bodies/layout/table.rs", "solver"),
            ("bodies/layout/declared/mod.rs", "solver"),
        ],
    },
    Crate {
        folder: "scenarios",
        layers: "random limits adapter program play observe read builtin known_answers",
        exceptions: &[],
    },
    Crate {
        folder: "reports",
        layers: "error stats replay table run words compare history export plots study findings \
                 document render folder",
        exceptions: &[],
    },
    Crate {
        folder: "import",
        layers: "error limits files geometry losses shapes level crates write options rube tmx",
        exceptions: &[],
    },
    Crate {
        folder: "cli",
        layers: "base machine plan runner sweep output commands lab",
        exceptions: &[],
    },
];

/// The source without its comment lines and its unit tests.
fn code(source: &str) -> String {
    let lines = source.lines().take_while(|line| *line != "mod tests {");
    let lines = lines.filter(|line| !line.trim_start().starts_with("//"));
    lines.collect::<Vec<_>>().join("\n")
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && !"_*".contains(c))
}

/// The first name of the path that `text` starts with, or of each path in its `{…}`.
fn first_names(text: &str) -> Vec<&str> {
    let mut starts = vec![usize::from(text.starts_with('{'))];
    let mut depth = 0;
    for (place, character) in text.char_indices() {
        match character {
            '{' => depth += 1,
            '}' => depth -= 1,
            ',' if depth == 1 => starts.push(place + 1),
            _ => {}
        }
        if depth <= 0 {
            break;
        }
    }
    let names = starts
        .iter()
        .flat_map(|at| words(text[*at..].trim_start()).next());
    names.filter(|name| !name.is_empty()).collect()
}

/// What a module this deep names at the root of its crate.
fn reached(code: &str, depth: usize) -> Vec<&str> {
    let paths = (code.split("crate::").skip(1)).collect::<Vec<_>>();
    let root = "super::".repeat(depth);
    let paths = paths.into_iter().chain(code.split(&root).skip(1));
    paths.flat_map(first_names).collect()
}

/// The layer of each name that `lib.rs` exports. A glob's names are under `*`.
fn exports(lib: &str) -> HashMap<&str, &str> {
    let mut homes = HashMap::new();
    for item in lib.split(" use ").skip(1) {
        let mut names = words(item.split(';').next().unwrap()).filter(|name| !name.is_empty());
        let home = names.next().unwrap();
        homes.extend(names.map(|name| (name, home)));
    }
    homes
}

/// Each source file below `folder`, as a path from `src`.
fn files(src: &Path, folder: &str) -> Vec<String> {
    let mut found = Vec::new();
    for entry in fs::read_dir(src.join(folder)).unwrap() {
        let path = format!("{folder}{}", entry.unwrap().file_name().display());
        if src.join(&path).is_dir() {
            found.extend(files(src, &format!("{path}/")));
        } else if path.ends_with(".rs") && !["lib.rs", "main.rs"].contains(&&*path) {
            found.push(path);
        }
    }
    found
}

/// Each file that uses a later layer, with that layer.
fn upward_uses(src: &Path, layers: &[&str]) -> BTreeSet<(String, String)> {
    let read = |file: &str| code(&fs::read_to_string(src.join(file)).unwrap());
    let place = |name: &str| layers.iter().position(|layer| *layer == name);
    let lib = read("lib.rs").replace('\n', " ");
    let homes = exports(&lib);
    let mut uses = BTreeSet::new();
    for file in files(src, "")
        .into_iter()
        .filter(|file| !file.ends_with("tests.rs"))
    {
        let own = place(words(&file).next().unwrap());
        assert!(own.is_some(), "{file} in {src:?} is in no layer");
        let depth = file.split('/').filter(|part| *part != "mod.rs").count();
        for name in reached(&read(&file), depth) {
            let home = || place(homes.get(name).or(homes.get("*"))?);
            let later = place(name).or_else(home).filter(|used| Some(*used) > own);
            uses.extend(later.map(|used| (file.clone(), layers[used].to_owned())));
        }
    }
    uses
}

#[test]
fn each_folder_uses_only_those_before_it() {
    let mut faults = Vec::new();
    for Crate {
        folder,
        layers,
        exceptions,
    } in CRATES
    {
        let src = format!("{}/../{folder}/src", env!("CARGO_MANIFEST_DIR"));
        let mut uses = upward_uses(src.as_ref(), &layers.split(' ').collect::<Vec<_>>());
        for (file, layer) in exceptions {
            if !uses.remove(&(file.to_string(), layer.to_string())) {
                faults.push(format!("{folder}: {file} needs no exception"));
            }
        }
        faults.extend(
            uses.iter()
                .map(|(file, layer)| format!("{folder}: {file} uses {layer}")),
        );
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn paths_to_the_root_are_seen_however_they_are_written() {
    let source =
        "use crate::a::X; use super::super::b; use super::near; use crate::{c::{Y, Z}, D};";
    assert_eq!(reached(source, 2), ["a", "c", "D", "b"]);
    assert_eq!(exports(" pub use a::{X, b::Y};")["Y"], "a");
}
