//! The manual is true.

use std::fs;

use physlab_scenarios::{builtin, limits};

use crate::support::*;

fn page(name: &str) -> String {
    fs::read_to_string(format!("{}/../docs/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

#[test]
fn every_whole_scenario_in_the_manual_passes_its_checks() {
    let mut examples = Vec::new();
    for path in files_in("../docs").into_iter().chain(files_in("..")) {
        if path.extension().is_some_and(|extension| extension == "md") {
            let text = fs::read_to_string(&path).unwrap();
            let blocks = text
                .split("```ron")
                .skip(1)
                .map(|rest| rest.split("```").next().unwrap());
            let scenarios = blocks.filter(|block| block.contains("Scenario("));
            examples.extend(scenarios.map(|block| (path.display().to_string(), block.to_owned())));
        }
    }
    assert!(examples.len() >= 2);
    assert_all_pass(examples);
}

#[test]
fn the_manual_lists_every_builtin_with_its_parameters() {
    let page = page("built-ins.md");
    for builtin in builtin::ALL {
        let start = format!("| `{}` |", builtin.name);
        let row = page
            .lines()
            .find(|line| line.starts_with(&start))
            .expect(builtin.name);
        for (name, value) in builtin.file().params() {
            assert!(row.contains(&format!("`{name}` {value}")), "{row}");
        }
    }
}

#[test]
fn the_manual_states_the_limits() {
    let page = page("limits.md").replace(',', "");
    for limit in [
        limits::BODIES,
        limits::BODIES_MADE,
        limits::CONTACTS,
        limits::STEPS,
        limits::NESTING as u32,
        limits::ITEMS,
        limits::JOINTS,
        limits::PIECES,
        limits::INCLUDED_FILES as u32,
        limits::WITH_NAMES as u32,
    ] {
        assert!(page.contains(&format!("| {limit} |")), "{limit}");
    }
    for bytes in [limits::FILE_BYTES, limits::EXPANDED_BYTES] {
        assert!(page.contains(&format!("| {} MiB |", bytes >> 20)));
    }
}
