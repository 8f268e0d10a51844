//! The small commands, and help.

use crate::support::{Desk, has};

#[test]
fn every_listed_scenario_can_be_shown_saved_and_checked() {
    let desk = Desk::new();
    let (listing, json) = (desk.ok("list").out, desk.ok("list --json").json());
    let entries = json.as_array().unwrap();
    assert_eq!(listing.lines().count(), entries.len());
    has(&listing, "count=5000");
    for (line, entry) in listing.lines().zip(entries) {
        let name = entry["name"].as_str().unwrap();
        assert!(line.starts_with(name) && line.ends_with(entry["about"].as_str().unwrap()));
        desk.write(
            &format!("copies/{name}.ron"),
            desk.ok(&format!("show {name}")).out,
        );
    }
    assert_eq!(
        desk.ok("check copies").out.matches(": ok").count(),
        entries.len()
    );
    desk.refuses("show pyramd", &["did you mean `pyramid`"]);
}

#[test]
fn check_describes_a_file_and_writes_nothing() {
    let desk = Desk::new();
    let before = desk.files("");
    assert_eq!(
        desk.ok("check drop.ron").out,
        "drop.ron: ok (count=3, 3 bodies, 30 steps, 1 check)\n"
    );
    assert_eq!(
        desk.ok("check drop.ron --set count=7 --json").json()[0]["bodies"],
        7
    );
    assert_eq!(desk.ok("check drop.ron --quiet").out, "");
    assert!(desk.files("") == before);
}

#[test]
fn a_new_scenario_has_comments_passes_and_replaces_nothing() {
    let desk = Desk::new();
    desk.ok("new scenes/ramp.v2");
    has(&desk.read("scenes/ramp.v2.ron"), "// ");
    has(
        &desk.ok("run scenes --layout soa --samples 1").out,
        "checks passed",
    );
    desk.refuses("new drop", &["already exists"]);
    desk.refuses("new drop.ron", &["already exists"]);
    desk.refuses("new scenes/", &["not the name of a file"]);
}

#[test]
fn completions_know_the_commands_and_the_values() {
    let desk = Desk::new();
    for shell in ["bash", "Zsh", "fish"] {
        let script = desk.ok(&format!("completions {shell}")).out;
        has(&script, "dry-run");
        has(&script, "heap-shuffled");
    }
}

#[test]
fn help_has_examples_and_the_version_has_the_commit() {
    let desk = Desk::new();
    for command in ["", "run", "check", "show", "new", "report", "completions"] {
        has(&desk.ok(&format!("{command} --help")).out, "Example");
    }
    has(&desk.expect(2, "").err, "Usage");
    desk.ok("run rest.ron --samples 1 --out o");
    let commit = desk.json("o/run.json")["commit"]
        .as_str()
        .unwrap()
        .to_owned();
    assert_eq!(
        desk.ok("--version").out,
        format!("physlab {} ({commit})\n", env!("CARGO_PKG_VERSION"))
    );
    let is_checkout =
        std::path::Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../.git")).exists();
    assert_eq!(
        u64::from_str_radix(&commit, 16).is_ok(),
        is_checkout,
        "{commit}"
    );
}
