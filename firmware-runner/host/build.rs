//! Gathers the sources of the firmware and of all that it needs, so that the finished program can
//! build an image without a checkout. Nothing is cross-compiled here.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

use toml::{Table, Value};

/// The crates of an image, and their folders in its project.
const CRATES: [(&str, &str); 6] = [
    ("physlab-engine", "engine"),
    ("physlab-scenarios", "scenarios"),
    ("physlab-abi", "include"),
    ("physlab-peers", "peers"),
    ("physlab-float", "firmware-runner/float"),
    ("physlab-firmware", "firmware-runner/firmware"),
];

fn main() {
    let mut files = Vec::new();
    for (name, folder) in CRATES {
        let root = source_root(name);
        let manifest = firmware_manifest(name, folder, &read(&root.join("Cargo.toml")));
        files.push((format!("{folder}/Cargo.toml"), manifest.to_string()));
        gather(&root.join("src"), &format!("{folder}/src"), &mut files);
    }

    let peers = read(&source_root("physlab-peers").join("Cargo.toml"));
    let peers: Table = peers.parse().expect("cargo has read this manifest");
    let box2d = &peers["dependencies"]["boxdd-sys"]["version"];
    let box2d = box2d.as_str().expect("a version is text");
    println!("cargo::rustc-env=BOXDD_SYS_VERSION={box2d}");
    // No image holds them.
    files.retain(|(path, _)| !path.contains("/src/rapier/") && !path.contains("/src/compile/"));

    let mut code = String::from("&[\n");
    for (path, text) in files {
        writeln!(code, "({:?}, {text:?}),", format!("sources/{path}"))
            .expect("a string takes any text");
    }
    code.push(']');
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("run by cargo"));
    fs::write(out.join("sources.rs"), code).expect("the build folder is writable");
    fs::write(out.join("lock"), read(&lock_file())).expect("the build folder is writable");
}

/// Where cargo has the crate `name`, in a checkout or from a registry. Its build script tells.
fn source_root(name: &str) -> PathBuf {
    let links = format!(
        "{name}-{}-{}",
        env!("CARGO_PKG_VERSION_MAJOR"),
        env!("CARGO_PKG_VERSION_MINOR")
    );
    let variable = format!("DEP_{}_ROOT", links.to_uppercase().replace('-', "_"));
    env::var_os(variable)
        .unwrap_or_else(|| panic!("the manifest of {name} must say `links = \"{links}\"`"))
        .into()
}

/// A package has its own lock file, and a checkout has the workspace's.
fn lock_file() -> PathBuf {
    PathBuf::from(env::var_os("CARGO_MANIFEST_DIR").expect("run by cargo"))
        .ancestors()
        .map(|folder| folder.join("Cargo.lock"))
        .find(|path| path.exists())
        .expect("cargo has written a lock file")
}

/// With Unix line ends, so that the hash of the sources does not depend on the checkout.
fn read(path: &Path) -> String {
    println!("cargo::rerun-if-changed={}", path.display());
    let text =
        fs::read_to_string(path).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
    text.replace("\r\n", "\n")
}

/// Adds the Rust and assembly files under `source`, as files under `folder`.
fn gather(source: &Path, folder: &str, files: &mut Vec<(String, String)>) {
    println!("cargo::rerun-if-changed={}", source.display());
    let entries = fs::read_dir(source).unwrap_or_else(|error| panic!("{folder}: {error}"));
    let mut names: Vec<_> = entries
        .map(|entry| entry.expect("a readable folder").file_name())
        .collect();
    names.sort();
    for name in names {
        let (source, path) = (source.join(&name), format!("{folder}/{}", name.display()));
        if source.is_dir() {
            gather(&source, &path, files);
        } else if path.ends_with(".rs") || path.ends_with(".s") {
            files.push((path, read(&source)));
        }
    }
}

/// Keeps what a build without default features needs. It takes a checkout's manifest, which
/// inherits from a workspace, or a package's, which has no paths.
fn firmware_manifest(name: &str, folder: &str, text: &str) -> Table {
    let mut manifest: Table = text.parse().expect("cargo has read this manifest");
    manifest.retain(|key, _| ["features", "dependencies", "target"].contains(&key));
    let package = [
        ("name", name),
        ("version", env!("CARGO_PKG_VERSION")),
        ("edition", "2024"),
        ("license", env!("CARGO_PKG_LICENSE")),
    ];
    let package = package.map(|(key, value)| (key.to_owned(), Value::from(value)));
    manifest.insert("package".into(), Table::from_iter(package).into());
    if let Some(Value::Table(dependencies)) = manifest.get_mut("dependencies") {
        dependencies.retain(|_, dependency| dependency.get("optional").is_none());
        let up = "../".repeat(folder.split('/').count());
        for (name, folder) in CRATES {
            if let Some(Value::Table(dependency)) = dependencies.get_mut(name) {
                dependency.remove("version");
                dependency.insert("path".into(), format!("{up}{folder}").into());
            }
        }
    }
    // What a feature turns on among the dependencies that were dropped goes with them.
    if let Some(Value::Table(features)) = manifest.get_mut("features") {
        let is_carried = |name: &str| name.starts_with("physlab-") || !name.contains([':', '/']);
        for enables in features
            .iter_mut()
            .filter_map(|(_, list)| list.as_array_mut())
        {
            enables.retain(|name| name.as_str().is_some_and(is_carried));
        }
    }
    manifest
}
