//! In each crate, the folders of `src/` use each other one way, and the files form no circle.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use crate::imports::{circles, describe, uses};

struct Crate {
    folder: &'static str,
    /// Each may use only those before it.
    layers: &'static str,
}

const CRATES: [Crate; 5] = [
    Crate {
        folder: "engine",
        layers: "base geometry bodies settings collision graph contacts joints broadphase solver world",
    },
    Crate {
        folder: "scenarios",
        layers: "random limits optional wire adapter program play observe read builtin known_answers fuzz",
    },
    Crate {
        folder: "reports",
        layers: "error stats replay table run words tuning compare history export plots study findings \
                 document render folder",
    },
    Crate {
        folder: "import",
        layers: "error limits files geometry losses shapes level boxes write options tree rube map \
                 tiled ldtk source",
    },
    Crate {
        folder: "cli",
        layers: "base machine plan runner sweep output commands lab",
    },
];

fn in_project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path)
}

/// Each file that uses a later layer, with that layer.
fn upward_uses(src: &Path, layers: &[&str]) -> BTreeSet<(String, String)> {
    let place = |file: &str| {
        let layer = file.split(['/', '.']).next().unwrap();
        let place = layers.iter().position(|it| *it == layer);
        assert!(
            place.is_some() || layer == "lib",
            "{file} in {src:?} is in no layer"
        );
        place
    };
    let mut upward = BTreeSet::new();
    for (user, used) in uses(src).into_keys() {
        if let (Some(own), Some(other)) = (place(&user), place(&used))
            && other > own
        {
            upward.insert((user, layers[other].to_owned()));
        }
    }
    upward
}

#[test]
fn each_folder_uses_only_those_before_it() {
    let mut faults = Vec::new();
    for Crate { folder, layers } in CRATES {
        let src = in_project(folder).join("src");
        let uses = upward_uses(&src, &layers.split(' ').collect::<Vec<_>>());
        faults.extend(
            uses.iter()
                .map(|(file, layer)| format!("{folder}: {file} uses {layer}")),
        );
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn the_files_of_no_crate_form_a_circle() {
    let manifest = fs::read_to_string(in_project("Cargo.toml")).unwrap();
    let members = manifest.split_once("\nmembers = [").unwrap().1;
    let members = members.split_once(']').unwrap().0;
    let mut faults = String::new();
    for folder in members.split('"').skip(1).step_by(2) {
        let src = in_project(folder).join("src");
        let (uses, is_one_file) = (uses(&src), fs::read_dir(&src).unwrap().count() == 1);
        assert!(
            is_one_file || !uses.is_empty(),
            "no use was found in {folder}"
        );
        for circle in circles(&uses) {
            faults += &format!("A circle in {folder}:\n{}", describe(&circle));
        }
    }
    assert!(faults.is_empty(), "{faults}");
}

/// A crate in which `b/inner.rs` uses `b/a.rs`, which also holds `code`.
fn planted(code: &str) -> tempfile::TempDir {
    let src = tempfile::tempdir().unwrap();
    fs::create_dir(src.path().join("b")).unwrap();
    let inner = "use super::a::A; pub struct B(A); pub fn make() {} pub fn inner() {}
        macro_rules! shout { () => {} } declare! { pub struct Declared; }";
    let folder = r#"pub mod a; #[cfg_attr(unix, path = "inner.rs")] pub mod hidden; mod inner;
        pub use hidden::*; pub(crate) use self::hidden::B as Renamed; pub use inner::inner;"#;
    for (file, text) in [
        ("lib.rs", "mod b; pub use b::{B, a::A};"),
        ("b/mod.rs", folder),
        ("b/inner.rs", inner),
        ("b/a.rs", &format!("pub struct A; {code}")),
    ] {
        fs::write(src.path().join(file), text).unwrap();
    }
    src
}

#[test]
fn a_circle_is_seen_however_it_is_imported() {
    for code in [
        "use crate::b::hidden::B;",
        "use super::hidden::B as _;",
        "use self::super::B;",
        "use crate::B;",
        "use super::super::B;",
        "use super::Renamed;",
        "use super::inner;",
        "use super::Declared;",
        "use crate::{A as Same, b::{self, hidden::{make}}};",
        "use crate::*; struct C(B);",
        "use super::*; fn f() { make() }",
        "use super::hidden as near; fn f() { near::make() }",
        "fn f() { use crate::B; }",
        "fn f() { crate::B::new() }",
        "fn f(_: Vec<super::B>) {}",
        "fn f() { assert!(0 < super::make()) }",
        "macro_rules! m { () => { $crate::B } }",
        "fn f() { shout!() }",
        "mod deep { use super::super::B; }",
    ] {
        let found = circles(&uses(planted(code).path()));
        let files = found.iter().flat_map(|it| it.keys());
        let users = Vec::from_iter(files.map(|(user, _)| user));
        assert_eq!(users, ["b/a.rs", "b/inner.rs"], "{code}");
    }
}

#[test]
fn what_is_no_use_makes_no_circle() {
    for code in [
        "",
        "pub use super::B;",
        "use super::*;",
        "use super::*; struct B; fn f(_: B) {}",
        "use super::*; fn f(make: u8) -> u8 { make }",
        "use super::*; fn f(a: A) { assert!(a.make()) }",
        "use other::B;",
        "/// [`crate::B`]\nfn f() -> &'static str { \"crate::B\" }",
        "#[cfg(test)] mod tests { use crate::B; }",
    ] {
        let uses = uses(planted(code).path());
        assert_eq!(describe(&uses), "  b/inner.rs uses b/a.rs: A\n", "{code}");
        assert!(circles(&uses).is_empty());
    }
}

#[test]
fn a_long_circle_is_seen_without_the_files_that_lead_to_it() {
    let edges = ["ab", "bc", "cd", "db", "de", "ef", "fe", "fg"];
    let uses = edges.map(|it| ((it[..1].to_owned(), it[1..].to_owned()), BTreeSet::new()));
    let found = circles(&uses.into());
    let users = |circle: usize| String::from_iter(found[circle].keys().map(|it| &*it.0));
    assert_eq!((found.len(), &*users(0), &*users(1)), (2, "bcd", "ef"));
}
