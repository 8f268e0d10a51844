//! The commands that the README and the manual give.

use std::fs;
use std::path::{Path, PathBuf};

use crate::support::{Desk, PHYSLAB, Said, has};

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..")
}

pub fn read(name: &str) -> String {
    fs::read_to_string(root().join(name)).unwrap()
}

/// The lines of a page's `sh` blocks, without comments, and with `cargo run` as the binary it starts.
pub fn commands(page: &str) -> Vec<String> {
    let text = read(page).replace("\\\n", " ");
    let blocks = text
        .split("```sh\n")
        .skip(1)
        .map(|rest| rest.split("```").next().unwrap());
    let lines = blocks
        .flat_map(str::lines)
        .map(|line| line.split('#').next().unwrap().trim());
    let command = |line: &str| match line.split_once(" -- ") {
        Some((cargo, arguments)) if cargo.starts_with("cargo run") => {
            format!("physlab {arguments}")
        }
        _ => line.to_owned(),
    };
    lines.filter(|line| !line.is_empty()).map(command).collect()
}

pub fn shell(desk: &Desk, line: &str) -> Said {
    let binaries = Path::new(PHYSLAB).parent().unwrap().display();
    let path = format!("{binaries}:{}", std::env::var("PATH").unwrap());
    Said::by(desk.program("bash").env("PATH", path).args(["-c", line]), 0)
}

fn needs_features(line: &str) -> bool {
    [
        "qemu:",
        "probe:",
        "physlab devices",
        "physlab firmware",
        "box2d",
        "rapier",
    ]
    .iter()
    .any(|word| line.contains(word))
}

#[test]
fn the_readme_s_commands_succeed() {
    let (desk, commands) = (Desk::new(), commands("README.md"));
    assert!(
        commands.contains(&"physlab run".to_owned()) && commands.contains(&"ci/test".to_owned())
    );
    has(&read(".ci/run"), "ci/test");
    for line in commands.iter().filter(|line| !needs_features(line)) {
        match line.split(' ').next().unwrap() {
            "physlab" => drop(shell(&desk, line)),
            script if script.starts_with("ci/") => assert!(root().join(script).is_file(), "{line}"),
            // Fetching and installing are the business of ci/check-install.
            "git" | "cd" | "cargo" => {}
            _ => panic!("no test covers `{line}`"),
        }
    }
    assert_eq!(
        desk.column("physlab-out/run-001/summary.csv", "status"),
        ["ok"; 9]
    );
}

#[test]
#[cfg(all(feature = "device", feature = "peers"))]
#[ignore = "needs QEMU and the chips' Rust targets: run ci/test"]
fn the_readme_s_commands_for_devices_and_peers_succeed() {
    let (desk, mut commands) = (Desk::new(), commands("README.md"));
    commands.retain(|line| line.starts_with("physlab ") && needs_features(line));
    assert!(!commands.is_empty());
    for line in commands {
        // A test must never flash a board that happens to be attached.
        let caution = if line.contains("probe:") {
            " --dry-run"
        } else {
            ""
        };
        shell(&desk, &format!("{line}{caution}"));
    }
}

#[test]
fn the_experiments_are_valid_and_their_script_runs_what_the_manual_shows() {
    let desk = Desk::new();
    let mut commands = commands("docs/experiments.md");
    commands.retain(|line| line.starts_with("physlab run"));
    let planned: String = commands
        .iter()
        .map(|line| line.replace("docs/", &format!("{}/docs/", root().display())))
        .map(|line| shell(&desk, &format!("{line} --dry-run")).out)
        .collect();
    assert_eq!(commands.len(), 8);
    has(&planned, "free-fall/count=5000000/heap-shuffled\n");
    let mut script = desk.program(root().join("ci/experiments"));
    assert_eq!(
        Said::by(script.env("PHYSLAB", PHYSLAB).arg("--dry-run"), 0).out,
        planned
    );
}

#[test]
fn the_manual_names_every_flag_and_every_column() {
    let (desk, page) = (Desk::new(), read("docs/command-line.md"));
    for command in ["run", "check", "report"] {
        let help = desk.ok(&format!("{command} --help")).out;
        let flags = help
            .split([' ', ',', '\n'])
            .filter(|word| word.starts_with("--"));
        flags.for_each(|flag| has(&page, &format!("`{flag}")));
    }
    desk.ok("run rest.ron --samples 1 --contacts --out o");
    for table in [
        "summary", "samples", "steps", "bodies", "events", "checks", "contacts",
    ] {
        let section = page.split(&format!("### `{table}.csv`")).nth(1).unwrap();
        let section = section.split("\n#").next().unwrap();
        let columns = desk.rows(&format!("o/{table}.csv")).remove(0).into_keys();
        columns
            .filter(|column| column != "case")
            .for_each(|column| has(section, &format!("`{column}`")));
    }
}

#[test]
fn the_engine_s_pages_name_every_method_of_a_world() {
    let pages = read("docs/guide.md") + &read("docs/joints.md");
    let (mut paths, mut methods) = (vec![root().join("engine/src/world")], Vec::new());
    while let Some(path) = paths.pop() {
        if path.is_dir() {
            let entries = fs::read_dir(path).unwrap();
            paths.extend(entries.map(|entry| entry.unwrap().path()));
            continue;
        }
        for rest in fs::read_to_string(path)
            .unwrap()
            .split("\nimpl World {")
            .skip(1)
        {
            let block = rest.split("\n}").next().unwrap();
            let name = |rest: &str| rest.split(['(', '<']).next().unwrap().to_owned();
            methods.extend(block.split("pub fn ").skip(1).map(name));
        }
    }
    assert!(methods.iter().any(|name| name == "walk"));
    methods.retain(|name| {
        let forms = [("`", "`"), ("`", "("), (".", "("), ("::", "(")];
        let is_named = |(before, after)| pages.contains(&format!("{before}{name}{after}"));
        !forms.into_iter().any(is_named)
    });
    assert!(methods.is_empty(), "in no page: {methods:?}");
}
