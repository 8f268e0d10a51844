//! The folders of `src/` use each other one way.

use std::fs;
use std::path::Path;

/// Each may use only those before it. There is no exception: where a lower folder needs something
/// of a higher one, it states a trait, as `plan::Backends` does.
const LAYERS: [&str; 8] = [
    "base", "machine", "plan", "runner", "sweep", "output", "commands", "lab",
];

/// The first name of each path that reaches the crate's root from a module this deep.
fn reached(source: &str, depth: usize) -> Vec<String> {
    // Inside a file's own `mod tests`, one more `super` stays in the file.
    let (code, tests) = source.split_once("mod tests {").unwrap_or((source, ""));
    let roots = [
        (source, "crate::".to_owned()),
        (code, "super::".repeat(depth)),
        (tests, "super::".repeat(depth + 1)),
    ];
    let name = |path: &str| {
        path.chars()
            .take_while(|c| c.is_alphabetic() || *c == '_')
            .collect()
    };
    let paths = roots
        .iter()
        .flat_map(|(text, root)| text.split(root).skip(1));
    paths.map(name).collect()
}

fn check(path: &Path, depth: usize, allowed: &[&str], faults: &mut Vec<String>) {
    if path.is_dir() {
        for entry in fs::read_dir(path).unwrap() {
            let path = entry.unwrap().path();
            let depth = depth + usize::from(!path.ends_with("mod.rs"));
            check(&path, depth, allowed, faults);
        }
    } else if path.extension().is_some_and(|ending| ending == "rs") {
        // A group, as in `crate::{a, b}`, has an empty name and is refused too.
        let names = reached(&fs::read_to_string(path).unwrap(), depth).into_iter();
        let upward = names.filter(|name| !allowed.contains(&name.as_str()));
        faults.extend(upward.map(|name| format!("{} uses `crate::{name}`", path.display())));
    }
}

#[test]
fn each_folder_uses_only_those_before_it() {
    let mut faults = Vec::new();
    for entry in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/src")).unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_stem().unwrap().to_str().unwrap();
        match LAYERS.iter().position(|layer| *layer == name) {
            Some(place) => check(&path, 1, &LAYERS[..=place], &mut faults),
            None => assert!(["lib", "main"].contains(&name), "`{name}` is in no layer"),
        }
    }
    assert_eq!(faults, [""; 0]);
}

#[test]
fn paths_to_the_root_are_seen_however_they_are_written() {
    let source =
        "use crate::sweep::X; use super::super::output; use super::sibling; use crate::{a};";
    assert_eq!(reached(source, 2), ["sweep", "", "output"]);
}
