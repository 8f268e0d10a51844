//! Gathers the sources of the firmware and of all that it needs, so that the finished program can
//! build an image without a checkout. Nothing is cross-compiled here.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

use toml::{Table, Value};

/// By their folders in the repository, which they keep so that their path dependencies hold.
const CRATES: [&str; 3] = ["engine", "scenarios", "firmware-runner/firmware"];

fn main() {
    let root = Path::new(&env::var_os("CARGO_MANIFEST_DIR").expect("run by cargo")).join("../..");
    let workspace = read_manifest(&root);
    let mut files = Vec::new();
    for folder in CRATES {
        let manifest =
            firmware_manifest(read_manifest(&root.join(folder)), &workspace["workspace"]);
        files.push((format!("{folder}/Cargo.toml"), manifest.to_string()));
        gather(&root, &format!("{folder}/src"), &mut files);
    }

    let mut code = String::from("&[\n");
    for (path, text) in files {
        writeln!(code, "({:?}, {text:?}),", format!("sources/{path}"))
            .expect("a string takes any text");
    }
    code.push(']');
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("run by cargo"));
    fs::write(out.join("sources.rs"), code).expect("the build folder is writable");
    fs::write(out.join("lock"), read(&root.join("Cargo.lock")))
        .expect("the build folder is writable");
}

/// With Unix line ends, so that the hash of the sources does not depend on the checkout.
fn read(path: &Path) -> String {
    println!("cargo::rerun-if-changed={}", path.display());
    let text =
        fs::read_to_string(path).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
    text.replace("\r\n", "\n")
}

fn read_manifest(folder: &Path) -> Table {
    read(&folder.join("Cargo.toml"))
        .parse()
        .expect("cargo has read this manifest")
}

fn gather(root: &Path, folder: &str, files: &mut Vec<(String, String)>) {
    println!("cargo::rerun-if-changed={}", root.join(folder).display());
    let entries =
        fs::read_dir(root.join(folder)).unwrap_or_else(|error| panic!("{folder}: {error}"));
    let mut names: Vec<_> = entries
        .map(|entry| entry.expect("a readable folder").file_name())
        .collect();
    names.sort();
    for name in names {
        let path = format!("{folder}/{}", name.display());
        if root.join(&path).is_dir() {
            gather(root, &path, files);
        } else if path.ends_with(".rs") {
            files.push((path.clone(), read(&root.join(&path))));
        }
    }
}

/// Keeps what a build without default features needs, and inherits nothing from a workspace.
fn firmware_manifest(mut manifest: Table, workspace: &Value) -> Table {
    manifest.retain(|key, _| ["package", "features", "dependencies", "target"].contains(&key));
    if let Some(Value::Table(package)) = manifest.get_mut("package") {
        package.retain(|key, _| ["name", "version", "edition", "license"].contains(&key));
        for (key, value) in package.iter_mut() {
            if value.get("workspace").is_some() {
                *value = workspace["package"][key].clone();
            }
        }
    }
    if let Some(Value::Table(dependencies)) = manifest.get_mut("dependencies") {
        dependencies.retain(|_, dependency| dependency.get("optional").is_none());
    }
    // The features stay, empty and off, because the code names them.
    if let Some(Value::Table(features)) = manifest.get_mut("features") {
        features
            .iter_mut()
            .for_each(|(_, enables)| *enables = Value::Array(Vec::new()));
    }
    manifest
}
